"""`torch.fft`, short-time transforms and windows."""

import re
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from xdsl.dialects.builtin import f64, i64

from rnnc.dialects import nn
from rnnc.dialects.builder import Complex, Tensor
from rnnc.dialects.symbolic import Size, ceildiv, product
from rnnc.frontends.operations.checks import require_all
from rnnc.frontends.operations.fourier import (
    BLACKMAN,
    HANN,
    cosine_window,
    fourier_transform,
    with_length,
)
from rnnc.frontends.torch.ops.windows import pad
from rnnc.frontends.torch.table import Call, torch_op
from rnnc.support.errors import CompileError

_Signal: TypeAlias = Complex | Tensor

_TRANSFORMS = [
    f"fft_{i}{kind}fft{n}" for i in ("", "i") for kind in ("", "r", "h") for n in ("", "2", "n")
]
_LEAST_ENVELOPE = 1e-11
"""Below this sum of squared windows, PyTorch refuses to invert."""
_BESSEL_POINTS = 128
"""Enough for all the digits of float64, up to where the function overflows."""


def _parts(call: Call, x: _Signal) -> list[Tensor]:
    return [call.tensor(part) for part in (x if isinstance(x, Complex) else [x])]


def _joined(parts: Sequence[Tensor]) -> _Signal:
    return Complex(*parts) if len(parts) == 2 else parts[0]


def _conjugated(parts: Sequence[Tensor]) -> list[Tensor]:
    return [parts[0], *(-part for part in parts[1:])]


def _scaled(call: Call, parts: Sequence[Tensor], size: Size, exponent: float) -> list[Tensor]:
    """Times `size ** exponent`, for a whole exponent or a half."""
    if exponent == 0:
        return list(parts)
    factor = call.tensor(size) if abs(exponent) == 1 else call.b.sqrt(call.tensor(size))
    return [part * (factor if exponent > 0 else 1 / factor) for part in parts]


def _transformed(
    call: Call,
    parts: Sequence[Tensor],
    lengths: dict[int, Size | None],
    inverse: bool,
    onesided: bool,
    shrinking: float,
) -> list[Tensor]:
    """The sums along the axes in `lengths`, divided by their number of terms to `shrinking`.

    Only the last of those axes is one-sided.
    """
    steps, counts = list(lengths.items()), list[Size]()
    for axis, length in steps if inverse else reversed(steps):
        before, is_half = parts[0].shape[axis], onesided and axis == steps[-1][0]
        parts = fourier_transform(parts, axis, length, inverse, is_half)
        counts.append(parts[0].shape[axis] if inverse else before if length is None else length)
    return _scaled(call, parts, product(counts), inverse - shrinking)


@torch_op("aten", *_TRANSFORMS, on_complex=True)
@torch_op("aten", *(name for name in _TRANSFORMS if re.match("fft_(ir|h)", name)))
def transform(
    call: Call,
    x: _Signal,
    dim: int | Sequence[int] | None,
    norm: str | None,
    n: Size | None = None,
    s: Sequence[Size] | None = None,
) -> _Signal:
    """A Hermitian transform is the conjugate of the real one that goes the other way."""
    parts, kind = _parts(call, x), call.name.removeprefix("fft_").partition("fft")[0]
    axes = [dim] if isinstance(dim, int) else dim
    if axes is None:
        axes = range(-(parts[0].rank if s is None else len(s)), 0)
    sizes = [n] * len(axes) if s is None else [None if size == -1 else size for size in s]
    shrinking = 0.5 if norm == "ortho" else (norm == "forward") != kind.startswith("i")
    inverse, onesided = kind in ("i", "ir", "h"), kind not in ("", "i")
    parts = _conjugated(parts) if kind == "h" else parts
    lengths = dict(zip(axes, sizes, strict=True))
    parts = _transformed(call, parts, lengths, inverse, onesided, shrinking)
    if not axes:
        return x if isinstance(x, Complex) else Complex.of_real(parts[0])
    return _joined(_conjugated(parts) if kind == "ih" else parts)


@torch_op("aten", "_fft_c2c", "_fft_r2c", "_fft_c2r", on_complex=True)
def core_transform(
    call: Call,
    x: _Signal,
    dim: Sequence[int],
    normalization: int,
    forward: bool = True,
    onesided: bool = False,
    last_dim_size: Size | None = None,
) -> _Signal:
    """What a decomposed program has. `normalization` is twice the exponent of the divisor."""
    lengths: dict[int, Size | None] = dict.fromkeys(dim)
    if last_dim_size is not None:
        lengths[dim[-1]], forward, onesided = last_dim_size, False, True
    parts = _parts(call, x)
    return _joined(_transformed(call, parts, lengths, not forward, onesided, normalization / 2))


@torch_op("aten", "fft_fftfreq", "fft_rfftfreq")
def frequencies(call: Call, n: Size, d: float) -> Tensor:
    k = call.b.iota(n if call.name == "fft_fftfreq" else n // 2 + 1)
    k = call.b.where(k * 2 < n, k, k - n) if call.name == "fft_fftfreq" else k
    return k.astype(f64) / (call.tensor(n, f64) * d)


# Short-time transforms


def _whole_window(call: Call, window: _Signal | None, size: int | None, n_fft: int) -> Tensor:
    """In the middle of a frame."""
    if isinstance(window, Complex):
        raise CompileError("the window must be real")
    size = n_fft if size is None else size
    if not 0 < size <= n_fft:
        raise CompileError(f"win_length must be in [1, {n_fft}], found {size}")
    window = call.tensor(1).broadcast_to([size]) if window is None else call.tensor(window)
    before = (n_fft - size) // 2
    return pad(call, window.reshape(size), [before, n_fft - size - before], None)


@torch_op("aten", "stft", ignores=("return_complex",))
@torch_op("aten", "stft", ignores=("return_complex",), on_complex=True)
def stft(
    call: Call,
    x: _Signal,
    n_fft: int,
    hop_length: int | None,
    win_length: int | None,
    window: _Signal | None,
    normalized: bool,
    onesided: bool | None,
    align_to_window: bool | None,
    center: bool = False,
    pad_mode: str = "constant",
) -> _Signal:
    parts, weights = _parts(call, x), _whole_window(call, window, win_length, n_fft)
    if center or align_to_window:
        margin = (n_fft if center else n_fft - (win_length or n_fft)) // 2
        parts = [pad(call, part, [margin, margin], None, pad_mode) for part in parts]
    (weights,) = _scaled(call, [weights], n_fft, -0.5 * normalized)
    stride = n_fft // 4 if hop_length is None else hop_length
    onesided = len(parts) == 1 if onesided is None else onesided
    parts = call.b.ops(nn.STFTOp, parts[0], weights, *parts[1:], stride=stride, onesided=onesided)
    y = Complex(*parts).map(lambda part: part.move_axis(-1, -2))
    return y if call.gives_complex else y.interleaved()


@torch_op("aten", "istft", ignores=("onesided",), on_complex=True)
def istft(
    call: Call,
    x: Complex,
    n_fft: int,
    hop_length: int | None,
    win_length: int | None,
    window: _Signal | None,
    center: bool,
    normalized: bool,
    length: Size | None,
    return_complex: bool,
) -> _Signal:
    """A real signal is made from the lower half of the bins, however many there are."""
    weights = _whole_window(call, window, win_length, n_fft)
    stride, start = n_fft // 4 if hop_length is None else hop_length, n_fft // 2 * center
    bins = n_fft if return_complex else n_fft // 2 + 1
    real, imaginary = (part.move_axis(-1, -2)[..., :bins] for part in _parts(call, x))
    parts = call.b.ops(
        nn.InverseSTFTOp, real, weights, imaginary, stride=stride, onesided=not return_complex
    )
    _require_cover(weights, stride, start)
    whole = parts[0].shape[-1]
    if length is None:
        parts = [part.narrow(-1, start, whole - 2 * start) for part in parts]
    else:
        parts = [with_length(part[..., start:], -1, length) for part in parts]
    return _joined(_scaled(call, parts, n_fft, 0.5 * normalized))


def _require_cover(window: Tensor, stride: int, start: int) -> None:
    """Each sample from `start` on is weighed, up to where the pattern of frames repeats."""
    b, (size,) = window.builder, window.shape
    count = ceildiv(size, stride) + 1
    squares = (window * window).broadcast_to([count, size])
    envelope = b.op(nn.OverlapAddOp, squares, axis=0, stride=stride)[start : size + stride]
    require_all(envelope >= _LEAST_ENVELOPE, "the windows leave some samples with no weight")


# Windows


@torch_op("aten", *(f"{name}_window" for name in ("hann", "hamming", "blackman", "bartlett")))
def window(
    call: Call, window_length: Size, periodic: bool = True, alpha: float = 0.54, beta: float = 0.46
) -> Tensor:
    b, size = call.b, window_length
    if call.name == "bartlett_window":
        y = 1 - abs(b.iota(size).astype(f64) * 2 / (size if periodic else size - 1) - 1)
    else:
        weights = {"hann_window": HANN, "blackman_window": BLACKMAN}.get(call.name, (alpha, beta))
        y = cosine_window(b, size, periodic, weights)
    return b.where(call.tensor(size, i64) > 1, y, 1)


@torch_op("aten", "kaiser_window")
def kaiser_window(
    call: Call, window_length: int, periodic: bool = True, beta: float = 12
) -> Tensor:
    size = window_length
    return call.b.constant(np.kaiser(size + (periodic and size > 1), beta)[:size])


@torch_op("aten", "i0", "special_i0")
def bessel(call: Call, x: Tensor) -> Tensor:
    """The mean of `exp(x cos t)` over half a turn, with which models write Kaiser's window."""
    b, x = call.b, abs(call.tensor(x))
    falls = np.cos((np.arange(_BESSEL_POINTS) + 0.5) * np.pi / _BESSEL_POINTS) - 1
    terms = b.exp(x[..., None] * b.constant(falls, x.element))
    return terms.reduce("sum", [-1]) / _BESSEL_POINTS * b.exp(x)
