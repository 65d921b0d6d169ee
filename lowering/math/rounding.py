"""Rounding to integers and to 16-bit floats, for CPUs that have no instruction for it."""

from xdsl.dialects import arith
from xdsl.dialects.builtin import bf16, f16, f32, f64, i16, i32
from xdsl.ir import Attribute

from rnnc.lowering.emitter import Value
from rnnc.lowering.math.common import bits, from_bits, magnitude, narrow, widen, with_sign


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


# The exponent biases of float32 and float16 differ by this, at the exponent's place in a float32.
_REBIAS = (127 - 15) << 23
_F16_LEAST_NORMAL, _F16_INFINITY, _F16_NAN = 0x0400, 0x7C00, 0x7E00


def extend(x: Value, to: Attribute) -> Value:
    """A 16-bit float as a float32 or a float64."""
    e = x.emitter
    if to == f64:
        return widen(e.convert("extf", x, f32))
    half = e.convert("extui", e.convert("bitcast", x, i16), i32)
    if x.element == bf16:
        return from_bits(half << 16)
    size = (half & 0x7FFF).named("magnitude")
    normal = (size << 13) + _REBIAS
    normal = e.select(size >= _F16_INFINITY, normal + _REBIAS, normal).named("normal")
    denormal = bits(e.convert("sitofp", size, f32) * 2.0**-24).named("denormal")
    return from_bits(e.select(size < _F16_LEAST_NORMAL, denormal, normal) | ((half & 0x8000) << 16))


def truncate(x: Value, to: Attribute) -> Value:
    """The nearest 16-bit float; of two, the even one."""
    e = x.emitter
    if x.element == f64:
        return e.convert("truncf", _round_to_odd(x), to)
    size = magnitude(x)
    if to == f16:
        normal = e.min(_shift_to_nearest_even(bits(size) - _REBIAS, 13), _F16_INFINITY)
        # Beside 0.5, the last bit of a float32 is worth that of a denormal float16.
        denormal = (bits(size + 0.5) - 0x3F000000).named("denormal")
        half, nan = e.select(size < 2.0**-14, denormal, normal.named("normal")), _F16_NAN
    else:
        half, nan = _shift_to_nearest_even(bits(size), 16), 0x7FC0
    half = e.select(x.differs(x), nan, half) | (e.binary(arith.ShRUIOp, bits(x), 16) & 0x8000)
    return e.convert("bitcast", e.convert("trunci", half, i16), to)


def _shift_to_nearest_even(x: Value, places: int) -> Value:
    return (x + ((1 << (places - 1)) - 1) + ((x >> places) & 1)) >> places


def _round_to_odd(x: Value) -> Value:
    """A float32 whose last bit is set if it is inexact, so that rounding it again is right."""
    e = x.emitter
    nearest = narrow(x).named("nearest")
    overshoots = magnitude(widen(nearest)) > magnitude(x)
    towards_zero = bits(nearest) - e.convert("extui", overshoots, i32)
    return from_bits(towards_zero | e.convert("extui", widen(nearest).differs(x), i32))
