"""The `composite` dialect: an op known by its name, whose meaning is a function.

    %y = composite.call "softmax" version 1 (input = %x) -> (result) {axis = 1 : i64}
             decomposition @softmax : tensor<?x10xf32>

A back end that knows the name may lower the call its own way. Any other inlines the function.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Self

from xdsl.dialects import func
from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, StringAttr, SymbolRefAttr, i64
from xdsl.ir import Attribute, Dialect, SSAValue
from xdsl.irdl import irdl_op_definition, prop_def, traits_def, var_operand_def, var_result_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import Pure, SymbolTable

from rnnc.dialects.elements import as_tensor_type, declared_shape, element_type, shape_of
from rnnc.dialects.module.convention import may_be_equal
from rnnc.dialects.properties import Integer, as_value
from rnnc.dialects.shape_rules import Inferred, ShapeContext, ShapeError
from rnnc.dialects.size_syntax import parse_optional_value
from rnnc.dialects.tensor_op import TensorOp


@irdl_op_definition
class CallOp(TensorOp):
    """What `decomposition` computes from `inputs`.

    (C1) `composite` is not empty, and `version` is at least 1.
    (C2) Each input has a name of its own, and so has each output.
    (C3) `decomposition` is a `func.func` of one block.
    (C4) The inputs have the types of its arguments, but for sizes that either leaves dynamic.
    (C5) The outputs have the types of its results, in the same sense.
    """

    name = "composite.call"

    inputs = var_operand_def()
    composite = prop_def(StringAttr)
    version = prop_def(Integer)
    composite_attributes = prop_def(DictionaryAttr)
    input_names = prop_def(ArrayAttr[StringAttr])
    output_names = prop_def(ArrayAttr[StringAttr])
    decomposition = prop_def(SymbolRefAttr)
    outputs = var_result_def()

    traits = traits_def(Pure())

    @classmethod
    def of(
        cls,
        composite: str,
        version: int,
        inputs: Sequence[tuple[str, SSAValue]],
        attributes: Mapping[str, Attribute],
        output_names: Sequence[str],
        decomposition: str,
        result_types: Sequence[Attribute],
    ) -> Self:
        properties = {
            "composite": StringAttr(composite),
            "version": Integer(version, i64),
            "composite_attributes": DictionaryAttr(attributes),
            "input_names": ArrayAttr(StringAttr(name) for name, _ in inputs),
            "output_names": ArrayAttr(map(StringAttr, output_names)),
            "decomposition": SymbolRefAttr(decomposition),
        }
        operands = [value for _, value in inputs]
        return cls.create(operands=operands, result_types=result_types, properties=properties)

    @property
    def named_inputs(self) -> dict[str, SSAValue]:
        return dict(zip((name.data for name in self.input_names), self.inputs, strict=True))

    @property
    def named_outputs(self) -> dict[str, SSAValue]:
        return dict(zip((name.data for name in self.output_names), self.outputs, strict=True))

    @property
    def named_attributes(self) -> dict[str, object]:
        """As plain values: numbers, strings and tuples."""
        return {name: as_value(value) for name, value in self.composite_attributes.data.items()}

    def callee(self) -> func.FuncOp:
        found = SymbolTable.lookup_symbol(self, self.decomposition)
        if not isinstance(found, func.FuncOp) or len(found.body.blocks) != 1:
            raise ShapeError(f"(C3) {self.decomposition} must be a func.func of one block")
        return found

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        context.expect(
            bool(self.composite.data) and self.version.value.data >= 1,
            "(C1) a composite must have a name, and a version of at least 1",
        )
        for names, values in ((self.input_names, self.inputs), (self.output_names, self.outputs)):
            context.expect(
                len(set(names)) == len(names) == len(values),
                f"(C2) expected {len(values)} distinct names, got {[n.data for n in names]}",
            )
        callee = self.callee()
        signature = callee.function_type
        self._expect_types(context, "(C4)", "input", self.named_inputs, signature.inputs.data)
        self._expect_types(context, "(C5)", "output", self.named_outputs, signature.outputs.data)
        try:
            inferred = context.call(callee, self.inputs)
        except ShapeError as error:
            # The decomposition is shared, so it is the call that is at fault.
            raise ShapeError(f"in {self.composite.data}: {error.message}") from None
        return inferred or [Inferred(element_type(y), declared_shape(y)) for y in self.outputs]

    def _expect_types(
        self,
        context: ShapeContext,
        label: str,
        role: str,
        values: Mapping[str, SSAValue],
        types: Sequence[Attribute],
    ) -> None:
        if len(values) != len(types):
            found = f"{len(types)} {role}s, but the call has {len(values)}"
            context.expect(False, f"{label} {self.decomposition} has {found}")
        for (name, value), type in zip(values.items(), types, strict=True):
            if not _compatible(value.type, type):
                found = f"{value.type}, but {type} in {self.decomposition}"
                context.expect(False, f"{label} {role} {name} is {found}")

    def print(self, printer: Printer) -> None:
        def print_input(named: tuple[StringAttr, SSAValue]) -> None:
            print_name(named[0])
            printer.print_string(" = ")
            printer.print_ssa_value(named[1])

        def print_name(name: StringAttr) -> None:
            printer.print_identifier_or_string_literal(name.data)

        printer.print_string(" ")
        printer.print_attribute(self.composite)
        printer.print_string(f" version {self.version.value.data} ")
        with printer.in_parens():
            printer.print_list(zip(self.input_names, self.inputs, strict=False), print_input)
        printer.print_string(" -> ")
        with printer.in_parens():
            printer.print_list(self.output_names, print_name)
        printer.print_op_attributes(self.composite_attributes.data)
        printer.print_string(" decomposition ")
        printer.print_attribute(self.decomposition)
        printer.print_op_attributes(self.attributes, print_keyword=True)
        if self.results:
            printer.print_string(" : ")
            printer.print_list(self.result_types, printer.print_attribute)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        def parse_name() -> str:
            return parser.expect(parser.parse_optional_identifier_or_str_literal, "expected a name")

        def parse_input() -> tuple[str, SSAValue]:
            name = parse_name()
            parser.parse_punctuation("=")
            return name, parser.expect(lambda: parse_optional_value(parser), "expected an operand")

        composite = parser.parse_str_literal()
        parser.parse_keyword("version")
        version = parser.parse_integer(allow_boolean=False)
        if abs(version) >= 1 << 63:
            parser.raise_error("expected a version that fits 64 bits")
        inputs = parser.parse_comma_separated_list(Parser.Delimiter.PAREN, parse_input)
        parser.parse_punctuation("->")
        output_names = parser.parse_comma_separated_list(Parser.Delimiter.PAREN, parse_name)
        attributes = parser.parse_optional_attr_dict()
        parser.parse_keyword("decomposition")
        symbol = parser.parse_symbol_name().data
        discardable = parser.parse_optional_attr_dict_with_keyword()
        types: list[Attribute] = []
        if parser.parse_optional_punctuation(":"):
            types = parser.parse_comma_separated_list(Parser.Delimiter.NONE, parser.parse_type)
        op = cls.of(composite, version, inputs, attributes, output_names, symbol, types)
        op.attributes.update(discardable.data if discardable else {})
        return op


def _compatible(a: Attribute, b: Attribute) -> bool:
    first, second = as_tensor_type(a), as_tensor_type(b)
    if first is None or second is None:
        return a == b
    return first.element_type == second.element_type and may_be_equal(shape_of(a), shape_of(b))


Composite = Dialect("composite", [CallOp])
