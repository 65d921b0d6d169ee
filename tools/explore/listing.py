"""IR as lines of text, each with the source ops that it came from."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from io import StringIO
from itertools import count

from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.ir import Attribute, Operation, SSAValue

from rnnc.backend.machine import llvm_ir
from rnnc.frontends.mlir import IRPrinter
from rnnc.support.locations import in_file
from rnnc.support.names import UniqueNames
from rnnc.support.regions import defined_by
from rnnc.support.symbols import references

Origin = frozenset[int]
"""The numbers of some source ops."""
Listing = list[tuple[str, Origin]]

_NOWHERE = Origin()
_LONGEST_LINE = 600


def origins(module: ModuleOp, sources: Mapping[Attribute, int]) -> dict[Operation, Origin]:
    """An op comes from the source at its location, and from those that call its function."""
    own = {op: Origin([sources[op.location]]) for op in module.walk() if op.location in sources}
    users: dict[str, list[tuple[Operation, Operation]]] = defaultdict(list)
    for symbol in module.ops:
        for op in symbol.walk():
            for name in references(op):
                users[name].append((op, symbol))
    inherited: dict[Operation, Origin] = {}

    def of_users(symbol: Operation) -> Origin:
        if symbol not in inherited:
            inherited[symbol] = _NOWHERE  # A function may call itself.
            name = symbol.properties.get("sym_name")
            uses = users[name.data] if isinstance(name, StringAttr) else ()
            parts = (own.get(op, _NOWHERE) | of_users(caller) for op, caller in uses)
            inherited[symbol] = _NOWHERE.union(*parts)
        return inherited[symbol]

    return {op: own.get(op, _NOWHERE) | of_users(top) for top in module.ops for op in top.walk()}


class Lister:
    """Lists a module again and again, with names that let the listings be diffed.

    A value keeps its name. One that a pass has rebuilt takes the name of its predecessor: a value
    that is gone, and that had the same role.
    """

    def __init__(self) -> None:
        self._names: dict[SSAValue, tuple[str, Hashable]] = {}
        self._unique = UniqueNames()
        self._numbers = map(str, count())

    def _rename(self, module: ModuleOp) -> dict[SSAValue, str]:
        roles = dict(_roles(module))
        free: dict[Hashable, list[str]] = defaultdict(list)
        for value, (name, role) in reversed(self._names.items()):
            if value not in roles:
                free[role].append(name)

        def name_for(value: SSAValue, role: Hashable) -> str:
            if value in self._names:
                return self._names[value][0]
            if free[role]:
                return free[role].pop()
            return self._unique.claim(value.name_hint or next(self._numbers))

        self._names = {value: (name_for(value, role), role) for value, role in roles.items()}
        return {value: name for value, (name, _) in self._names.items()}

    def listing(self, module: ModuleOp, origins: Mapping[Operation, Origin]) -> Listing:
        text = StringIO()
        printer = _LinePrinter(text, self._rename(module))
        printer.print_op(module)
        lines = text.getvalue().split("\n")
        return [
            (_shortened(line), origins.get(op, _NOWHERE))
            for line, op in zip(lines, printer.owners(len(lines)), strict=True)
        ]


def _roles(module: ModuleOp) -> Iterator[tuple[SSAValue, Hashable]]:
    for op in module.walk():
        for value in defined_by(op):
            yield value, value.name_hint or (op.name, op.location, type(value), value.index)


class _LinePrinter(IRPrinter):
    """Notes which lines each op takes up."""

    def __init__(self, text: StringIO, names: Mapping[SSAValue, str]):
        super().__init__(text, elide=True)
        self._value_names = names
        self._spans: list[tuple[Operation, int, int]] = []

    def print_ssa_value(self, value: SSAValue) -> str:
        name = self._value_names.get(value, "erased")
        self.print_string(f"%{name}")
        return name

    def print_op(self, op: Operation) -> None:
        first = self._current_line
        super().print_op(op)
        self._spans.append((op, first, self._current_line + 1))

    def owners(self, lines: int) -> list[Operation]:
        """The innermost op of each line. An op is noted after those inside it."""
        owners = [self._spans[-1][0]] * lines
        for op, first, stop in reversed(self._spans):
            owners[first:stop] = [op] * (stop - first)
        return owners


def llvm_listing(module: ModuleOp, origins: Mapping[Operation, Origin]) -> Listing:
    """Each op's origin travels through the exporter as the number of its debug line."""
    numbers = {origin: n for n, origin in enumerate(dict.fromkeys([_NOWHERE, *origins.values()]))}
    copy = module.clone()
    for op, twin in zip(module.walk(), copy.walk(), strict=True):
        twin.location = in_file("origins", numbers[origins.get(op, _NOWHERE)], 0)
    text, numbered = llvm_ir(copy, debug=True), list(numbers)
    places = re.findall(r"^(!\d+) = !DILocation\(line: (\d+)", text, re.MULTILINE)
    by_place = {place: numbered[int(line)] for place, line in places}
    listing: Listing = []
    for line in text.split("\n"):
        if not line.startswith("!"):
            match = re.search(r",? !dbg (!\d+)(?=$| \{$)", line)
            origin = by_place.get(match[1], _NOWHERE) if match else _NOWHERE
            listing.append((_shortened(line.replace(match[0], "") if match else line), origin))
    return listing


def _shortened(line: str) -> str:
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]} ..."
