"""Slice, whose bounds count from the end if negative, and are clamped to the axis."""

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.shape_rules import Shape, ShapeError
from rnnc.dialects.symbolic import is_nonzero
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.operands import listed, listed_axes, normalized
from rnnc.frontends.onnx.table import onnx_op
from rnnc.frontends.operations.views import slice_range
from rnnc.support.errors import CompileError


@onnx_op("", "Slice")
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
        ranges[axis] = slice_range(x.shape[axis], start, end, step, least_start=0)
    return x.slice(ranges)
