"""Fixed-point functions, rounded step by step as gemmlowp's and TFLite's are.

The steps are their definition, so they are stated once: `xp` is NumPy for arrays, or the `Builder`
for tensors. A number "with n bits" is an integer that stands for itself over 2^n.
"""

import math
from typing import Any, TypeAlias

Integers: TypeAlias = Any
"""An array or a tensor, of a type that holds every product."""

ONE = 2**15 - 1
"""With 15 bits, as nearly as `i16` can say it."""


def multiplier(scale: float) -> tuple[int, int]:
    """`scale` as `m * 2^n`, where `m` has 31 bits and is at least a half. A tiny scale is 0."""
    fraction, exponent = math.frexp(scale)
    m = math.floor(fraction * 2**31 + 0.5)
    m, exponent = (m // 2, exponent + 1) if m == 2**31 else (m, exponent)
    return (0, 0) if exponent < -31 else (m, exponent)


def short_multiplier(scale: float) -> tuple[int, int]:
    """The same with 15 bits."""
    m, exponent = multiplier(scale)
    return min((m + 2**15) >> 16, ONE), exponent


def product(x: Integers, y: Integers, bits: int = 15) -> Integers:
    """`x * y / 2^bits`, with halves up."""
    return (x * y + (1 << bits - 1)) >> bits


def quotient(x: Integers, bits: int) -> Integers:
    """`x / 2^bits`, with halves away from zero."""
    return (x + (x >> 63) + (1 << bits - 1)) >> bits if bits else x


def sigmoid(xp: Any, x: Integers, bits: int) -> Integers:
    """Of an `i16` with `bits`. The result has 15."""
    y = xp.minimum(_two_over_one_plus(_exp_of_minus(xp, abs(x), bits)) * 2, ONE)
    return xp.where(x > 0, y, xp.where(x < 0, ONE - y, 2**14))


def tanh(xp: Any, x: Integers, bits: int) -> Integers:
    """Of an `i16` with `bits`. The result has 15."""
    x, bits = quotient(x, max(bits - 15, 0)), min(bits, 15)
    y = xp.minimum((_two_over_one_plus(_exp_of_minus(xp, abs(x), bits - 1)) - 2**13) * 4, ONE)
    return xp.where(x > 0, y, xp.where(x < 0, -y, 0))


def _exp_of_minus(xp: Any, x: Integers, bits: int) -> Integers:
    """For a positive `x`: a series about -1/8, times a constant for each bit of `x` from 1/4 up."""
    quarter = 1 << bits - 2
    rest = (-x & quarter - 1) - quarter
    t = rest * (1 << 15 - bits) + 2**12
    t2 = product(t, t)
    cubic = product(quotient(product(t2, t2), 2) + product(t2, t), round(2**15 / 3))
    centre = round(math.exp(-1 / 8) * 2**15)
    y = xp.minimum(product(t + quotient(cubic + t2, 1), centre) + centre, ONE)
    quarters = rest + x
    for bit in range(bits - 2, 15):
        factor = round(math.exp(-(2.0 ** (bit - bits))) * 2**15)
        y = xp.where(quarters & 1 << bit > 0, product(y, factor), y)
    return y


def _two_over_one_plus(x: Integers) -> Integers:
    """With 13 bits, for `x` in [0, 1) with 15: three of Newton's steps."""
    half = (x + 2**15) >> 1
    y = product(half, round(-32 / 17 * 2**13)) + round(48 / 17 * 2**13)
    for _ in range(3):
        y = y + product(y, 2**13 - product(half, y)) * 4
    return y


def normalized(xp: Any, x: Integers, exponents: Integers, variance: Integers) -> Integers:
    """`x / sqrt(variance)` in `i64`, where `4^exponents <= 2 * variance < 4^(exponents + 1)`."""
    # With 28 bits, in [1/4, 1).
    half = quotient((variance << 28) >> exponents * 2 + 1, 1)
    y = half * 0 + 2**28
    for _ in range(5):
        cube = xp.minimum(product(product(y, y, 31), y, 31) * 64, 2**31 - 1)
        y = (product(y, 3 * 2**27, 31) - product(half, cube, 31)) * 8
    y, places = product(y, round(math.sqrt(0.5) * 2**31), 31), exponents - 3
    y = xp.where(variance > 1, y << xp.maximum(-places, 0), 2**31 - 1)
    x, places = product(x, y, 31), xp.maximum(places, 0)
    return xp.where(places > 0, (((x + (x >> 63)) >> places - 1) + 1) >> 1, x)


def least_variance(norm_scale: float) -> int:
    """What stands in for a variance of 0 in the layer norm of `quant.lstm`."""
    return min(max(1, int(10000 * norm_scale)), 2**30)
