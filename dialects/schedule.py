"""The `schedule` dialect: how kernels run, apart from what they compute.

    schedule.kernel "lstm/step" <tile = [16], unroll = 2>
    schedule.value "lstm/gates" <fuse = false>

These ops stand at the top of a module, or alone in a schedule file. `docs/guide/schedules.md`
describes the fields.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any, ClassVar, Literal, Self, TypeAlias, cast

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Data, Dialect
from xdsl.irdl import IRDLOperation, irdl_attr_definition, irdl_op_definition, prop_def
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer

from rnnc.dialects.properties import as_attribute, as_value, parse_value, print_value
from rnnc.support.errors import CompileError
from rnnc.support.names import check_known

REDUCTION = "reduction"
PANELS, UNPACKED = "panels", "unpacked"
FORWARD, BACKWARD, ALTERNATE = "forward", "backward", "alternate"

ENOUGH_SUMS = 8
"""This many independent sums hide the latency of an FMA."""

Fields: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True)
class _Form:
    """The values that a field can have in any kernel."""

    text: str
    admits: Callable[[object], bool]


def _integer(least: int, most: int = 1 << 48) -> _Form:
    text = f"an integer from {least} " + ("up" if most == 1 << 48 else f"to {most}")
    return _Form(text, lambda x: type(x) is int and least <= x <= most)


def _list(item: _Form) -> _Form:
    return _Form(
        f"a list, each entry {item.text}",
        lambda x: type(x) is tuple and all(map(item.admits, cast(Any, x))),
    )


def _one_of(*values: object) -> _Form:
    text = f"one of {', '.join(str(value).lower() for value in values)}"
    return _Form(text, lambda x: any(type(x) is type(value) and x == value for value in values))


def _field(form: _Form, **default: Any) -> Any:
    return field(metadata={"form": form}, **default)


_AXIS = _Form(f"an axis or {REDUCTION}", lambda x: x == REDUCTION or _integer(0).admits(x))
_WEIGHTS = _Form(
    f"{PANELS}, {UNPACKED} or a layout in quotes",
    lambda x: x in (PANELS, UNPACKED) or (type(x) is str and ":" in x),
)


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """All that is decided about one kernel. Its axes are numbered as `merge-axes` leaves them."""

    order: tuple[int, ...] = _field(_list(_integer(0)))
    """The axis of each loop, from the outermost. An axis in blocks has two loops."""
    blocks: tuple[int, ...] = _field(_list(_integer(0)))
    """The size of each axis's cache blocks, or 0."""
    tile: tuple[int, ...] = _field(_list(_integer(1)))
    """How much of each axis is computed at once, in registers."""
    lanes: int = _field(_one_of(1, 2, 4, 8, 16, 32, 64))
    vector_axis: int | Literal["reduction"] = _field(_AXIS)
    edge_tile: int = _field(_integer(1), default=1)
    """What whole tiles leave of a dynamic axis goes this many rows at a time, and then singly."""

    groups: tuple[tuple[int, ...], ...] = _field(_list(_list(_integer(0))))
    """The terms that reduce, by the loop that computes them."""
    splits: tuple[int, ...] = _field(_list(_integer(1, 16)))
    """For each group, the partial sums that each sum is split into."""
    edge_splits: tuple[int, ...] = _field(_list(_integer(1, 16)))
    """A partial tile may split this far, as long as it then has no more than `ENOUGH_SUMS`."""
    unroll: int = _field(_integer(1, 64), default=1)
    """How many steps each partial sum takes in one round of its loop."""
    prefetch: int = _field(_integer(0, 4096), default=0)
    """How many steps ahead a reduction asks for its vectors, or 0."""
    prefetch_body: bool = _field(_one_of(True, False), default=False)
    """Whether a tile asks, before its sums, for what its body will read and write."""
    weights: str = _field(_WEIGHTS, default=PANELS)

    sweep: str = _field(_one_of(FORWARD, BACKWARD, ALTERNATE), default=FORWARD)
    """The direction of the outermost loop."""
    threads: int = _field(_integer(1), default=1)
    split_loop: int = _field(_integer(0), default=0)
    """The position in `order` of the loop that threads share."""
    grain: int = _field(_integer(0), default=0)
    """A further thread is used only if each then has this many operations."""

    @property
    def axis(self) -> int | None:
        """The vector axis, unless the vectors lie along the reduction."""
        return None if self.vector_axis == REDUCTION else self.vector_axis

    @cached_property
    def counts(self) -> tuple[int, ...]:
        """The rows or the vectors that a tile has along each axis."""
        return tuple(n // self.lanes if a == self.axis else n for a, n in enumerate(self.tile))

    def fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in FieldsAttr.FORMS}


def _frozen(value: Any) -> Any:
    """Lists as tuples, and NumPy's numbers as Python's."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return tuple(map(_frozen, value)) if type(value) in (list, tuple, range) else value


class _Fields(Data[tuple[tuple[str, Any], ...]]):
    FORMS: ClassVar[Mapping[str, _Form]]

    @classmethod
    def of(cls, given: Fields) -> Self:
        check_known("field", given, cls.FORMS)
        values = {name: _frozen(given[name]) for name in cls.FORMS if name in given}
        for name, value in values.items():
            if not cls.FORMS[name].admits(value):
                raise CompileError(f"{name} must be {cls.FORMS[name].text}, found {given[name]!r}")
        return cls.new(tuple(values.items()))

    @cached_property
    def fields(self) -> Fields:
        return dict(self.data)

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> tuple[tuple[str, Any], ...]:
        given: dict[str, Any] = {}

        def parse_field() -> None:
            start, name = parser.pos, parser.parse_identifier()
            if name in given:
                parser.raise_error(f"{name} is given twice", start, start + len(name))
            parser.parse_punctuation("=")
            given[name] = as_value(as_attribute(parse_value(parser)))
            try:
                cls.of({name: given[name]})
            except CompileError as error:
                parser.raise_error(error.message, start, start + len(name))

        parser.parse_comma_separated_list(Parser.Delimiter.ANGLE, parse_field)
        return cls.of(given).data

    def print_parameter(self, printer: Printer) -> None:
        def print_field(pair: tuple[str, Any]) -> None:
            printer.print_string(f"{pair[0]} = ")
            print_value(printer, pair[1])

        with printer.in_angle_brackets():
            printer.print_list(self.data, print_field)


@irdl_attr_definition
class FieldsAttr(_Fields):
    """Some or all of a `Schedule`: `#schedule.kernel<tile = [6, 16], unroll = 2>`."""

    name = "schedule.kernel"
    FORMS: ClassVar = {x.name: x.metadata["form"] for x in fields(Schedule)}

    @cached_property
    def schedule(self) -> Schedule | None:
        """None while a field is left open."""
        return Schedule(**self.fields) if len(self.data) == len(self.FORMS) else None


def format_fields(given: Fields) -> str:
    """As in a schedule file: `<tile = [6, 16], unroll = 2>`."""
    return str(FieldsAttr.of(given)).removeprefix(f"#{FieldsAttr.name}")


@irdl_attr_definition
class PlacementAttr(_Fields):
    """Where a value is computed: `#schedule.value<fuse = false, hoist = false>`."""

    name = "schedule.value"
    FORMS: ClassVar = {
        **dict.fromkeys(("fuse", "hoist"), _one_of(True, False)),
        "tile": _list(_integer(0)),
        **{name: FieldsAttr.FORMS[name] for name in ("threads", "prefetch")},
    }


class Request(IRDLOperation):
    """Fields for all that `pattern` names, in which `*` stands for any text. A later one wins."""

    FIELDS: ClassVar[type[_Fields]]

    pattern = prop_def(StringAttr)

    @classmethod
    def of(cls, pattern: str, given: Fields) -> Self:
        properties = {"pattern": StringAttr(pattern), "settings": cls.FIELDS.of(given)}
        return cls.create(properties=properties)

    @property
    def fields(self) -> Fields:
        return cast(_Fields, self.properties["settings"]).fields

    def matches(self, name: str) -> bool:
        pattern = self.pattern.data
        return fnmatchcase(name, pattern) if "*" in pattern else name == pattern

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_string_literal(self.pattern.data)
        printer.print_string(" ")
        cast(_Fields, self.properties["settings"]).print_parameter(printer)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        return cls.of(parser.parse_str_literal(), dict(cls.FIELDS.parse_parameter(parser)))


@irdl_op_definition
class KernelOp(Request):
    """Fix some fields of the schedule of each kernel whose name matches `pattern`.

    `choose-schedules` chooses the other fields, and removes the op.
    """

    name = "schedule.kernel"
    FIELDS: ClassVar = FieldsAttr

    settings = prop_def(FieldsAttr)


@irdl_op_definition
class ValueOp(Request):
    """Say where each value whose name matches `pattern` is computed.

    With `fuse = false` it is stored, and its users read it in kernels of their own. With
    `hoist = false` it stays in its loop. The results of a scan are computed in a `tile` of its
    channels at a time, by `threads` threads that `prefetch`. `fuse-kernels` removes the op.
    """

    name = "schedule.value"
    FIELDS: ClassVar = PlacementAttr

    settings = prop_def(PlacementAttr)


ScheduleDialect = Dialect("schedule", [KernelOp, ValueOp], [FieldsAttr, PlacementAttr])
