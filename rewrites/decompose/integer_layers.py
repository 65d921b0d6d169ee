"""The integer layers: the equations of one step, in one `prim.scan`. Sums are `i32`."""

from xdsl.dialects.builtin import i8, i16, i32, i64
from xdsl.ir import SSAValue

from rnnc.dialects import quant
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.properties import Integer
from rnnc.dialects.quant import fixed_point
from rnnc.dialects.quant.rescale import values_of
from rnnc.rewrites.decompose.registry import decomposition
from rnnc.rewrites.decompose.rescale import rescaled, saturated


def _product(x: Tensor, zero_point: Integer, weight: Tensor) -> Tensor:
    return (x.astype(i32) - zero_point.value.data) @ weight.astype(i32).transpose(1, 0)


def _clipped(x: Tensor, bound: Integer | None) -> Tensor:
    return x if bound is None else x.builder.clip(x, -bound.value.data, bound.value.data)


def _layer_norm(x: Tensor, weight: Tensor, bias: Tensor, scale: float) -> Tensor:
    """The mean has 10 fraction bits."""
    b, x = x.builder, x.astype(i64)
    count = b.sizes([x.shape[1]])
    mean = x.reduce("sum", [1], keep=True) * 2**10 / count
    variance = ((x * x).reduce("sum", [1], keep=True) * (2**20 / count) - mean * mean) >> 20
    variance = b.where(variance < 1, fixed_point.least_variance(scale), variance)
    powers = b.constant([2 * 4**n for n in range(16)], i64)
    exponents = (variance >= powers).astype(i64).reduce("sum", [1], keep=True)
    y = fixed_point.normalized(b, x * 2**10 - mean, exponents, variance).astype(i32)
    y = fixed_point.quotient(y * weight.astype(i32) + bias, 10)
    return saturated(rescaled(y, scale * 2**12), i16)


@decomposition(name="integer_lstm")
def lstm(op: quant.IntegerLstmOp, b: Builder) -> Tensors:
    def parts(value: SSAValue | None, count: int = len(op.input_scales)) -> list[Tensor]:
        return [] if value is None else b.tensor(value).split(count, 0)

    bias, norm, bits = parts(op.bias), parts(op.norm), op.cell_bits.value.data
    gates = len(bias)
    peepholes = parts(op.peepholes, gates - 1)

    def step(states: Tensors, rows: Tensors) -> tuple[Tensors, Tensors]:
        h, c = states[0].named("h"), states[1].named("c").astype(i32)
        of_x = _product(rows[0].named("x_t"), op.input_zero_point, b.tensor(op.weight_ih))
        of_x = of_x if norm else of_x + b.tensor(op.bias)
        of_x = map(rescaled, of_x.split(gates, 1), values_of(op.input_scales))
        of_x = [saturated(y, i16) for y in of_x]
        of_h = _product(h, op.output_zero_point, b.tensor(op.weight_hh)).split(gates, 1)

        def gate(n: int, c: Tensor) -> Tensor:
            y = of_x[n] + rescaled(of_h[n], values_of(op.state_scales)[n])
            for peephole in peepholes[n : n + 1]:
                term = rescaled(c * peephole.astype(i32), values_of(op.peephole_scales)[n])
                y = saturated(y, i16) + term
            y = saturated(y, i16)
            return _layer_norm(y, norm[n], bias[n], values_of(op.norm_scales)[n]) if norm else y

        f = fixed_point.sigmoid(b, gate(gates - 3, c), 12).named("forget_gate")
        i = fixed_point.sigmoid(b, gate(0, c), 12) if gates == 4 else fixed_point.ONE - f
        g = fixed_point.tanh(b, gate(gates - 1, c), 12).named("candidate")
        i.named("input_gate")
        c = fixed_point.quotient(f * c, 15) + fixed_point.quotient(i * g, 30 - bits)
        c = _clipped(saturated(c, i16), op.cell_clip).named("c_next")
        o = fixed_point.sigmoid(b, gate(gates - 2, c), 12).named("output_gate")
        h = rescaled(o * fixed_point.tanh(b, c, bits), op.hidden_scale.value.data)
        h = saturated(h + op.hidden_zero_point.value.data, i8).astype(i8)
        if op.weight_hr is not None and op.projection_scale is not None:
            h = sum(parts(op.bias_hr, 1), _product(h, op.hidden_zero_point, b.tensor(op.weight_hr)))
            h = rescaled(h, op.projection_scale.value.data) + op.output_zero_point.value.data
            h = _clipped(saturated(h, i8), op.projection_clip).astype(i8)
        return [h.named("h_next"), c.astype(i16)], [h]

    last, outputs = b.scan(step, [b.tensor(op.initial_h), b.tensor(op.initial_c)], [b.tensor(op.x)])
    return [*outputs, *last]


@decomposition(name="integer_svdf")
def svdf(op: quant.IntegerSvdfOp, b: Builder) -> Tensors:
    x, memory, weight_feature, weight_time, bias = map(b.tensor, op.operands)
    units = bias.shape[0]
    rank = weight_time.shape[0] // units

    def step(states: Tensors, rows: Tensors) -> tuple[Tensors, Tensors]:
        features = _product(rows[0].named("x_t"), op.input_zero_point, weight_feature)
        features = saturated(rescaled(features, op.feature_scale.value.data), i16).astype(i16)
        memory = b.concat([states[0][..., 1:], features.named("features")[..., None]], 2)
        factors = (y.unflatten(-2, units, rank).astype(i32) for y in (memory, weight_time))
        y = rescaled(b.contract("burm,urm->bu", *factors) + bias, op.time_scale.value.data)
        return [memory], [saturated(y + op.output_zero_point.value.data, i8).astype(i8)]

    last, outputs = b.scan(step, [memory], [x])
    return [*outputs, *last]
