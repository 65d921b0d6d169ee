"""A Fourier transform whose length is known only when the program runs.

It is Bluestein's convolution, by loops of radix-2 steps that all have one shape. They leave the
spectrum with its indices' bits reversed, which a convolution does not mind.
"""

import math
from collections.abc import Callable

import numpy as np
from xdsl.dialects.builtin import f64, i64

from rnnc.dialects import prim
from rnnc.dialects.builder import Complex, Tensor, Tensors
from rnnc.dialects.nn import Window
from rnnc.dialects.symbolic import Size, maximum
from rnnc.rewrites.decompose.windows import padded

_POWERS_OF_TWO = 1 << np.arange(48)


def transform_at_run_time(x: Complex, n: Size) -> Complex:
    """Along the last axis. Samples past the end of `x` are zeros."""
    b, (*batch, count), element = x.real.builder, x.shape, x.real.element
    powers = b.constant(_POWERS_OF_TWO)
    doublings = (powers < n).astype(i64).reduce("sum")
    half = maximum(powers.take(doublings).items()[0], n)
    strides = powers[: maximum(doublings.items()[0], 0) + 1]

    def turned(numerators: Tensor, denominator: Size) -> Complex:
        """`exp(-i pi numerators / denominator)`."""
        angles = numerators.astype(f64) * -math.pi / denominator
        return Complex(*(b.op(kind, angles).astype(element) for kind in (prim.CosOp, prim.SinOp)))

    def chirp(j: Tensor) -> Complex:
        return turned(b.elementwise(prim.RemOp, j * j, 2 * n), n)

    j = b.iota(half)
    roots = turned(j, half)

    def steps(step: Callable[[Complex, Complex], Complex], x: Complex, reverse: bool) -> Complex:
        def body(parts: Tensors, rows: Tensors) -> tuple[Tensors, Tensors]:
            twiddles = roots.map(lambda part: part.take(j & -rows[0]))
            y = step(Complex(*parts), twiddles)
            return list(y.map(lambda part: part.reshape(*x.shape))), []

        return Complex(*b.scan(body, list(x), [strides], reverse=reverse)[0])

    def split(x: Complex, twiddles: Complex) -> Complex:
        low, high = x.map(lambda part: part[..., :half]), x.map(lambda part: part[..., half:])
        halves = low + high, (low - high) * twiddles
        return Complex.concat([y.map(lambda part: part[..., None]) for y in halves], -1)

    def join(x: Complex, twiddles: Complex) -> Complex:
        even, odd = (x.map(lambda part, i=i: part.narrow(-1, i, half, 2)) for i in (0, 1))
        odd = odd * twiddles.conjugate()
        return Complex.concat([even + odd, even - odd], -1)

    zeros, places = [Window(1, after=2 * half - count)], b.iota(2 * half)
    signal = (x * chirp(b.iota(count))).map(lambda part: padded(part, len(batch), zeros, 0))
    taps = chirp(b.minimum(places, -places + 2 * half)).conjugate()
    y = steps(join, steps(split, signal, False) * steps(split, taps, False), True)
    return y.map(lambda part: part[..., :n] / (2 * half)) * chirp(b.iota(n))
