"""Fourier transforms of any length of signal, and the windows that go with them."""

import math
from collections.abc import Sequence
from functools import reduce

from xdsl.dialects.builtin import f64

from rnnc.dialects import nn, prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.nn import Window
from rnnc.dialects.symbolic import Size, maximum, minimum
from rnnc.rewrites.decompose.windows import padded

HANN = (0.5, 0.5)
BLACKMAN = (0.42, 0.5, 0.08)


def with_length(x: Tensor, axis: int, count: Size) -> Tensor:
    """With `count` elements along `axis`: the first ones of `x`, then zeros."""
    axis, size = x.axis(axis), x.shape[axis]
    kept = x.narrow(axis, 0, minimum(size, count))
    whole = padded(kept, axis, [Window(1, after=maximum(count - size, 0))], 0)
    return whole.unflatten(axis, count)


def fourier_transform(
    parts: Sequence[Tensor], axis: int, length: Size | None, inverse: bool, onesided: bool
) -> list[Tensor]:
    """`nn.dft` of a real part and perhaps an imaginary one, cut or padded to fit `length`.

    Without a `length` all is read, and a one-sided spectrum is that of an even length.
    """
    b, axis, size = parts[0].builder, parts[0].axis(axis), parts[0].shape[axis]
    is_half = inverse and onesided
    if length is None:
        length = 2 * (size - 1) if is_half else size
    b.require(length - 1, "the length of a transform must be positive, found {}", length)
    parts = [with_length(part, axis, length // 2 + 1 if is_half else length) for part in parts]
    fields = {"axis": axis, "length": [length], "inverse": inverse, "onesided": onesided}
    return b.ops(nn.DFTOp, *parts, regions=(), **fields)


def cosine_window(b: Builder, size: Size, periodic: bool, weights: Sequence[float]) -> Tensor:
    """`w0 - w1 cos(x) + w2 cos(2 x) - ...` in float64, as `x` goes from 0 to 2 pi.

    A periodic window stops one step short of that.
    """
    x = b.iota(size).astype(f64) * math.tau / (size if periodic else size - 1)
    terms = (b.op(prim.CosOp, x * k) * (-w if k % 2 else w) for k, w in enumerate(weights))
    return reduce(Tensor.__add__, terms)
