"""Small ONNX models in ONNX's text syntax, for tests of the API and the commands."""

import numpy as np
import onnx.parser


def parse(graph):
    return onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["" : 20]>\n{graph}')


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


def ramp(*shape):
    return np.linspace(-1, 1, np.prod(shape, dtype=int), dtype=np.float32).reshape(shape)
