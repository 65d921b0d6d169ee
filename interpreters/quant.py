"""The meaning of the `quant` ops. Which integer is nearest is decided in float32, as ONNX does."""

from collections.abc import Sequence

import numpy as np

from rnnc.dialects import quant
from rnnc.dialects.elements import Array, compute_type, dtype_of, element_of
from rnnc.interpreters.interpreter import Interpreter, Results, meaning


def _computed(x: Array) -> Array:
    return x.astype(dtype_of(compute_type(element_of(x.dtype))), copy=False)


def _operands(op: quant.ScaledOp, run: Interpreter) -> list[Array]:
    x, *parameters = (run[value] for value in op.operands)
    for axis, group in op.groups.items():
        entries = [entry // group for entry in range(x.shape[axis])]
        parameters = [p if p.shape[axis] == 1 else p.take(entries, axis) for p in parameters]
    return [x, *parameters]


def quantized(x: Array, scale: Array, zero_point: Array) -> Array:
    limits = np.iinfo(zero_point.dtype)
    steps = np.rint(_computed(x) / _computed(scale)).astype(np.float64) + zero_point
    return np.nan_to_num(np.clip(steps, limits.min, limits.max)).astype(zero_point.dtype)


def covering_range(x: Array, axes: Sequence[int], steps: int, signed: bool) -> tuple[Array, Array]:
    below = -_computed(x).min(tuple(axes), keepdims=True, initial=0)
    above = _computed(x).max(tuple(axes), keepdims=True, initial=0)
    span = np.maximum(below, above) if signed else below + above
    scale = np.where(span == 0, 1, span / steps)
    zeros = np.zeros(scale.shape, np.int8 if signed else np.uint8)
    return scale, zeros if signed else quantized(below, scale, zeros)


@meaning.register
def quantize(op: quant.QuantizeOp, run: Interpreter) -> Results:
    return [quantized(*_operands(op, run))]


@meaning.register
def dequantize(op: quant.DequantizeOp, run: Interpreter) -> Results:
    x, scale, *zero_point = (array.astype(np.float64) for array in _operands(op, run))
    return [(x - sum(zero_point)) * scale]


@meaning.register
def quant_range(op: quant.RangeOp, run: Interpreter) -> Results:
    return covering_range(run[op.input], op.axes.get_values(), op.steps, op.to != quant.ui8)
