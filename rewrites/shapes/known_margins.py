"""What follows from sizes that are known not to be negative."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, field

from rnnc.dialects.symbolic import (
    Atom,
    Size,
    at_least,
    atom_count,
    substitute,
    symbol,
    symbol_atoms,
    symbols_in,
    terms_of,
)

_SHORT = 8
"""A margin of more atoms than this is cheaper to check again than to reason about."""

_RECENT = 32
"""How many margins are reasoned from, so that each new one costs the same in any program."""


@dataclass
class KnownMargins:
    """Equalities and lower bounds become substitutions, so that they combine with everything.

    After `a == b`, `a` reads as `b`. After `t >= 5`, `t` reads as `t + 5`, with a new `t >= 0`.
    """

    _values: dict[str, Size] = field(default_factory=dict[str, Size])
    _readers: dict[str, tuple[str, ...]] = field(default_factory=dict[str, tuple[str, ...]])
    """For each symbol, those whose values have had it in them."""
    _margins: list[Size] = field(default_factory=list[Size])
    _learnt: set[Size] = field(default_factory=set[Size])
    """Every margin, as it was given."""

    def copy(self) -> KnownMargins:
        return KnownMargins(*map(copy, vars(self).values()))

    def implies(self, margin: Size) -> bool:
        """Whether `margin >= 0` is sure to follow."""
        if margin in self._learnt:
            return True
        margin = _undivided(substitute(margin, self._values))
        return self._holds(margin) or (atom_count(margin) <= _SHORT and _holds_by_cases(margin))

    def learn(self, margin: Size) -> None:
        self._learnt.add(margin)
        self._add(_undivided(substitute(margin, self._values)))

    def _holds(self, margin: Size) -> bool:
        if at_least(margin, 0) or margin in self._margins:
            return True
        if atom_count(margin) > _SHORT:
            return False
        names = set(symbols_in(margin))
        short = (known for known in self._margins if atom_count(known) <= _SHORT)
        return any(at_least(margin, k) for k in short if names.issuperset(symbols_in(k)))

    def _add(self, margin: Size) -> None:
        if isinstance(margin, int) or self._holds(margin):
            return
        for monomial, coefficient in terms_of(margin):
            if len(monomial) != 1 or monomial[0].function is not None or abs(coefficient) != 1:
                continue
            name, is_natural = monomial[0].text, monomial[0].range[0] >= 0
            rest = margin - coefficient * symbol(name, signed=not is_natural)
            if name not in symbols_in(rest) and self._holds(-margin):
                self._replace(name, -coefficient * rest)
                if is_natural:
                    self._add(-coefficient * rest)
                return
            if isinstance(rest, int) and coefficient == 1 and rest <= 0:
                self._replace(name, symbol(name) - rest)
                return
        self._margins = [*self._margins[1 - _RECENT :], margin]

    def _replace(self, name: str, value: Size) -> None:
        change = {name: value}
        readers = self._readers.get(name, ())
        self._values |= change | {n: substitute(self._values[n], change) for n in readers}
        for read in symbols_in(value):
            self._readers[read] = (*{*self._readers.get(read, ()), *readers, name},)
        margins = (substitute(margin, change) for margin in self._margins)
        self._margins = [margin for margin in margins if not at_least(margin, 0)]


def _undivided(margin: Size) -> Size:
    """`floordiv(n, d) + c >= 0` is `n + c*d >= 0`."""
    terms = dict(terms_of(margin))
    constant = terms.pop((), 0)
    match list(terms.items()):
        case [((Atom(function="floordiv", arguments=(numerator, int(divisor))),), 1)]:
            return numerator + constant * divisor
        case _:
            return margin


def _holds_by_cases(margin: Size) -> bool:
    """Whether the size of some axis may be 0 or more than that, and `margin` holds either way."""
    sizes = (atom.text for atom in symbol_atoms(margin) if atom.range[0] >= 0)
    return any(
        all(at_least(substitute(margin, {name: case}), 0) for case in (0, symbol(name) + 1))
        for name in dict.fromkeys(sizes)
    )
