"""Searching, sorting and summing along axes."""

import math
from collections.abc import Callable, Sequence

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor, Tensors
from rnnc.dialects.elements import is_float
from rnnc.dialects.shape_rules import unless_empty
from rnnc.dialects.symbolic import Size, product
from rnnc.frontends.operations.indexing import positions, take_along


def position_of_extreme(x: Tensor, kind: str, axis: int, keep: bool, last: bool = False) -> Tensor:
    """Where the `max` or the `min` first is, or `last` is. NaN counts as the extreme."""
    b, axis = x.builder, x.axis(axis)
    size, others = x.shape[axis], product((*x.shape[:axis], *x.shape[axis + 1 :]))
    b.require(unless_empty(others, size - 1), f"the axis of an Arg{kind.title()} is empty")
    return _position(x, kind, axis, keep, last)


def hardmax(x: Tensor, axis: int) -> Tensor:
    """1 at the first maximum along `axis`, which may be empty, and 0 elsewhere."""
    best = _position(x, "max", axis, keep=True, last=False)
    return x.builder.compare("eq", positions(x, axis), best).astype(x.element)


def _position(x: Tensor, kind: str, axis: int, keep: bool, last: bool) -> Tensor:
    b, size = x.builder, x.shape[axis]
    extreme = x.reduce(kind, [axis], keep=True)
    found = b.compare("eq", x, extreme)
    if is_float(x.element):
        found |= b.compare("ne", x, x)
    if last:
        return b.where(found, positions(x, axis), 0).reduce("max", [axis], keep)
    return b.where(found, positions(x, axis), size).reduce("min", [axis], keep)


def top_k(x: Tensor, axis: int, k: Size, largest: bool) -> list[Tensor]:
    """The first `k` elements in sorted order, and their indices."""
    b, axis = x.builder, x.axis(axis)
    b.require([k, x.shape[axis] - k], "k is {}, but the axis has size {}", k, x.shape[axis])
    order = b.op(prim.ArgsortOp, x.move_axis(axis, -1), descending=largest)
    indices = order.narrow(-1, 0, k).move_axis(-1, axis)
    return [take_along(x, indices, axis), indices]


def log_sum_exp(x: Tensor, axes: Sequence[int], keep: bool) -> Tensor:
    """In a form that does not overflow."""
    b, greatest = x.builder, x.reduce("max", axes, keep=True)
    shift = b.where(abs(greatest) < math.inf, greatest, 0)
    y = b.log(b.exp(x - shift).reduce("sum", axes, keep=True)) + shift
    return y if keep else y.transpose(*(axis for axis in range(x.rank) if axis not in axes))


def lp_norm(x: Tensor, p: float, total: Callable[[Tensor], Tensor]) -> Tensor:
    """`total(|x|^p)^(1/p)`, where `total` sums along axes or over windows."""
    b, wide = x.builder, x.widened()
    if p in (1, 2):
        return (total(abs(wide)) if p == 1 else b.sqrt(total(wide * wide))).astype(x.element)
    powers = total(b.elementwise(prim.PowOp, abs(wide), p))
    return b.elementwise(prim.PowOp, powers, 1 / p).astype(x.element)


def cumulative_sum(x: Tensor, axis: int, exclusive: bool = False, reverse: bool = False) -> Tensor:
    return _cumulative(prim.AddOp, 0, x, axis, exclusive, reverse)


def cumulative_product(
    x: Tensor, axis: int, exclusive: bool = False, reverse: bool = False
) -> Tensor:
    return _cumulative(prim.MulOp, 1, x, axis, exclusive, reverse)


def _cumulative(
    kind: type[prim.ElementwiseOp], start: int, x: Tensor, axis: int, exclusive: bool, reverse: bool
) -> Tensor:
    b, rows = x.builder, x.move_axis(axis, 0).widened()

    def step(totals: Tensors, terms: Tensors) -> tuple[Tensors, Tensors]:
        total = b.op(kind, totals[0], terms[0])
        return [total], [totals[0] if exclusive else total]

    _, (totals,) = b.scan(
        step, [b.full(rows.shape[1:], start, rows.element)], [rows], reverse=reverse
    )
    return totals.astype(x.element).move_axis(0, axis)


def cumulative_log_sum_exp(x: Tensor, axis: int) -> Tensor:
    """Carries the greatest element so far, and the sum of the others' powers relative to it."""
    b, rows = x.builder, x.move_axis(axis, 0).widened()

    def step(states: Tensors, terms: Tensors) -> tuple[Tensors, Tensors]:
        (greatest, others), (term,) = states, terms
        # Two equal infinities have no difference.
        ratio = b.where(b.compare("eq", term, greatest), 1, b.exp(-abs(term - greatest)))
        others = b.where(term > greatest, (others + 1) * ratio, others + ratio)
        following = [b.maximum(greatest, term), others]
        return following, following

    first = [b.full(rows.shape[1:], start, rows.element) for start in (-math.inf, 0)]
    _, (greatest, others) = b.scan(step, first, [rows])
    return (greatest + b.op(prim.Log1pOp, others)).astype(x.element).move_axis(0, axis)
