"""Fast Fourier transforms along the last axis, as small products with constant matrices.

With `n = p * q`, a sample's index `j1 * q + j2` and a bin's index `k1 + p * k2`,

    X[k2, k1] = sum over j2 of w(q)^(j2 k2) * w(n)^(j2 k1) * Y[j2, k1],    w(n) = exp(-2 pi i / n)

where `Y[j2]` is the transform of `x[:, j2]`, of length `p`. The middle factor is the twiddle.
"""

import math
from collections.abc import Sequence
from string import ascii_uppercase
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from rnnc.dialects.builder import Builder, Complex, Tensor
from rnnc.dialects.nn import Window
from rnnc.dialects.symbolic import Size, ceildiv
from rnnc.rewrites.decompose.fft_at_run_time import transform_at_run_time
from rnnc.rewrites.decompose.windows import padded
from rnnc.support.arrays import Array

Signal: TypeAlias = Tensor | Complex

_SIDE = 16
"""A matrix of this side fills the vectors of any target, and costs about a pass over memory."""
_LONGEST_PRODUCT = 128
"""Beyond this side, a matrix loses to the two transforms of a convolution."""
_LONGEST_PLANNED = 1 << 22
"""Twiddles are constants as large as the signal. A longer one computes its own."""
_BUTTERFLIES = (64, 32, 16, 8)


def transform(x: Signal, n: Size, bins: Size) -> Complex:
    """The first `bins` of the transform of length `n`. Samples past the end of `x` are zeros."""
    if not isinstance(n, int) or n > _LONGEST_PLANNED:
        return transform_at_run_time(_as_complex(x), n).map(lambda y: y[..., :bins])
    q = _last_factor(n)
    if q is None and n > _LONGEST_PRODUCT:
        return _as_convolution(_as_complex(x), n, bins)
    if q is None:
        return _product("j,jk->k", x, _roots(n, _range(x.shape[-1]), _range(bins)))

    p, rows = n // q, ceildiv(x.shape[-1], q)

    def columns(part: Tensor) -> Tensor:
        filled = padded(part, part.rank - 1, [Window(1, after=rows * q - part.shape[-1])], 0)
        return filled.unflatten(-1, rows, q).move_axis(-1, -2)

    y = transform(x.map(columns) if isinstance(x, Complex) else columns(x), p, p)
    y = y * Complex.constant(_roots(n, range(q), range(p)), y.real)
    y = _product("jp,jk->kp", y, _roots(q, range(q), _range(ceildiv(bins, p))))
    return y.map(lambda part: _flattened(part)[..., :bins])


def real_transform(x: Tensor, window: Tensor | None = None) -> Complex:
    """The one-sided transform of `x * window`.

    Half of each `Y[j2]` is the conjugate of the other. If `p` can be a small power of two, only
    one half is computed, by sums and differences that share a kernel with the window.
    """
    n = x.shape[-1]
    lengths = _BUTTERFLIES if isinstance(n, int) else ()
    p = next((p for p in lengths if n % p == 0 and n // p in range(_SIDE, _LONGEST_PRODUCT + 1)), 0)
    if not p or not isinstance(n, int):
        y = transform(x if window is None else x * window, n, n // 2 + 1)
        # Rounding must not decide whether the angle of a negative bin is pi or -pi.
        return Complex(y.real, x.builder.where(is_paired(x.builder, n), y.imaginary, 0))
    rows = x.split(p, -1)
    if window is not None:
        rows = [row * weights for row, weights in zip(rows, window.split(p, -1), strict=True)]
    return _from_half_spectra(*_butterflies(rows), n)


def is_paired(b: Builder, n: Size) -> Tensor:
    """For each bin of a one-sided spectrum, whether its conjugate is another. Else it is real."""
    k = b.iota(n // 2 + 1)
    return (k > 0) & (k * 2 < n)


def _butterflies(x: Sequence[Tensor]) -> tuple[Tensor, list[Complex], Tensor]:
    """Bin 0, the bins between, and bin `n / 2` of the transform of `n` tensors, a power of two."""
    if (n := len(x)) == 2:
        return x[0] + x[1], [], x[0] - x[1]
    (even_first, evens, even_last), (odd_first, odds, odd_last) = map(
        _butterflies, (x[::2], x[1::2])
    )
    lower, upper = list[Complex](), list[Complex]()
    for k, (even, odd) in enumerate(zip(evens, odds, strict=True), 1):
        odd = odd * Complex.constant(_roots(n, 1, k), x[0])
        lower.append(even + odd)
        upper.append(Complex(even.real - odd.real, odd.imaginary - even.imaginary))
    between = [*lower, Complex(even_last, -odd_last), *reversed(upper)]
    return even_first + odd_first, between, even_first - odd_first


def _from_half_spectra(first: Tensor, between: Sequence[Complex], last: Tensor, n: int) -> Complex:
    """The one-sided transform, from `Y[:, k1]` for each `k1` up to `p / 2`.

    Bins `c + d` and `c - d` about a centre `c` come from the same four real products.
    """
    half = len(between) + 1
    p, samples = 2 * half, range(n // (2 * half))
    starts = p * np.arange(len(samples) // 2 + 1)

    def edge(y: Tensor, bins: Array) -> Complex:
        return _product("j,jk->k", y, _roots(n, samples, bins)).map(lambda part: part[..., None])

    twiddled = [
        (y * Complex.constant(_roots(n, samples, k - half), first)).map(lambda y: y[..., None, :])
        for k, y in enumerate(between, 1)
    ]
    y = Complex.concat(twiddled, -2)

    def about(centres: Array) -> tuple[Complex, Complex]:
        a, b = (_product("pj,jk->kp", part, _roots(n, samples, centres)) for part in y)
        below = Complex(a.real - b.imaginary, a.imaginary + b.real)
        return below, Complex(a.real + b.imaginary, a.imaginary - b.real)

    def lower_half(starts: Array, below: Complex) -> list[Complex]:
        return [edge(first, starts), below, edge(last, starts + half)]

    below, above = about(starts[:-1] + half)
    blocks = [*lower_half(starts[:-1], below), above.map(lambda part: part.flip(-1))]
    # The last block ends at bin `n / 2`, which is its centre or its start.
    if len(samples) % 2:
        rest = lower_half(starts[-1:], about(starts[-1:] + half)[0])
    else:
        rest = [edge(first, starts[-1:])]
    return Complex.concat([Complex.concat(x, -1).map(_flattened) for x in (blocks, rest)], -1)


def _as_convolution(x: Complex, n: int, bins: Size) -> Complex:
    """Bluestein's way for a length with no small factor: `2 j k = j^2 + k^2 - (k - j)^2`."""
    size = 1 << (2 * n - 2).bit_length()
    chirp = _roots(2 * n, 1, np.arange(n) ** 2)
    taps = np.concatenate([chirp, np.zeros(size - 2 * n + 1), chirp[:0:-1]]).conj()
    y = transform(x * Complex.constant(chirp[_range(x.shape[-1])], x.real), size, size)
    y = y * Complex.constant(np.fft.fft(taps) / size, x.real)
    y = transform(y.swapped(), size, bins).swapped()
    return y * Complex.constant(chirp[_range(bins)], x.real)


def _last_factor(n: int) -> int | None:
    """The `q` by which a transform is split, unless it is short or has no small factor."""
    factors = [q for q in range(2, min(math.isqrt(n), _LONGEST_PRODUCT) + 1) if n % q == 0]
    if n <= 2 * _SIDE or not factors:
        return None
    return max((q for q in factors if q <= _SIDE <= n // q), default=factors[0])


def _product(equation: str, x: Signal, matrix: Array) -> Complex:
    """A contraction whose `equation` leaves out the leading axes of `x`."""
    real = x.real if isinstance(x, Complex) else x
    batch = ascii_uppercase[: real.rank - equation.index(",")]
    equation = batch + equation.replace("->", f"->{batch}")

    def contract(lhs: Tensor, rhs: Tensor) -> Tensor:
        return real.builder.contract(equation, lhs, rhs)

    weights = Complex.constant(matrix, real)
    if isinstance(x, Complex):
        return x.times(weights, contract)
    return weights.map(lambda part: contract(x, part))


def _roots(n: int, rows: ArrayLike, columns: ArrayLike) -> Array:
    """`w(n) ^ (row * column)`, exact on the axes of the plane."""
    quarters, rest = np.divmod(4 * (np.multiply.outer(rows, columns) % n), n)
    return np.exp(-0.5j * np.pi * rest / n) * np.array([1, -1j, -1, 1j])[quarters]


def _range(count: Size) -> range:
    assert isinstance(count, int), "a static length leaves no size along its axis dynamic"
    return range(count)


def _flattened(x: Tensor) -> Tensor:
    return x.reshape(*x.shape[:-2], x.shape[-2] * x.shape[-1])


def _as_complex(x: Signal) -> Complex:
    return x if isinstance(x, Complex) else Complex.of_real(x)
