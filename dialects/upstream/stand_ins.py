"""Upstream ops that xDSL defines too narrowly: for scalars only, or without their custom syntax.

A stand-in is what the parser makes. It gives way to xDSL's own op wherever that can say the same.
"""

from collections.abc import Sequence
from typing import Any, ClassVar, Self, cast

from xdsl.dialects import arith, memref
from xdsl.dialects.builtin import (
    AnyDenseElement,
    IntegerAttr,
    MemRefType,
    ModuleOp,
    StringAttr,
    TensorType,
    UnitAttr,
    i1,
    i64,
)
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.rewriter import Rewriter
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from rnnc.dialects.vec import SCALAR_CONVERSIONS, lane_type, lanes_of, vector_type


class StandIn(IRDLOperation):
    """It is valid if `STOCK` is valid for one lane."""

    STOCK: ClassVar[type[IRDLOperation]]

    traits = traits_def(Pure())

    def as_stock(self, operands: Sequence[SSAValue], types: Sequence[Attribute]) -> Operation:
        known = self.STOCK.get_irdl_definition().properties
        return self.STOCK.create(
            operands=operands,
            result_types=types,
            properties={key: x for key, x in self.properties.items() if key in known},
            attributes=self.attributes,
            location=self.location,
        )

    def is_needed(self) -> bool:
        return lanes_of(self.operands[0].type) is not None

    def verify_(self) -> None:
        if len({lanes_of(type) for type in (*self.operand_types, *self.result_types)}) > 1:
            raise VerifyException("expected vectors of one length")
        lane = Block(arg_types=[lane_type(type) for type in self.operand_types])
        self.as_stock(lane.args, [lane_type(type) for type in self.result_types]).verify_()


class _Compare(StandIn):
    PREDICATES: ClassVar[list[str]]

    lhs = operand_def()
    rhs = operand_def()
    predicate = prop_def(IntegerAttr)
    fastmath = opt_prop_def(arith.FastMathFlagsAttr)
    result = result_def()

    def print(self, printer: Printer) -> None:
        printer.print_string(f" {self.PREDICATES[self.predicate.value.data]}, ")
        printer.print_list(self.operands, printer.print_operand)
        printer.print_op_attributes(self.attributes)
        printer.print_string(f" : {self.lhs.type}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        if (name := parser.parse_identifier()) not in cls.PREDICATES:
            parser.raise_error(f"unknown predicate {name!r}")
        properties: dict[str, Attribute] = {
            "predicate": IntegerAttr(cls.PREDICATES.index(name), i64)
        }
        parser.parse_punctuation(",")
        names = parser.parse_comma_separated_list(
            parser.Delimiter.NONE, parser.parse_unresolved_operand
        )
        if parser.parse_optional_keyword("fastmath") is not None:
            flags = arith.FastMathFlagsAttr.parse_parameter(parser)
            properties["fastmath"] = arith.FastMathFlagsAttr(flags)
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        type = parser.parse_type()
        return cls.create(
            operands=parser.resolve_operands(names, [type] * 2, parser.pos),
            result_types=[vector_type(i1, lanes_of(type))],
            properties=properties,
            attributes=attributes,
        )


@irdl_op_definition
class CmpfOp(_Compare):
    name = "arith.cmpf"
    STOCK: ClassVar = arith.CmpfOp
    PREDICATES: ClassVar = arith.CMPF_COMPARISON_OPERATIONS


@irdl_op_definition
class CmpiOp(_Compare):
    name = "arith.cmpi"
    STOCK: ClassVar = arith.CmpiOp
    PREDICATES: ClassVar = arith.CMPI_COMPARISON_OPERATIONS


@irdl_op_definition
class SelectOp(StandIn):
    name = "arith.select"
    STOCK: ClassVar = arith.SelectOp

    cond = operand_def()
    lhs = operand_def()
    rhs = operand_def()
    result = result_def()

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_list(self.operands, printer.print_operand)
        printer.print_op_attributes(self.attributes)
        printer.print_string(f" : {self.cond.type}, {self.result.type}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        plain = parser.Delimiter.NONE
        names = parser.parse_comma_separated_list(plain, parser.parse_unresolved_operand)
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        *_, condition, type = i1, *parser.parse_comma_separated_list(plain, parser.parse_type)
        operands = parser.resolve_operands(names, [condition, type, type], parser.pos)
        return cls.create(operands=operands, result_types=[type], attributes=attributes)


class Conversion(StandIn):
    input = operand_def()
    overflow = opt_prop_def(arith.IntegerOverflowAttr, prop_name="overflowFlags")
    result = result_def()

    assembly_format = (
        "$input (`overflow` `` $overflowFlags^)? attr-dict `:` type($input) `to` type($result)"
    )


def _conversion(stock: type[IRDLOperation]) -> type[Conversion]:
    fields = {"name": stock.name, "STOCK": stock, "__annotations__": {"STOCK": ClassVar}}
    return irdl_op_definition(type(stock.__name__, (Conversion,), fields))


CONVERSIONS = {kind: _conversion(stock) for kind, stock in SCALAR_CONVERSIONS.items()}


@irdl_op_definition
class _Global(StandIn):
    name = "memref.global"
    STOCK: ClassVar = memref.GlobalOp

    @classmethod
    def create(cls, **fields: Any) -> Self:
        return cast(Self, memref.GlobalOp.create(**fields))

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        visibility = parser.parse_optional_str_literal() or "public"
        properties: dict[str, Attribute] = {"sym_visibility": StringAttr(visibility)}
        if parser.parse_optional_keyword("constant") is not None:
            properties["constant"] = UnitAttr()
        properties["sym_name"] = parser.parse_symbol_name()
        parser.parse_punctuation(":")
        properties["type"] = type = parser.parse_type()
        if not isa(type, MemRefType[AnyDenseElement]):
            parser.raise_error("expected a memref of numbers")
        parser.parse_punctuation("=")
        parser.parse_keyword("dense")
        tensor = TensorType(type.element_type, type.get_shape())
        properties["initial_value"] = parser.parse_dense_int_or_fp_elements_attr(tensor)
        return cls.create(properties=properties | parser.parse_optional_attr_dict())


STAND_INS: tuple[type[StandIn], ...] = (
    *(CmpfOp, CmpiOp, SelectOp, _Global),
    *(*CONVERSIONS.values(), _conversion(memref.CastOp)),
)


def prefer_stock_ops(module: ModuleOp) -> None:
    """So that a pattern on xDSL's classes matches what was parsed."""
    for op in [op for op in module.walk() if isinstance(op, StandIn) and not op.is_needed()]:
        Rewriter.replace_op(op, op.as_stock(op.operands, op.result_types))
