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
        self.least_normal_bits = 1 << info.nmant
        self.infinity = self.sign - self.least_normal_bits
        self.nan = self.infinity | (self.least_normal_bits >> 1)


def extend(x: Value, to: Attribute) -> Value:
    """A narrow float as a float32 or a float64."""
    e, f = x.emitter, _Format(x.element)
    if to == f64:
        return widen(e.convert("extf", x, f32))
    stored = e.convert("extui", e.convert("bitcast", x, f.integer), i32)
    if f.rebias == 0:
        return from_bits(stored << f.sign_shift)
    size = (stored & (f.sign - 1)).named("magnitude")
    normal = (size << f.fraction_shift) + f.rebias
    normal = e.select(size >= f.infinity, normal + f.rebias, normal).named("normal")
    denormal = bits(e.convert("sitofp", size, f32) * f.least).named("denormal")
    size = e.select(size < f.least_normal_bits, denormal, normal)
    return from_bits(size | ((stored & f.sign) << f.sign_shift))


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
