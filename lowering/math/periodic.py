"""The float32 functions that reduce by a period: sin, cos and the remainder.

The reduction is exact for every float32, since it works in float64 on products that fit.
"""

from math import factorial, pi

from xdsl.dialects import math
from xdsl.dialects.builtin import i32

from rnnc.dialects import vec
from rnnc.dialects.upstream.missing import RemfOp
from rnnc.lowering.emitter import Value
from rnnc.lowering.math.common import (
    bits,
    formula,
    from_bits,
    magnitude,
    narrow,
    polynomial,
    widen,
    with_sign,
)

# The product of a float32 and a number of this many bits is exact in float64.
_DIGIT_BITS = 28

_INVERSE_PI_DIGITS = (0x517CC1B, 0x727220A, 0x94FE13A, 0xBE8FA9A, 0x6EE06DB, 0x14ACC9E, 0x21C820F)
# Taylor's series for sin(pi * r) / r, in r^2.
_SINE = tuple((-1) ** k * pi ** (2 * k + 1) / factorial(2 * k + 1) for k in range(7))


def _half_turns(x: Value) -> Value:
    """`x / (2 * pi)` less a whole number, doubled."""
    e = x.emitter
    wide = widen(x)
    turns = e.constant(0.0, wide.element, wide.lanes)
    for place, digit in enumerate(_INVERSE_PI_DIGITS, start=1):
        part = wide * (digit * 2.0 ** (-_DIGIT_BITS * place - 1))
        turns += part - e.apply(math.RoundEvenOp, part)
    return (turns + turns).named("half_turns")


def _sine_of_half_turns(t: Value) -> Value:
    """`sin(pi * t) = (-1)^n * sin(pi * (t - n))`"""
    rounder = 1.5 * 2**52
    biased = t + rounder
    r = (t - (biased - rounder)).named("fraction")
    sign = (t.emitter.convert("trunci", bits(biased), i32) << 31).named("sign")
    return from_bits(bits(narrow(r * polynomial(r * r, _SINE)).named("series")) ^ sign)


@formula(math.SinOp, float64="sin")
def sin(x: Value) -> Value:
    return x.emitter.select(x.equals(0.0), x, _sine_of_half_turns(_half_turns(x)))


@formula(math.CosOp, float64="cos")
def cos(x: Value) -> Value:
    return _sine_of_half_turns(_half_turns(x) + 0.5)


@formula(RemfOp, float64="fmod")
@formula(vec.RemFOp, float64="fmod")
def remainder(x: Value, y: Value) -> Value:
    """Long division, a digit at a time. The quotient of two float32 has under 280 bits."""
    e = x.emitter
    digits = 10

    def subtract_digit(_: Value, rest: Value, divisor: Value) -> list[Value]:
        digit = e.apply(math.FloorOp, rest / divisor).named("digit")
        return [(rest - digit * divisor).named("rest"), divisor * 2.0**-_DIGIT_BITS]

    first_divisor = widen(magnitude(y)) * 2.0 ** (_DIGIT_BITS * (digits - 1))
    rest, _ = e.loop(digits, subtract_digit, [widen(magnitude(x)), first_divisor], name="place")
    return e.select(magnitude(x) < magnitude(y), x, with_sign(narrow(rest), x))
