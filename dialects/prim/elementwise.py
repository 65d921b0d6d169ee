"""Ops that compute each element of the result from the same element of their operands.

float16 and bfloat16 are computed in float32 and rounded. Integers wrap.

An op is its class here and its name in `__all__`. One with no `LANEWISE` also has an `expansion`
in `lowering/elementwise/expansions.py`.
"""

import operator
from collections.abc import Callable, Sequence
from math import erf
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from xdsl.dialects import arith, math
from xdsl.dialects.builtin import StringAttr, TensorType, i1
from xdsl.ir import Attribute, Operation
from xdsl.irdl import irdl_op_definition, operand_def, prop_def, result_def, traits_def
from xdsl.traits import Pure

from rnnc.dialects import symbolic, vec
from rnnc.dialects.elements import (
    dtype_of,
    element_type,
    is_bool,
    is_element,
    is_float,
    is_integer,
    is_unsigned,
)
from rnnc.dialects.shape_rules import Inferred, ShapeContext
from rnnc.dialects.symbolic import Size, at_least, differ
from rnnc.dialects.tensor_op import AxisMap, TensorOp
from rnnc.support.arrays import Array
from rnnc.support.registry import Table

__all__ = [
    "AbsOp",
    "AddOp",
    "AndOp",
    "CeilOp",
    "CompareOp",
    "ConvertOp",
    "CosOp",
    "DivOp",
    "ErfOp",
    "ExpOp",
    "Expm1Op",
    "FloorOp",
    "FmaOp",
    "Log1pOp",
    "LogOp",
    "MaxOp",
    "MinOp",
    "MulOp",
    "NegOp",
    "NotOp",
    "OrOp",
    "PowOp",
    "RemOp",
    "RoundOp",
    "SelectOp",
    "ShiftLeftOp",
    "ShiftRightOp",
    "SigmoidOp",
    "SinOp",
    "SqrtOp",
    "SubOp",
    "TanhOp",
    "XorOp",
]

_DOMAINS: dict[str, Callable[[Attribute], bool]] = {
    "any element": lambda _: True,
    "numbers": lambda element: not is_bool(element),
    "signed numbers": lambda element: not is_bool(element) and not is_unsigned(element),
    "signed integers": lambda element: dtype_of(element).kind == "i",
    "integers": is_integer,
    "floats": is_float,
    "bools": is_bool,
    "bools or integers": lambda element: not is_float(element),
}


class ElementwiseOp(TensorOp):
    """(C1) The operands have one shape.
    (C2) The operands have one element type, from the op's domain.
    """

    DOMAIN: ClassVar[str] = "numbers"
    NUMPY: ClassVar[Callable[..., ArrayLike]]
    """What the op means, on arrays in which floats are float64."""
    LANEWISE: ClassVar[type[Operation] | None] = None
    """The op that does the same to scalars and to vectors, at every type of the domain."""
    COST: ClassVar[float] = 0.5
    """The cycles that a vector takes."""

    result = result_def(TensorType)

    traits = traits_def(Pure())

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        shape, *others = map(context.shape, self.operands)
        for other in others:
            shape = context.same_shape(shape, other, "(C1) operands")
        return [Inferred(self.result_element(context, *map(element_type, self.operands)), shape)]

    def axis_map(self, context: ShapeContext) -> AxisMap:
        return AxisMap.alike(len(context.shape(self.operands[0])), len(self.operands))

    def result_element(self, context: ShapeContext, *elements: Attribute) -> Attribute:
        if len(set(elements)) > 1 or not _DOMAINS[self.DOMAIN](elements[0]):
            found = " and ".join(map(str, elements))
            context.expect(False, f"(C2) operands must be {self.DOMAIN} of one type, got {found}")
        return elements[0]

    def on_sizes(self, *operands: Size) -> Size | None:
        """The op on symbolic integers, where a size can express it."""
        return None

    def known_elements(self, context: ShapeContext) -> Array | None:
        known = [context.elements(operand) for operand in self.operands]
        arrays = [array for array in known if array is not None]
        if len(arrays) < len(known):
            return None
        rows = zip(*(array.flat for array in arrays), strict=True)
        sizes = [None if None in row else self.on_sizes(*row) for row in rows]
        return np.array(sizes, object).reshape(arrays[0].shape)


ADDED_OPS = Table[str, type[ElementwiseOp]]()
"""Those that plug-ins made with `elementwise_op`, by name."""


class UnaryOp(ElementwiseOp):
    input = operand_def(TensorType)


class FloatOp(UnaryOp):
    DOMAIN: ClassVar = "floats"
    COST: ClassVar = 6.0


class BinaryOp(ElementwiseOp):
    lhs = operand_def(TensorType)
    rhs = operand_def(TensorType)


class BitwiseOp(BinaryOp):
    DOMAIN: ClassVar = "bools or integers"


def sigmoid(x: Array) -> Array:
    return np.exp(-np.logaddexp(0, -x))


def _divide(a: Array, b: Array) -> Array:
    return a / b if a.dtype.kind == "f" else (a - np.fmod(a, b)) // b


def _truncated_quotient(a: Size, b: Size) -> Size | None:
    if not at_least(b, 1):
        return None
    return a // b if at_least(a, 0) else -(-a // b) if at_least(0, a) else None


@irdl_op_definition
class NegOp(UnaryOp):
    """`-x`."""

    name = "prim.neg"
    NUMPY: ClassVar = np.negative

    def on_sizes(self, *operands: Size) -> Size | None:
        return -operands[0]


@irdl_op_definition
class AbsOp(UnaryOp):
    """`|x|`."""

    name = "prim.abs"
    NUMPY: ClassVar = np.abs

    def on_sizes(self, *operands: Size) -> Size | None:
        return symbolic.maximum(operands[0], -operands[0])


@irdl_op_definition
class NotOp(UnaryOp):
    """`not x`, of a bool or of each bit."""

    name = "prim.not"
    NUMPY: ClassVar = np.invert
    DOMAIN: ClassVar = "bools or integers"

    def on_sizes(self, *operands: Size) -> Size | None:
        return 1 - operands[0] if is_bool(element_type(self.input)) else None


@irdl_op_definition
class FloorOp(FloatOp):
    """Round down."""

    name = "prim.floor"
    NUMPY: ClassVar = np.floor
    LANEWISE: ClassVar = math.FloorOp


@irdl_op_definition
class CeilOp(FloatOp):
    """Round up."""

    name = "prim.ceil"
    NUMPY: ClassVar = np.ceil
    LANEWISE: ClassVar = math.CeilOp


@irdl_op_definition
class RoundOp(FloatOp):
    """Round to the nearest whole number; of two, to the even one."""

    name = "prim.round"
    NUMPY: ClassVar = np.rint
    LANEWISE: ClassVar = math.RoundEvenOp
    COST: ClassVar = 1.0


@irdl_op_definition
class SqrtOp(FloatOp):
    """The square root."""

    name = "prim.sqrt"
    NUMPY: ClassVar = np.sqrt
    LANEWISE: ClassVar = math.SqrtOp


@irdl_op_definition
class ExpOp(FloatOp):
    """`e^x`."""

    name = "prim.exp"
    NUMPY: ClassVar = np.exp
    LANEWISE: ClassVar = math.ExpOp


@irdl_op_definition
class Expm1Op(FloatOp):
    """`e^x - 1`, accurate near 0."""

    name = "prim.expm1"
    NUMPY: ClassVar = np.expm1
    LANEWISE: ClassVar = math.ExpM1Op


@irdl_op_definition
class LogOp(FloatOp):
    """The natural logarithm."""

    name = "prim.log"
    NUMPY: ClassVar = np.log
    LANEWISE: ClassVar = math.LogOp


@irdl_op_definition
class Log1pOp(FloatOp):
    """`log(1 + x)`, accurate near 0."""

    name = "prim.log1p"
    NUMPY: ClassVar = np.log1p
    LANEWISE: ClassVar = math.Log1pOp


@irdl_op_definition
class TanhOp(FloatOp):
    """The hyperbolic tangent."""

    name = "prim.tanh"
    NUMPY: ClassVar = np.tanh
    LANEWISE: ClassVar = math.TanhOp


@irdl_op_definition
class SigmoidOp(FloatOp):
    """`1 / (1 + e^-x)`."""

    name = "prim.sigmoid"
    NUMPY: ClassVar = sigmoid
    LANEWISE: ClassVar = vec.SigmoidOp


@irdl_op_definition
class ErfOp(FloatOp):
    """The error function."""

    name = "prim.erf"
    NUMPY: ClassVar = np.vectorize(erf, otypes=[np.float64])
    LANEWISE: ClassVar = math.ErfOp


@irdl_op_definition
class SinOp(FloatOp):
    """The sine."""

    name = "prim.sin"
    NUMPY: ClassVar = np.sin
    LANEWISE: ClassVar = math.SinOp


@irdl_op_definition
class CosOp(FloatOp):
    """The cosine."""

    name = "prim.cos"
    NUMPY: ClassVar = np.cos
    LANEWISE: ClassVar = math.CosOp


@irdl_op_definition
class AddOp(BinaryOp):
    """`lhs + rhs`."""

    name = "prim.add"
    NUMPY: ClassVar = np.add

    def on_sizes(self, *operands: Size) -> Size | None:
        return operands[0] + operands[1]


@irdl_op_definition
class SubOp(BinaryOp):
    """`lhs - rhs`."""

    name = "prim.sub"
    NUMPY: ClassVar = np.subtract

    def on_sizes(self, *operands: Size) -> Size | None:
        return operands[0] - operands[1]


@irdl_op_definition
class MulOp(BinaryOp):
    """`lhs * rhs`."""

    name = "prim.mul"
    NUMPY: ClassVar = np.multiply

    def on_sizes(self, *operands: Size) -> Size | None:
        return operands[0] * operands[1]


@irdl_op_definition
class DivOp(BinaryOp):
    """`lhs / rhs`. Integers round towards zero, and give 0 for a divisor of 0."""

    name = "prim.div"
    NUMPY: ClassVar = _divide

    def on_sizes(self, *operands: Size) -> Size | None:
        return _truncated_quotient(*operands)


@irdl_op_definition
class RemOp(BinaryOp):
    """The remainder, with the sign of `lhs`. Integers give 0 for a divisor of 0."""

    name = "prim.rem"
    NUMPY: ClassVar = np.fmod

    def on_sizes(self, *operands: Size) -> Size | None:
        quotient = _truncated_quotient(*operands)
        return None if quotient is None else operands[0] - quotient * operands[1]


@irdl_op_definition
class PowOp(BinaryOp):
    """`lhs ^ rhs`, as C's `pow`."""

    name = "prim.pow"
    NUMPY: ClassVar = np.power
    DOMAIN: ClassVar = "floats"


@irdl_op_definition
class MaxOp(BinaryOp):
    """The greater operand; NaN if either is."""

    name = "prim.max"
    NUMPY: ClassVar = np.maximum

    def on_sizes(self, *operands: Size) -> Size | None:
        return symbolic.maximum(*operands)


@irdl_op_definition
class MinOp(BinaryOp):
    """The lesser operand; NaN if either is."""

    name = "prim.min"
    NUMPY: ClassVar = np.minimum

    def on_sizes(self, *operands: Size) -> Size | None:
        return symbolic.minimum(*operands)


@irdl_op_definition
class AndOp(BitwiseOp):
    """`lhs and rhs`, of bools or of each bit."""

    name = "prim.and"
    NUMPY: ClassVar = np.bitwise_and
    LANEWISE: ClassVar = arith.AndIOp

    def on_sizes(self, *operands: Size) -> Size | None:
        return symbolic.minimum(*operands) if is_bool(element_type(self.lhs)) else None


@irdl_op_definition
class OrOp(BitwiseOp):
    """`lhs or rhs`, of bools or of each bit."""

    name = "prim.or"
    NUMPY: ClassVar = np.bitwise_or
    LANEWISE: ClassVar = arith.OrIOp

    def on_sizes(self, *operands: Size) -> Size | None:
        return symbolic.maximum(*operands) if is_bool(element_type(self.lhs)) else None


@irdl_op_definition
class XorOp(BitwiseOp):
    """`lhs != rhs`, of bools or of each bit."""

    name = "prim.xor"
    NUMPY: ClassVar = np.bitwise_xor
    LANEWISE: ClassVar = arith.XOrIOp


@irdl_op_definition
class ShiftLeftOp(BinaryOp):
    """`lhs * 2^rhs`. A negative `rhs` shifts every bit out, as one that is too large does."""

    name = "prim.shift_left"
    NUMPY: ClassVar = np.left_shift
    DOMAIN: ClassVar = "integers"


@irdl_op_definition
class ShiftRightOp(BinaryOp):
    """`lhs / 2^rhs`, rounded down. A negative `rhs` shifts every bit out, and leaves 0 or -1."""

    name = "prim.shift_right"
    NUMPY: ClassVar = np.right_shift
    DOMAIN: ClassVar = "integers"


PREDICATES: dict[str, Callable[[Array, Array], Array]] = {
    name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}


@irdl_op_definition
class CompareOp(BinaryOp):
    """Whether `predicate` holds of `lhs` and `rhs`. Of NaN, only `ne` does.

    (C3) `predicate` is `eq`, `ne`, `lt`, `le`, `gt` or `ge`.
    """

    name = "prim.compare"
    DOMAIN: ClassVar = "any element"

    predicate = prop_def(StringAttr)

    def result_element(self, context: ShapeContext, *elements: Attribute) -> Attribute:
        super().result_element(context, *elements)
        predicate = self.predicate.data
        context.expect(predicate in PREDICATES, f"(C3) unknown predicate {predicate!r}")
        return i1

    def on_sizes(self, *operands: Size) -> Size | None:
        a, b = operands
        predicate = self.predicate.data
        if predicate in ("eq", "ne"):
            unequal = 1 if differ(a, b) else symbolic.is_nonzero(a - b)
            return unequal if predicate == "ne" else 1 - unequal
        excess = {"lt": b - a, "le": b - a + 1, "gt": a - b, "ge": a - b + 1}[predicate]
        return symbolic.clamp(excess, 0, 1)


def _multiply_add(x: Array, y: Array, z: Array) -> Array:
    return x * y + z


@irdl_op_definition
class FmaOp(ElementwiseOp):
    """`lhs * rhs + addend`, rounded once where the CPU can, as a step of a product is."""

    name = "prim.fma"
    NUMPY: ClassVar = staticmethod(_multiply_add)
    DOMAIN: ClassVar = "floats"

    lhs = operand_def(TensorType)
    rhs = operand_def(TensorType)
    addend = operand_def(TensorType)


@irdl_op_definition
class SelectOp(ElementwiseOp):
    """`on_true` where `condition` holds, else `on_false`. The other one's NaN does not leak.

    (C3) `condition` holds bools.
    """

    name = "prim.select"
    NUMPY: ClassVar = np.where
    DOMAIN: ClassVar = "any element"

    condition = operand_def(TensorType)
    on_true = operand_def(TensorType)
    on_false = operand_def(TensorType)

    def result_element(self, context: ShapeContext, *elements: Attribute) -> Attribute:
        context.expect(is_bool(elements[0]), f"(C3) condition must hold bools, got {elements[0]}")
        return super().result_element(context, *elements[1:])

    def on_sizes(self, *operands: Size) -> Size | None:
        condition, on_true, on_false = operands
        return on_false + condition * (on_true - on_false)


@irdl_op_definition
class ConvertOp(UnaryOp):
    """`input` as the element type `to`.

    Floats become integers rounded towards zero and saturated, NaN as 0. Non-zero is true.

    (C3) `to` is an element type.
    """

    name = "prim.convert"

    to = prop_def()

    def result_element(self, context: ShapeContext, *elements: Attribute) -> Attribute:
        context.expect(is_element(self.to), f"(C3) to must be an element type, got {self.to}")
        return self.to

    def on_sizes(self, *operands: Size) -> Size | None:
        return symbolic.is_nonzero(operands[0]) if is_bool(self.to) else operands[0]
