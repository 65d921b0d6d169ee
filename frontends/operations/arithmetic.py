"""Arithmetic that is no `prim` op."""

from collections.abc import Sequence

from xdsl.dialects.builtin import IntegerType, Signedness, i1, i64
from xdsl.ir import Attribute

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import dtype_of, is_float, is_unsigned
from rnnc.rewrites.folding import constant_source, splat_value


def widest_integer(element: Attribute) -> Attribute:
    """The 64-bit type that holds every integer of the type `element`."""
    return IntegerType(64, Signedness.UNSIGNED) if is_unsigned(element) else i64


def integer_power(x: Tensor, exponent: Tensor) -> Tensor:
    """Exact, but for wrapping, where float64 has only 53 bits. The operands have one shape.

    With a negative exponent the result is cut to an integer: 0, unless `x` is 1 or -1.
    """
    b, base = x.builder, x.astype(i64)

    def step(states: Sequence[Tensor], _: Sequence[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        power, square, bits = states
        is_odd = b.elementwise(prim.RemOp, bits, 2).astype(i1)
        return [b.where(is_odd, power * square, power), square * square, bits / 2], []

    states = [b.full(x.shape, 1, i64), base, exponent.astype(i64)]
    if (known := constant_source(exponent)) is None:
        states, _ = b.scan(step, states, [b.iota(8 * dtype_of(exponent.element).itemsize)])
    else:
        # Without a loop, it can be folded or fused.
        for _ in range(max(-int(known.min(initial=0)), int(known.max(initial=0))).bit_length()):
            states, _ = step(states, ())
    vanishes = (exponent < 0) & b.compare("ne", abs(base), 1)
    return b.where(vanishes, 0, states[0]).astype(x.element)


def floor_remainder(x: Tensor, y: Tensor) -> Tensor:
    """Python's `x % y`, of tensors that have one shape."""
    b = x.builder
    known, divisor = b.shapes.elements(x.value), splat_value(y)
    if x.element == i64 and known is not None and None not in known and (divisor or 0) > 0:
        # As a formula, so that a pad up to a multiple is known to be less than the divisor.
        return b.sizes([size % int(divisor or 1) for size in known.flat]).reshape(*x.shape)
    remainder = b.op(prim.RemOp, x, y)
    if is_unsigned(x.element):
        return remainder
    # The result takes the sign of the divisor, even where it is zero.
    moved = b.where(b.compare("ne", remainder < 0, y < 0), remainder + y, remainder)
    zero = b.where(y < 0, b.constant(-0.0, x.element), 0) if is_float(x.element) else 0
    return b.where(b.compare("eq", remainder, 0), zero, moved)


def round_even(x: Tensor) -> Tensor:
    """The nearest whole number; of two, the even one."""
    return x.builder.op(prim.RoundOp, x)


def sign(x: Tensor) -> Tensor:
    """1, -1 or 0, which NaN gives too."""
    return (x > 0).astype(x.element) - (x < 0).astype(x.element)
