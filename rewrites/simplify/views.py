"""Chains of views become as few as can be, in the order slice, transpose, broadcast."""

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.prim import NEW_AXIS
from rnnc.dialects.shape_rules import Shape
from rnnc.rewrites.patterns import rule
from rnnc.rewrites.views.axes import range_within


@rule
def drop_identity(op: prim.ViewOp, b: Builder) -> Tensor | None:
    """view(x) -> x, if it moves nothing"""
    x = b.tensor(op.input)
    if isinstance(op, prim.CastOp):
        return x if op.input.type == op.result.type else None
    if x.shape != b.shapes.shape(op.result):
        return None
    if isinstance(op, prim.SliceOp):
        whole = all(n == 1 or (start, step) == (0, 1) for start, n, step in op.ranges(b.shapes))
        return x if whole else None
    return x if isinstance(op, prim.BroadcastOp) or op.keeps_order(b.shapes) else None


@rule
def merge_casts(op: prim.CastOp, b: Builder) -> Tensor | None:
    """cast(cast(x)) -> cast(x)"""
    inner = op.input.owner
    return b.cast(b.tensor(inner.input), op.result.type) if isinstance(inner, prim.CastOp) else None


@rule
def merge_transposes(op: prim.TransposeOp, b: Builder) -> Tensor | None:
    """transpose(transpose(x)) -> transpose(x)"""
    inner = op.input.owner
    if not isinstance(inner, prim.TransposeOp):
        return None
    first = inner.axes.get_values()
    axes = [NEW_AXIS if axis == NEW_AXIS else first[axis] for axis in op.axes.get_values()]
    return b.tensor(inner.input).transpose(*axes)


@rule
def merge_slices(op: prim.SliceOp, b: Builder) -> Tensor | None:
    """x[a::s][b::t] -> x[a + b*s :: s*t]"""
    inner = op.input.owner
    if not isinstance(inner, prim.SliceOp):
        return None
    ranges = map(range_within, inner.ranges(b.shapes), op.ranges(b.shapes))
    return b.tensor(inner.input).slice(list(ranges))


@rule
def merge_reshapes(op: prim.ReshapeOp | prim.TransposeOp, b: Builder) -> Tensor | None:
    """reshape(reshape(x)) -> reshape(x), where either may be a transpose that moves unit axes"""
    inner = op.input.owner
    if not (
        isinstance(inner, prim.ViewOp) and inner.keeps_order(b.shapes) and op.keeps_order(b.shapes)
    ):
        return None
    return b.tensor(inner.input).reshape(*b.shapes.shape(op.result))


@rule
def merge_broadcasts(op: prim.BroadcastOp, b: Builder) -> Tensor | None:
    """broadcast(broadcast(x)) -> broadcast(x)"""
    inner = op.input.owner
    if not isinstance(inner, prim.BroadcastOp):
        return None
    return b.tensor(inner.input).broadcast_to(b.shapes.shape(op.result))


@rule
def reshape_of_unit_axes(op: prim.ReshapeOp, b: Builder) -> Tensor | None:
    """reshape(x) -> transpose(x), if it only adds and drops axes of size 1"""
    x, shape = b.tensor(op.input), b.shapes.shape(op.result)
    kept = [axis for axis, size in enumerate(x.shape) if size != 1]
    if [x.shape[axis] for axis in kept] != [size for size in shape if size != 1]:
        return None
    return x.transpose(*(NEW_AXIS if size == 1 else kept.pop(0) for size in shape))


@rule
def slice_before_transpose(op: prim.SliceOp, b: Builder) -> Tensor | None:
    """slice(transpose(x)) -> transpose(slice(x))"""
    inner = op.input.owner
    if not isinstance(inner, prim.TransposeOp):
        return None
    x, axes = b.tensor(inner.input), inner.axes.get_values()
    ranges: list[Shape] = [(0, size, 1) for size in x.shape]
    for axis, taken in zip(axes, op.ranges(b.shapes), strict=True):
        if axis != NEW_AXIS:
            ranges[axis] = taken
        elif taken[1] != 1:
            return None
    return x.slice(ranges).transpose(*axes)


@rule
def slice_before_broadcast(op: prim.SliceOp, b: Builder) -> Tensor | None:
    """slice(broadcast(x)) -> broadcast(slice(x)), if it is known which axes are repeated"""
    inner = op.input.owner
    if not isinstance(inner, prim.BroadcastOp):
        return None
    x = b.tensor(inner.input)
    if any(
        size not in (1, full) for size, full in zip(x.shape, b.shapes.shape(op.input), strict=True)
    ):
        return None
    pairs = zip(x.shape, op.ranges(b.shapes), strict=True)
    ranges = [(0, 1, 1) if size == 1 else taken for size, taken in pairs]
    return x.slice(ranges).broadcast_to(b.shapes.shape(op.result))


@rule
def transpose_before_broadcast(op: prim.TransposeOp, b: Builder) -> Tensor | None:
    """transpose(broadcast(x)) -> broadcast(transpose(x))"""
    inner = op.input.owner
    if not isinstance(inner, prim.BroadcastOp):
        return None
    x = b.tensor(inner.input).transpose(*op.axes.get_values())
    return x.broadcast_to(b.shapes.shape(op.result))
