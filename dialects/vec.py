"""The `vec` dialect: what xDSL's `arith`, `math` and `vector` refuse or lack on 1-D vectors."""

from functools import cache
from typing import ClassVar

from xdsl.dialects import arith
from xdsl.dialects.builtin import (
    AnyFloat,
    IndexType,
    IntegerType,
    MemRefType,
    StringAttr,
    VectorType,
    i1,
    i32,
)
from xdsl.ir import Attribute, Dialect
from xdsl.irdl import (
    IRDLOperation,
    VarConstraint,
    base,
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.traits import MemoryReadEffect, MemoryWriteEffect, Pure
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from rnnc.dialects.products import BYTE_PRODUCTS
from rnnc.support.caching import cached_by_identity

SCALAR_CONVERSIONS: dict[str, type[IRDLOperation]] = {
    "extsi": arith.ExtSIOp,
    "extui": arith.ExtUIOp,
    "trunci": arith.TruncIOp,
    "index_cast": arith.IndexCastOp,
    "sitofp": arith.SIToFPOp,
    "uitofp": arith.UIToFPOp,
    "fptosi": arith.FPToSIOp,
    "fptoui": arith.FPToUIOp,
}
"""The kinds of `vec.convert`, and the op that each applies to every lane."""


@cache
def vector_type(element: Attribute, lanes: int | None) -> Attribute:
    """A vector of `element`, or `element` itself if `lanes` is `None`."""
    return element if lanes is None else VectorType(element, [lanes])


@cached_by_identity
def split_type(type: Attribute) -> tuple[Attribute, int | None]:
    """The inverse of `vector_type`."""
    return (type.element_type, type.get_shape()[0]) if isa(type, VectorType) else (type, None)


def lanes_of(type: Attribute) -> int | None:
    return split_type(type)[1]


def lane_type(type: Attribute) -> Attribute:
    return split_type(type)[0]


def verify_same_lanes(label: str, *types: Attribute) -> None:
    shapes = {type.get_shape() for type in types if isa(type, VectorType)}
    if len(shapes) != 1 or len(shapes.pop()) != 1:
        found = ", ".join(map(str, types))
        raise VerifyException(f"({label}) expected 1-D vectors of one length, got {found}")


@irdl_op_definition
class CompareOp(IRDLOperation):
    """`arith.cmpi` or `arith.cmpf` in each lane.

    (C1) The operands and the result are 1-D vectors of one length.
    (C2) `predicate` is one that the scalar op has for this element type.
    """

    name = "vec.compare"
    T: ClassVar = VarConstraint("T", base(VectorType))

    lhs = operand_def(T)
    rhs = operand_def(T)
    predicate = prop_def(StringAttr)
    result = result_def(VectorType.constr(i1))

    traits = traits_def(Pure())
    assembly_format = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs) `to` type($result)"

    def verify_(self) -> None:
        verify_same_lanes("C1", self.lhs.type, self.result.type)
        element = lane_type(self.lhs.type)
        is_float = isinstance(element, AnyFloat)
        known = arith.CMPF_COMPARISON_OPERATIONS if is_float else arith.CMPI_COMPARISON_OPERATIONS
        if self.predicate.data not in known:
            raise VerifyException(f"(C2) {self.predicate} does not compare {element}")


@irdl_op_definition
class SelectOp(IRDLOperation):
    """`arith.select` in each lane.

    (C1) The operands are 1-D vectors of one length.
    """

    name = "vec.select"
    T: ClassVar = VarConstraint("T", base(VectorType))

    mask = operand_def(VectorType.constr(i1))
    if_true = operand_def(T)
    if_false = operand_def(T)
    result = result_def(T)

    traits = traits_def(Pure())
    assembly_format = "$mask `,` $if_true `,` $if_false attr-dict `:` type($mask) `,` type($result)"

    def verify_(self) -> None:
        verify_same_lanes("C1", self.mask.type, self.result.type)


@irdl_op_definition
class ConvertOp(IRDLOperation):
    """The conversion `arith.<kind>` in each lane.

    (C1) `input` and `result` are 1-D vectors of one length.
    (C2) The scalar op exists, and converts between these element types.
    """

    name = "vec.convert"

    input = operand_def(VectorType)
    kind = prop_def(StringAttr)
    result = result_def(VectorType)

    traits = traits_def(Pure())
    assembly_format = "$kind `,` $input attr-dict `:` type($input) `to` type($result)"

    def verify_(self) -> None:
        verify_same_lanes("C1", self.input.type, self.result.type)
        source, target = lane_type(self.input.type), self.result.type.element_type
        if self.kind.data not in _conversions_between(source, target):
            raise VerifyException(f"(C2) {self.kind} does not convert {source} to {target}")


def _conversions_between(source: Attribute, target: Attribute) -> tuple[str, ...]:
    if isa(source, IntegerType) and isa(target, IntegerType):
        if source.bitwidth < target.bitwidth:
            return ("extsi", "extui")
        return ("trunci",) if source.bitwidth > target.bitwidth else ()
    if isa(source, IntegerType) and isinstance(target, AnyFloat):
        return ("sitofp", "uitofp")
    if isinstance(source, AnyFloat) and isa(target, IntegerType):
        return ("fptosi", "fptoui")
    return ("index_cast",) if {type(source), type(target)} == {IndexType, IntegerType} else ()


@irdl_op_definition
class SigmoidOp(IRDLOperation):
    """`1 / (1 + e^-x)`, of a scalar or in each lane."""

    name = "vec.sigmoid"
    T: ClassVar = VarConstraint("T", arith.floatingPointLike)

    input = operand_def(T)
    result = result_def(T)

    traits = traits_def(Pure())
    assembly_format = "$input attr-dict `:` type($result)"


@irdl_op_definition
class RemFOp(IRDLOperation):
    """The remainder with the sign of `lhs`, as C's `fmod`, of scalars or in each lane."""

    name = "vec.remf"
    T: ClassVar = VarConstraint("T", arith.floatingPointLike)

    lhs = operand_def(T)
    rhs = operand_def(T)
    result = result_def(T)

    traits = traits_def(Pure())
    assembly_format = "$lhs `,` $rhs attr-dict `:` type($result)"


@irdl_op_definition
class DotOp(IRDLOperation):
    """`total` plus the products of the four bytes of `lhs` with those of `rhs`, in each lane.

    (C1) The operands are `i32`, or vectors of it.
    (C2) `kind` says how the bytes are read, and is one of `BYTE_PRODUCTS`.
    """

    name = "vec.dot"
    T: ClassVar = VarConstraint("T", arith.signlessIntegerLike)

    total = operand_def(T)
    lhs = operand_def(T)
    rhs = operand_def(T)
    kind = prop_def(StringAttr)
    result = result_def(T)

    traits = traits_def(Pure())
    assembly_format = "$kind `,` $total `,` $lhs `,` $rhs attr-dict `:` type($result)"

    def verify_(self) -> None:
        if lane_type(self.result.type) != i32:
            raise VerifyException(f"(C1) expected i32, got {self.result.type}")
        if self.kind.data not in BYTE_PRODUCTS:
            raise VerifyException(f"(C2) kind must be one of {', '.join(BYTE_PRODUCTS)}")


def verify_access(buffer: Attribute, vector: Attribute) -> None:
    assert isa(buffer, MemRefType)
    assert isa(vector, VectorType)
    ranks = (buffer.get_num_dims(), vector.get_num_dims())
    if ranks != (1, 1) or buffer.element_type != vector.element_type:
        raise VerifyException(f"(C1) expected 1-D types of one element, got {buffer} and {vector}")


@irdl_op_definition
class LoadStridedOp(IRDLOperation):
    """`result[i] = buffer[offset + i * stride]`. Lanes from `count` on read nothing, and are 0.

    (C1) `buffer` and `result` are 1-D and have one element type.
    """

    name = "vec.load_strided"

    buffer = operand_def(MemRefType)
    offset = operand_def(IndexType)
    stride = operand_def(IndexType)
    count = opt_operand_def(IndexType)
    result = result_def(VectorType)

    traits = traits_def(MemoryReadEffect())
    assembly_format = (
        "$buffer `[` $offset `]` `stride` $stride (`count` $count^)? attr-dict "
        "`:` type($buffer) `,` type($result)"
    )

    def verify_(self) -> None:
        verify_access(self.buffer.type, self.result.type)


@irdl_op_definition
class StoreStridedOp(IRDLOperation):
    """`buffer[offset + i * stride] = value[i]`. Lanes from `count` on write nothing.

    (C1) `buffer` and `value` are 1-D and have one element type.
    """

    name = "vec.store_strided"

    value = operand_def(VectorType)
    buffer = operand_def(MemRefType)
    offset = operand_def(IndexType)
    stride = operand_def(IndexType)
    count = opt_operand_def(IndexType)

    traits = traits_def(MemoryWriteEffect())
    assembly_format = (
        "$value `,` $buffer `[` $offset `]` `stride` $stride (`count` $count^)? attr-dict "
        "`:` type($buffer) `,` type($value)"
    )

    def verify_(self) -> None:
        verify_access(self.buffer.type, self.value.type)


Vec = Dialect(
    "vec", [CompareOp, SelectOp, ConvertOp, SigmoidOp, RemFOp, DotOp, LoadStridedOp, StoreStridedOp]
)
