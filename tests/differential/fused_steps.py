"""Steps that add the ops which ONNX Runtime leaves in a model that it has optimised."""

from rnnc.frontends.onnx.table import ORT
from tests.differential.graph import SIZES, require
from tests.differential.layer_steps import activations, windows


def convolution(g):
    x, filters = activations(g, [3, 4]), g.choice(SIZES)
    attributes = windows(g, x)
    weight = g.weight(x.dtype, filters, x.size(1), *attributes["kernel_shape"])
    parameters = {"LeakyRelu": [0.25], "Clip": [-0.5, 1.0], "HardSigmoid": [0.25, 0.5]}
    attributes["activation"] = name = g.choice(["Relu", "Tanh", "Sigmoid", *parameters])
    if name in parameters:
        attributes["activation_params"] = parameters[name]
    bias = g.weight(x.dtype, filters) if g.chance() else None
    g.add("FusedConv", x, weight, bias, domain=ORT, rounds=True, **attributes)


def product(g):
    x, n = activations(g, range(2, 5)), g.choice(SIZES)
    flips = {"transA": g.randint(0, 1), "transB": g.randint(0, 1)}
    shapes = [(k, n)[:: -1 if flips["transB"] else 1] for k in x.sizes(-1 - flips["transA"])]
    operands, attributes = [x, g.operand(shapes, x.dtype)], flips | g.maybe(alpha=0.5)
    op = g.choice(["FusedMatMul", "TransposeMatMul", *["FusedGemm"] * 4 * (x.rank == 2)])
    if op == "FusedGemm":
        operands += [g.weight(x.dtype, n)] * g.chance()
        attributes["activation"] = g.choice(["Relu", "Tanh", "Sigmoid", "Softsign", "LeakyRelu"])
        attributes |= {"activation_alpha": 0.25} if attributes["activation"] == "LeakyRelu" else {}
    g.add(op, *operands, domain=ORT, rounds=True, **attributes)


def gelu(g):
    x, op = activations(g, range(1, 4)), g.choice(["Gelu", "BiasGelu", "FastGelu", "QuickGelu"])
    has_bias = op == "BiasGelu" or (op == "FastGelu" and g.chance())
    bias = g.weight(x.dtype, x.size(-1)) if has_bias else None
    g.add(op, x, bias, domain=ORT, rounds=True, **(g.maybe(alpha=0.5) if op == "QuickGelu" else {}))


def skip_normalization(g):
    x = activations(g, [2, 3])
    # A NaN's way through the statistics depends on the algorithm.
    require(x.is_finite)
    op = g.choice(["SkipLayerNormalization", "SkipSimplifiedLayerNormalization"])
    count = g.randint(1, 3 if op == "SkipLayerNormalization" else 2)
    vectors = [g.weight(x.dtype, x.size(-1)) for _ in range(count)]
    g.add(op, x, g.operand(x.shapes, x.dtype), *vectors, epsilon=0.5, domain=ORT, rounds=True)


STEPS = {convolution: 0.7, product: 1, gelu: 0.7, skip_normalization: 0.7}
