"""Small ONNX models in ONNX's text syntax, for tests of the API and the commands."""

import numpy as np
import onnx.parser


def parse(text, opset=20, **weights):
    """The model whose graph and local functions are `text`, with `weights` as initializers."""
    header = f'<ir_version: 10, opset_import: ["" : {opset}, "local" : 1]>'
    model = onnx.parser.parse_model(f"{header}\n{text}")
    model.graph.initializer.extend(map(onnx.numpy_helper.from_array, weights.values(), weights))
    return model


def quoted(name):
    """Any name, as ONNX's text spells it."""
    return '"' + name.replace('"', r"\"") + '"'


def scaled_tanh(scale=2.0):
    """y = tanh(x * scale)"""
    return parse(f"""
        g (float[rows, 3] x) => (float[rows, 3] y) <float scale = {{{scale}}}> {{
            [scaling] scaled = Mul(x, scale)
            [squash] y = Tanh(scaled)
        }}""")


def squeeze_all():
    """The rank of the result depends on the sizes of `x`, but not on those of `other`."""
    return parse("""
        g (float[a, b] x, float[n] other) => (float[] y, float[n] negated) {
            y = Squeeze(x)
            negated = Neg(other)
        }""")


def sum_along():
    """The axis of the sum is an input."""
    return parse("""
        g (float[2, 3] x, int64[1] axes) => (float[n] y) {
            y = ReduceSum<keepdims = 0>(x, axes)
        }""")


def classifier(steps=28, seed=0):
    """An LSTM of 20 units, then a softmax over 10 classes after each step."""
    rng = np.random.default_rng(seed)
    shapes = {"W": (1, 80, 28), "R": (1, 80, 20), "B": (1, 160), "classes": (20, 10)}
    weights = {name: rng.normal(0, 0.3, shape).astype(np.float32) for name, shape in shapes.items()}
    graph = f"""
        g (float[{steps}, 1, 28] x) => (float[] y) {{
            [lstm] h = LSTM<hidden_size = 20>(x, W, R, B)
            [dense] logits = MatMul(h, classes)
            [softmax] y = Softmax(logits)
        }}"""
    return parse(graph, **weights)


def look_ahead(steps="T"):
    """Of whole sequences: a convolution that looks 2 frames ahead, and a GRU at half the rate."""
    rng = np.random.default_rng(0)
    shapes = {"K": (3, 3, 4), "W": (1, 12, 3), "R": (1, 12, 4)}
    weights = {name: rng.normal(0, 0.5, shape).astype(np.float32) for name, shape in shapes.items()}
    graph = f"""
        g (float[batch, 3, {steps}] x, float[1] gain) => (float[] y, float[] ahead) {{
            sums = Conv<pads = [1, 2]>(x, K)
            ahead = Mul(sums, gain)
            halved = MaxPool<kernel_shape = [2], strides = [2], pads = [0, 1]>(ahead)
            steps = Transpose<perm = [2, 0, 1]>(halved)
            y = GRU<hidden_size = 4>(steps, W, R)
        }}"""
    return parse(graph, **weights)
