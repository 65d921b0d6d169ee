"""The quantized ops of ONNX and of ONNX Runtime, as `quant` ops round products of integers."""

from dataclasses import replace

from xdsl.dialects.builtin import f32, i8, i32
from xdsl.ir import Attribute

from rnnc.dialects import quant
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.elements import compute_type, is_integer
from rnnc.dialects.quant import ui8
from rnnc.dialects.shape_rules import ShapeError
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.ops.recurrent import lstm
from rnnc.frontends.onnx.ops.windows import convolution_windows
from rnnc.frontends.onnx.table import ORT, Outputs, onnx_op
from rnnc.frontends.operations.products import matmul
from rnnc.rewrites.decompose.convolution import convolve
from rnnc.rewrites.decompose.quant import rounded_to_range
from rnnc.support.errors import CompileError


@onnx_op("", "QuantizeLinear")
@onnx_op(ORT, "QuantizeLinear")
def quantize_linear(node: Node, b: Builder) -> Tensor:
    node.ignore("saturate")  # Integers always do.
    x, scale, zero_point = node.input(0), node.input(1), node.optional(2)
    to = _optional_element(node, "output_dtype", ui8 if zero_point is None else zero_point.element)
    if not is_integer(to) or (zero_point is not None and zero_point.element != to):
        raise CompileError(f"output_dtype must be integers, as the zero point is; found {to}")
    if zero_point is None:
        zero_point = b.full(scale.shape, 0, to)
    precision = _optional_element(node, "precision", compute_type(scale.element))
    return _scaled(quant.QuantizeOp, node, x.astype(precision), scale.astype(precision), zero_point)


@onnx_op("", "DequantizeLinear")
@onnx_op(ORT, "DequantizeLinear")
def dequantize_linear(node: Node, b: Builder) -> Tensor:
    x, scale = node.input(0), node.input(1)
    y = _scaled(quant.DequantizeOp, node, x, scale.widened(), node.optional(2))
    return y.astype(_optional_element(node, "output_dtype", scale.element))


@onnx_op("", "DynamicQuantizeLinear")
def dynamic_quantize_linear(node: Node, b: Builder) -> Tensors:
    x = node.input(0)
    parameters = b.ops(quant.RangeOp, x, axes=range(x.rank), to=ui8)
    return [b.op(quant.QuantizeOp, x, *parameters), *(p.reshape() for p in parameters)]


@onnx_op("", "MatMulInteger")
def matmul_integer(node: Node, b: Builder) -> Tensor:
    return _integer_matmul(node.input(0), node.optional(2), node.input(1), node.optional(3))


@onnx_op("", "QLinearMatMul")
def qlinear_matmul(node: Node, b: Builder) -> Tensor:
    x, x_scale, x_zero, w, w_scale, w_zero, y_scale, y_zero = map(node.input, range(8))
    y = _scaled_product(_integer_matmul(x, x_zero, w, w_zero), _by_row(x_scale), w_scale)
    return _requantized(y, y_scale, y_zero)


@onnx_op(ORT, "MatMulIntegerToFloat")
def matmul_integer_to_float(node: Node, b: Builder) -> Tensor:
    x, w, x_scale, w_scale = map(node.input, range(4))
    sums = _integer_matmul(x, node.optional(4), w, node.optional(5))
    y = _scaled_product(sums, _by_row(x_scale), w_scale).astype(x_scale.element)
    return y if (bias := node.optional(6)) is None else y + bias


@onnx_op(ORT, "DynamicQuantizeMatMul")
def dynamic_quantize_matmul(node: Node, b: Builder) -> Tensor:
    x, x_scale, x_zero = dynamic_quantize_linear(node, b)
    sums = _integer_matmul(x, x_zero, node.input(1), node.optional(3))
    y = _scaled_product(sums, x_scale, node.input(2))
    return y if (bias := node.optional(4)) is None else y + bias


@onnx_op("", "ConvInteger")
def conv_integer(node: Node, b: Builder) -> Tensor:
    return _integer_conv(node, node.input(0), node.optional(2), node.input(1), node.optional(3))


@onnx_op("", "QLinearConv")
def qlinear_conv(node: Node, b: Builder) -> Tensor:
    x, x_scale, x_zero, w, w_scale, w_zero, y_scale, y_zero = map(node.input, range(8))
    sums = _integer_conv(node, x, x_zero, w, w_zero)
    if (bias := node.optional(8)) is not None:
        sums += _along(bias, 1, sums)
    y = _scaled_product(sums, _whole(x_scale, sums), _along(w_scale, 1, sums))
    return _requantized(y, y_scale, y_zero)


@onnx_op(ORT, "DynamicQuantizeLSTM")
def dynamic_quantize_lstm(node: Node, b: Builder) -> Outputs:
    """ONNX Runtime has one range for the whole input. The state has one for each row here."""

    def weights(position: int, parameters: int) -> Tensor:
        w, scale, zero_point = map(node.input, (position, parameters, parameters + 1))
        if w.rank != 3 or {scale.rank, zero_point.rank} - {1, 2}:
            raise ShapeError("the weights must have rank 3, and their scales rank 1 or 2")
        spread = (p[:, None, None] if p.rank == 1 else p[:, None] for p in (scale, zero_point))
        return b.op(quant.DequantizeOp, w, *spread).transpose(0, 2, 1)

    x = rounded_to_range(node.input(0), range(node.input(0).rank), ui8)
    inputs = [x, weights(1, 8), weights(2, 10), *node.inputs[3:8]]
    return lstm(replace(node, inputs=inputs), b, quantized_state=255)


def _optional_element(node: Node, name: str, default: Attribute) -> Attribute:
    return node.element(name) if node.integer(name, 0) else default


def _scaled(
    kind: type[quant.ScaledOp], node: Node, x: Tensor, scale: Tensor, zero_point: Tensor | None
) -> Tensor:
    axis, group = node.integer("axis", 1), node.integer("block_size", 0)
    parameters = [scale] if zero_point is None else [scale, zero_point]
    if group and scale.rank:
        return x.builder.op(kind, x, *parameters, axis=x.axis(axis), group=group)
    return x.builder.op(kind, x, *x.builder.align(*(_along(p, axis, x) for p in parameters)))


def _along(parameter: Tensor, axis: int, x: Tensor) -> Tensor:
    """One number, or a vector with one for each entry of `axis`, in the rank of `x`."""
    if parameter.rank > 1 or parameter.shape in ((), (1,)):
        return _whole(parameter, x)
    return parameter.with_rank(x.rank).move_axis(-1, axis)


def _whole(parameter: Tensor, x: Tensor) -> Tensor:
    for size in parameter.shape:
        x.builder.require_equal(size, 1, "a scale or a zero point has {} entries, but needs {}")
    return parameter.reshape(*[1] * x.rank)


def _by_row(parameter: Tensor) -> Tensor:
    return parameter[:, None] if parameter.rank == 1 and parameter.shape != (1,) else parameter


def _centred(x: Tensor, zero_point: Tensor | None) -> Tensor:
    if x.element not in (i8, ui8) or (zero_point is not None and zero_point.element != x.element):
        raise CompileError(f"expected int8 or uint8, as the zero point is; found {x.element}")
    wide = x.astype(i32)
    return wide if zero_point is None else wide - zero_point.astype(i32).broadcast_to(x.shape)


def _integer_matmul(x: Tensor, x_zero: Tensor | None, w: Tensor, w_zero: Tensor | None) -> Tensor:
    return matmul(_centred(x, x_zero and _by_row(x_zero)), _centred(w, w_zero))


def _integer_conv(
    node: Node, x: Tensor, x_zero: Tensor | None, w: Tensor, w_zero: Tensor | None
) -> Tensor:
    groups, windows = node.integer("group", 1), convolution_windows(node, w)
    if groups < 1:
        raise CompileError(f"group must be positive, found {groups}")
    x, w = _centred(x, x_zero and _whole(x_zero, x)), _centred(w, w_zero and _along(w_zero, 0, w))
    return convolve(x, w, None, windows, groups)


def _scaled_product(sums: Tensor, x_scale: Tensor, w_scale: Tensor) -> Tensor:
    return sums.astype(f32) * (x_scale.astype(f32) * w_scale.astype(f32)).broadcast_to(sums.shape)


def _requantized(y: Tensor, scale: Tensor, zero_point: Tensor) -> Tensor:
    parameters = (_whole(p, y) for p in (scale.astype(f32), zero_point))
    return y.builder.op(quant.QuantizeOp, y, *parameters)
