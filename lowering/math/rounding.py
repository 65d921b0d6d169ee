"""Rounding to integers and to narrow floats, for CPUs that have no instruction for it."""

import numpy as np
from xdsl.dialects import arith
from xdsl.dialects.builtin import IntegerType, f32, f64, i32
from xdsl.ir import Attribute

from rnnc.dialects.elements import dtype_of
from rnnc.lowering.emitter import Value
from rnnc.lowering.math.common import bits, from_bits, magnitude, narrow, widen, with_sign
from rnnc.support.element_types import float_info


def round_even(x: Value) -> Value:
    """Adding the least float that has no fraction rounds the sum."""
    integral = 2.0**23 if x.element == f32 else 2.0**52
    size = magnitude(x)
    return with_sign(x.emitter.select(size < integral, size + integral - integral, size), x)


def floor(x: Value) -> Value:
    nearest = round_even(x).named("nearest")
    return x.emitter.select(nearest > x, nearest - 1.0, nearest)


def ceil(x: Value) -> Value:
    return -floor(-x)


def trunc(x: Value) -> Value:
    return with_sign(floor(magnitude(x)), x)


class _Format:
    """Where a narrow float has its fields, beside those of a float32."""

    def __init__(self, element: Attribute):
        info = float_info(dtype_of(element))
        self.integer = IntegerType(info.bits)
        self.sign, self.sign_shift = 1 << (info.bits - 1), 32 - info.bits
        self.fraction_shift = 23 - info.nmant
        self.rebias = (128 - info.maxexp) << 23
        """The difference of the exponents' biases, at the exponent's place in a float32."""
        self.least, self.least_normal = float(info.smallest_subnormal), float(info.tiny)
        self.infinity = self.sign - (1 << info.nmant)
        self.nan = self.infinity | 1 << (info.nmant - 1)


def extend(x: Value, to: Attribute) -> Value:
    """A narrow float as a float32 or a float64.

    With its fields in a float32's places, and the exponent's upper bits set, it is `x * scale`,
    be it normal, infinite or NaN. A denormal gains a leading 1. Taking that off and doubling mends
    it, and makes no other number smaller. No step has a denormal float32, which would be slow.
    """
    e, f = x.emitter, _Format(x.element)
    if to == f64:
        return widen(e.convert("extf", x, f32))
    stored = e.convert("bitcast", x, f.integer)
    if f.rebias == 0:
        return from_bits(e.convert("extui", stored, i32) << f.sign_shift)
    fields = e.convert("extsi", stored, i32) << f.fraction_shift
    scale = 2.0 ** (f.rebias >> 23)
    scaled = (fields | 2 * f.rebias).named("scaled")
    signed_two = from_bits(scaled & -(1 << 30))
    fraction = magnitude(from_bits(scaled)) - f.least_normal / 2 * scale
    denormal = bits(fraction * signed_two).named("denormal")
    return from_bits(e.min(scaled, denormal)) * (1 / scale)


def truncate(x: Value, to: Attribute) -> Value:
    """The nearest narrow float; of two, the even one."""
    e, f = x.emitter, _Format(to)
    if x.element == f64:
        return e.convert("truncf", _round_to_odd(x), to)
    size = magnitude(x)
    stored = _shift_to_nearest_even(bits(size) - f.rebias, f.fraction_shift)
    if f.rebias != 0:
        normal = e.min(stored, f.infinity).named("normal")
        # Beside this number, the last bit of a float32 is worth that of a narrow denormal.
        rounder = f.least * 2**23
        denormal = (bits(size + rounder) - np.float32(rounder).view("i4").item()).named("denormal")
        stored = e.select(size < f.least_normal, denormal, normal)
    stored = e.select(x.differs(x), f.nan, stored)
    stored |= e.binary(arith.ShRUIOp, bits(x), f.sign_shift) & f.sign
    return e.convert("bitcast", e.convert("trunci", stored, f.integer), to)


def _shift_to_nearest_even(x: Value, places: int) -> Value:
    return (x + ((1 << (places - 1)) - 1) + ((x >> places) & 1)) >> places


def _round_to_odd(x: Value) -> Value:
    """A float32 whose last bit is set if it is inexact, so that rounding it again is right."""
    e = x.emitter
    nearest = narrow(x).named("nearest")
    overshoots = magnitude(widen(nearest)) > magnitude(x)
    towards_zero = bits(nearest) - e.convert("extui", overshoots, i32)
    return from_bits(towards_zero | e.convert("extui", widen(nearest).differs(x), i32))
