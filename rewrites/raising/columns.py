"""Some columns of a value, traced back to the op that computes them.

A cell may split its gates before or after any sum or activation, and may broadcast anywhere.
Following columns in place of whole values makes all of those spellings one.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from xdsl.ir import Block, Operation

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.tensor_op import Relation, Windowed


@dataclass(frozen=True)
class Columns:
    """`tensor[..., start : start + count]`, or its only column `count` times if `repeated`.

    The other axes broadcast as in NumPy.
    """

    tensor: Tensor
    start: int
    count: int
    repeated: bool = False

    @staticmethod
    def of(tensor: Tensor) -> Columns | None:
        """All the columns of `tensor`, if their number is static."""
        count = tensor.shape[-1] if tensor.rank else None
        return Columns(tensor, 0, count)._traced() if isinstance(count, int) and count else None

    @property
    def owner(self) -> Operation | Block | None:
        """What computes each of these columns."""
        return None if self.repeated else self.tensor.value.owner

    @property
    def is_whole(self) -> bool:
        return not self.repeated and self.tensor.shape[-1] == self.count

    def operands(self, kind: type[Operation]) -> list[Columns]:
        """The same columns of the operands, if an elementwise op of this kind computes these."""
        if not isinstance(self.owner, kind):
            return []
        tensors = map(self.tensor.builder.tensor, self.owner.operands)
        return [replace(self, tensor=tensor)._traced() for tensor in tensors]

    def either_way(self, kind: type[prim.AddOp | prim.MulOp]) -> Iterator[tuple[Columns, Columns]]:
        """The operands of a commutative op, in both orders."""
        if operands := self.operands(kind):
            yield operands[0], operands[1]
            yield operands[1], operands[0]

    def read(self, leading: Shape) -> Tensor:
        """Build the columns, with the other axes broadcast to `leading`."""
        taken = self.tensor if self.repeated else self.tensor.narrow(-1, self.start, self.count)
        return taken.broadcast_to((*leading, self.count))

    def _traced(self) -> Columns:
        columns = self
        while isinstance(view := columns.owner, prim.ViewOp):
            if (earlier := columns._before(view)) is None:
                break
            columns = earlier
        return columns

    def _before(self, view: prim.ViewOp) -> Columns | None:
        """These columns in the input of `view`, if it leaves the other axes to broadcasting."""
        b = self.tensor.builder
        source, axes = b.tensor(view.input), view.axis_map(b.shapes)
        added = self.tensor.rank - source.rank
        if axes is None or not source.rank or added < 0 or set(self.tensor.shape[:added]) - {1}:
            return None
        (old, new), shape = axes.tensors, self.tensor.shape[added:]
        if len(set(new)) < len(new):
            return None
        *rows, columns = (
            Relation.CARRIED if m == n == 1 else axes.relation(label) if label == other else None
            for label, other, m, n in zip(old, new[added:], source.shape, shape, strict=True)
        )
        if not {Relation.CARRIED, Relation.REPEATED}.issuperset(rows):
            return None
        match columns:
            case Relation.CARRIED:
                return replace(self, tensor=source)
            case Relation.REPEATED if source.shape[-1] == 1:
                return Columns(source, 0, self.count, repeated=True)
            case Windowed(stride=1, offset=int(start)):
                return Columns(source, self.start + start, self.count)
            case _:
                return None
