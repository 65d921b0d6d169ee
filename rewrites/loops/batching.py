"""One op for all the steps of a loop: the same op, with time as one more carried axis.

An op that can have no further axis takes the steps end to end, along an axis that it carries.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from string import ascii_letters

from xdsl.ir import Operation, SSAValue

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import tensor_type
from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.symbolic import Size
from rnnc.dialects.tensor_op import AxisMap, Label, TensorOp
from rnnc.rewrites.views.axes import estimate
from rnnc.rewrites.views.rebuilding import (
    accepts,
    axis_map_of,
    mapped_operands,
    mapped_shapes,
    rebuilt,
)


@dataclass(frozen=True)
class Batch:
    """`op` with the map `new`, in which the axes with the label `time` hold the steps."""

    op: TensorOp
    axes: AxisMap
    new: AxisMap
    time: Label

    @staticmethod
    def of(op: Operation, varying: Collection[SSAValue], steps: Size, b: Builder) -> "Batch | None":
        """A way to compute all the steps of `op`, whose other operands and sizes never change."""
        if not isinstance(op, TensorOp) or any(size in varying for size in op.size_operands):
            return None
        if not varying or (axes := axis_map_of(op, b.shapes)) is None:
            return None
        for new, time in _ways(op, axes, varying, b):
            batch = Batch(op, axes, new, time)
            if accepts(op, axes, new, batch._shapes(steps, b), b):
                return batch
        return None

    def build(self, stacked: dict[SSAValue, Tensor], b: Builder) -> None:
        """Add the op's results to `stacked`, which has the steps of a value along a first axis."""
        op, time, count = self.op, self.time, len(self.axes.operands)
        steps = next(stacked[value] for value in op.operands if value in stacked).shape[0]
        shapes, operands = self._shapes(steps, b), list[Tensor]()
        for value, labels, shape in zip(op.operands, self.new.operands, shapes, strict=False):
            x = b.tensor(value)
            if time in labels:
                x = stacked.get(value) or x.broadcast_to((steps, *x.shape))
                x = x.move_axis(0, labels.index(time))
            operands.append(x if x.rank == len(shape) else x.reshape(*shape))
        results = rebuilt(op, self.new, operands, shapes[count])
        for old, labels, y in zip(op.results, self.new.results, results, strict=True):
            row, axis = b.shapes.shape(old), labels.index(time)
            y = (y if y.rank > len(row) else y.unflatten(axis, steps, row[axis])).move_axis(axis, 0)
            # The old type may know sizes that the op does not.
            known = (m if isinstance(m, int) else n for m, n in zip(row, y.shape[1:], strict=True))
            stacked[old] = b.cast(y, tensor_type(y.element, (y.shape[0], *known)))

    def _shapes(self, steps: Size, b: Builder) -> list[Shape]:
        shapes = mapped_shapes(self.op, b.shapes)
        for i, (old, new) in enumerate(zip(self.axes.tensors, self.new.tensors, strict=True)):
            if self.time in new:
                axis, sizes = new.index(self.time), list(shapes[i])
                sizes.insert(axis, steps * sizes.pop(axis) if self.time in old else steps)
                shapes[i] = tuple(sizes)
        return shapes


def _ways(
    op: TensorOp, axes: AxisMap, varying: Collection[SSAValue], b: Builder
) -> Iterator[tuple[AxisMap, Label]]:
    """The maps that the batched op could have, the cheapest first, each with its label for time."""
    labels, pairs = axes.labels, list(zip(mapped_operands(op), axes.operands, strict=True))
    changing = [own for value, own in pairs if value in varying]
    if time := next((letter for letter in "t" + ascii_letters if letter not in labels), None):
        # An operand that never changes is repeated only if the op wants it to be like the others.
        for alike in ((), changing):
            operands = [(time, *own) if x in varying or own in alike else own for x, own in pairs]
            for axis in range(1 + min(map(len, axes.results))):
                results = [(*y[:axis], time, *y[axis:]) for y in axes.results]
                yield axes.changed(operands, results), time
    limit = estimate(b.shapes.shape(op.results[0]))
    weights = [own for x, own in pairs if x not in varying and estimate(b.shapes.shape(x)) > limit]
    for label in filter(axes.carries, labels):
        if all(label in own for own in changing) and not any(label in own for own in weights):
            yield axes, label
