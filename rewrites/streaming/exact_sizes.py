"""Formulas for the sizes that the shape analysis leaves unknown, since a stream needs them all.

Exporters write `arange(1.0, T + 1)` or `ceil(T / 4)` in floats, and `B * T` in int32. A formula is
what those give for an ordinary length, and goes on being right in a stream that outlives the type.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import isfinite

from xdsl.dialects.builtin import i32, i64
from xdsl.ir import SSAValue

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import element_type, is_float, is_integer
from rnnc.dialects.shape_rules import Fact, Shape, ShapeContext
from rnnc.dialects.symbolic import Size, ceildiv, maximum
from rnnc.dialects.tensor_op import TensorOp
from rnnc.rewrites.patterns import rule

_FINEST = 1 << 10
"""A constant with a greater denominator, such as 0.1, was itself rounded."""
_DEEPEST = 12


@rule
def size_from_floats(op: prim.ConvertOp, b: Builder) -> Tensor | None:
    """int(ceil(float(T) / 4)) -> sizes [floordiv(T + 3, 4)]"""
    x, y = b.tensor(op.input), b.tensor(op.result)
    if not is_float(x.element) or not is_integer(y.element) or set(x.shape) - {1}:
        return None
    if (quotient := _quotient(x.value, b, _DEEPEST)) is None:
        return None
    return b.sizes([_truncated(*quotient)]).astype(y.element).reshape(*y.shape)


@rule
def size_from_division(op: prim.DivOp, b: Builder) -> Tensor | None:
    """(T - 8) / 3 -> sizes [...], although the dividend may be negative"""
    y = b.tensor(op.result)
    if not is_integer(y.element) or set(y.shape) - {1} or _quotient(y.value, b, 0) is not None:
        return None
    match [_quotient(x, b, 0) for x in op.operands]:
        case [(size, 1), (int(divisor), 1)] if divisor > 0:
            return b.sizes([_truncated(size, divisor)]).astype(y.element).reshape(*y.shape)
        case _:
            return None


@rule
def size_from_int32(op: prim.ConvertOp, b: Builder) -> Tensor | None:
    """int64(int32(B) * int32(T)) -> sizes [B * T], although that product might wrap round"""
    x, y = b.tensor(op.input), b.tensor(op.result)
    known = b.shapes.elements(y.value)
    if (x.element, y.element) != (i32, i64) or known is None or None not in known:
        return None
    sizes = _WithoutWrapping(b.shapes, _DEEPEST).elements(x.value)
    return None if sizes is None or None in sizes else b.sizes([*sizes.flat]).reshape(*y.shape)


@dataclass
class _WithoutWrapping(ShapeContext):
    shapes: ShapeContext
    depth: int

    def fact(self, value: SSAValue) -> Fact:
        fact, op = self.shapes.fact(value), value.owner
        if fact.elements is None or None not in fact.elements or not self.depth:
            return fact
        if not isinstance(op, TensorOp) or len(op.results) > 1:
            return fact
        known = op.known_elements(_WithoutWrapping(self.shapes, self.depth - 1))
        return fact if known is None else replace(fact, elements=known.reshape(fact.elements.shape))

    def items(self, value: SSAValue) -> Shape:
        return self.shapes.items(value)


def _truncated(size: Size, divisor: int) -> Size:
    return size if divisor == 1 else maximum(size, 0) // divisor - maximum(-size, 0) // divisor


def _quotient(value: SSAValue, b: Builder, depth: int) -> tuple[Size, int] | None:
    """The one element of `value`, as a size over a positive number."""
    op = value.owner
    if not is_float(element_type(value)):
        known = b.shapes.elements(value)
        return None if known is None or known.item() is None else (known.item(), 1)
    if (array := prim.constant_value(value)) is not None:
        ratio = Fraction(float(array.item())) if isfinite(array.item()) else None
        return (
            ratio.as_integer_ratio() if ratio is not None and ratio.denominator <= _FINEST else None
        )
    if not depth or not isinstance(op, prim.ElementwiseOp | prim.TransposeOp | prim.ReshapeOp):
        return None
    match op, [_quotient(x, b, depth - 1) for x in op.operands]:
        case prim.ConvertOp() | prim.TransposeOp() | prim.ReshapeOp(), [x]:
            return x
        case prim.FloorOp(), [(x, p)]:
            return x // p, 1
        case prim.CeilOp(), [(x, p)]:
            return ceildiv(x, p), 1
        case prim.AddOp(), [(x, p), (y, q)]:
            return x * q + y * p, p * q
        case prim.SubOp(), [(x, p), (y, q)]:
            return x * q - y * p, p * q
        case prim.MulOp(), [(x, p), (y, q)]:
            return x * y, p * q
        case prim.DivOp(), [(x, p), (int(y), q)] if y > 0:
            return x * q, p * y
        case _:
            return None


EXACT_SIZES = (size_from_floats, size_from_division, size_from_int32)
