"""The meaning of the Fourier transforms and of overlap-add."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rnnc.dialects import nn
from rnnc.interpreters.interpreter import Interpreter, Results, meaning, widened
from rnnc.support.arrays import Array


def _joined(op: nn.DFTOp | nn.STFTOp | nn.InverseSTFTOp, run: Interpreter) -> Array:
    if op.imaginary is None:
        return widened(run[op.real])
    return np.stack([widened(run[x]) for x in (op.real, op.imaginary)], -1).view(complex)[..., 0]


def _parts(y: Array) -> Results:
    return [np.real(y), np.imag(y)] if y.dtype.kind == "c" else [y]


def _transform(x: Array, n: int, axis: int, inverse: int, onesided: int) -> Array:
    if onesided:
        return np.fft.irfft(x, n, axis) if inverse else np.fft.rfft(x, n, axis)
    return np.fft.ifft(x, n, axis) if inverse else np.fft.fft(x, n, axis)


def _overlap_add(frames: Array, axis: int, stride: int) -> Array:
    frames = np.moveaxis(frames, (axis, axis + 1), (0, 1))
    count, size, *others = frames.shape
    total = np.zeros(((count - 1) * stride + size, *others), frames.dtype)
    for index, frame in enumerate(frames):
        total[index * stride : index * stride + size] += frame
    return np.moveaxis(total, 0, axis)


@meaning.register
def dft(op: nn.DFTOp, run: Interpreter) -> Results:
    (n,), settings = run.integers(op, op.length), (op.axis, op.inverse, op.onesided)
    return _parts(_transform(_joined(op, run), n, *(x.value.data for x in settings)))


@meaning.register
def stft(op: nn.STFTOp, run: Interpreter) -> Results:
    window = widened(run[op.window])
    frames = sliding_window_view(_joined(op, run), len(window), -1)[..., :: op.stride.value.data, :]
    return _parts(_transform(frames * window, len(window), -1, False, op.onesided.value.data))


@meaning.register
def istft(op: nn.InverseSTFTOp, run: Interpreter) -> Results:
    window, stride = widened(run[op.window]), op.stride.value.data
    frames = _transform(_joined(op, run), len(window), -1, True, op.onesided.value.data)
    envelope = _overlap_add(np.broadcast_to(window**2, frames.shape[-2:]), 0, stride)
    return [x / envelope for x in _parts(_overlap_add(frames * window, frames.ndim - 2, stride))]


@meaning.register
def overlap_add(op: nn.OverlapAddOp, run: Interpreter) -> Results:
    return [_overlap_add(widened(run[op.input]), op.axis.value.data, op.stride.value.data)]
