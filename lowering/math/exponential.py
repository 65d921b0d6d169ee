"""The functions that are built on a power of two: tanh, sigmoid, exp, expm1 and erf."""

from decimal import Decimal
from math import e as euler
from math import factorial, log, log2

from xdsl.dialects import math

from rnnc.dialects import vec
from rnnc.lowering.emitter import Value
from rnnc.lowering.math.common import (
    bits,
    clamp,
    formula,
    from_bits,
    magnitude,
    polynomial,
    with_sign,
)

LOG2_E = log2(euler)
# The first part has so few bits that its product with an exponent is exact.
LN2_HIGH = 0.693359375
LN2_LOW = log(2) - LN2_HIGH
_LN2_REST = float(Decimal(2).ln() - Decimal(LN2_HIGH))

EXP_RANGE = (-87.5, 89.0)
"""Beyond it, `exp` is 0 or infinite."""

# scripts/fit_maths.py prints these.
# On |r| <= 1/2, 2^r = (E + r/2) / (E - r/2), where E is this polynomial in r^2.
_EVEN_PART = (1.44270398, 0.0576184594)
# (e^r - 1 - r) / r^2, on |r| <= ln(2) / 2.
_EXP = (0.499999981, 0.166665431, 0.0416672023, 0.00836659613, 0.00138825085)
# erf(x) / x - 1 in x^2, below 1; and log(1 - erf(x)) in x - 1, from 1 to 4.
_ERF_NEAR = (
    0.128379166,
    -0.376126258,
    0.112835851,
    -0.026853812,
    0.00518832781,
    -0.000801019496,
    7.85386625e-05,
)
_ERF_FAR = (
    -1.84960552,
    -2.63896682,
    -0.843118335,
    -0.0415006919,
    0.00989089742,
    -0.00182616688,
    0.000185574883,
)


def _nearest_power(x: Value, factor: float, shift: int = 0) -> tuple[Value, Value]:
    """`n = round(x * factor)`, and `2^(n + shift)`, which is 0 at -127 and infinite at 128.

    Adding 1.5 * 2^23 rounds a float, and leaves the integer in its low bits.
    """
    rounder = 1.5 * 2**23 + 127 + shift
    biased = x.emitter.fma(x, factor, rounder).named("biased_exponent")
    return (biased - rounder).named("exponent"), from_bits(bits(biased) << 23).named("scale")


def _tanh_float64(x: Value) -> Value:
    """`u / (u + 2)`, where `u = e^(2|x|) - 1 = 2^n (e^r - 1) + (2^n - 1)`, by Taylor's series."""
    e, rounder = x.emitter, 1.5 * 2**52 + 1023
    doubled = e.min(magnitude(x), 20.0) * 2.0
    biased = e.fma(doubled, LOG2_E, rounder).named("biased_exponent")
    exponent, scale = biased - rounder, from_bits(bits(biased) << 52).named("scale")
    r = e.fma(exponent, -_LN2_REST, e.fma(exponent, -LN2_HIGH, doubled)).named("fraction")
    excess = e.fma(r * r, polynomial(r, [1 / factorial(n) for n in range(2, 14)]), r)
    u = e.fma(scale, excess, scale - 1.0)
    return with_sign(u / (u + 2.0), x)


@formula(math.TanhOp, float64=_tanh_float64)
def tanh(x: Value) -> Value:
    """`(1 - t) / (1 + t)`, where `t = e^(-2x) = scale * D / (D + r)` and `D = E - r/2`.

    One division serves both fractions. Far from 0 the numerator and the denominator round to one
    magnitude, which gives exactly 1 or -1; near 0 the numerator is `r` alone, so nothing cancels.
    """
    e = x.emitter
    x = clamp(x, -10.0, 10.0)
    exponent, scale = _nearest_power(x, -2 * LOG2_E)
    r = e.fma(x, 2 * LOG2_E, exponent).named("fraction")
    d = polynomial(r, (_EVEN_PART[0], -0.5, _EVEN_PART[1])).named("pade")
    numerator = e.fma(1.0 - scale, d, r).named("numerator")
    return numerator / e.fma(1.0 + scale, d, r).named("denominator")


def _sigmoid_by_definition(x: Value) -> Value:
    return 1.0 / (1.0 + x.emitter.apply(math.ExpOp, -x))


@formula(vec.SigmoidOp, float64=_sigmoid_by_definition)
def sigmoid(x: Value) -> Value:
    """`1 / (1 + e^-x)`, where `e^-x = scale * (E - r/2) / (E + r/2)`, with `E` made monic."""
    e = x.emitter
    x = clamp(x, -88.5, 88.0)
    exponent, scale = _nearest_power(x, -LOG2_E)
    r = e.fma(x, LOG2_E, exponent).named("fraction")
    constant, square = _EVEN_PART
    even = e.fma(r, r, constant / square).named("even_part")
    numerator = e.fma(r, 0.5 / square, even).named("numerator")
    return numerator / e.fma(scale, e.fma(r, -0.5 / square, even), numerator).named("denominator")


def _reduce(x: Value) -> tuple[Value, Value]:
    """`r` and `h` such that `e^x = 2h * e^r`. `2h` itself may overflow where `e^x` does not."""
    exponent, half_scale = _nearest_power(x, LOG2_E, shift=-1)
    r = x.emitter.fma(exponent, -LN2_LOW, x.emitter.fma(exponent, -LN2_HIGH, x))
    return r.named("fraction"), half_scale


@formula(math.ExpOp, float64="exp")
def exp(x: Value, correction: Value | None = None) -> Value:
    """`e^(x + correction)`, where the correction is below the precision of `x`."""
    r, half_scale = _reduce(clamp(x, *EXP_RANGE))
    if correction is not None:
        r += correction
    return polynomial(r, [2 * c for c in (1, 1, *_EXP)]).named("series") * half_scale


@formula(math.ExpM1Op, float64="expm1")
def expm1(x: Value) -> Value:
    e = x.emitter
    r, half_scale = _reduce(clamp(x, -20.0, EXP_RANGE[1]))
    excess = e.fma(r * r, polynomial(r, _EXP), r).named("series")
    return with_sign(e.fma(half_scale, excess, half_scale - 0.5) * 2.0, x)


@formula(math.ErfOp, float64="erf")
def erf(x: Value) -> Value:
    e = x.emitter
    size = e.min(magnitude(x), 4.0)
    near = e.fma(size, polynomial(size * size, _ERF_NEAR), size).named("near_zero")
    far = (1.0 - exp(polynomial(size - 1.0, _ERF_FAR).named("log_complement"))).named("near_one")
    return with_sign(e.select(size < 1.0, near, far), x)
