"""The float32 functions that are built on a logarithm: log, log1p and pow."""

from math import log as natural_log

from xdsl.dialects import math
from xdsl.dialects.builtin import f32

from rnnc.lowering.emitter import Value
from rnnc.lowering.math.common import (
    INFINITY,
    NAN,
    bits,
    clamp,
    formula,
    from_bits,
    magnitude,
    narrow,
    polynomial,
    widen,
    with_sign,
)
from rnnc.lowering.math.exponential import EXP_RANGE, LN2_HIGH, LN2_LOW, exp

_ROOT_OF_HALF_BITS = 0x3F3504F3
_LEAST_NORMAL = 2.0**-126

# log((1 + s) / (1 - s)) = 2s + s^3 * P(s^2). scripts/fit_maths.py prints P.
_LOG = (0.666667765, 0.399775267, 0.29872164)
# Taylor's series for the same function over s, to the 40 bits that pow needs.
_WIDE_LOG = tuple(2 / odd for odd in range(1, 15, 2))


def _split(x: Value) -> tuple[Value, Value]:
    """`k` and `f` such that `x = 2^k * (1 + f)`, with `1 + f` within a factor √2 of 1."""
    exponent = (bits(x) - _ROOT_OF_HALF_BITS) >> 23
    fraction = from_bits(bits(x) - (exponent << 23)) - 1.0
    return x.emitter.convert("sitofp", exponent, f32).named("exponent"), fraction.named("fraction")


def _with_special_values(x: Value, logarithm: Value) -> Value:
    """`logarithm` where `x` is positive and finite. A denormal counts as 0."""
    e = x.emitter
    low = e.select(x <= -_LEAST_NORMAL, NAN, e.constant(-INFINITY, logarithm.element))
    high = e.convert("extf", x, logarithm.element)  # Infinity or NaN.
    return e.select(x < _LEAST_NORMAL, low, e.select(x < INFINITY, logarithm, high))


@formula(math.LogOp, float64="log")
def log(x: Value, correction: Value | None = None) -> Value:
    """`log(x) + correction`, where the correction is below the precision of `x`."""
    e = x.emitter
    k, f = _split(x)
    s = (f / (f + 2.0)).named("ratio")
    square = s * s
    # 2s = f - s * f, so the greater part of the result is exact.
    shortfall = e.fma(-square, polynomial(square, _LOG), f).named("series")
    small = k * LN2_LOW if correction is None else e.fma(k, LN2_LOW, correction)
    return _with_special_values(x, e.fma(k, LN2_HIGH, f + e.fma(-s, shortfall, small)))


@formula(math.Log1pOp, float64="log1p")
def log1p(x: Value) -> Value:
    total = (x + 1.0).named("total")
    lost = (x - (total - 1.0)).named("rounding_error")
    return x.emitter.select(x.equals(0.0), x, log(total, lost / total))


@formula(math.PowFOp, float64="pow")
def power(x: Value, y: Value) -> Value:
    """`e^(y * log|x|)`, with the product in float64, and the special values of C's `pow`."""
    e = x.emitter
    base = magnitude(x)
    k, f = map(widen, _split(base))
    s = (f / (f + 2.0)).named("ratio")
    logarithm = e.fma(k, natural_log(2), s * polynomial(s * s, _WIDE_LOG)).named("logarithm")
    product = clamp(widen(y) * _with_special_values(base, logarithm), *EXP_RANGE)
    rounded = narrow(product)
    size = exp(rounded, narrow(product - widen(rounded)))
    size = e.select(base.equals(1.0) | y.equals(0.0), 1.0, size).named("size")
    is_integer = _is_integer(y).named("is_integer")
    is_odd = (is_integer & ~_is_integer(y * 0.5)).named("is_odd")
    is_complex = ((x < 0.0) & (x > -INFINITY) & ~is_integer).named("is_complex")
    return e.select(is_complex, NAN, e.select(is_odd, with_sign(size, x), size))


def _is_integer(x: Value) -> Value:
    return x.emitter.apply(math.RoundEvenOp, x).equals(x)
