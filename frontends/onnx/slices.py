"""Slice, whose bounds count from the end if negative, and are clamped to the axis."""

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.shape_rules import Shape, ShapeError
from rnnc.dialects.symbolic import Size, at_least, ceildiv, clamp, is_nonzero, maximum, minimum
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.operands import listed, listed_axes, normalized
from rnnc.frontends.onnx.table import entry
from rnnc.support.errors import CompileError

_FAR = 2**31 - 1
"""Exporters write this, or more, for "to the end"."""


@entry("Slice")
def slice_(node: Node, b: Builder) -> Tensor:
    x, starts, ends = node.input(0), listed(node, "starts", 1), listed(node, "ends", 2)
    if starts is None or ends is None:
        raise CompileError("starts or ends are missing")
    axes = normalized(listed_axes(node, 3) or range(len(starts)), x.rank)
    steps = listed(node, "steps", 4) or (1,) * len(starts)
    if not len(starts) == len(ends) == len(axes) == len(steps):
        raise ShapeError("starts, ends, axes and steps must have one length")
    ranges: list[Shape] = [(0, size, 1) for size in x.shape]
    for axis, start, end, step in zip(axes, starts, ends, steps, strict=True):
        b.require(is_nonzero(step) - 1, "the step of a Slice is zero")
        ranges[axis] = _range(x.shape[axis], start, end, step)
    return x.slice(ranges)


def _range(size: Size, start: Size, end: Size, step: Size) -> Shape:
    """The first index, the count and the step. Without elements the first index may be anywhere."""
    start, end = _from_start(start, size), _from_start(end, size)
    if at_least(step, 1):
        return (*_forwards(size, start, end, step), step)
    if at_least(-1, step):
        return (*_backwards(size, start, end, -step), step)
    ascends, stride = clamp(step, 0, 1), maximum(step, -step, 1)
    pairs = zip(
        _forwards(size, start, end, stride), _backwards(size, start, end, stride), strict=True
    )
    return (*(maximum(up * ascends, down * (1 - ascends), 0) for up, down in pairs), step)


def _from_start(index: Size, size: Size) -> Size:
    if index == size or at_least(index, _FAR):
        return size
    return -1 if at_least(-_FAR, index) else index + size * clamp(-index, 0, 1)


def _forwards(size: Size, start: Size, end: Size, stride: Size) -> Shape:
    start, end = maximum(start, 0), minimum(end, size)
    # A size is never negative, even where its expression does not show that.
    span = size if (start, end) == (0, size) else maximum(end - start, 0)
    return start, ceildiv(span, stride)


def _backwards(size: Size, start: Size, end: Size, stride: Size) -> Shape:
    start, end = minimum(maximum(start, 0), size - 1), maximum(end, -1)
    span = size if (start, end) == (size - 1, -1) else maximum(start - end, 0)
    return start, ceildiv(span, stride)
