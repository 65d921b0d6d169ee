"""The rules of `convert-to-linalg` for the ops that make, view and move data."""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, cast

from xdsl.dialects import arith, tensor
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    ArrayAttr,
    DenseIntOrFPElementsAttr,
    IntegerAttr,
    TensorType,
    i1,
    i8,
    i64,
)
from xdsl.ir import Attribute
from xdsl.ir.affine import AffineExpr

from rnnc.dialects import prim
from rnnc.dialects.elements import compute_type, element_type, tensor_type
from rnnc.dialects.prim.indexing import OUT_OF_RANGE
from rnnc.dialects.prim.reductions import REDUCTIONS
from rnnc.dialects.shape_rules import static_shape
from rnnc.lowering.elementwise.expansions import emit_conversion, emit_index, emit_reduction_step
from rnnc.lowering.emitter import Value
from rnnc.lowering.upstream.linalg.converter import (
    Converter,
    convert,
    element_of,
    loops,
    static_sizes,
    whole,
)

_FIRST = AffineExpr.constant(0)


@convert.register
def constant(op: prim.ConstantOp, c: Converter) -> list[Value]:
    """Upstream's text packs the bits of a large constant of booleans, so those are bytes."""
    type = cast(TensorType[Any], c.type_of(op.result))
    stored = TensorType(i8, type.shape) if type.element_type == i1 else type
    (x,) = c.e.insert(arith.ConstantOp(DenseIntOrFPElementsAttr(stored, op.value.data)))
    if stored is type:
        return [x]
    return [c.generic([whole(x)], whole(c.empty_like(op.result)), lambda x: x[0].differs(0))]


@convert.register
def integer(op: arith.ConstantOp, c: Converter) -> list[Value]:
    return c.e.insert(op.clone())


# Sizes. The analysis knows each as a symbol, which is read where it is first needed.


@convert.register
def item(op: prim.DimOp | prim.ItemOp, c: Converter) -> list[Value]:
    if isinstance(op, prim.DimOp) or op.result.type != i1:
        return []
    return [c.item(op.input, op.position.value.data)]


@convert.register
def check(op: prim.CheckOp, c: Converter) -> list[Value]:
    margins = (c.sizes(margin) >= 0 for margin in op.requirement(c.shapes).margins)
    c.check(reduce(Value.__and__, margins, c.e.constant(True, i1)), op.message.data)
    return []


@convert.register
def sizes(op: prim.SizesOp, c: Converter) -> list[Value]:
    values = map(c.sizes, op.resolve(c.shapes, op.values).data)
    return c.e.insert(
        tensor.FromElementsOp(*(c.e.convert("index_cast", x, i64).ssa for x in values))
    )


@convert.register
def iota(op: prim.IotaOp, c: Converter) -> list[Value]:
    output = whole(c.empty_like(op.result))
    return [c.generic([], output, lambda _: c.e.convert("index_cast", c.index(0), i64))]


# Views


def _through_map(op: prim.ViewOp, c: Converter, coordinates: Sequence[AffineExpr]) -> list[Value]:
    return [c.generic([(c[op.input], coordinates)], whole(c.empty_like(op.result)), lambda x: x[0])]


def _through_indices(
    op: prim.ViewOp, c: Converter, coordinates: Callable[[list[Value]], Sequence[Value]]
) -> list[Value]:
    """For a view that no affine map describes."""
    output, axes = whole(c.empty_like(op.result)), range(len(c.shapes.shape(op.result)))

    def element(_: list[Value]) -> Value:
        return c.extract(c[op.input], coordinates([c.index(axis) for axis in axes]))

    return [c.generic([], output, element)]


@convert.register
def type_cast(op: prim.CastOp, c: Converter) -> list[Value]:
    return [c[op.input]]


@convert.register
def transpose(op: prim.TransposeOp, c: Converter) -> list[Value]:
    axes, rank = op.axes.get_values(), len(c.shapes.shape(op.input))
    return _through_map(
        op, c, [loops(axes.index(a))[0] if a in axes else _FIRST for a in range(rank)]
    )


@convert.register
def broadcast(op: prim.BroadcastOp, c: Converter) -> list[Value]:
    pairs = list(zip(c.shapes.shape(op.input), c.shapes.shape(op.result), strict=True))
    if all(size in (1, wanted) for size, wanted in pairs):
        at = [loops(a)[0] if size == wanted else _FIRST for a, (size, wanted) in enumerate(pairs)]
        return _through_map(op, c, at)
    ends = [size - 1 for size in c.shape(op.input)]
    return _through_indices(op, c, lambda at: list(map(c.e.min, at, ends)))


@convert.register
def slice(op: prim.SliceOp, c: Converter) -> list[Value]:
    ranges = op.ranges(c.shapes)
    if all(isinstance(step, int) and step > 0 for _, _, step in ranges):
        return [c.slice(c[op.input], ranges)]
    lines = [(c.sizes(start), c.sizes(step)) for start, _, step in ranges]
    return _through_indices(
        op, c, lambda at: [start + i * step for i, (start, step) in zip(at, lines, strict=True)]
    )


@convert.register
def window(op: prim.WindowOp, c: Converter) -> list[Value]:
    axis, steps = op.axis.value.data, op.resolve(c.shapes, op.steps).data

    def merged(at: Sequence[Any], stride: Any, dilation: Any) -> list[Any]:
        return [*at[:axis], at[axis] * stride + at[axis + 1] * dilation, *at[axis + 2 :]]

    if (static := static_shape(steps)) is not None and min(static) > 0:
        return _through_map(op, c, merged(loops(*range(len(c.shapes.shape(op.result)))), *static))
    values = [c.sizes(step) for step in steps]
    return _through_indices(op, c, lambda at: merged(at, *values))


@convert.register
def reshape(op: prim.ReshapeOp, c: Converter) -> list[Value]:
    """By way of a vector, or of a scalar if either side is one."""
    x, type = c[op.input], cast(TensorType[Any], c.type_of(op.result))
    old, new = static_sizes(x), c.shape(op.result)
    has_axis = bool(old and new)

    def groups(rank: int) -> ArrayAttr[Any]:
        return ArrayAttr([ArrayAttr(IntegerAttr(a, i64) for a in range(rank))] * has_axis)

    def collapsed(shape: Sequence[int | None]) -> Attribute:
        count = None if None in shape else math.prod(cast(Sequence[int], shape))
        return tensor_type(element_of(x), [count] * has_axis)

    if len(old) > has_axis:
        x = x if has_axis else c.cast(x, tensor_type(element_of(x), [1] * len(old)))
        properties = {"reassociation": groups(len(old))}
        (x,) = c.e.create(tensor.CollapseShapeOp, [x], [collapsed(static_sizes(x))], properties)
    if len(new) <= has_axis:
        return [x]
    if not has_axis:
        type, new = tensor_type(element_of(x), [1] * len(new)), []
    x = c.cast(x, collapsed([None if n == DYNAMIC_INDEX else n for n in type.get_shape()]))
    dynamic = [size.ssa for size in new if size.constant is None]
    expand = tensor.ExpandShapeOp(x.ssa, dynamic, groups(len(type.shape)), type.get_shape(), type)
    return c.e.insert(expand)


# Indexing


@convert.register
def concat(op: prim.ConcatOp, c: Converter) -> list[Value]:
    axis, result = op.axis.value.data, c.empty_like(op.result)
    for piece, (start, _) in zip(op.inputs, op.spans(c.shapes), strict=True):
        result = c.with_part(result, c[piece], axis, c.sizes(start))
    return [result]


def _checked(
    op: prim.GatherOp | prim.ScatterOp, c: Converter, size: Value
) -> Callable[[Value], Value]:
    """Asserts that the indices are in range, and gives a function that makes one natural."""
    e, element = c.e, element_type(op.indices)

    def is_in_range(x: Value) -> Value:
        index = emit_index(e, x, element)
        return (index < size) & (index + size >= 0)

    def natural(x: Value) -> Value:
        index = emit_index(e, x, element)
        return e.select(index < 0, index + size, index)

    c.check(c.all(c[op.indices], is_in_range), f"{op.name}: {OUT_OF_RANGE}")
    return natural


@convert.register
def gather(op: prim.GatherOp, c: Converter) -> list[Value]:
    axis, rank = op.axis.value.data, len(c.shapes.shape(op.result))
    natural = _checked(op, c, c.shape(op.input)[axis])
    end = axis + len(c.shapes.shape(op.indices))

    def element(x: list[Value]) -> Value:
        before, after = (map(c.index, axes) for axes in (range(axis), range(end, rank)))
        return c.extract(c[op.input], [*before, natural(x[0]), *after])

    indices = c[op.indices], loops(*range(axis, end))
    return [c.generic([indices], whole(c.empty_like(op.result)), element)]


@convert.register
def scatter(op: prim.ScatterOp, c: Converter) -> list[Value]:
    e, element, natural = c.e, element_type(op.input), _checked(op, c, c.shape(op.input)[0])

    def combined(pair: list[Value]) -> Value:
        wide = compute_type(element)
        a, b = (emit_conversion(e, x, element, wide) for x in pair)
        return emit_conversion(e, emit_reduction_step(e, op.kind.data, wide, a, b), wide, element)

    def step(position: Value, result: Value) -> list[Value]:
        with c.sizes.scope():
            index = natural(c.extract(c[op.indices], [position]))
            row = c.row(c[op.updates], position)
            if op.kind.data in REDUCTIONS:
                row = c.generic([whole(row)], whole(c.row(result, index)), combined)
            return [c.with_part(result, row, 0, index)]

    return e.loop(c.shape(op.indices)[0], step, [c[op.input]], name="position")
