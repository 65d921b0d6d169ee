"""Matrix products and convolutions, in integers or with floats around integer weights.

For the latter, LiteRT rounds each row of the input to bytes when it runs, and so does rnnc.
"""

from collections.abc import Callable, Sequence

import numpy as np
from xdsl.dialects.builtin import i8, i16, i32, i64

from rnnc.dialects import quant
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import is_float, is_integer
from rnnc.dialects.symbolic import product
from rnnc.frontends.tflite.integer.affine import (
    NARROW,
    Affine,
    along_axis,
    dequantized,
    plain,
    scales_of,
)
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.ops.products import is_transposed, rows_of, times_rows
from rnnc.frontends.tflite.table import quantized_entry
from rnnc.rewrites.decompose.quant import rounded_to_range
from rnnc.rewrites.decompose.rescale import rescaled
from rnnc.support.errors import CompileError

_WEIGHTS = (*NARROW, "INT4", "INT2")
_SINGLE_FOR_UINT8 = ("CONV_2D", "TRANSPOSE_CONV")


def as_bytes(x: Tensor, axes: Sequence[int], is_asymmetric: bool) -> Tensor:
    """Floats, rounded to a range that is found along `axes`."""
    return rounded_to_range(x, [*map(x.axis, axes)], quant.ui8 if is_asymmetric else i8)


def float_weights(node: Node, position: int) -> Tensor:
    """Old converters declared signed weights as UINT8."""
    weights, slot = node.input(position), node.slot(position)
    if slot.type != "UINT8":
        return dequantized(weights, slot)
    scale = np.full([1] * weights.rank, Affine.of(slot).scale)
    return weights.builder.op(
        quant.DequantizeOp, weights.astype(i8), weights.builder.constant(scale)
    )


def weighted(
    node: Node,
    multiply: Callable[[Tensor, Tensor], Tensor],
    channel_axis: int,
    positions: Sequence[int] = (0, 1, 2),
    rounding: str = "fixed",
) -> Tensor:
    """`multiply(x, weights) + bias` on the output's scale, with the output's channels last.

    `positions` are those of the three among the inputs. `channel_axis` is one of the weights'.
    """
    x = node.input(positions[0])
    weights = node.input(positions[1])
    bias = node.optional(positions[2])
    source, to = Affine.of(node.slot(positions[0])), Affine.of(node.result())
    slot = node.slot(positions[1])
    found = scales_of(slot)
    if slot.type not in _WEIGHTS or (bias is not None and not is_integer(bias.element)):
        raise CompileError("the weights and the bias must be integers, as the input is")
    if len(found.scale) > 1 and found.axis != channel_axis:
        raise CompileError("the scales of the weights must be for the output's channels")
    zero_points = along_axis(found.zero_point, channel_axis, weights.rank)
    wide = i32 if x.element != i16 or (bias is not None and bias.element == i32) else i64
    narrow = wide
    if wide == i64 and weights.array is not None and not source.zero_point:
        # Sums of int16 are rarely long enough to need 64 bits.
        others = tuple(axis for axis in range(weights.rank) if axis != channel_axis)
        narrow = i32 if abs(weights.array - zero_points).sum(others).max(initial=0) < 2**16 else i64
    weights = weights.astype(narrow)
    if zero_points.any():
        weights -= x.builder.constant(zero_points, narrow)
    y = multiply(source.centred(x, narrow), weights).astype(wide)
    if bias is not None:
        y += bias.astype(wide).reshape(product(bias.shape))
    steps = found.scale.astype(np.float64) * source.wide
    # These kernels multiply the two scales in float32.
    if node.op == "BATCH_MATMUL" or (x.element == quant.ui8 and node.op in _SINGLE_FOR_UINT8):
        steps = steps.astype(np.float32).astype(np.float64)
    return to.stored(rescaled(y, *steps / to.wide, rounding=rounding), node.activation())


@quantized_entry("FULLY_CONNECTED")
def fully_connected(node: Node, b: Builder) -> Tensor:
    x, weights = node.input(0), node.input(1, rank=2)
    if is_float(x.element):
        x = as_bytes(rows_of(node, x, weights), [-1], node.flag("asymmetric_quantize_inputs"))
        return plain(node, {0: x, 1: float_weights(node, 1)})
    rounding = "fixed" if weights.element == i16 else "nearest"
    return weighted(node, lambda x, w: times_rows(rows_of(node, x, w), w), 0, rounding=rounding)


@quantized_entry("BATCH_MATMUL")
def batch_matmul(node: Node, b: Builder) -> Tensor:
    x, weights = node.input(0), node.input(1)
    if is_float(x.element):
        summed = -2 if is_transposed(node, 0) else -1
        x = as_bytes(x, [summed], node.flag("asymmetric_quantize_inputs"))
        return plain(node, {0: x, 1: float_weights(node, 1)})
    columns = weights.axis(-2 if is_transposed(node, 1) else -1)
    return weighted(node, lambda x, w: plain(node, {0: x, 1: w}), columns)
