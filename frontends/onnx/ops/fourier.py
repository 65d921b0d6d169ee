"""Fourier transforms, their windows and the mel scale."""

from xdsl.dialects.builtin import f64

from rnnc.dialects import nn, prim
from rnnc.dialects.builder import Builder, Complex, Tensor
from rnnc.dialects.shape_rules import ShapeError
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.operands import normalized, scalar, size_in
from rnnc.frontends.onnx.table import onnx_op
from rnnc.frontends.onnx.undecided import decided
from rnnc.frontends.operations.checks import require_all
from rnnc.frontends.operations.fourier import BLACKMAN, HANN, cosine_window, fourier_transform

_FLOAT = 1
_MEL_BREAK_HERTZ = 700
"""A mel is in proportion to the logarithm of this plus the frequency."""


def _parts(x: Tensor) -> list[Tensor]:
    """The last axis holds a real part, and perhaps an imaginary one."""
    count = decided(x.builder, x.shape[-1:], "whether a signal is complex")[0] if x.rank > 1 else 0
    if count not in (1, 2):
        raise ShapeError(f"a signal must end in an axis of size 1 or 2, found {x.value.type}")
    return [part[..., 0] for part in x.split(count, -1)]


@onnx_op("", "DFT")
def dft(node: Node, b: Builder) -> Tensor:
    x, length = node.input(0), node.optional(1)
    parts, axis = _parts(x), node.integer("axis", 1) if node.opset < 20 else -2
    if (given := node.optional(2)) is not None:
        (axis,) = decided(b, [size_in(given, "axis")], "the axis")
    if (axis := normalized([axis], x.rank)[0]) == x.rank - 1:
        raise ShapeError("the axis must not be the last, which holds the parts of a number")
    n = None if length is None else size_in(length, "dft_length")
    y = fourier_transform(parts, axis, n, node.flag("inverse"), node.flag("onesided"))
    return b.concat([part[..., None] for part in y], -1)


@onnx_op("", "STFT")
def stft(node: Node, b: Builder) -> Tensor:
    x, window, length = node.input(0), node.optional(2), node.optional(3)
    # PyTorch's exporter, like ONNX Runtime, leaves out the last axis of a real signal.
    real, *imaginary = [x] if x.rank == 2 else _parts(x)
    if real.rank != 2:
        raise ShapeError(f"the signal must have rank 3, found {x.value.type}")
    (stride,) = decided(b, [size_in(node.input(1), "frame_step")], "the step between frames")
    size = real.shape[1] if length is None else size_in(length, "frame_length")
    if window is None:
        window = b.full([size], 1, real.element)
    elif length is not None and window.rank == 1:
        b.require_equal(size, window.shape[0], "frame_length is {}, but the window has {} samples")
    onesided = node.flag("onesided", True)
    is_whole = bool(imaginary) or not onesided
    y = Complex(*b.ops(nn.STFTOp, real, window, *imaginary, stride=stride, onesided=not is_whole))
    bins = window.shape[0] // 2 + 1 if onesided else window.shape[0]
    return y.map(lambda part: part[..., :bins]).interleaved()


@onnx_op("", "HannWindow", "HammingWindow", "BlackmanWindow")
def window(node: Node, b: Builder) -> Tensor:
    weights = {"HannWindow": HANN, "BlackmanWindow": BLACKMAN}.get(node.op_type, (25 / 46, 21 / 46))
    if node.op_type == "HammingWindow" and node.opset >= 29:
        weights = node.number("alpha", 0.54), node.number("beta", 0.46)
    values = cosine_window(b, size_in(node.input(0), "size"), node.flag("periodic", True), weights)
    return values.astype(node.element("output_datatype", _FLOAT))


@onnx_op("", "MelWeightMatrix")
def mel_weight_matrix(node: Node, b: Builder) -> Tensor:
    """Each band is a triangle whose corners are whole bins."""
    bands, length = size_in(node.input(0), "num_mel_bins"), size_in(node.input(1), "dft_length")
    names = "sample_rate", "lower_edge_hertz", "upper_edge_hertz"
    rate, low, high = (scalar(node.input(i), name).astype(f64) for i, name in enumerate(names, 2))

    def bin_of(hertz: Tensor) -> Tensor:
        return b.op(prim.FloorOp, hertz * (length + 1) / rate)

    for edge in map(bin_of, (low, high)):
        require_all((edge >= 0) & (edge <= length // 2), "an edge lies outside the spectrum")
    growth = b.log((high + _MEL_BREAK_HERTZ) / (low + _MEL_BREAK_HERTZ)) / (bands + 2)
    factors = b.exp(b.iota(bands + 2).astype(f64) * growth)
    corners = bin_of((low + _MEL_BREAK_HERTZ) * factors - _MEL_BREAK_HERTZ)
    left, peak, right = (corners.narrow(0, first, bands) for first in range(3))
    bins = b.iota(length // 2 + 1).astype(f64)[:, None]
    slopes = b.where(bins < peak, (bins - left) / (peak - left), (right - bins) / (right - peak))
    weights = b.where(b.compare("eq", bins, peak), 1, b.maximum(slopes, 0))
    return weights.astype(node.element("output_datatype", _FLOAT))
