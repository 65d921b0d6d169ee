"""Steps that add products, convolutions, pools, normalizations and recurrent layers to a graph."""

import numpy as np

from rnnc.frontends.onnx.table import ORT
from tests.differential.graph import SIZES, require


def activations(g, ranks, may_lack_rows=False):
    def fits(value):
        return value.dtype == np.float32 and all(0 not in s[may_lack_rows:] for s in value.shapes)

    return g.pick("f", ranks, fits)


def divisors(number):
    return [divisor for divisor in range(1, number + 1) if number % divisor == 0]


def matmul(g):
    x = g.pick("fi", range(1, 5))
    n, batch = g.choice(SIZES), g.randint(0, max(x.rank - 2, 0))
    form = g.choice(["right", "right", "left", "vector", "square"])
    # ONNX Runtime leaves some sums of nothing unwritten.
    require(not x.is_empty or (form == "right" and 0 not in x.sizes(-1)))
    if form == "square" and x.rank > 1:
        swapped = g.add("Transpose", x, perm=[*range(x.rank - 2), x.rank - 1, x.rank - 2])
        g.add("MatMul", *g.sample([x, swapped], 2), rounds=True)
    elif form == "left" and x.rank > 1:
        g.add("MatMul", g.operand([(n, s[-2]) for s in x.shapes], x.dtype), x, rounds=True)
    else:
        shapes = [s[-1:] if form == "vector" else (*s[:-2][:batch], s[-1], n) for s in x.shapes]
        g.add("MatMul", x, g.operand(shapes, x.dtype), rounds=True)


def gemm(g):
    x, n = activations(g, [2]), g.choice(SIZES)
    flips = {"transA": g.randint(0, 1), "transB": g.randint(0, 1)}
    shapes = [(k, n)[:: -1 if flips["transB"] else 1] for k in x.sizes(1 - flips["transA"])]
    bias = g.weight(x.dtype, *g.choice([(), (n,), (1, n), (1, 1)])) if g.chance(0.8) else None
    scales = g.maybe(alpha=0.5, beta=g.choice([0.0, -2.0]))
    g.add("Gemm", x, g.operand(shapes, x.dtype), bias, rounds=True, **flips, **scales)


def einsum(g):
    x = activations(g, range(1, 4))
    left = "abc"[: x.rank]
    right = g.sample(f"{left}z", g.randint(1, x.rank + 1))
    letters = sorted({*left, *right})
    result = g.sample(letters, g.randint(0, len(letters)))
    shapes = [[dict(zip(left, s, strict=True)).get(c, 3) for c in right] for s in x.shapes]
    equation = f"{left},{''.join(right)}" + f"->{''.join(result)}" * g.chance(0.8)
    g.add("Einsum", x, g.operand(shapes, x.dtype), equation=equation, rounds=True)


def windows(g, x, can_dilate=True, must_fit=True):
    """The attributes of windows. ONNX Runtime leaves dilations out of automatic pads."""
    kernel = [g.choice([1, 2, 3, 3, 4]) for _ in range(x.rank - 2)]
    attributes = g.maybe(strides=[g.randint(1, 3) for _ in kernel])
    if g.chance(0.2):
        require(all(np.less_equal(attributes.get("strides", 1), kernel)))
        automatic = g.choice(["SAME_UPPER", "SAME_LOWER"])
        return {"kernel_shape": kernel, "auto_pad": automatic, **attributes}
    attributes |= g.maybe(pads=[g.randrange(size) for size in kernel * 2])
    if can_dilate:
        attributes |= g.maybe(dilations=[g.randint(1, 2) for _ in kernel])
    spans = np.subtract(kernel, 1) * attributes.get("dilations", 1) + 1
    pads = np.reshape(attributes.get("pads", [0, 0]), (2, -1)).sum(0)
    require(not must_fit or all(np.min(x.shapes, axis=0)[2:] + pads >= spans))
    return {"kernel_shape": kernel, **attributes}


def convolution(g):
    x = activations(g, [3, 3, 4, 4, 5], may_lack_rows=True)
    channels, is_transposed = x.size(1), g.chance(0.3)
    groups = g.choice([1, g.choice(divisors(channels))])
    each = g.choice(SIZES if groups == 1 else [1, 1, 2, 3])
    attributes = windows(g, x, must_fit=not is_transposed)
    leading = (channels, each) if is_transposed else (groups * each, channels // groups)
    weight = g.weight(x.dtype, *leading, *attributes["kernel_shape"])
    bias = g.weight(x.dtype, groups * each) if g.chance() else None
    if is_transposed and "strides" in attributes and "auto_pad" not in attributes:
        attributes |= g.maybe(output_padding=list(map(g.randrange, attributes["strides"])))
    op = "ConvTranspose" if is_transposed else "Conv"
    g.add(op, x, weight, bias, group=groups, rounds=True, **attributes)


def pool(g):
    x = activations(g, [3, 3, 4, 4, 5], may_lack_rows=True)
    if g.chance(0.15):
        g.add(g.choice(["GlobalAveragePool", "GlobalMaxPool", "GlobalLpPool"]), x, rounds=True)
        return
    if g.chance(0.15):
        attributes = windows(g, x, can_dilate=g.opset >= 18) | g.maybe(p=g.choice([1, 3]))
        g.add("LpPool", x, rounds=True, **attributes)
        return
    is_max = g.chance()
    attributes = windows(g, x, can_dilate=g.opset >= (10 if is_max else 19))
    # On an axis of one element, a dilated window can miss the input altogether.
    require("dilations" not in attributes or np.min(x.shapes, axis=0)[2:].min() > 1)
    if g.opset >= 10 and "auto_pad" not in attributes:
        attributes |= g.maybe(ceil_mode=1)
    if is_max:
        g.add("MaxPool", x, outputs=1 + (x.is_exact and g.chance(0.3)), **attributes)
    else:
        g.add("AveragePool", x, rounds=True, **attributes, **g.maybe(count_include_pad=1))


def normalization(g):
    """A large epsilon keeps the rounding of a small variance from growing."""
    x = activations(g, range(2, 5))
    kinds = "Softmax LogSoftmax Batch Instance Group Layer SimplifiedLayer RMS LRN Lp"
    op = g.choice(kinds.split())
    if op.endswith("Softmax"):
        g.add(op, x, rounds=True, **g.maybe(axis=g.axis(x.rank)))
    elif op == "LRN":
        g.add(
            op, x, size=g.choice([1, 3, 5]), alpha=0.5, rounds=True, **g.maybe(beta=0.5, bias=2.0)
        )
    elif op == "Lp":
        require(x.is_exact)
        g.add("LpNormalization", x, axis=g.axis(x.rank), p=g.randint(1, 2), rounds=True)
    elif op in ("Layer", "SimplifiedLayer", "RMS"):
        axis, count = g.axis(x.rank), 1 + (op == "Layer" and g.chance())
        scales = [g.operand([s[axis:] for s in x.shapes], x.dtype) for _ in range(count)]
        g.add(f"{op}Normalization", x, *scales, axis=axis, epsilon=0.5, rounds=True)
    else:
        operands = [g.weight(x.dtype, x.size(1)) for _ in range(2 + (op == "Batch"))]
        if op == "Batch":
            operands.append(g.constant(abs(g.array(x.size(1), x.dtype))))
        groups = {"num_groups": g.choice(divisors(x.size(1)))} if op == "Group" else {}
        g.add(f"{op}Normalization", x, *operands, epsilon=0.5, rounds=True, **groups)


def recurrent(g):
    """The input is never empty: ONNX Runtime would abort."""
    x = activations(g, [3])
    op, gates, functions = g.choice([("LSTM", 4, 3), ("GRU", 3, 2), ("RNN", 1, 1)])
    direction = g.choice(["forward", "forward", "reverse", "bidirectional"])
    D, H = 1 + (direction == "bidirectional"), g.choice(SIZES)
    attributes = {"direction": direction, "hidden_size": H}
    if g.chance(0.2):
        attributes["clip"] = 0.75
    if g.chance(0.2):
        names = ["Sigmoid", "Tanh", "Softsign", "HardSigmoid", "ScaledTanh"]
        attributes["activations"] = g.choices(names, k=functions * D)
        takers = [name for name in attributes["activations"] if name in names[3:]]
        for name in ("activation_alpha", "activation_beta") if takers else ():
            attributes[name] = [g.randint(1, 6) / 8 for _ in takers]
    if op != "RNN":
        attributes |= g.maybe(**{"input_forget" if op == "LSTM" else "linear_before_reset": 1})

    def state():
        return g.operand([(D, batch, H) for batch in x.sizes(1)], x.dtype)

    def lengths():
        return g.integers(lambda s: g.numbers.integers(0, s[0] + 1, s[1]), x, dtype=np.int32)

    optional = [lambda: g.weight(x.dtype, D, 2 * gates * H), lengths, state]
    if op == "LSTM":
        optional += [state, lambda: g.weight(x.dtype, D, 3 * H)]
    # Small recurrent weights, so that the steps do not magnify rounding errors.
    R = g.constant(g.array((D, gates * H, H), x.dtype) / H)
    W = g.weight(x.dtype, D, gates * H, x.size(2))
    rest = [make() if g.chance(0.4) else None for make in optional]
    y, *_ = g.add(op, x, W, R, *rest, outputs=2 + (op == "LSTM"), rounds=True, **attributes)
    if g.chance(0.7):
        g.add("Reshape", g.add("Transpose", y, perm=[0, 2, 1, 3]), g.constant([0, 0, -1]))


def reverse_sequence(g):
    x, time = g.pick("fi", range(2, 5), lambda value: not value.is_empty), g.randint(0, 1)
    lengths = g.integers(lambda s: g.numbers.integers(0, s[time] + 1, s[1 - time]), x)
    g.add("ReverseSequence", x, lengths, time_axis=time, batch_axis=1 - time)


def resize(g):
    x = activations(g, [4])
    mode = g.choice(["nearest", "linear", "cubic"])
    factors = [1, 2, 3, 1.5, *[0.5, 0.75] * (g.opset >= 10)]
    # A scale that keeps every size makes ONNX Runtime copy the input.
    scales = g.integers(lambda: [1, 1, g.choice(factors), g.choice([2, 3, 2.5])], dtype=np.float32)
    if g.opset < 11:
        g.add("Resize" if g.opset == 10 else "Upsample", x, scales, mode=mode, rounds=True)
        return
    placement = g.choice(["half_pixel", "pytorch_half_pixel", "align_corners", "asymmetric"])
    rounding = g.choice(["floor", "ceil", "round_prefer_ceil"])
    attributes = g.maybe(coordinate_transformation_mode=placement, nearest_mode=rounding)
    g.add("Resize", x, g.constant([], np.float32), scales, mode=mode, rounds=True, **attributes)


def columns_to_image(g):
    """On one axis, ONNX Runtime misplaces dilated blocks of several channels."""
    x = activations(g, [3])
    block = g.choice(divisors(x.size(1))[:3])
    stride, pads = g.randint(1, 3), [g.randint(0, 1), g.randint(0, 1)]
    dilation = g.randint(1, 2) if block == x.size(1) else 1
    rest = (block - 1) * dilation + 1 - sum(pads) + g.randrange(stride)
    require((min(x.sizes(2)) - 1) * stride + rest > 0)
    image = g.integers(lambda s: [(s[2] - 1) * stride + rest], x)
    attributes = {"strides": [stride], "dilations": [dilation], "pads": pads}
    g.add("Col2Im", x, image, g.constant([block]), rounds=True, **attributes)


def stateful(g):
    """Keys of a small norm keep the delta rule from magnifying rounding errors.

    ONNX Runtime runs the convolution at open sizes only in its own domain.
    """
    x = activations(g, [3])
    if g.chance():
        size = g.randint(1, 4)
        past = g.operand([(*s[:2], size - 1) for s in x.shapes], x.dtype) if g.chance() else None
        weight, attributes = g.weight(x.dtype, x.size(1), 1, size), g.maybe(activation="silu")
        attributes["domain"] = ORT
        g.add("CausalConvWithState", x, weight, None, past, outputs=2, rounds=True, **attributes)
        return
    heads = g.choice(divisors(x.size(2)))
    rule = g.choice(["linear", "gated", "delta", "gated_delta"])

    def gate(width, scale):
        return g.operand(
            [(*s[:2], width) for s in x.shapes], x.dtype, lambda *a: abs(g.array(*a)) * scale
        )

    decay = gate(heads, -1) if "gated" in rule else None
    beta = gate(1, 0.5) if "delta" in rule else None
    attributes = {"q_num_heads": heads, "kv_num_heads": heads, "update_rule": rule}
    attributes["domain"] = ORT if g.opset < 27 else ""
    operands = x, gate(x.size(2), 0.25), x, None, decay, beta
    g.add("LinearAttention", *operands, outputs=2, rounds=True, **attributes)


STEPS = {
    resize: 1.5,
    columns_to_image: 0.5,
    stateful: 1.5,
    matmul: 4,
    gemm: 1,
    einsum: 1,
    convolution: 5,
    pool: 3,
    normalization: 2,
    recurrent: 3,
    reverse_sequence: 0.5,
}
