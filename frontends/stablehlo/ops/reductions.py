"""Reductions, over axes and over windows, and sorting. Their regions are known by formula."""

from collections.abc import Sequence

import numpy as np

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor, Tensors
from rnnc.dialects.elements import is_bool, is_float
from rnnc.dialects.prim.reductions import REDUCTIONS, identity
from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.symbolic import maximum, product
from rnnc.frontends.operations import reductions
from rnnc.frontends.operations.indexing import take_along
from rnnc.frontends.stablehlo.ops.views import padded
from rnnc.frontends.stablehlo.program import Node, Region
from rnnc.frontends.stablehlo.table import Scope, entry
from rnnc.rewrites.folding import splat_value
from rnnc.support.errors import CompileError

_KINDS = {"add": "sum", "multiply": "product", "maximum": "max", "minimum": "min"}
_BOOL_KINDS = {"or": "max", "add": "max", "maximum": "max", "and": "min", "minimum": "min"}
_CUMULATIVE = {"sum": reductions.cumulative_sum, "product": reductions.cumulative_product}


def kind_of(region: Region) -> str | None:
    """The kind of `prim.reduce` that combines two scalars as `region` does."""
    name, _, arguments = region.formula().partition("(")
    kinds = _BOOL_KINDS if is_bool(region.parameters[0].element) else _KINDS
    return kinds.get(name) if arguments in ("p0, p1)", "p1, p0)") else None


def _from_start(start: Tensor, y: Tensor, kind: str) -> Tensor:
    if splat_value(start) == identity(kind, y.element):
        return y
    on_bools = prim.OrOp if kind == "max" else prim.AndOp
    return y.builder.elementwise(on_bools if is_bool(y.element) else REDUCTIONS[kind], start, y)


def _position_formula(beats: str) -> str:
    """JAX's `argmax` and `argmin`."""
    wins = f"or({beats}(p0, p2), NE(p0, p0))"
    return f"select({wins}, p0, p2); select(or({wins}, and(EQ(p0, p2), LT(p1, p3))), p1, p3)"


def _counts_along(node: Node | None, axes: Sequence[int]) -> bool:
    return node is not None and [node.attributes.get("iota_dimension")] == axes


@entry("reduce")
def reduce(scope: Scope, node: Node, *operands: Tensor) -> Tensors:
    b, (region,), count = scope.b, node.regions, len(node.results)
    axes: list[int] = node.attributes["dimensions"]
    inputs = [x.astype(y.element) for x, y in zip(operands, node.results, strict=False)]
    starts, x = operands[count:], inputs[0]
    if count == 1 and (kind := kind_of(region)) is not None:
        return [_from_start(starts[0], x.reduce(kind, axes), kind)]
    for kind, beats in (("max", "GT"), ("min", "LT")):
        if (
            region.formula() == _position_formula(beats)
            and _counts_along(node.operands[1].node, axes)
            and [splat_value(start) for start in starts] == [identity(kind, x.element), 0]
        ):
            position = reductions.position_of_extreme(x, kind, axes[0], keep=False)
            return [x.reduce(kind, axes), position.astype(inputs[1].element)]

    # Any other is a loop over the elements.
    kept = [axis for axis in range(x.rank) if axis not in axes]
    shape = [x.shape[axis] for axis in kept]
    steps = product(x.shape[axis] for axis in axes)

    def step(totals: Tensors, terms: Tensors) -> tuple[Tensors, Tensors]:
        following = scope.call(region, [*totals, *terms], lanewise=True)
        return [y.broadcast_to(shape) for y in following], []

    rows = [y.transpose(*axes, *kept).reshape(steps, *shape) for y in inputs]
    return b.scan(step, [start.broadcast_to(shape) for start in starts], rows)[0]


@entry("reduce_window")
def reduce_window(scope: Scope, node: Node, x: Tensor, start: Tensor, *_: Tensor) -> Tensor:
    pads = node.attributes.get("padding", np.zeros((x.rank, 2), int)).ravel().tolist()
    names = ("window_dimensions", "window_strides", "base_dilations", "window_dilations")
    sizes, strides, spreads, dilations = (node.attributes.get(n, [1] * x.rank) for n in names)
    return _over_windows(node, x, start, sizes, strides, spreads, dilations, pads)


@entry("@stablehlo.dynamic_reduce_window")
def dynamic_reduce_window(
    scope: Scope, node: Node, x: Tensor, start: Tensor, *others: Tensor
) -> Tensor:
    sizes, strides, spreads, dilations, pads = (y.items() for y in others[-5:])
    return _over_windows(node, x, start, sizes, strides, spreads, dilations, pads)


def _over_windows(
    node: Node,
    x: Tensor,
    start: Tensor,
    sizes: Shape,
    strides: Shape,
    spreads: Shape,
    dilations: Shape,
    pads: Shape,
) -> Tensor:
    if len(node.results) > 1 or (kind := kind_of(node.regions[0])) is None:
        raise CompileError("it must reduce one tensor, by add, multiply, min or max")
    before, after = pads[::2], pads[1::2]
    moving = [
        a for a in range(x.rank) if (sizes[a], strides[a], before[a], after[a]) != (1, 1, 0, 0)
    ]
    is_plain = len(moving) == 1 and {*strides, *dilations, *spreads} == {1}
    if is_plain and kind in _CUMULATIVE and splat_value(start) == identity(kind, x.element):
        # This is how JAX spells a running sum, which would be quadratic as it stands.
        (axis,) = moving
        if sizes[axis] == x.shape[axis] and {before[axis], after[axis]} == {0, sizes[axis] - 1}:
            return _CUMULATIVE[kind](x, axis, reverse=after[axis] != 0)
    y = padded(x, start, before, after, [spread - 1 for spread in spreads])
    for axis in reversed(moving):
        reach = (sizes[axis] - 1) * dilations[axis] + 1
        count = maximum((y.shape[axis] - reach) // strides[axis] + 1, 0)
        y = y.window(axis, count, sizes[axis], strides[axis], dilations[axis])
    taps = [axis + position + 1 for position, axis in enumerate(moving)]
    return _from_start(start, y.reduce(kind, taps), kind)


def _sort_key(x: str, is_of_floats: bool) -> str:
    """JAX makes the zeros alike, and the NaNs, as `prim.argsort` takes them."""
    return f"select(NE({x}, {x}), nan, select(EQ({x}, 0.0), 0.0, {x}))" if is_of_floats else x


@entry("sort")
def sort(scope: Scope, node: Node, *operands: Tensor) -> Tensors:
    x, formula = operands[0], node.regions[0].formula()
    keys = ", ".join(_sort_key(name, is_float(x.element)) for name in ("p0", "p1"))
    if formula not in (f"LT({keys})", f"GT({keys})"):
        raise CompileError("its comparator must order the first operand, as JAX's does")
    axis = x.axis(node.attributes.get("dimension", -1))
    order = scope.b.op(prim.ArgsortOp, x.move_axis(axis, -1), descending=formula[0] == "G")
    return [take_along(y, order.move_axis(-1, axis), axis) for y in operands]


@entry("chlo.top_k", "@stablehlo.dynamic_top_k")
def top_k(scope: Scope, node: Node, x: Tensor, *given: Tensor) -> Tensors:
    k = given[0].items()[0] if given else node.results[0].shape[-1] or 0
    values, indices = reductions.top_k(x, -1, k, largest=True)
    return [values, indices.astype(node.results[1].element)]
