"""Finds what the `schedule` ops of a module speak of."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches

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


def held_back(module: ModuleOp, field: str) -> set[Operation]:
    """The ops for whose results the `schedule.value` ops of `module` turn `field` off."""
    requests = [op for op in module.ops if isinstance(op, ValueOp) and field in op.fields]
    if not requests:
        return set()
    names = {op: _names(op) for op in module.walk() if op.results}
    expect_matches(requests, [name for own in names.values() for name in own], "value")

    def is_on(own: list[str]) -> bool:
        matching = (x for x in reversed(requests) if any(map(x.matches, own or [""])))
        return next((request.fields[field] for request in matching), True)

    return {op for op, own in names.items() if not is_on(own)}
