"""Finds what the `schedule` ops of a module speak of."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches
from typing import Any

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from rnnc.dialects.schedule import Request, ValueOp
from rnnc.support.errors import CompileError
from rnnc.support.locations import source_name
from rnnc.support.names import identifier


def expect_matches(requests: Sequence[Request], names: Collection[str], what: str) -> None:
    """Refuse a request that matches none of `names`, with the nearest of them."""
    known = set(names)
    for request in requests:
        pattern = request.pattern.data
        if pattern != "*" and pattern not in known and not any(map(request.matches, known)):
            nearest = ", ".join(map(repr, get_close_matches(pattern, sorted(known), 3, cutoff=0)))
            hint = f"the nearest names are {nearest}" if nearest else f"the model has no {what}"
            raise CompileError(f"no {what} is named {pattern!r}; {hint}", request.location)


def _names(op: Operation) -> list[str]:
    """A value goes by its source, by its own name, and by both, as in `lstm/gates`."""
    source = (name := source_name(op.location)) and identifier(name)
    hints = [result.name_hint for result in op.results if result.name_hint]
    return [source, *hints, *(f"{source}/{hint}" for hint in hints)] if source else hints


def requested(
    module: ModuleOp, field: str, kind: type[Operation] = Operation
) -> dict[Operation, Any]:
    """What the `schedule.value` ops of `module` give as `field` to the results of ops of `kind`."""
    requests = [op for op in module.ops if isinstance(op, ValueOp) and field in op.fields]
    if not requests:
        return {}
    names = {op: _names(op) for op in module.walk() if op.results and isinstance(op, kind)}
    what = "value" if kind is Operation else kind.name
    expect_matches(requests, [name for own in names.values() for name in own], what)
    return {
        op: request.fields[field]
        for request in requests
        for op, own in names.items()
        if any(map(request.matches, own or [""]))
    }


def held_back(module: ModuleOp, field: str) -> set[Operation]:
    """The ops for whose results the `schedule.value` ops of `module` turn `field` off."""
    return {op for op, is_on in requested(module, field).items() if not is_on}
