"""Properties as plain values: `axes=[0, 1]` in Python, and `axes = [0, 1]` in IR."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import cast

import numpy as np
from xdsl.dialects.builtin import (
    I64,
    ArrayAttr,
    BoolAttr,
    DenseArrayBase,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    f64,
    i1,
    i64,
)
from xdsl.ir import Attribute
from xdsl.irdl import AttrConstraint, BaseAttr
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer

from rnnc.dialects.size_syntax import HoldsSizes, SizeParser, SizesAttr
from rnnc.dialects.symbolic import Size

Integer = IntegerAttr[I64]
Integers = DenseArrayBase[I64]

_KEYWORD = re.compile(r"(?!(true|false)$)[A-Za-z_]\w*", re.ASCII)


def _candidates(value: object) -> Iterator[Attribute]:
    """The attributes that could stand for `value`, the likeliest first."""
    match value:
        case bool():
            yield BoolAttr.from_bool(value)
        case np.generic():
            yield from _candidates(cast(object, value.item()))
        case int():
            yield IntegerAttr(value, i64)
            yield FloatAttr(float(value), f64)
        case float():
            yield FloatAttr(value, f64)
        case str():
            yield StringAttr(value)
        case Sequence():
            items = cast(Sequence[object], value)
            if all(isinstance(item, int | np.integer) for item in items):
                yield DenseArrayBase.from_list(i64, [int(cast(int, item)) for item in items])
            yield ArrayAttr([as_attribute(item) for item in items])
        case _:
            raise TypeError(f"no attribute stands for {value!r}")


def _sized_class(constraint: AttrConstraint | None) -> type[HoldsSizes] | None:
    if isinstance(constraint, BaseAttr) and issubclass(constraint.attr, HoldsSizes):
        return constraint.attr
    return None


def as_attribute(value: object, constraint: AttrConstraint | None = None) -> Attribute:
    """The attribute for a number, a string or a list. A wrong one is left to the verifier."""
    if isinstance(value, Attribute):
        return value
    if _sized_class(constraint) is SizesAttr:
        sizes = cast("Sequence[Size]", value)
        return SizesAttr(tuple(int(s) if isinstance(s, np.integer) else s for s in sizes))
    fitting = (a for a in _candidates(value) if constraint is None or constraint.verifies(a))
    attribute = next(fitting, None)
    return next(_candidates(value)) if attribute is None else attribute


def as_value(attribute: Attribute) -> object:
    """The inverse of `as_attribute`. Lists become tuples, and other attributes stay."""
    match attribute:
        case IntegerAttr():
            return bool(attribute.value.data) if attribute.type == i1 else attribute.value.data
        case FloatAttr():
            return attribute.value.data
        case StringAttr() | SizesAttr():
            return attribute.data
        case DenseArrayBase():
            return tuple(cast(Integers, attribute).get_values())
        case ArrayAttr():
            return tuple(map(as_value, attribute))
        case _:
            return attribute


def print_property(printer: Printer, attribute: Attribute, rename: Callable[[str], str]) -> None:
    if isinstance(attribute, HoldsSizes):
        printer.print_string(attribute.format(rename))
    else:
        print_value(printer, as_value(attribute))


def print_value(printer: Printer, value: object) -> None:
    match value:
        case bool() | int():
            printer.print_string(str(value).lower())
        case float() if np.isfinite(value):
            # The lexer wants a point before an exponent.
            printer.print_string(re.sub(r"^(-?\d+)e", r"\1.0e", repr(value)))
        case str() if _KEYWORD.fullmatch(value) and not re.fullmatch(r"(b?f|[su]?i)\d+", value):
            printer.print_string(value)
        case tuple():
            with printer.in_square_brackets():
                items = cast(tuple[object, ...], value)
                printer.print_list(items, lambda item: print_value(printer, item))
        case _:
            printer.print_attribute(as_attribute(value))


def parse_property(parser: Parser, constraint: AttrConstraint, sizes: SizeParser) -> Attribute:
    if (sized := _sized_class(constraint)) is not None:
        return cast(Attribute, sized.parse_inline(sizes))
    return as_attribute(parse_value(parser), constraint)


def parse_value(parser: AttrParser) -> object:
    square = Parser.Delimiter.SQUARE
    items = parser.parse_optional_comma_separated_list(square, lambda: parse_value(parser))
    if items is not None:
        return items
    if (truth := parser.parse_optional_boolean()) is not None:
        return truth
    start = parser.pos
    if (number := parser.parse_optional_number()) is not None:
        # Infinities and NaN are written as their bits, with a type.
        if parser.lexer.input.content.startswith("0x", start):
            parser.parse_punctuation(":")
            parser.parse_keyword("f64")
            return np.uint64(number).view(np.float64)
        if isinstance(number, int) and not -(1 << 63) <= number < 1 << 63:
            parser.raise_error("expected a 64-bit integer", start, parser.pos)
        return number
    attribute = parser.parse_optional_attribute()
    return parser.parse_identifier() if attribute is None else attribute
