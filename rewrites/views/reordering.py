"""An op computed with its axes in another order, between transposes."""

from collections.abc import Collection, Sequence

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensors
from rnnc.dialects.prim.reshaping import long_axes
from rnnc.dialects.tensor_op import AxisMap, Label, TensorOp
from rnnc.rewrites.views.rebuilding import accepts, mapped_shapes, rebuilt
from rnnc.rewrites.views.storage_order import reshaped, restored, transposed


def unit_labels(op: TensorOp, axes: AxisMap, b: Builder) -> set[Label]:
    """The labels of size 1 that mean nothing to `op`."""
    tensors = zip(axes.tensors, mapped_shapes(op, b.shapes), strict=True)
    units = set(axes.labels) - {labels[a] for labels, shape in tensors for a in long_axes(shape)}
    if isinstance(op, prim.ViewOp):
        return units.difference(axes.relations)
    return set(filter(axes.carries, units))


def arrangement(
    axes: AxisMap, order: Sequence[Label], dropped: Collection[Label]
) -> list[tuple[int, ...]]:
    """For each tensor, its axes but the `dropped`, of which those in `order` take that order."""
    arranged: list[tuple[int, ...]] = []
    for labels in axes.tensors:
        kept = [axis for axis, label in enumerate(labels) if label not in dropped]
        moved = iter(sorted((order.index(labels[a]), a) for a in kept if labels[a] in order))
        arranged.append(tuple(next(moved)[1] if labels[a] in order else a for a in kept))
    return arranged


def reordered(
    op: TensorOp, axes: AxisMap, order: Sequence[Label], dropped: Collection[Label], b: Builder
) -> Tensors | None:
    """The results of `op`, computed with some labels in `order`, and without some of size 1."""
    arranged, count = arrangement(axes, order, dropped), len(axes.operands)
    labels = [tuple(x[a] for a in kept) for x, kept in zip(axes.tensors, arranged, strict=True)]
    old = mapped_shapes(op, b.shapes)
    shapes = [tuple(s[a] for a in kept) for s, kept in zip(old, arranged, strict=True)]
    new = axes.changed(labels[:count], labels[count:])
    if new.tensors == axes.tensors or not accepts(op, axes, new, shapes, b):
        return None
    operands = [*map(transposed, map(b.tensor, op.operands), arranged[:count])]
    if isinstance(op, prim.ReshapeOp):
        results = [reshaped(operands[0], shapes[count])]
    else:
        results = rebuilt(op, new, operands, shapes[count])
    return [*map(restored, results, arranged[count:], map(len, axes.results))]
