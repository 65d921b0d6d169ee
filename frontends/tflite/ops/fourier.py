"""The spectrum of `tf.signal.stft`. A complex tensor is a pair of real ones."""

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.builder.complex import Complex
from rnnc.frontends.operations.elementary import hypot
from rnnc.frontends.operations.fourier import fourier_transform, with_length
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.table import entry
from rnnc.support.errors import CompileError


@entry("RFFT2D")
def rfft2d(node: Node, b: Builder) -> Complex:
    height, width = node.sizes(1, 2)
    x = with_length(node.input(0), node.input(0).axis(-2), height)
    parts = fourier_transform([x], -1, width, inverse=False, onesided=True)
    if height != 1:
        parts = fourier_transform(parts, -2, height, inverse=False, onesided=False)
    return Complex(*parts)


@entry("REAL", "IMAG", "COMPLEX_ABS")
def part(node: Node, b: Builder) -> Tensor:
    if not node.values or not isinstance(z := node.values[0], Complex):
        raise CompileError("input 0 must be complex")
    return z.real if node.op == "REAL" else z.imaginary if node.op == "IMAG" else hypot(*z)
