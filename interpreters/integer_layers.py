"""The meaning of `quant.lstm` and `quant.svdf`, in int64."""

import numpy as np
from xdsl.ir import SSAValue

from rnnc.dialects import quant
from rnnc.dialects.quant import fixed_point
from rnnc.dialects.quant.rescale import values_of
from rnnc.interpreters.interpreter import Interpreter, Results, meaning
from rnnc.interpreters.quant import rescaled
from rnnc.support.arrays import Array


def _saturated(x: Array, bits: int) -> Array:
    return np.clip(x, -(1 << bits - 1), (1 << bits - 1) - 1)


def _cut(x: Array, divisor: int) -> Array:
    return np.sign(x) * (abs(x) // divisor)


def _layer_norm(x: Array, weight: Array, bias: Array, scale: float) -> Array:
    count = max(x.shape[1], 1)
    mean = _cut(x.sum(1, keepdims=True) * 2**10, count)
    variance = ((x * x).sum(1, keepdims=True) * (2**20 // count) - mean * mean) >> 20
    variance = np.where(variance < 1, fixed_point.least_variance(scale), variance)
    y = fixed_point.normalized(np, x * 2**10 - mean, np.frexp(variance)[1] // 2, variance)
    y = fixed_point.quotient((y * weight + bias).astype(np.int32).astype(np.int64), 10)
    return _saturated(rescaled(y, [scale * 2**12]), 16)


@meaning.register
def lstm(op: quant.IntegerLstmOp, run: Interpreter) -> Results:
    def parts(value: SSAValue | None, count: int = len(op.input_scales)) -> list[Array]:
        return [] if value is None else np.split(run[value].astype(np.int64), count)

    w, r, bias, norm = map(parts, (op.weight_ih, op.weight_hh, op.bias, op.norm))
    peepholes, bits = parts(op.peepholes, len(w) - 1), op.cell_bits.value.data
    zero, hidden_zero = op.output_zero_point.value.data, op.hidden_zero_point.value.data

    def gate(n: int, x: Array, h: Array, c: Array) -> Array:
        n, is_candidate = n % len(w), n == -1
        terms = [(x @ w[n].T + (0 if norm else bias[n]), op.input_scales)]
        terms += [((h - zero) @ r[n].T, op.state_scales)]
        terms += [(c * peephole, op.peephole_scales) for peephole in peepholes[n : n + 1]]
        y = np.zeros_like(c)
        for term, scales in terms:
            y = _saturated(y + rescaled(term, [values_of(scales)[n]]), 16)
        if norm:
            y = _layer_norm(y, norm[n], bias[n], values_of(op.norm_scales)[n])
        return (fixed_point.tanh if is_candidate else fixed_point.sigmoid)(np, y, 12)

    xs, h, c = (run[value].astype(np.int64) for value in (op.x, op.initial_h, op.initial_c))
    output = np.empty((len(xs), *h.shape), np.int8)
    for t, x in enumerate(xs - op.input_zero_point.value.data):
        f, g = gate(-3, x, h, c), gate(-1, x, h, c)
        i = gate(0, x, h, c) if len(w) == 4 else fixed_point.ONE - f
        c = _saturated(fixed_point.quotient(f * c, 15) + fixed_point.quotient(i * g, 30 - bits), 16)
        if op.cell_clip is not None:
            c = np.clip(c, -op.cell_clip.value.data, op.cell_clip.value.data)
        hidden = gate(-2, x, h, c) * fixed_point.tanh(np, c, bits)
        h = _saturated(rescaled(hidden, [op.hidden_scale.value.data]) + hidden_zero, 8)
        if op.weight_hr is not None and op.projection_scale is not None:
            sums = (h - hidden_zero) @ run[op.weight_hr].T + sum(parts(op.bias_hr, 1))
            h = _saturated(rescaled(sums, [op.projection_scale.value.data]) + zero, 8)
            if op.projection_clip is not None:
                h = np.clip(h, -op.projection_clip.value.data, op.projection_clip.value.data)
        output[t] = h
    return [output, h, c]


@meaning.register
def svdf(op: quant.IntegerSvdfOp, run: Interpreter) -> Results:
    xs, memory, weight_feature, weight_time, bias = (run[x].astype(np.int64) for x in op.operands)
    output = np.empty((*xs.shape[:2], len(bias)), np.int8)
    for t, x in enumerate(xs - op.input_zero_point.value.data):
        features = _saturated(rescaled(x @ weight_feature.T, [op.feature_scale.value.data]), 16)
        memory = np.concatenate([memory[..., 1:], features[..., None]], -1)
        terms = (memory * weight_time).reshape(len(x), len(bias), weight_time.size // len(bias))
        y = rescaled(terms.sum(-1) + bias, [op.time_scale.value.data])
        output[t] = _saturated(y + op.output_zero_point.value.data, 8)
    return [output, memory]
