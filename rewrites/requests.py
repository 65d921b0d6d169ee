"""Finds what the `schedule` ops of a module speak of."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches

from rnnc.dialects.schedule import Request
from rnnc.support.errors import CompileError


def expect_matches(requests: Sequence[Request], names: Collection[str], what: str) -> None:
    """Refuse a request that matches none of `names`, with the nearest of them."""
    known = set(names)
    for request in requests:
        pattern = request.pattern.data
        if pattern != "*" and pattern not in known and not any(map(request.matches, known)):
            nearest = ", ".join(map(repr, get_close_matches(pattern, sorted(known), 3, cutoff=0)))
            hint = f"the nearest names are {nearest}" if nearest else f"the model has no {what}"
            raise CompileError(f"no {what} is named {pattern!r}; {hint}", request.location)
