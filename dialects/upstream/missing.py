"""Upstream ops that xDSL lacks, for 1-D buffers and vectors. MLIR's docs say what they mean."""

from typing import ClassVar, Self

from xdsl.dialects import arith
from xdsl.dialects.builtin import (
    I32,
    I64,
    ArrayAttr,
    BoolAttr,
    DenseArrayBase,
    IndexType,
    IntegerAttr,
    IntegerType,
    MemRefType,
    VectorType,
    i1,
    i32,
    i64,
)
from xdsl.ir import SSAValue
from xdsl.irdl import (
    AnyAttr,
    IRDLOperation,
    ParsePropInAttrDict,
    VarConstraint,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import MemoryReadEffect, MemoryWriteEffect, Pure
from xdsl.utils.exceptions import VerifyException

from rnnc.dialects.vec import lane_type, lanes_of, verify_access, verify_same_lanes


@irdl_op_definition
class PrefetchOp(IRDLOperation):
    """A hint, which may name any address."""

    name = "memref.prefetch"

    memref = operand_def(MemRefType)
    index = operand_def(IndexType)
    is_write = prop_def(BoolAttr, prop_name="isWrite")
    locality = prop_def(IntegerAttr[I32], prop_name="localityHint")
    is_data = prop_def(BoolAttr, prop_name="isDataCache")

    def __init__(
        self,
        memref: SSAValue,
        index: SSAValue,
        is_write: bool = False,
        locality: int = 3,
        is_data: bool = True,
    ):
        properties = {
            "isWrite": BoolAttr.from_bool(is_write),
            "localityHint": IntegerAttr(locality, i32),
            "isDataCache": BoolAttr.from_bool(is_data),
        }
        super().__init__(operands=[memref, index], properties=properties)

    def verify_(self) -> None:
        if not 0 <= self.locality.value.data <= 3:
            raise VerifyException(f"the locality must be 0 to 3, got {self.locality.value.data}")

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_operand(self.memref)
        with printer.in_square_brackets():
            printer.print_operand(self.index)
        printer.print_string(", write" if self.is_write.value.data else ", read")
        printer.print_string(f", locality<{self.locality.value.data}>")
        printer.print_string(", data" if self.is_data.value.data else ", instr")
        printer.print_op_attributes(self.attributes)
        printer.print_string(f" : {self.memref.type}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        def either(first: str, second: str) -> bool:
            parser.parse_punctuation(",")
            if parser.parse_optional_keyword(first) is not None:
                return True
            return not parser.parse_keyword(second)

        memref = parser.parse_unresolved_operand()
        with parser.in_square_brackets():
            index = parser.parse_operand(IndexType())
        is_write = either("write", "read")
        parser.parse_punctuation(",")
        parser.parse_keyword("locality")
        with parser.in_angle_brackets():
            locality = parser.parse_integer()
        is_data, attributes = either("data", "instr"), parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        buffer = parser.resolve_operand(memref, parser.parse_type())
        op = cls(buffer, index, is_write, locality, is_data)
        op.attributes.update(attributes)
        return op


class _IndexedAccess(IRDLOperation):
    V: ClassVar = VarConstraint("V", VectorType.constr(AnyAttr()))

    base = operand_def(MemRefType)
    offset = operand_def(IndexType)
    indices = operand_def(VectorType[IntegerType | IndexType])
    mask = operand_def(VectorType.constr(i1))
    value = operand_def(V)

    FORMAT: ClassVar = (
        "$base `[` $offset `]` `[` $indices `]` `,` $mask `,` $value attr-dict "
        "`:` type($base) `,` type($indices) `,` type($mask) `,` type($value)"
    )

    def verify_(self) -> None:
        verify_access(self.base.type, self.value.type)
        verify_same_lanes("C2", self.indices.type, self.mask.type, self.value.type)


@irdl_op_definition
class GatherOp(_IndexedAccess):
    name = "vector.gather"

    result = result_def(_IndexedAccess.V)

    traits = traits_def(MemoryReadEffect())
    assembly_format = _IndexedAccess.FORMAT + " `into` type($result)"


@irdl_op_definition
class ScatterOp(_IndexedAccess):
    name = "vector.scatter"

    traits = traits_def(MemoryWriteEffect())
    assembly_format = _IndexedAccess.FORMAT


@irdl_op_definition
class ConstantMaskOp(IRDLOperation):
    name = "vector.constant_mask"

    mask_dim_sizes = prop_def(DenseArrayBase.constr(i64))
    result = result_def(VectorType.constr(i1))

    traits = traits_def(Pure())
    assembly_format = "$mask_dim_sizes attr-dict `:` type($result)"


@irdl_op_definition
class StepOp(IRDLOperation):
    name = "vector.step"

    result = result_def(VectorType[IndexType])

    traits = traits_def(Pure())
    assembly_format = "attr-dict `:` type($result)"


class _Elements(IRDLOperation):
    T: ClassVar = VarConstraint("T", AnyAttr())

    traits = traits_def(Pure())

    def verify_(self) -> None:
        types = [*self.operand_types, *self.result_types]
        vector = types.pop(-1 if isinstance(self, FromElementsOp) else 0)
        if types != [lane_type(vector)] * (lanes_of(vector) or 0):
            raise VerifyException(f"expected a scalar for each lane of {vector}")


@irdl_op_definition
class FromElementsOp(_Elements):
    name = "vector.from_elements"

    elements = var_operand_def(_Elements.T)
    result = result_def(VectorType.constr(_Elements.T))

    assembly_format = "$elements attr-dict `:` type($result)"


@irdl_op_definition
class ToElementsOp(_Elements):
    name = "vector.to_elements"

    source = operand_def(VectorType)
    elements = var_result_def()

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        source, attributes = parser.parse_unresolved_operand(), parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        type = parser.parse_type()
        types = [lane_type(type)] * (lanes_of(type) or 0)
        return cls.create(
            operands=[parser.resolve_operand(source, type)],
            result_types=types,
            attributes=attributes,
        )


@irdl_op_definition
class ExtractStridedSliceOp(IRDLOperation):
    name = "vector.extract_strided_slice"

    source = operand_def(VectorType)
    offsets = prop_def(ArrayAttr[IntegerAttr[I64]])
    sizes = prop_def(ArrayAttr[IntegerAttr[I64]])
    strides = prop_def(ArrayAttr[IntegerAttr[I64]])
    result = result_def(VectorType)

    irdl_options = (ParsePropInAttrDict(),)
    traits = traits_def(Pure())
    assembly_format = "$source attr-dict `:` type($source) `to` type($result)"


@irdl_op_definition
class RemfOp(arith.FloatingPointLikeBinaryOperation):
    name = "arith.remf"

    traits = traits_def(Pure())


@irdl_op_definition
class IndexCastUIOp(IRDLOperation):
    name = "arith.index_castui"

    input = operand_def(arith.signlessIntegerLike)
    result = result_def(arith.signlessIntegerLike)

    traits = traits_def(Pure())
    assembly_format = "$input attr-dict `:` type($input) `to` type($result)"


MISSING: tuple[type[IRDLOperation], ...] = (
    *(PrefetchOp, GatherOp, ScatterOp, ConstantMaskOp, StepOp),
    *(FromElementsOp, ToElementsOp, ExtractStridedSliceOp, RemfOp, IndexCastUIOp),
)
