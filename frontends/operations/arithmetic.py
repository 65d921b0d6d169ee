"""Arithmetic that is no `prim` op."""

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import is_float, is_unsigned


def floor_remainder(x: Tensor, y: Tensor) -> Tensor:
    """Python's `x % y`, of tensors that have one shape."""
    b = x.builder
    remainder = b.op(prim.RemOp, x, y)
    if is_unsigned(x.element):
        return remainder
    # The result takes the sign of the divisor, even where it is zero.
    moved = b.where(b.compare("ne", remainder < 0, y < 0), remainder + y, remainder)
    zero = b.where(y < 0, b.constant(-0.0, x.element), 0) if is_float(x.element) else 0
    return b.where(b.compare("eq", remainder, 0), zero, moved)
