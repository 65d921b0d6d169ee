"""The Fourier ops. The transforms themselves are in `fft.py`."""

from collections.abc import Iterable

from xdsl.ir import SSAValue

from rnnc.dialects import nn
from rnnc.dialects.builder import Builder, Complex, Tensor, Tensors
from rnnc.dialects.nn import Window
from rnnc.dialects.symbolic import Size
from rnnc.rewrites.decompose.fft import is_paired, real_transform, transform
from rnnc.rewrites.decompose.registry import decomposition
from rnnc.rewrites.decompose.windows import overlap_added


@decomposition
def dft(op: nn.DFTOp, b: Builder) -> Tensors:
    axis, n, element = op.axis.value.data, op.points(b.shapes), b.tensor(op.real).element
    is_inverse, is_onesided = op.inverse.value.data, op.onesided.value.data
    count = n // 2 + 1 if is_inverse and is_onesided else n
    parts = [part.move_axis(axis, -1) for part in _parts(b, op.real, op.imaginary)]
    parts = [part.reshape(*part.shape[:-1], count) for part in parts]
    x = Complex(*parts) if len(parts) == 2 else Complex.of_real(parts[0])

    y: Iterable[Tensor]
    if is_inverse and is_onesided:
        y = [_real_signal(x, n)]
    elif is_inverse:
        y = transform(x.swapped(), n, n).swapped().map(lambda part: part / n)
    else:
        y = real_transform(x.real) if is_onesided else transform(x if parts[1:] else x.real, n, n)
    return [part.move_axis(-1, axis).astype(element) for part in y]


def _real_signal(spectrum: Complex, n: Size) -> Tensor:
    """A bin and its conjugate add up to twice the real part of what the bin gives alone."""
    b = spectrum.real.builder
    paired = is_paired(b, n)
    weights = (paired.astype(spectrum.real.element) + 1) / n
    x = Complex(spectrum.real, b.where(paired, spectrum.imaginary, 0)) * weights
    return transform(x.swapped(), n, n).swapped().real


@decomposition
def stft(op: nn.STFTOp, b: Builder) -> Tensors:
    window, (size,) = b.tensor(op.window).widened(), b.shapes.shape(op.window)
    framing = Window(size, op.stride.value.data)
    frames = [
        part.window(-1, framing.count(part.shape[-1]), size, framing.stride)
        for part in _parts(b, op.real, op.imaginary)
    ]
    if op.onesided.value.data:
        y = real_transform(frames[0], window)
    else:
        y = b.ops(nn.DFTOp, *(x * window for x in frames), axis=frames[0].rank - 1, length=[size])
    return [part.astype(b.tensor(op.real).element) for part in y]


@decomposition
def istft(op: nn.InverseSTFTOp, b: Builder) -> Tensors:
    spectrum, window = _parts(b, op.real, op.imaginary), b.tensor(op.window).widened()
    (*batch, count, _), (size,) = spectrum[0].shape, window.shape

    def added(frames: Tensor) -> Tensor:
        return b.op(nn.OverlapAddOp, frames, axis=frames.rank - 2, stride=op.stride)

    fields = {"axis": len(batch) + 1, "length": [size], "inverse": True, "onesided": op.onesided}
    frames = b.ops(nn.DFTOp, *spectrum, regions=(), **fields)
    envelope = added((window * window).broadcast_to([count, size]))
    return [(added(x * window) / envelope).astype(b.tensor(op.real).element) for x in frames]


@decomposition
def overlap_add(op: nn.OverlapAddOp, b: Builder) -> Tensor:
    x, window = b.tensor(op.input), op.window(b.shapes)
    return overlap_added(x.widened(), op.axis.value.data, window).astype(x.element)


def _parts(b: Builder, *values: SSAValue | None) -> list[Tensor]:
    return [b.tensor(value).widened() for value in values if value is not None]
