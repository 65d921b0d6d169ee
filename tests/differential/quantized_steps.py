"""Steps that add quantized tensors, products and layers to a graph.

Where a number is rounded to an integer, scales are powers of two, so that a tie has one answer.
Weights have seven bits, since ONNX Runtime's sums of byte products saturate on some CPUs.
"""

import numpy as np

from rnnc.frontends.onnx.table import ORT
from tests.differential.graph import FEEDS, SIZES, require
from tests.differential.layer_steps import divisors, windows

_BYTES = [np.int8, np.uint8]


def _floats(g, ranks):
    require(g.opset >= 13 and g.floats is np.float32)

    def fits(x):
        return x.dtype == np.float32 and x.is_exact and x.is_finite and not x.is_empty

    return g.pick("f", ranks, fits)


def _numbers(g, shapes, dtype, spread):
    """Round the middle of the type's range."""
    middle = 0 if np.dtype(dtype).kind == "i" else 128
    low, high = middle - spread, middle + spread + 1
    return g.operand(shapes, dtype, lambda s, t: g.numbers.integers(low, high, s).astype(t))


def _parameters(g, shape, dtype, exponents=(2, 3, 4, 7)):
    """A scale and a zero point."""
    shapes = [shape for _ in FEEDS]
    scale = g.operand(shapes, np.float32, lambda s, t: t(0.5) ** t(g.numbers.choice(exponents, s)))
    return scale, _numbers(g, shapes, dtype, g.choice([0, 5]))


def _grouping(g, shapes):
    """The shape of a scale for the whole tensor, an axis or its blocks, and the attributes."""
    if not shapes[0] or g.chance(0.4):
        return (), {}
    axis = g.axis(len(shapes[0]))
    if g.opset < 21 or g.chance(0.7):
        require(len({shape[axis] for shape in shapes}) == 1)
        return (shapes[0][axis],), {"axis": axis}
    require(len(set(shapes)) == 1)
    blocks, size = list(shapes[0]), g.randint(2, 5)
    blocks[axis] = -(-blocks[axis] // size)
    return tuple(blocks), {"axis": axis, "block_size": size}


def dequantized(g, shape):
    """Stands for the constant weights of any op. A zero point may turn an infinity into NaN."""
    dtype = np.int8 if g.has_non_finite else g.choice(_BYTES)
    groups, attributes = _grouping(g, [shape])
    scale, zero_point = _parameters(g, groups, dtype, (5, 6))
    if g.has_non_finite or (dtype is np.int8 and g.chance()):
        zero_point = None
    stored = _numbers(g, [shape for _ in FEEDS], dtype, 36)
    return g.add("DequantizeLinear", stored, scale, zero_point, pooled=False, **attributes)


def round_trip(g):
    x = _floats(g, range(5))
    dtype = g.choice(_BYTES * 3 + [np.int16, np.uint16] * (g.opset >= 21))
    groups, attributes = _grouping(g, x.shapes)
    attributes |= {"domain": ORT} if "block_size" not in attributes and g.chance(0.1) else {}
    parameters = _parameters(g, groups, dtype)[: 1 + g.chance(0.9)]
    stored = g.add("QuantizeLinear", x, *parameters, pooled=False, **attributes)
    g.add("DequantizeLinear", stored, *parameters, **attributes)


def _quantized(g, x, may_be_dynamic):
    """Bytes, their scale and their zero point."""
    if may_be_dynamic and g.chance():
        return g.add("DynamicQuantizeLinear", x, outputs=3, pooled=False, rounds=True)
    parameters = _parameters(g, (), g.choice([np.uint8, *_BYTES]))
    return g.add("QuantizeLinear", x, *parameters, pooled=False), *parameters


def _weights(g, shape, channels):
    dtype = g.choice([np.int8, *_BYTES])
    parameters = _parameters(g, g.choice([(), (channels,)]), dtype, (6, 7))
    return _numbers(g, [shape for _ in FEEDS], dtype, 58), *parameters


def _rescaled(g, sums, scale):
    wide = g.add("Cast", sums, to=1, pooled=False)
    g.add("Mul", wide, g.add("Mul", scale, g.constant(1 / 128, np.float32)), rounds=True)


def _requantized(g, op, x, w, *bias, **attributes):
    parameters = _parameters(g, (), x[0].dtype)
    y = g.add(op, *x, *w, *parameters, *bias, pooled=False, **attributes)
    g.add("DequantizeLinear", y, *parameters)


def product(g):
    x, n = _floats(g, range(2, 4)), g.choice([*SIZES, 33])
    w, w_scale, w_zero = weights = _weights(g, (x.size(-1), n), n)
    bias = g.weight(np.float32, n) if g.chance() else None
    op = g.choice(
        ["MatMulInteger", "QLinearMatMul", "MatMulIntegerToFloat", "DynamicQuantizeMatMul"]
    )
    if op == "DynamicQuantizeMatMul":
        g.add(op, x, *weights, bias, domain=ORT, rounds=True)
        return
    q, scale, zero = rows = _quantized(g, x, may_be_dynamic=op != "QLinearMatMul")
    if op == "QLinearMatMul":
        _requantized(g, op, rows, weights)
    elif op == "MatMulInteger":
        zeros = (z if g.chance(0.8) else None for z in (zero, w_zero))
        _rescaled(g, g.add(op, q, w, *zeros, pooled=False), scale)
    else:
        g.add(op, q, w, scale, w_scale, zero, w_zero, bias, domain=ORT, rounds=True)


def convolution(g):
    x = _floats(g, [3, 4])
    groups, is_requantized = g.choice([1, g.choice(divisors(x.size(1)))]), g.chance()
    filters, attributes = groups * g.choice(SIZES), {"group": groups, **windows(g, x)}
    weights = _weights(g, (filters, x.size(1) // groups, *attributes["kernel_shape"]), filters)
    q, scale, zero = rows = _quantized(g, x, may_be_dynamic=not is_requantized)
    if is_requantized:
        bias = [g.weight(np.int32, filters)] * g.chance()
        _requantized(g, "QLinearConv", rows, weights, *bias, **attributes)
        return
    sums = g.add("ConvInteger", q, weights[0], zero, weights[2], pooled=False, **attributes)
    _rescaled(g, sums, scale)


def lstm(g):
    """One step from a state of zeros: a later step would round what an earlier one computed."""
    x = g.add("Unsqueeze", _floats(g, [2]), g.constant([0]))
    direction = g.choice(["forward", "reverse", "bidirectional"])
    D, H = 1 + (direction == "bidirectional"), g.choice(SIZES)
    groups = g.choice([(D,), (D, 4 * H)])
    W, R = (_numbers(g, [(D, n, 4 * H) for _ in FEEDS], np.int8, 58) for n in (x.size(2), H))
    scale, zero = _parameters(g, groups, np.int8, (6, 7))[0], g.constant(np.zeros(groups, np.int8))
    operands = x, W, R, g.weight(np.float32, D, 8 * H), *[None] * 4, scale, zero, scale, zero
    attributes = {"direction": direction, "hidden_size": H, "domain": ORT}
    g.add("DynamicQuantizeLSTM", *operands, outputs=3, rounds=True, **attributes)


STEPS = {round_trip: 25, product: 10, convolution: 10, lstm: 2}
