"""Computes the parts of a tensor that are used apart, instead of computing it whole and slicing.

    z = x + h @ r               i = x[:, :n] + h @ r[:, :n]
    i, f = split(z)       ->    f = x[:, n:] + h @ r[:, n:]

No view is then left between the products and the gates, so that all of them fuse.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TypeAlias

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.symbolic import at_least, product, symbols_in
from rnnc.dialects.tensor_op import AxisMap, Relation, TensorOp, Windowed
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.views.axes import estimate, range_within
from rnnc.rewrites.views.rebuilding import (
    accepts,
    axis_map_of,
    mapped_operands,
    mapped_shapes,
    rebuilt,
    sizes_along,
)
from rnnc.rewrites.views.storage_order import is_computed, is_constant, viewed

MAX_PARTS = 8
"""Beyond this many parts, the copies of an op cost more than the view between two kernels."""

Cut: TypeAlias = dict[int, Shape]
"""The (start, count, step) of each axis that a slice does not keep whole."""


def parts_of(op: TensorOp, axes: AxisMap, cuts: Sequence[Cut], b: Builder) -> list[Tensor] | None:
    """f(x, y)[s] -> f(x[s'], y[s']), for each of `cuts` of the op's only result"""
    shapes, plans = mapped_shapes(op, b.shapes), list[tuple[list[Cut], Shape]]()
    for cut in cuts:
        read = {axes.results[0][axis]: _read_by(axis, cut[axis], axes, shapes) for axis in cut}
        if None in read.values():
            return None
        own = [
            {a: r for a, x in enumerate(labels) if (r := read.get(x))} for labels in axes.operands
        ]
        sizes = list(map(_shape_of, [*own, cut], shapes))
        if not accepts(op, axes, axes, sizes, b):
            return None
        plans.append((own, sizes[-1]))
    operands = [b.tensor(value) for value in mapped_operands(op)]
    return [rebuilt(op, axes, [*map(_sliced, operands, own)], shape)[0] for own, shape in plans]


def _read_by(axis: int, taken: Shape, axes: AxisMap, shapes: Sequence[Shape]) -> Shape | None:
    """The range of the operands from which the range `taken` of the result's `axis` is computed."""
    (result,), (start, count, step) = axes.results, taken
    label = result[axis]
    relation, sizes = axes.relation(label), sizes_along(label, axes, shapes)
    # Sizes that may differ are checked by the op, and would no longer be.
    if len(set(sizes[:-1] if isinstance(relation, Windowed) else sizes)) > 1:
        return None
    if relation is Relation.CARRIED:
        return taken
    if step != 1 or result.index(label) != axis or any(x.count(label) > 1 for x in axes.operands):
        return None
    if relation is Relation.REGROUPED:
        inner = product(shapes[-1][a] for a in range(axis + 1, len(result)) if result[a] == label)
        return start * inner, count * inner, 1
    if not isinstance(relation, Windowed) or relation.offset != 0:
        return None
    first, span = start * relation.stride, (count - 1) * relation.stride + relation.extent
    return (first, span, 1) if at_least(span, 1) and at_least(sizes[0], first + span) else None


def _pays(op: TensorOp, axes: AxisMap, cuts: Sequence[Cut], b: Builder) -> bool:
    """Whether the slices come nearer to fusing with a computation."""
    # A slice of what is stored is free, and a window or a broadcast ends a kernel anyway.
    is_view = isinstance(op, prim.ViewOp)
    if not is_computed(viewed(op.results[0]), op.parent) or (is_view and axes.relations):
        return False
    # Parts that differ in the rows of a product would each read all its weights.
    sides = zip(map(b.tensor, op.operands), axes.operands, strict=False)
    _, weights = max(sides, key=lambda side: (is_constant(side[0]), estimate(side[0].shape)))
    return all(
        label in weights or len({cut.get(axis) for cut in cuts}) == 1
        for axis, label in enumerate(axes.results[0])
    )


def _parts(op: TensorOp, cuts: Sequence[Cut], b: Builder) -> list[Tensor] | None:
    if isinstance(op, prim.SliceOp):
        return None if b.shapes.requirements(op) else [_merged(op, cut, b) for cut in cuts]
    axes = axis_map_of(op, b.shapes)
    return parts_of(op, axes, cuts, b) if axes and _pays(op, axes, cuts, b) else None


def _merged(op: prim.SliceOp, cut: Cut, b: Builder) -> Tensor:
    """x[s][t] -> x[s o t]"""
    ranges = enumerate(op.ranges(b.shapes))
    return b.tensor(op.input).slice([range_within(r, cut[a]) if a in cut else r for a, r in ranges])


def _shape_of(cut: Cut, shape: Shape) -> Shape:
    return tuple(cut[axis][1] if axis in cut else size for axis, size in enumerate(shape))


def _sliced(x: Tensor, cut: Cut) -> Tensor:
    return x.slice([cut.get(axis, (0, size, 1)) for axis, size in enumerate(x.shape)])


def _cut_of(op: prim.SliceOp, shapes: ShapeAnalysis) -> Cut:
    axes = enumerate(zip(op.ranges(shapes), shapes.shape(op.input), strict=True))
    return {axis: taken for axis, (taken, size) in axes if taken != (0, size, 1)}


def _are_disjoint(a: Cut, b: Cut) -> bool:
    return any(_ends_before(a[i], b[i]) or _ends_before(b[i], a[i]) for i in a.keys() & b.keys())


def _ends_before(a: Shape, b: Shape) -> bool:
    """Whether the range `a` ends before `b` starts, or runs between its elements."""
    (start, count, step), (other, _, other_step) = a, b
    interleaved = step == other_step and at_least(other, start + 1)
    return at_least(other, start + (count - 1) * step + 1) or (
        interleaved and at_least(start + step, other + 1)
    )


def _push(op: TensorOp, shapes: ShapeAnalysis) -> None:
    """Replace `op` and its users by parts, if the users are slices that repeat no element."""
    (result,) = op.results
    users = [use.operation for use in result.uses]
    slices = [u for u in users if isinstance(u, prim.SliceOp) and u.parent is op.parent]
    if not users or len(slices) < len(users) or any(map(shapes.requirements, slices)):
        return
    wanted = [(user, _cut_of(user, shapes)) for user in reversed(slices)]
    cuts = list({tuple(cut.items()): cut for _, cut in wanted}.values())
    ranges = [taken for cut in cuts for taken in cut.values()]
    # Sizes that the result's shape does not mention may be computed only after `op`.
    known = set(symbols_in(*shapes.shape(result)))
    if len(cuts) > MAX_PARTS or not all(
        known.issuperset(symbols_in(*taken)) and at_least(taken[2], 1) for taken in ranges
    ):
        return
    if shapes.has_own_size(op) or not all(_are_disjoint(*two) for two in combinations(cuts, 2)):
        return
    b = Builder(InsertPoint.before(op), shapes, op.location)
    if (parts := _parts(op, cuts, b)) is None:
        return
    for user, cut in wanted:
        shapes.forget(user)
        Rewriter.replace_op(user, (), [b.cast(parts[cuts.index(cut)], user.result.type).value])
    shapes.forget(op)
    Rewriter.erase_op(op)


@dataclass(frozen=True)
class PushSlicesPass(ModulePass):
    """Move slices that partition a computed tensor up to the operands that it is computed from."""

    name = "push-slices"
    contract = Contract(TENSORS)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        shapes = ShapeAnalysis()
        # Backwards, so that all the users of an op have been split by the time it is reached.
        for inner in list(op.walk(reverse=True)):
            if isinstance(inner, TensorOp) and len(inner.results) == 1 and not inner.regions:
                _push(inner, shapes)
