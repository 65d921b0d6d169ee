"""Convolutions, pools and resizing. The files have the channels last, and `nn` has them second."""

from collections.abc import Sequence
from dataclasses import replace

from rnnc.dialects import nn, prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.nn.windows import Window, window_fields
from rnnc.dialects.shape_rules import ShapeError
from rnnc.dialects.symbolic import Size, ceildiv, maximum
from rnnc.frontends.operations.resize import Filter, resized, whole_factor
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.ops.activations import fused
from rnnc.frontends.tflite.table import entry


def windows_of(node: Node, lengths: Sequence[Size], kernel: Sequence[Size]) -> list[Window]:
    """For each spatial axis. SAME pads for a window at each stride, and more at the end."""
    windows: list[Window] = []
    is_same = node.choice("padding", "SAME", "VALID") == "SAME"
    for letter, length, size in zip("dhw"[-len(kernel) :], lengths, kernel, strict=True):
        stride = node.integer(f"stride_{letter}")
        window = Window(size, stride, node.option(f"dilation_{letter}_factor", 1))
        if min(stride, window.dilation) < 1:
            raise ShapeError("strides and dilations must be positive")
        total = maximum(window.span(ceildiv(length, stride)) - length, 0) if is_same else 0
        windows.append(replace(window, before=total // 2, after=total - total // 2))
    return windows


@entry("CONV_2D", "DEPTHWISE_CONV_2D", "CONV_3D")
def conv(node: Node, b: Builder) -> Tensor:
    """The shapes tell the number of groups, and so the depth multiplier."""
    node.ignore("depth_multiplier")
    order = {"CONV_2D": (0, 3, 1, 2), "CONV_3D": (4, 3, 0, 1, 2)}.get(node.op, (3, 0, 1, 2))
    x, weight = node.input(0, len(order)).move_axis(-1, 1), node.input(1, len(order))
    weight = weight.transpose(*order)
    channels, read = node.slot(0).shape[-1:], weight.shape[1]
    if isinstance(x.shape[1], int):
        channels = (x.shape[1],)
    if not (channels and isinstance(read, int) and read):
        raise ShapeError("the weights must have a fixed number of channels")
    fields = window_fields(windows_of(node, x.shape[2:], weight.shape[2:]))
    y = b.op(nn.ConvOp, x, weight, node.optional(2), groups=channels[0] // read, **fields)
    return fused(node, y.move_axis(1, -1))


def transposed_windows(node: Node, counts: Sequence[Size], kernel: Sequence[Size]) -> list[Window]:
    """Those of a convolution of the result, whose shape is the first input."""
    lengths = node.sizes(0, len(kernel) + 2)[1:-1]
    axes = zip(windows_of(node, lengths, kernel), lengths, counts, strict=True)
    return [replace(w, after=w.after + w.span(count) - length) for w, length, count in axes]


@entry("TRANSPOSE_CONV", "CONV_3D_TRANSPOSE")
def transpose_conv(node: Node, b: Builder) -> Tensor:
    order = (3, 0, 1, 2) if node.op == "TRANSPOSE_CONV" else (4, 3, 0, 1, 2)
    weight = node.input(1, len(order)).transpose(*order)
    x = node.input(2, len(order)).move_axis(-1, 1)
    windows = transposed_windows(node, x.shape[2:], weight.shape[2:])
    y = b.op(nn.ConvTransposeOp, x, weight, node.optional(3), **window_fields(windows))
    return fused(node, y.move_axis(1, -1))


@entry("MAX_POOL_2D", "AVERAGE_POOL_2D", "L2_POOL_2D")
def pool(node: Node, b: Builder) -> Tensor:
    x = node.input(0, rank=4).move_axis(-1, 1)
    kernel = [node.integer("filter_height"), node.integer("filter_width")]
    fields = {"kernel": kernel, **window_fields(windows_of(node, x.shape[2:], kernel))}
    if node.op == "L2_POOL_2D":
        y = b.sqrt(b.op(nn.AveragePoolOp, x * x, **fields))
    else:
        y = b.op(nn.MaxPoolOp if node.op == "MAX_POOL_2D" else nn.AveragePoolOp, x, **fields)
    return fused(node, y.move_axis(1, -1))


@entry("RESIZE_BILINEAR")
@entry("RESIZE_NEAREST_NEIGHBOR", moves=True)
def resize(node: Node, b: Builder) -> Tensor:
    x = node.input(0, rank=4)
    for axis, length in enumerate(node.sizes(1, 2), 1):
        x = _resized(node, x, axis, length)
    return x


def _resized(node: Node, x: Tensor, axis: int, length: Size) -> Tensor:
    b, size, is_linear = x.builder, x.shape[axis], node.op == "RESIZE_BILINEAR"
    aligns, half = node.flag("align_corners"), 0.5 * node.flag("half_pixel_centers")
    factor = None if aligns else whole_factor(size, length)
    if size == length and not (aligns and half):
        return x
    ratio: Sequence[Size] = (size - 1, maximum(length - 1, 1)) if aligns else (size, length)
    if factor is not None:
        ratio = factor.denominator, factor.numerator

    def source(indices: Tensor) -> Tensor:
        sizes = b.sizes(ratio).astype(indices.element)
        places = (indices + half) * (sizes[0] / sizes[1])
        return places - half if is_linear else b.op(prim.FloorOp, places + 0.5 * aligns)

    return resized(x, axis, length, source, Filter() if is_linear else None, factor)
