"""How symbolic sizes are written in IR, and how they refer to an op's operands.

An attribute holds a template such as `s0 + 5`, where `s0` is the op's first size operand. Custom
syntax shows the operand in place: `%T + 5`.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from io import StringIO
from typing import Any, Self, cast

from xdsl.dialects.builtin import IndexType
from xdsl.ir import Attribute, Data, SSAValue
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer

from rnnc.dialects.symbolic import (
    FUNCTIONS,
    Size,
    format_size,
    operand,
    operand_position,
    substitute,
    symbol,
    symbols_in,
)


def parse_optional_value(parser: Parser) -> SSAValue | None:
    """An operand whose type is not written, so that it must be defined already."""
    use = parser.parse_optional_unresolved_operand()
    if use is None:
        return None
    values = parser.ssa_values.get(use.operand_name, ())
    if use.index >= len(values):
        parser.raise_error(f"%{use.operand_name} is used before its definition", use.span)
    return values[use.index]


class SizeParser:
    """Reads sizes. In an op's syntax, collects the operands that they mention."""

    def __init__(self, parser: AttrParser, in_op: bool = False):
        self.parser = parser
        self.in_op = in_op
        self.operands: list[SSAValue] = []

    def parse(self, first: Size | None = None) -> Size:
        """A sum of products, whose `first` factor the caller may have read already."""
        size = self._product(first)
        while True:
            if self.parser.parse_optional_punctuation("+"):
                size = size + self._product()
            elif self.parser.parse_optional_punctuation("-"):
                size = size - self._product()
            else:
                return size

    def parse_list(self) -> tuple[Size, ...]:
        return tuple(self.parser.parse_comma_separated_list(Parser.Delimiter.SQUARE, self.parse))

    def parse_call(self, name: str) -> Size | None:
        """The arguments of the function `name`, if they follow."""
        if name not in FUNCTIONS:
            return None
        parser = self.parser
        arguments = parser.parse_optional_comma_separated_list(Parser.Delimiter.PAREN, self.parse)
        if arguments is None:
            return None
        if len(arguments) < 2 or (name == "floordiv" and len(arguments) > 2):
            parser.raise_error(f"wrong number of arguments to {name}")
        return FUNCTIONS[name](*arguments)

    def _product(self, first: Size | None = None) -> Size:
        size = self._factor() if first is None else first
        while self.parser.parse_optional_punctuation("*"):
            size = size * self._factor()
        return size

    def _factor(self) -> Size:
        parser = self.parser
        if parser.parse_optional_punctuation("-"):
            return -self._factor()
        if (number := parser.parse_optional_integer(allow_boolean=False)) is not None:
            return number
        if (name := parser.parse_optional_identifier()) is not None:
            if (call := self.parse_call(name)) is not None:
                return call
            if not self.in_op:
                return symbol(name)
        elif self.in_op and isinstance(parser, Parser):
            value = parse_optional_value(parser)
            if value is not None and isinstance(value.type, IndexType):
                if value not in self.operands:
                    self.operands.append(value)
                return operand(self.operands.index(value))
        return parser.raise_error("expected a size: integers and index values joined by +, - and *")


def operand_namer(printer: Printer, operands: Sequence[SSAValue]) -> Callable[[str], str]:
    """For `format_size`: turns `s0` into the name that `printer` has for the first operand."""

    def rename(name: str) -> str:
        position = operand_position(name)
        if position is None or position >= len(operands):
            return name
        # The printer tells a value's name only by printing it.
        stream, printer.stream = printer.stream, StringIO()
        name = printer.print_ssa_value(operands[position])
        printer.stream = stream
        return f"%{name}"

    return rename


def format_sizes(sizes: Sequence[Size], rename: Callable[[str], str] | None = None) -> str:
    return f"[{', '.join(format_size(size, rename) for size in sizes)}]"


class HoldsSizes:
    """An attribute with symbolic sizes in it. This goes before `Data` among its bases."""

    @cached_property
    def symbols(self) -> Sequence[str]:
        return symbols_in(*self.all_sizes())

    @abstractmethod
    def all_sizes(self) -> Sequence[Size]: ...

    @abstractmethod
    def map_sizes(self, function: Callable[[Size], Size]) -> Self: ...

    @abstractmethod
    def format(self, rename: Callable[[str], str] | None = None) -> str:
        """The text that stands in an op's syntax, and that `parse_inline` reads."""

    @classmethod
    @abstractmethod
    def parse_inline(cls, sizes: SizeParser) -> Self: ...

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> Any:
        with parser.in_angle_brackets():
            return cast("Data[Any]", cls.parse_inline(SizeParser(parser))).data

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"<{self.format()}>")


def as_templates(properties: dict[str, Attribute]) -> tuple[dict[str, Attribute], Sequence[str]]:
    """`properties` with `s0`, `s1`... for their symbols, and the names of those symbols."""
    sized = {name: p for name, p in properties.items() if isinstance(p, HoldsSizes) and p.symbols}
    if not sized:
        return properties, ()
    templates, names = _templates(*sized.values())
    return properties | dict(zip(sized, templates, strict=True)), names


@lru_cache(maxsize=1 << 12)
def _templates(*sized: HoldsSizes) -> tuple[Sequence[Attribute], Sequence[str]]:
    names = list(dict.fromkeys(name for p in sized for name in p.symbols))
    slots = {name: operand(position) for position, name in enumerate(names)}
    return [cast(Attribute, p.map_sizes(lambda s: substitute(s, slots))) for p in sized], names


@irdl_attr_definition
class SizesAttr(HoldsSizes, Data[tuple[Size, ...]]):
    """A list of sizes: `#prim.sizes<[s0 + 5, 40]>`."""

    name = "prim.sizes"

    def all_sizes(self) -> Sequence[Size]:
        return self.data

    def map_sizes(self, function: Callable[[Size], Size]) -> SizesAttr:
        return SizesAttr(tuple(map(function, self.data)))

    def format(self, rename: Callable[[str], str] | None = None) -> str:
        return format_sizes(self.data, rename)

    @classmethod
    def parse_inline(cls, sizes: SizeParser) -> SizesAttr:
        return SizesAttr(sizes.parse_list())
