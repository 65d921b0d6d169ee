"""Proofs about symbolic sizes that may assume that a layout is not empty.

A law about every coordinate says nothing when there is none, so its proof can take each extent to
be at least 1.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from rnnc.dialects.symbolic import Atom, Expr, Size, as_atom, at_least, substitute, symbol, terms_of


class Facts:
    """Sizes that are known to be positive, and what follows from them."""

    def __init__(self, positive: Iterable[Size]):
        self._given = [size for size in positive if isinstance(size, Expr)]

    def at_least(self, size: Size, floor: Size) -> bool:
        """Whether `size >= floor` can be proved."""
        margin = size - floor
        if isinstance(margin, int):
            return margin >= 0
        if at_least(margin, 0):
            return True
        shifted = substitute(margin, self._shifts)
        return at_least(shifted, 0) or any(at_least(shifted, slack) for slack in self._slacks)

    def within(self, low: Size, high: Size, limit: Size) -> bool:
        """Whether `0 <= low` and `high < limit` can be proved."""
        return self.at_least(low, 0) and self.at_least(limit - 1, high)

    @cached_property
    def _positive(self) -> list[Size]:
        return list(dict.fromkeys(fact for size in self._given for fact in _consequences(size)))

    @cached_property
    def _shifts(self) -> dict[str, Size]:
        """`T - 2 > 0` as `T = T' + 3`, a form in which the fact carries into products."""
        floors: dict[str, int] = {}
        for size in self._positive:
            for name, floor in _floors(size):
                floors[name] = max(floor, floors.get(name, floor))
        return {name: symbol(f"{name}'") + floor for name, floor in floors.items()}

    @cached_property
    def _slacks(self) -> list[Size]:
        """Sizes that are known not to be negative."""
        return [substitute(size, self._shifts) - 1 for size in self._positive]


def _consequences(positive: Size) -> Iterator[Size]:
    """Sizes that are positive because `positive` is, itself included."""
    yield positive
    constant = dict(terms_of(positive)).get((), 0)
    match as_atom(positive - constant):
        case Atom(function="floordiv", arguments=(numerator, int(divisor))):
            yield from _consequences(numerator + divisor * (constant - 1) + 1)
        case Atom(function="max", arguments=(size, int(floor))) if floor + constant <= 0:
            yield from _consequences(size + constant)
        case Atom(function="min", arguments=sizes):
            for size in sizes:
                yield from _consequences(size + constant)
        case _:
            pass


def _floors(positive: Size) -> list[tuple[str, int]]:
    """The lower bounds on single symbols that follow from `positive > 0`."""
    terms = terms_of(positive)
    constant = dict(terms).get((), 0)
    if (atom := as_atom(positive - constant)) is not None:
        is_news = atom.function is None and 1 - constant > atom.range[0]
        return [(atom.text, 1 - constant)] if is_news else []
    if len(terms) == 1:
        return [(a.text, 1) for a in terms[0][0] if a.function is None and a.range[0] >= 0]
    return []
