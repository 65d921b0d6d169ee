"""The builder that the rules of `convert-to-llvm` share: one method for each instruction."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, TypeVar, cast

from xdsl.dialects import arith, func, llvm
from xdsl.dialects.builtin import (
    BytesAttr,
    DenseArrayBase,
    DenseIntOrFPElementsAttr,
    IntegerAttr,
    StringAttr,
    VectorType,
    i1,
    i32,
    i64,
)
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from rnnc.dialects import llvm_extra
from rnnc.dialects.vec import lane_type, lanes_of, vector_type
from rnnc.lowering.llvm.types import (
    POINTER,
    bits_of,
    mangled,
    type_with_index,
    with_element,
)
from rnnc.targets import Target


class Instructions:
    """Appends instructions to the last block of one function."""

    def __init__(self, function: func.FuncOp, target: Target, indices: Mapping[str, Attribute]):
        self.target = target
        self.indices = indices
        """The integer type of an index in each function, by its name."""
        self.index = indices[function.sym_name.data]
        self.block = entry = self.block_for(function.args, "entry")
        self.body = Region(entry)
        self.location = function.location
        self.converted: dict[SSAValue, SSAValue] = {}
        """The LLVM value of each value of the loops level."""
        self.blocks: dict[Block, Block] = {}
        """The LLVM block at which each later block of the function starts."""
        self._entry = entry
        self._constants: dict[tuple[int | tuple[int, ...] | None, Attribute], SSAValue] = {}

    def __getitem__(self, value: SSAValue) -> SSAValue:
        if (converted := self.converted.get(value)) is None:
            # Most indices that are constant end up inside an address, and need no op.
            index = known_integer(value)
            assert index is not None, "a value is used before its definition"
            converted = self.converted[value] = self.wrapped(index)
            converted.name_hint = converted.name_hint or value.name_hint
        return converted

    def type_of(self, type: Attribute) -> Attribute:
        return type_with_index(type, self.index)

    def wrapped(self, index: int) -> SSAValue:
        """A constant index. Addresses wrap round, so the bits that do not fit never matter."""
        half = 1 << bits_of(self.index) - 1
        return self.integer((index + half) % (2 * half) - half, self.index)

    def resized(self, x: SSAValue, type: Attribute) -> SSAValue:
        """The signed integer `x` in another width."""
        if x.type is type or x.type == type:
            return x
        return self.emit(
            llvm.SExtOp if bits_of(type) > bits_of(x.type) else llvm.TruncOp, (x,), type
        )

    def block_for(self, values: Sequence[SSAValue], hint: str) -> Block:
        """A new block whose arguments stand for `values`."""
        block = Block(arg_types=[self.type_of(value.type) for value in values])
        block.name_hint = hint
        for argument, value in zip(block.args, values, strict=True):
            if value.name_hint is not None:
                argument.name_hint = value.name_hint
        return block

    def enter(self, block: Block) -> None:
        self.body.add_block(block)
        self.block = block

    def append(self, op: Operation) -> Operation:
        op.location = self.location
        self.block.add_op(op)
        return op

    def emit(
        self,
        kind: type[Operation],
        operands: Sequence[SSAValue],
        type: Attribute | None = None,
        properties: Mapping[str, Attribute] = {},
    ) -> SSAValue:
        """An instruction with one result, by default of the type of its last operand."""
        types = (operands[-1].type if type is None else type,)
        op = kind.create(
            operands=operands, result_types=types, properties=properties, location=self.location
        )
        self.block.add_op(op)
        return op.results[0]

    def branch(self, condition: SSAValue, if_true: Block, if_false: Block) -> None:
        properties, blocks = {"operandSegmentSizes": _i32s((1, 0, 0))}, (if_true, if_false)
        self.append(
            llvm.CondBrOp.create(operands=[condition], successors=blocks, properties=properties)
        )

    def integer(self, value: int | tuple[int, ...] | None, type: Attribute) -> SSAValue:
        """A constant: one integer in every lane, one for each lane, or `None` for `undef`."""
        if (constant := self._constants.get((value, type))) is not None:
            return constant
        if value is None:
            op = llvm.UndefOp.create(result_types=(type,))
        else:
            properties = {"value": _integers(value, type)}
            op = llvm.ConstantOp.create(result_types=(type,), properties=properties)
        if (first := self._entry.first_op) is None:
            self._entry.add_op(op)
        else:
            self._entry.insert_op_before(op, first)
        return self._constants.setdefault((value, type), op.results[0])

    def at_entry(self, op: Operation, type: Attribute) -> SSAValue:
        """The result of `op`, whose one operand is a constant, once for each call."""
        self._entry.insert_op_after(op, cast(Operation, op.operands[0].owner))
        return self.emit(llvm.BitcastOp, op.results, type)

    def zero(self, type: Attribute) -> SSAValue:
        """A vector of zeros, of any element type."""
        data = BytesAttr(bytes((lanes_of(type) or 1) * bits_of(type) // 8))
        value = DenseIntOrFPElementsAttr(cast(VectorType[Any], type), data)
        return self.emit(llvm.ConstantOp, (), type, {"value": value})

    def intrinsic(self, name: str, *operands: SSAValue) -> SSAValue:
        """A call of `llvm.<name>`, whose result has the type of its first operand."""
        type = operands[0].type
        return self.call_intrinsic(f"llvm.{name}.{mangled(type)}", operands, (type,))[0]

    def call_intrinsic(
        self, name: str, operands: Sequence[SSAValue], result_types: Sequence[Attribute]
    ) -> Sequence[SSAValue]:
        return self._call(llvm.CallIntrinsicOp, {"intrin": _string(name)}, operands, result_types)

    def call(
        self, callee: Attribute, operands: Sequence[SSAValue], result_types: Sequence[Attribute]
    ) -> Sequence[SSAValue]:
        return self._call(llvm.CallOp, {"callee": callee}, operands, result_types)

    def _call(
        self,
        kind: type[Operation],
        callee: dict[str, Attribute],
        operands: Sequence[SSAValue],
        result_types: Sequence[Attribute],
    ) -> Sequence[SSAValue]:
        properties = callee | {"operandSegmentSizes": _i32s((len(operands), 0))}
        op = kind.create(operands=operands, result_types=result_types, properties=properties)
        return self.append(op).results

    def icmp(self, predicate: str, lhs: SSAValue, rhs: SSAValue) -> SSAValue:
        properties = {"predicate": _i64(llvm.ICmpPredicateFlag(predicate).to_int())}
        return self.emit(llvm.ICmpOp, (lhs, rhs), with_element(lhs.type, i1), properties)

    def fcmp(self, predicate: str, lhs: SSAValue, rhs: SSAValue) -> SSAValue:
        properties = {"predicate": _string(predicate)}
        return self.emit(llvm_extra.FCmpOp, (lhs, rhs), with_element(lhs.type, i1), properties)

    def select(self, condition: SSAValue, if_true: SSAValue, if_false: SSAValue) -> SSAValue:
        kind = llvm.SelectOp if lanes_of(condition.type) is None else llvm_extra.SelectOp
        return self.emit(kind, (condition, if_true, if_false))

    def extract(self, vector: SSAValue, lane: int) -> SSAValue:
        type = lane_type(vector.type)
        return self.emit(llvm_extra.ExtractElementOp, (vector,), type, {"position": _i64(lane)})

    def insert(self, vector: SSAValue, lane: int, scalar: SSAValue) -> SSAValue:
        operands = (vector, scalar, self.integer(lane, i32))
        return self.emit(llvm.InsertElementOp, operands, vector.type)

    def shuffle(
        self, first: SSAValue, lanes: Sequence[int], second: SSAValue | None = None
    ) -> SSAValue:
        """The chosen lanes of `first` followed by `second`."""
        operands = (first, self.integer(None, first.type) if second is None else second)
        if len(lanes) == 1:
            # LLVM 22's vector combiner aborts on some shuffles that give one lane.
            side, lane = divmod(lanes[0], lanes_of(first.type) or 1)
            return self.splat(self.extract(operands[side], lane), 1)
        type = vector_type(lane_type(first.type), len(lanes))
        return self.emit(llvm.ShuffleVectorOp, operands, type, {"mask": _i32s(tuple(lanes))})

    def splat(self, scalar: SSAValue, lanes: int) -> SSAValue:
        empty = self.integer(None, vector_type(scalar.type, lanes))
        first = self.insert(empty, 0, scalar)
        return first if lanes == 1 else self.shuffle(first, [0] * lanes)

    def address(self, base: SSAValue, index: SSAValue, element: Attribute) -> SSAValue:
        """`index` is a value of the loops level.

        Not `inbounds`: an access with no active lane may start outside its buffer.
        """
        known = known_integer(index)
        if known is not None and abs(known) < 2**31:
            return self.advanced(base, known, element)
        return self._element_pointer((base, self[index]), llvm.GEP_USE_SSA_VAL, element)

    def advanced(self, base: SSAValue, distance: int, element: Attribute) -> SSAValue:
        return self._element_pointer((base,), distance, element)

    def _element_pointer(
        self, operands: Sequence[SSAValue], index: int, element: Attribute
    ) -> SSAValue:
        indices = _i32s((index,))
        properties = {"elem_type": element, "rawConstantIndices": indices, "noWrapFlags": _NO_FLAGS}
        return self.emit(llvm.GEPOp, operands, POINTER, properties)

    def load(self, address: SSAValue, type: Attribute, alignment: int) -> SSAValue:
        return self.emit(llvm.LoadOp, (address,), type, {"alignment": _i64(alignment)})

    def store(self, value: SSAValue, address: SSAValue, alignment: int) -> None:
        properties = {"alignment": _i64(alignment), "ordering": _i64(0)}
        self.append(llvm.StoreOp.create(operands=(value, address), properties=properties))


Rule = Callable[[Instructions, Any], SSAValue | Sequence[SSAValue] | None]
"""Emits the instructions for one op, and returns the values of its results."""

_Rule = TypeVar("_Rule", bound=Rule)


class Rules(dict[type[Operation], Rule]):
    def of(self, *kinds: type[Operation]) -> Callable[[_Rule], _Rule]:
        """A decorator that enters a rule for each of these ops."""

        def enter(rule: _Rule) -> _Rule:
            self.update(dict.fromkeys(kinds, rule))
            return rule

        return enter


def known_integer(value: SSAValue) -> int | None:
    """The value of a scalar constant of the loops level."""
    if type(op := value.owner) is arith.ConstantOp and type(op.value) is IntegerAttr:
        return op.value.value.data
    return None


# Making an attribute verifies it, which costs more than making an op.
_string = cache(StringAttr)


@cache
def _i64(value: int) -> Attribute:
    return IntegerAttr(value, i64)


@lru_cache(maxsize=4096)
def _i32s(values: tuple[int, ...]) -> Attribute:
    return DenseArrayBase.from_list(i32, values)


@lru_cache(maxsize=4096)
def _integers(value: int | tuple[int, ...], type: Attribute) -> Attribute:
    lanes = lanes_of(type)
    values = (value,) * (lanes or 1) if isinstance(value, int) else value
    if lanes is None:
        return IntegerAttr(values[0], cast(Any, type))
    return DenseIntOrFPElementsAttr.from_list(cast(VectorType[Any], type), values)


_NO_FLAGS = IntegerAttr(0, i32)
