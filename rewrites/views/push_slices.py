"""Computes the parts of a tensor that are used apart, instead of computing it whole and slicing.

    z = x + h @ r               i = x[:, :n] + h @ r[:, :n]
    i, f = split(z)       ->    f = x[:, n:] + h @ r[:, n:]

No view is then left between the products and the gates, so that all of them fuse.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import singledispatch
from itertools import combinations
from typing import TypeAlias

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.symbolic import at_least, product, symbols_in
from rnnc.dialects.tensor_op import TensorOp
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.views.axes import estimate, range_within, reshape_groups
from rnnc.rewrites.views.storage_order import is_computed, is_constant, viewed

MAX_PARTS = 8
"""Beyond this many parts, the copies of an op cost more than the view between two kernels."""

Cut: TypeAlias = dict[int, Shape]
"""The (start, count, step) of each axis that a slice does not keep whole."""

Part: TypeAlias = Callable[[Cut], Tensor]


@singledispatch
def _parts_of(op: Operation, cuts: Sequence[Cut], b: Builder) -> Part | None:
    """A way to compute each of `cuts` of the result from slices of the operands, if it pays."""
    return None


@_parts_of.register
def _elementwise(op: prim.ElementwiseOp, cuts: Sequence[Cut], b: Builder) -> Part | None:
    """f(x, y)[s] -> f(x[s], y[s])"""
    operands = [b.tensor(value) for value in op.operands]
    if any(len({x.shape[axis] for x in operands}) > 1 for cut in cuts for axis in cut):
        return None
    return lambda cut: b.op(type(op), *(_sliced(x, cut) for x in operands), **op.own_properties())


@_parts_of.register
def _contract(op: prim.ContractOp, cuts: Sequence[Cut], b: Builder) -> Part | None:
    """(x @ w)[:, s] -> x @ w[:, s]

    Parts that differ in their rows would each read all the weights, so they stay one product.
    """
    *labels, result = op.labels
    sides = list(zip(map(b.tensor, op.operands), labels, strict=True))
    _, weights = max(sides, key=lambda side: (is_constant(side[0]), estimate(side[0].shape)))
    for axis in {axis for cut in cuts for axis in cut}:
        letter = result[axis]
        if letter not in weights and len({cut.get(axis) for cut in cuts}) > 1:
            return None
        if len({x.shape[own.index(letter)] for x, own in sides if letter in own}) > 1:
            return None

    def operand(x: Tensor, own: str, cut: Cut) -> Tensor:
        return _sliced(x, {own.index(result[a]): r for a, r in cut.items() if result[a] in own})

    return lambda cut: b.contract(op.equation.data, *(operand(x, own, cut) for x, own in sides))


@_parts_of.register
def _reduce(op: prim.ReduceOp, cuts: Sequence[Cut], b: Builder) -> Part | None:
    """sum(x, 1)[s] -> sum(x[s, :], 1)"""
    x = b.tensor(op.input)
    kept = [axis for axis in range(x.rank) if axis not in op.axes.get_values()]
    return lambda cut: b.rebuild(op, input=_sliced(x, {kept[a]: r for a, r in cut.items()}))[0]


@_parts_of.register
def _transpose(op: prim.TransposeOp, cuts: Sequence[Cut], b: Builder) -> Part | None:
    """transpose(x)[s, :] -> transpose(x[:, s])"""
    x, axes = b.tensor(op.input), op.axes.get_values()
    if not is_computed(viewed(op.input), op.parent) or any(
        axes[a] == prim.NEW_AXIS for cut in cuts for a in cut
    ):
        return None
    return lambda cut: _sliced(x, {axes[a]: r for a, r in cut.items()}).transpose(*axes)


@_parts_of.register
def _reshape(op: prim.ReshapeOp, cuts: Sequence[Cut], b: Builder) -> Part | None:
    """reshape(x, (4, n))[i : i + 1] -> reshape(x[i*n : i*n + n], (1, n))"""
    x, shape = b.tensor(op.input), b.shapes.shape(op.result)
    groups = reshape_groups(x.shape, shape) or []
    splits = {new[0]: (old[0], new[1:]) for old, new in groups if len(old) == 1}
    if not is_computed(viewed(op.input), op.parent) or not all(
        axis in splits and step == 1 for cut in cuts for axis, (_, _, step) in cut.items()
    ):
        return None

    def part(cut: Cut) -> Tensor:
        source: Cut = {}
        for axis, (start, count, _) in cut.items():
            old, inner = splits[axis]
            stride = product(shape[a] for a in inner)
            source[old] = (start * stride, count * stride, 1)
        sizes = (cut[axis][1] if axis in cut else size for axis, size in enumerate(shape))
        return _sliced(x, source).reshape(*sizes)

    return part


@_parts_of.register
def _slice(op: prim.SliceOp, cuts: Sequence[Cut], b: Builder) -> Part | None:
    """x[s][t] -> x[s o t]"""
    if b.shapes.requirements(op):
        return None

    def part(cut: Cut) -> Tensor:
        ranges = op.ranges(b.shapes)
        for axis, taken in cut.items():
            ranges[axis] = range_within(ranges[axis], taken)
        return b.tensor(op.input).slice(ranges)

    return part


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
    if (part := _parts_of(op, cuts, b)) is None:
        return
    parts = [part(cut) for cut in cuts]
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
