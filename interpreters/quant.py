"""The meaning of the `quant` ops. Which integer is nearest is decided in float32, as ONNX does."""

from collections.abc import Sequence

import numpy as np

from rnnc.dialects import quant
from rnnc.dialects.elements import compute_type, dtype_of, element_of
from rnnc.dialects.quant import fixed_point
from rnnc.dialects.quant.rescale import values_of
from rnnc.interpreters.interpreter import Interpreter, Results, meaning
from rnnc.support.arrays import Array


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


def rescaled(x: Array, scales: Sequence[float]) -> Array:
    """`quant.rescale` of sums that wrap as `i32` does."""
    m, n = np.array([*map(fixed_point.multiplier, scales)], np.int64).reshape(-1, 2).T
    shifted = (x.astype(np.int64) << np.maximum(n, 0)).astype(np.int32)
    high, places = fixed_point.product(shifted, m, 31), np.maximum(-n, 0)
    return (np.sign(high) * ((abs(high) + (1 << places >> 1)) >> places)).reshape(x.shape)


@meaning.register
def rescale(op: quant.RescaleOp, run: Interpreter) -> Results:
    x, scales = run[op.input], values_of(op.scales)
    if op.rounding.data == "nearest":
        y = (np.sign(x) * np.floor(abs(x * np.array(scales)) + 0.5)).astype(np.int64)
    elif x.dtype == np.int32:
        y = rescaled(x, scales)
    else:
        m, n = np.array([*map(fixed_point.short_multiplier, scales)], np.int64).reshape(-1, 2).T
        y = (x * m + (1 << 14 - n)) >> 15 - n
    return [y.astype(x.dtype).reshape(x.shape)]
