"""A scalar, vector or buffer of the loops level, with Python's operators."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from xdsl.dialects import arith
from xdsl.dialects.builtin import (
    AnyFloat,
    IndexType,
)
from xdsl.ir import Attribute, SSAValue

from rnnc.dialects.vec import vector_type
from rnnc.support.caching import cached_by_identity

if TYPE_CHECKING:
    from rnnc.lowering.emitter.statements import Emitter

INDEX = IndexType()
NUMBERS = (int, float, np.number, np.bool_)

Operand: TypeAlias = "Value | SSAValue | int | float"
"""A Python number takes the type of the value beside it; an integer on its own is an index."""


@cached_by_identity
def _is_float(element: Attribute) -> bool:
    return isinstance(element, AnyFloat)


class Value:
    """Operators treat integers as signed, `//` and `%` round towards zero, and floats compare
    false with NaN. A scalar beside a vector is broadcast. `==` is Python's: use `equals`."""

    __slots__ = ("_ssa", "constant", "element", "emitter", "lanes")

    def __init__(
        self,
        emitter: Emitter,
        element: Attribute,
        lanes: int | None,
        content: SSAValue | int | float,
    ):
        self.emitter = emitter
        self.element = element
        """The type of one lane, or of the whole value if it is no vector."""
        self.lanes = lanes
        self.constant = content if isinstance(content, (int, float)) else None
        """The number in every lane, if it is known."""
        self._ssa = None if isinstance(content, (int, float)) else content

    @property
    def ssa(self) -> SSAValue:
        """A constant becomes an op only here, so those that fold away cost nothing."""
        if self._ssa is None:
            assert self.constant is not None
            self._ssa = self.emitter.materialize(self.constant, self.element, self.lanes)
        return self._ssa

    @property
    def type(self) -> Attribute:
        return vector_type(self.element, self.lanes) if self._ssa is None else self._ssa.type

    @property
    def is_float(self) -> bool:
        return _is_float(self.element)

    def named(self, hint: str) -> Value:
        """Name the value, unless it is a constant or has a name already."""
        if self.constant is None and self.ssa.name_hint is None:
            self.ssa.name_hint = hint
        return self

    def __bool__(self) -> bool:
        raise TypeError("a value is known only at run time: use `select`, `when` or `branch`")

    def __add__(self, other: Operand) -> Value:
        return self.emitter.binary(arith.AddfOp if self.is_float else arith.AddiOp, self, other)

    def __sub__(self, other: Operand) -> Value:
        return self.emitter.binary(arith.SubfOp if self.is_float else arith.SubiOp, self, other)

    def __rsub__(self, other: Operand) -> Value:
        return self.emitter.binary(arith.SubfOp if self.is_float else arith.SubiOp, other, self)

    def __mul__(self, other: Operand) -> Value:
        return self.emitter.binary(arith.MulfOp if self.is_float else arith.MuliOp, self, other)

    def __truediv__(self, other: Operand) -> Value:
        return self.emitter.binary(arith.DivfOp, self, other)

    def __rtruediv__(self, other: Operand) -> Value:
        return self.emitter.binary(arith.DivfOp, other, self)

    def __floordiv__(self, other: Operand) -> Value:
        return self.emitter.binary(arith.DivSIOp, self, other)

    def __rfloordiv__(self, other: Operand) -> Value:
        return self.emitter.binary(arith.DivSIOp, other, self)

    def __mod__(self, other: Operand) -> Value:
        return self.emitter.binary(arith.RemSIOp, self, other)

    def __rmod__(self, other: Operand) -> Value:
        return self.emitter.binary(arith.RemSIOp, other, self)

    def __and__(self, other: Operand) -> Value:
        return self.emitter.binary(arith.AndIOp, self, other)

    def __or__(self, other: Operand) -> Value:
        return self.emitter.binary(arith.OrIOp, self, other)

    def __xor__(self, other: Operand) -> Value:
        return self.emitter.binary(arith.XOrIOp, self, other)

    def __lshift__(self, other: Operand) -> Value:
        return self.emitter.binary(arith.ShLIOp, self, other)

    def __rshift__(self, other: Operand) -> Value:
        return self.emitter.binary(arith.ShRSIOp, self, other)

    __radd__, __rmul__, __rand__, __ror__, __rxor__ = __add__, __mul__, __and__, __or__, __xor__

    def __neg__(self) -> Value:
        return self.emitter.apply(arith.NegfOp, self) if self.is_float else 0 - self

    def __invert__(self) -> Value:
        return self ^ -1

    def __lt__(self, other: Operand) -> Value:
        return self.emitter.compare("olt" if self.is_float else "slt", self, other)

    def __le__(self, other: Operand) -> Value:
        return self.emitter.compare("ole" if self.is_float else "sle", self, other)

    def __gt__(self, other: Operand) -> Value:
        return self.emitter.compare("ogt" if self.is_float else "sgt", self, other)

    def __ge__(self, other: Operand) -> Value:
        return self.emitter.compare("oge" if self.is_float else "sge", self, other)

    def equals(self, other: Operand) -> Value:
        return self.emitter.compare("oeq" if self.is_float else "eq", self, other)

    def differs(self, other: Operand) -> Value:
        """True also where either is NaN."""
        return self.emitter.compare("une" if self.is_float else "ne", self, other)
