"""Convolutions and pools. `nn` has them for floats, so integers use its decompositions' parts."""

from xdsl.dialects.builtin import i32

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import is_float
from rnnc.dialects.shape_rules import ShapeError
from rnnc.frontends.tflite.integer.affine import Affine, plain, scales_of
from rnnc.frontends.tflite.integer.products import as_bytes, float_weights, weighted
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.ops.windows import transposed_windows, windows_of
from rnnc.frontends.tflite.table import quantized_entry
from rnnc.rewrites.decompose.convolution import convolve, convolve_transposed
from rnnc.rewrites.decompose.pooling import pool


@quantized_entry("CONV_2D", "DEPTHWISE_CONV_2D")
def conv(node: Node, b: Builder) -> Tensor:
    x, is_depthwise = node.input(0, rank=4), node.op == "DEPTHWISE_CONV_2D"
    if is_float(x.element):
        is_asymmetric = is_depthwise or len(set(scales_of(node.slot(1)).scale)) > 1
        return plain(node, {0: as_bytes(x, [1, 2, 3], is_asymmetric), 1: float_weights(node, 1)})
    node.ignore("depth_multiplier")
    order = (3, 0, 1, 2) if is_depthwise else (0, 3, 1, 2)
    filters, read, *kernel = (node.input(1, rank=4).shape[axis] for axis in order)
    channels = x.shape[3]
    if not (isinstance(channels, int) and isinstance(read, int) and channels and read):
        raise ShapeError("the input and the weights must have a fixed number of channels")
    if channels % read or filters % (channels // read) != 0:
        raise ShapeError(f"{filters} filters of {read} channels do not fit {channels} channels")
    windows = windows_of(node, x.shape[1:3], kernel)

    def multiply(x: Tensor, weights: Tensor) -> Tensor:
        return convolve(x, weights.transpose(*order), None, windows, channels // read, True)

    return weighted(node, multiply, order[0])


@quantized_entry("TRANSPOSE_CONV")
def transpose_conv(node: Node, b: Builder) -> Tensor:
    x, kernel = node.input(2, rank=4), node.input(1, rank=4).shape[1:3]
    if is_float(x.element):
        return plain(node, {2: as_bytes(x, [1, 2, 3], True), 1: float_weights(node, 1)})
    windows = transposed_windows(node, x.shape[1:3], kernel)

    def multiply(x: Tensor, weights: Tensor) -> Tensor:
        x, weights = x.move_axis(-1, 1), weights.move_axis(-1, 0)
        return convolve_transposed(x, weights, windows, 1).move_axis(1, -1)

    return weighted(node, multiply, 0, positions=(2, 1, 3))


@quantized_entry("MAX_POOL_2D", "AVERAGE_POOL_2D")
def pools(node: Node, b: Builder) -> Tensor:
    """Of the stored integers. A mean leaves out the padding, and has halves away from zero."""
    x, to = node.input(0, rank=4), Affine.of(node.result(), [node.slot(0).type])
    kernel = [node.integer("filter_height"), node.integer("filter_width")]
    if min(kernel) < 1:
        raise ShapeError(f"the filter's sizes must be positive, found {kernel}")
    windows = windows_of(node, x.shape[1:3], kernel)
    if node.op == "MAX_POOL_2D":
        return to.clamped(pool(x, "max", 1, windows), node.activation())
    total = pool(x.astype(i32), "sum", 1, windows)
    count = pool(b.full([*x.shape[1:3], 1], 1, i32), "sum", 0, windows)
    half = count >> 1
    return to.clamped(b.where(total > 0, total + half, total - half) / count, node.activation())
