"""The base of every tensor-level op: one syntax, and a verifier derived from the shape rule.

    %y = dialect.op %x, (%a, %b), optional = %z, property = [0, 1] {region} : tensor<?x3xf32>

Required operands come first, then the others and the properties by name. A last operand group
called `sizes` is not printed: it holds the index values that the properties mention.
"""

from __future__ import annotations

from abc import ABCMeta
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, Self, TypeAlias, TypeVar, cast

from xdsl.dialects.builtin import DenseArrayBase, LocationAttr, i32
from xdsl.ir import Attribute, OpResult, Region, SSAValue
from xdsl.irdl import (
    AttrSizedOperandSegments,
    IRDLOperation,
    OptOperandDef,
    VarOperandDef,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import ConstantLike
from xdsl.utils.exceptions import VerifyException

from rnnc.dialects.elements import as_tensor_type, declared_shape, element_type, is_element
from rnnc.dialects.properties import as_attribute, parse_property, print_property
from rnnc.dialects.shape_rules import (
    Fact,
    Inferred,
    Shape,
    ShapeContext,
    ShapeError,
    is_small,
    known_items,
)
from rnnc.dialects.size_syntax import HoldsSizes, SizeParser, operand_namer, parse_optional_value
from rnnc.dialects.symbolic import Expr, operand_position, symbol
from rnnc.dialects.tensor_op.axis_map import AxisMap
from rnnc.support.arrays import Array

OperandGroup: TypeAlias = "SSAValue | Sequence[SSAValue] | None"
_Sized = TypeVar("_Sized", bound=HoldsSizes)

_SIZES = "sizes"
_SEGMENTS = AttrSizedOperandSegments.attribute_name


def segments() -> tuple[AttrSizedOperandSegments]:
    """The `irdl_options` of an op with more than one optional or variadic operand."""
    return (AttrSizedOperandSegments(as_property=True),)


@cache
def _positional_operands(op: type[TensorOp]) -> list[str]:
    """The operands that go without a name: the required ones, or a leading variadic one."""
    names: list[str] = []
    for name, definition in op.get_irdl_definition().operands:
        variadic = isinstance(definition, VarOperandDef)
        if name == _SIZES or isinstance(definition, OptOperandDef) or (variadic and names):
            break
        names.append(name)
    return names


class _Fields:
    """What building an op needs to know of its class."""

    def __init__(self, kind: type[TensorOp]):
        definition = kind.get_irdl_definition()
        self.operands = [name for name, _ in definition.operands]
        self.properties = definition.properties
        defaults = {name: field.default_value for name, field in self.properties.items()}
        self.defaults = {name: value for name, value in defaults.items() if value is not None}
        self.has_segments = any(isinstance(o, AttrSizedOperandSegments) for o in definition.options)


_fields = cache(_Fields)


@lru_cache(maxsize=1 << 14, typed=True)
def _shared_property(kind: type[TensorOp], name: str, value: object) -> Attribute:
    return as_attribute(value, _fields(kind).properties[name].constr)


@lru_cache(maxsize=1 << 10)
def _segments(*counts: int) -> Attribute:
    return DenseArrayBase.from_list(i32, counts)


def _property(kind: type[TensorOp], name: str, value: Any) -> Attribute:
    """Equal numbers, strings and sizes give one attribute, by which the analysis knows them."""
    if type(value) in (tuple, list, range) and {int, Expr} >= {*map(type, value)}:
        return _shared_property(kind, name, tuple(value))
    if type(value) in (int, bool, str):
        return _shared_property(kind, name, value)
    return as_attribute(value, _fields(kind).properties[name].constr)


class _OpClass(ABCMeta):
    """Passes do little but `isinstance`, which is several times slower through `ABCMeta`."""

    __instancecheck__ = cast(Any, type).__instancecheck__


class TensorOp(IRDLOperation, metaclass=_OpClass):
    """An op with a shape rule. Build one with `Builder.op`, which infers its result types."""

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        """State the op's rules to `context`, and describe its results without looking at them."""
        raise NotImplementedError

    def infer_arguments(self, context: ShapeContext) -> None:
        """Tell `context` what holds of the arguments of the op's regions."""

    def known_elements(self, context: ShapeContext) -> Array | None:
        """The elements of a result that is a small integer tensor, as in `Fact.elements`."""
        return None

    def axis_map(self, context: ShapeContext) -> AxisMap | None:
        """How the results' axes relate to the operands'. Passes leave alone an op that has none."""
        return None

    @property
    def size_operands(self) -> Sequence[SSAValue]:
        return getattr(self, _SIZES, ())

    def resolve(self, context: ShapeContext, template: _Sized) -> _Sized:
        """One of the op's properties, with the values of the size operands filled in."""
        return context.resolve(template, self.size_operands)

    def operand_groups(self) -> dict[str, OperandGroup]:
        """The operands by name, but for the sizes."""
        return {n: getattr(self, n) for n in _fields(type(self)).operands if n != _SIZES}

    def own_properties(self) -> dict[str, Attribute]:
        """The properties in the order of their declaration, but for xDSL's bookkeeping."""
        declared = self.get_irdl_definition().properties
        return {n: self.properties[n] for n in declared if n in self.properties and n != _SEGMENTS}

    @classmethod
    def sort_fields(
        cls, positional: Sequence[object], named: Mapping[str, object]
    ) -> tuple[dict[str, Any], dict[str, Attribute]]:
        """Split a call's arguments into operands by name, and properties."""
        fields = _fields(cls)
        operands = dict(zip(fields.operands, positional, strict=False))
        properties: dict[str, Attribute] = {}
        for name, value in named.items():
            if name in fields.operands:
                operands[name] = value
            elif name not in fields.properties:
                raise TypeError(f"{cls.name} has no operand or property {name!r}")
            elif value is not None:
                properties[name] = _property(cls, name, value)
        return operands, properties

    @classmethod
    def assemble(
        cls,
        operands: Mapping[str, OperandGroup],
        properties: Mapping[str, Attribute],
        regions: Sequence[Region] = (),
        result_types: Sequence[Attribute] = (),
        location: LocationAttr | None = None,
    ) -> Self:
        fields = _fields(cls)
        groups = [_as_list(operands.get(name)) for name in fields.operands]
        properties = {**fields.defaults, **properties}
        if fields.has_segments:
            properties[_SEGMENTS] = _segments(*map(len, groups))
        return cls.create(
            operands=[value for group in groups for value in group],
            result_types=result_types,
            properties=properties,
            regions=regions,
            location=location,
        )

    def verify_(self) -> None:
        self._verify_templates()
        for value in (*self.operands, *self.results):
            _verify_type(value)
        try:
            inferred = self.infer(TypeContext())
        except ShapeError as error:
            raise VerifyException(error.message) from None
        if len(inferred) != len(self.results):
            raise VerifyException(f"expected {len(inferred)} results, got {len(self.results)}")
        for result, expected in zip(self.results, inferred, strict=True):
            if not _admits(result, expected):
                sizes = "".join(f"{s}x" if isinstance(s, int) else "?x" for s in expected.shape)
                raise VerifyException(
                    f"result must be {sizes}{expected.element}, got {result.type}"
                )

    def _verify_templates(self) -> None:
        for name, attribute in self.properties.items():
            if isinstance(attribute, HoldsSizes):
                for used in attribute.symbols:
                    position = operand_position(used)
                    if position is None or position >= len(self.size_operands):
                        raise VerifyException(f"{name} mentions {used}, which is no size operand")

    def print(self, printer: Printer) -> None:
        definition = self.get_irdl_definition()
        separators = iter([" "])

        def begin_field(name: str | None) -> None:
            printer.print_string(next(separators, ", ") + (f"{name} = " if name else ""))

        for name, group in self.operand_groups().items():
            positional = name in _positional_operands(type(self))
            if positional or _as_list(group):
                begin_field(None if positional else name)
                _print_group(printer, group)
        rename = operand_namer(printer, self.size_operands)
        for name, attribute in self.own_properties().items():
            if attribute != definition.properties[name].default_value:
                begin_field(name)
                print_property(printer, attribute, rename)
        printer.print_op_attributes(self.attributes, print_keyword=True)
        for region in self.regions:
            printer.print_string(" ")
            printer.print_region(region)
        if self.results:
            printer.print_string(" : ")
            printer.print_list(self.result_types, printer.print_attribute)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        definition = cls.get_irdl_definition()
        variadic = {
            name: isinstance(operand, VarOperandDef) and not isinstance(operand, OptOperandDef)
            for name, operand in definition.operands
            if name != _SIZES
        }
        operands: dict[str, OperandGroup] = {}
        properties: dict[str, Attribute] = {}
        sizes = SizeParser(parser, in_op=True)
        for name in _positional_operands(cls):
            if operands:
                parser.parse_punctuation(",")
            operands[name] = _parse_group(parser, variadic[name])
        while not (operands or properties) or parser.parse_optional_punctuation(","):
            start, name = parser.pos, parser.parse_identifier()
            if name in operands or name in properties:
                parser.raise_error(f"{name} is given twice", start, start + len(name))
            parser.parse_punctuation("=")
            if name in variadic:
                operands[name] = _parse_group(parser, variadic[name])
            elif name in definition.properties:
                properties[name] = parse_property(parser, definition.properties[name].constr, sizes)
            else:
                parser.raise_error(f"{cls.name} has no field {name}", start, start + len(name))
        attributes = parser.parse_optional_attr_dict_with_keyword()
        regions = [parser.parse_region() for _ in definition.regions]
        types: list[Attribute] = []
        if parser.parse_optional_punctuation(":"):
            types = parser.parse_comma_separated_list(Parser.Delimiter.NONE, parser.parse_type)
        op = cls.assemble({**operands, _SIZES: sizes.operands}, properties, regions, types)
        op.attributes.update(attributes.data if attributes else {})
        return op


def _as_list(group: OperandGroup) -> Sequence[SSAValue]:
    if group is None or isinstance(group, (list, tuple)):
        return cast("Sequence[SSAValue]", group or ())
    return (group,) if isinstance(group, (OpResult, SSAValue)) else group


def _print_group(printer: Printer, group: OperandGroup) -> None:
    if isinstance(group, SSAValue):
        printer.print_ssa_value(group)
    else:
        with printer.in_parens():
            printer.print_list(_as_list(group), printer.print_ssa_value)


def _parse_group(parser: Parser, variadic: bool) -> OperandGroup:
    def parse_value() -> SSAValue:
        return parser.expect(lambda: parse_optional_value(parser), "expected an operand")

    if variadic:
        return parser.parse_comma_separated_list(Parser.Delimiter.PAREN, parse_value)
    return parse_value()


def _verify_type(value: SSAValue) -> None:
    tensor = as_tensor_type(value.type)
    if tensor is not None and not is_element(tensor.element_type):
        raise VerifyException(f"element type {tensor.element_type} is not supported")


def _admits(result: SSAValue, expected: Inferred) -> bool:
    declared = declared_shape(result)
    return (
        element_type(result) == expected.element
        and len(declared) == len(expected.shape)
        and all(
            size is None or not isinstance(inferred, int) or size == inferred
            for size, inferred in zip(declared, expected.shape, strict=True)
        )
    )


class TypeContext(ShapeContext):
    """Knows only types and constants. Each `?` is a size of its own."""

    def __init__(self) -> None:
        self._facts: dict[SSAValue, Fact] = {}
        self._items: dict[SSAValue, Shape] = {}

    def fact(self, value: SSAValue) -> Fact:
        if value not in self._facts:
            shape = tuple(
                symbol(f"?{len(self._facts)}.{axis}") if size is None else size
                for axis, size in enumerate(declared_shape(value))
            )
            owner, elements = value.owner, None
            if isinstance(owner, TensorOp) and owner.has_trait(ConstantLike) and is_small(shape):
                elements = owner.known_elements(self)
            self._facts[value] = Fact(element_type(value), shape, elements)
        return self._facts[value]

    def items(self, value: SSAValue) -> Shape:
        if value not in self._items:
            self._items[value] = tuple(
                symbol(f"?{len(self._items)}[{i}]", signed=True) if known is None else known
                for i, known in enumerate(known_items(self.fact(value)))
            )
        return self._items[value]
