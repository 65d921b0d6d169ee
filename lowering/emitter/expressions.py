"""The half of the emitter that computes values: constants, arithmetic and conversions."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from math import isfinite
from typing import TYPE_CHECKING, Any, cast

from xdsl.builder import Builder
from xdsl.dialects import arith, math, vector
from xdsl.dialects.builtin import (
    UNKNOWN_LOC,
    AnyFloat,
    DenseIntOrFPElementsAttr,
    FloatAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    LocationAttr,
    StringAttr,
    VectorType,
    i1,
    i64,
)
from xdsl.ir import Attribute, Block, Operation, OpResult, Region, SSAValue
from xdsl.rewriter import InsertPoint
from xdsl.traits import IsolatedFromAbove
from xdsl.utils.hints import isa

from rnnc.dialects import vec
from rnnc.dialects.vec import split_type, vector_type
from rnnc.lowering.emitter.value import INDEX, NUMBERS, Operand, Value
from rnnc.support.caching import cached_by_identity

if TYPE_CHECKING:
    from rnnc.lowering.emitter.statements import Emitter

# Division is folded only where Python's rounding agrees with that of the ops.
_FOLDS: dict[type[Operation], Callable[[int, int], int | None]] = {
    arith.AddiOp: operator.add,
    arith.SubiOp: operator.sub,
    arith.MuliOp: operator.mul,
    arith.DivSIOp: lambda a, b: a // b if a >= 0 and b > 0 else None,
    arith.RemSIOp: lambda a, b: a % b if a >= 0 and b > 0 else None,
    arith.AndIOp: int.__and__,
    arith.OrIOp: int.__or__,
    arith.XOrIOp: int.__xor__,
    arith.MinSIOp: min,
    arith.MaxSIOp: max,
}
_COMPARISON_FOLDS: dict[str, Callable[[float, float], bool]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "slt": operator.lt,
    "sle": operator.le,
    "sgt": operator.gt,
    "sge": operator.ge,
}
# x op unit = x, and x op zero = zero.
_RIGHT_UNITS: dict[type[Operation], int] = {
    arith.AddiOp: 0,
    arith.SubiOp: 0,
    arith.MuliOp: 1,
    arith.DivSIOp: 1,
    arith.AndIOp: -1,
    arith.OrIOp: 0,
    arith.XOrIOp: 0,
}
_RIGHT_ZEROS: dict[type[Operation], int] = {arith.MuliOp: 0, arith.AndIOp: 0, arith.OrIOp: -1}
_COMMUTATIVE = (arith.AddiOp, arith.MuliOp, arith.AndIOp, arith.OrIOp, arith.XOrIOp)

_CONVERSIONS: dict[str, type[Operation]] = {
    "extf": arith.ExtFOp,
    "truncf": arith.TruncFOp,
    "bitcast": arith.BitcastOp,
    **vec.SCALAR_CONVERSIONS,
}


class ExpressionEmitter:
    """Folds integer arithmetic on constants, and makes each constant once in its function."""

    def __init__(self, point: InsertPoint, location: LocationAttr | None = None):
        self.builder = Builder(point)
        self.location = location
        """The location of every op made from now on."""
        self._emitter = cast("Emitter", self)
        self._entry = _entry_block(point.block)
        self._constants: dict[tuple[str, Attribute, int | None], SSAValue] = {}
        self._last_constant: Operation | None = None
        self._adopt_leading_constants()

    def _adopt_leading_constants(self) -> None:
        """Reuse the scalars that an earlier emitter made, and emit nothing in front of them."""
        op = self._entry.first_op
        while type(op) is arith.ConstantOp:
            if isinstance(op.value, IntegerAttr | FloatAttr):
                self._constants[repr(op.value.value.data), op.result.type, None] = op.result
            if self.builder.insertion_point.insert_before is op:
                self.builder.insertion_point = InsertPoint.after(op)
            self._last_constant, op = op, op.next_op

    def create(
        self,
        kind: type[Operation],
        operands: Sequence[Value] = (),
        result_types: Sequence[Attribute] = (),
        properties: Mapping[str, Attribute] = {},
        regions: Sequence[Region] = (),
    ) -> list[Value]:
        """Emit any op, and return its results."""
        op = kind.create(
            operands=[operand.ssa for operand in operands],
            result_types=result_types,
            properties=properties,
            location=self.location or UNKNOWN_LOC,
            regions=regions,
        )
        return self.insert(op)

    def insert(self, op: Operation) -> list[Value]:
        """Emit an op that was built elsewhere, and return its results."""
        if self.location is not None:
            op.location = self.location
        point = self.builder.insertion_point
        if point.insert_before is None:
            point.block.add_op(op)
        else:
            point.block.insert_op_before(op, point.insert_before)
        return [Value(self._emitter, *split_type(result.type), result) for result in op.results]

    def value(self, operand: Operand, element: Attribute = INDEX) -> Value:
        """Wrap an SSA value, or make a Python number a scalar of type `element`."""
        if isinstance(operand, Value):
            return operand
        if isinstance(operand, NUMBERS):
            return self.constant(operand, element)
        if type(operand) is OpResult and type(operand.op) is arith.ConstantOp:
            attribute = operand.op.value
            if isinstance(attribute, IntegerAttr):
                return self.constant(attribute.value.data, operand.type)
        return Value(self._emitter, *split_type(operand.type), operand)

    def constant(
        self, number: int | float, element: Attribute = INDEX, lanes: int | None = None
    ) -> Value:
        """`number` in every lane. An integer wraps round to its type: true is -1."""
        if (half := _half_range(element)) is None:
            return Value(self._emitter, element, lanes, float(number))
        return Value(self._emitter, element, lanes, (int(number) + half) % (2 * half) - half)

    def iota(self, lanes: int, element: Attribute = INDEX) -> Value:
        """The vector 0, 1, 2, ..."""
        key = ("iota", element, lanes)
        if key not in self._constants:
            self._constants[key] = self._hoist(_constant_op(_dense(range(lanes), element)))
        return Value(self._emitter, element, lanes, self._constants[key])

    def materialize(self, number: int | float, element: Attribute, lanes: int | None) -> SSAValue:
        key = (repr(number), element, lanes)  # As numbers, -0.0 equals 0.0 and NaN nothing.
        if (known := self._constants.get(key)) is not None:
            return known
        if lanes is None or isfinite(number):
            value = self._hoist(_constant_op(_constant_attribute(*key)))
        else:
            # xDSL prints a dense infinity or NaN in hexadecimal, and reads that as an integer.
            scalar, type = self.materialize(number, element, None), vector_type(element, lanes)
            value = self._hoist(vector.BroadcastOp.create(operands=[scalar], result_types=[type]))
        if element == INDEX and lanes is None:
            value.name_hint = f"c{number}"
        return self._constants.setdefault(key, value)

    def _hoist(self, op: Operation) -> SSAValue:
        if self.location is not None:
            op.location = self.location
        last, self._last_constant = self._last_constant, op
        if last is None:
            self.builder.insert(op, InsertPoint.at_start(self._entry))
        else:
            self._entry.insert_op_after(op, last)
        return op.results[0]

    def _alike(self, *operands: Operand) -> list[Value]:
        """The operands at one type: numbers get their neighbours', and scalars are broadcast."""
        element, lanes = INDEX, None
        for x in reversed(operands):
            if not isinstance(x, NUMBERS):
                value = self.value(x)
                element, lanes = value.element, value.lanes or lanes
        return [self.broadcast(self.value(x, element), lanes) for x in operands]

    def apply(self, kind: type[Operation], *operands: Operand) -> Value:
        """Any op whose operands and result have one type: `e.apply(math.TanhOp, x)`."""
        values = self._alike(*operands)
        return self.create(kind, values, [values[0].type])[0]

    def binary(self, kind: type[Operation], lhs: Operand, rhs: Operand) -> Value:
        """`apply` for a binary op of `arith`, folded where that is possible."""
        a, b = self._alike(lhs, rhs)
        if isinstance(a.constant, int):
            if isinstance(b.constant, int) and kind in _FOLDS:
                if (folded := _FOLDS[kind](a.constant, b.constant)) is not None:
                    return self.constant(folded, a.element, a.lanes)
            elif kind in _COMMUTATIVE:
                a, b = b, a
        if isinstance(b.constant, int):
            if b.constant == _RIGHT_UNITS.get(kind):
                return a
            if b.constant == _RIGHT_ZEROS.get(kind):
                return b
        return self.create(kind, (a, b), [a.type])[0]

    def min(self, lhs: Operand, rhs: Operand) -> Value:
        """Signed for integers; NaN if either float is."""
        a, b = self._alike(lhs, rhs)
        return self.binary(arith.MinimumfOp if a.is_float else arith.MinSIOp, a, b)

    def max(self, lhs: Operand, rhs: Operand) -> Value:
        """Signed for integers; NaN if either float is."""
        a, b = self._alike(lhs, rhs)
        return self.binary(arith.MaximumfOp if a.is_float else arith.MaxSIOp, a, b)

    def fma(self, lhs: Operand, rhs: Operand, addend: Operand) -> Value:
        """`lhs * rhs + addend`; for floats, rounded once where the CPU can."""
        a, b, c = self._alike(lhs, rhs, addend)
        if not a.is_float:
            return a * b + c
        return self.create(math.FmaOp if a.lanes is None else vector.FMAOp, (a, b, c), [a.type])[0]

    def dot(self, kind: str, total: Operand, lhs: Operand, rhs: Operand) -> Value:
        """`total` and the products of the bytes of `lhs` and `rhs`, as `vec.dot` has it."""
        values = self._alike(total, lhs, rhs)
        return self.create(vec.DotOp, values, [values[0].type], {"kind": _string(kind)})[0]

    def compare(self, predicate: str, lhs: Operand, rhs: Operand) -> Value:
        """`predicate` is one of `arith.cmpi` or `arith.cmpf`, such as "ult" or "oge"."""
        a, b = self._alike(lhs, rhs)
        if a.constant is not None and b.constant is not None and predicate in _COMPARISON_FOLDS:
            return self.constant(_COMPARISON_FOLDS[predicate](a.constant, b.constant), i1, a.lanes)
        if a.lanes is not None:
            mask = vector_type(i1, a.lanes)
            return self.create(vec.CompareOp, (a, b), [mask], {"predicate": _string(predicate)})[0]
        kind = arith.CmpfOp if a.is_float else arith.CmpiOp
        return self.create(kind, (a, b), [i1], {"predicate": _predicate(kind, predicate)})[0]

    def select(self, condition: Operand, if_true: Operand, if_false: Operand) -> Value:
        mask = self.value(condition, i1)
        a, b = (self.broadcast(x, mask.lanes) for x in self._alike(if_true, if_false))
        if mask.constant is not None:
            return a if mask.constant else b
        kind = arith.SelectOp if mask.lanes is None else vec.SelectOp
        return self.create(kind, (mask, a, b), [a.type])[0]

    def convert(self, kind: str, operand: Operand, element: Attribute) -> Value:
        """`arith.<kind>` in each lane: `e.convert("sitofp", x, f32)`."""
        x = self.value(operand)
        if x.element is element or x.element == element:
            return x
        if x.constant is not None and kind in ("index_cast", "extsi", "trunci"):
            return self.constant(x.constant, element, x.lanes)
        type = vector_type(element, x.lanes)
        if x.lanes is not None and kind in vec.SCALAR_CONVERSIONS:
            return self.create(vec.ConvertOp, [x], [type], {"kind": _string(kind)})[0]
        return self.create(_CONVERSIONS[kind], [x], [type])[0]

    def broadcast(self, operand: Operand, lanes: int | None) -> Value:
        """A scalar in each of `lanes` lanes. A vector, or no lanes, changes nothing."""
        x = self.value(operand)
        if lanes is None or x.lanes is not None:
            return x
        if x.constant is not None:
            return Value(self._emitter, x.element, lanes, x.constant)
        return self.create(vector.BroadcastOp, [x], [vector_type(x.element, lanes)])[0]

    def reduce(self, kind: str, operand: Operand) -> Value:
        """Combine the lanes, in any order. `kind` is one of `vector.reduction`, such as "add"."""
        x = self.value(operand)
        if x.lanes is None:
            return x
        combining = vector.CombiningKindAttr(vector.CombiningKindFlag(kind))
        return self.create(vector.ReductionOp, [x], [x.element], {"kind": combining})[0]

    def lane(self, operand: Operand, position: int) -> Value:
        x = self.value(operand)
        return self.insert(vector.ExtractOp(x.ssa, [position], x.element))[0]

    def with_lane(self, operand: Operand, position: int, scalar: Operand) -> Value:
        x = self.value(operand)
        return self.insert(vector.InsertOp(self.value(scalar, x.element).ssa, x.ssa, [position]))[0]


_ConstantAttribute = IntegerAttr[Any] | FloatAttr[Any] | DenseIntOrFPElementsAttr[Any]

_string = cache(StringAttr)


@cached_by_identity
def _half_range(element: Attribute) -> int | None:
    """None for a float."""
    if isinstance(element, AnyFloat):
        return None
    return 1 << ((element.bitwidth if isa(element, IntegerType) else 64) - 1)


@cache
def _predicate(kind: type[Operation], predicate: str) -> Attribute:
    is_float = kind is arith.CmpfOp
    known = arith.CMPF_COMPARISON_OPERATIONS if is_float else arith.CMPI_COMPARISON_OPERATIONS
    return IntegerAttr(known.index(predicate), i64)


def _constant_op(value: _ConstantAttribute) -> Operation:
    return arith.ConstantOp.create(result_types=[value.get_type()], properties={"value": value})


@lru_cache(maxsize=4096)
def _constant_attribute(number: str, element: Attribute, lanes: int | None) -> _ConstantAttribute:
    if isinstance(element, AnyFloat):
        real = FloatAttr(float(number), element)
        return real if lanes is None else _dense([real.value.data] * lanes, element)
    if lanes is None:
        return IntegerAttr(int(number), cast(IntegerType | IndexType, element))
    return _dense([int(number)] * lanes, element)


def _dense(numbers: Sequence[Any], element: Attribute) -> DenseIntOrFPElementsAttr[Any]:
    type = cast(VectorType[Any], vector_type(element, len(numbers)))
    return DenseIntOrFPElementsAttr.from_list(type, list(numbers))


def _entry_block(block: Block) -> Block:
    """The outermost block round `block` whose values it may use."""
    while (op := block.parent_op()) is not None and not op.has_trait(IsolatedFromAbove):
        if op.parent is None:
            break
        block = op.parent
    return block
