"""How many frames each step takes of each input, and what sizes come to in a long sequence.

A size such as `floordiv(max(T - 400, 0), 160) + 1` is irregular only while `T` is small. Once `T`
is long, and is 160 frames for each of `n` steps, the size is `n - 2`: one frame a step, two behind.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from math import gcd
from typing import NamedTuple

from xdsl.dialects.builtin import LocationAttr

from rnnc.dialects.shape_rules import Requirement
from rnnc.dialects.symbolic import (
    FUNCTIONS,
    Atom,
    Expr,
    Size,
    at_least,
    maximum,
    product,
    substitute,
    symbol,
    symbol_atoms,
    symbols_in,
    terms_of,
    total,
)

_LONG = 1 << 20
"""No pad or crop is this wide."""
_ENDLESS = 10**9
"""Exporters write a bound of at least this for a slice that goes to the end."""
_STEPS = "stream steps"

ON_LENGTHS = {**FUNCTIONS, "broadcast": maximum}
"""A stream does not stretch one frame to many: lengths that broadcast are checked to be equal."""


class Retimed(Exception):
    """The frames of a step have changed, and with them all that was worked out."""


@dataclass(frozen=True)
class Check(Requirement):
    """A requirement of the node at `location`."""

    location: LocationAttr = field(compare=False, kw_only=True)


class Checks(NamedTuple):
    """What the whole model requires of the lengths."""

    least: Sequence[Size]
    """Margins that only a short sequence breaks, as when a window does not fit."""
    most: Sequence[Check]
    """What every long sequence breaks, as by outgrowing a table."""
    others: Sequence[Check]


class Clock:
    """`frames` starts at 1 for the symbol of each input's length, and grows as the model needs."""

    def __init__(self, lengths: Sequence[str], abbreviations: Mapping[str, Size]):
        self._limits: set[int] = set()
        self._abbreviations = abbreviations
        self._tied = {name: {name} for name in lengths}
        self.set_frames(dict.fromkeys(lengths, 1))

    def set_frames(self, least: Mapping[str, int], times: int = 1) -> None:
        self._least = least
        self.frames = frames = {name: count * times for name, count in least.items()}
        steps, common = symbol(_STEPS) + _LONG, gcd(*frames.values())
        self._exact = self._with_lengths(lambda name: symbol(name) + _LONG, limits=())
        self._apart = self._with_lengths(lambda name: symbol(name) + _LONG, self._limits)
        self._together = self._with_lengths(lambda x: frames[x] // common * steps, self._limits)
        self._by_steps = self._with_lengths(lambda x: frames[x] * steps, self._limits, self.tie)

    def add_limit(self, limit: int) -> None:
        """From now on `min(T, limit)` counts as `T`. The model's checks must see to that."""
        if limit not in self._limits:
            self._limits.add(limit)
            self.set_frames(self.frames)
            raise Retimed

    def inputs_of(self, size: Size) -> list[str]:
        """The lengths on which `size` depends, when they are long."""
        return [name for name in symbols_in(self._apart(size)) if name in self.frames]

    def when_long(self, size: Size) -> Size:
        """`size` for a sequence that may end anywhere in a step."""
        return self._together(size) if len(self.inputs_of(size)) > 1 else self._apart(size)

    def fixed(self, size: Size) -> Size | None:
        """What `size` is for every long sequence, if that is one size."""
        return None if self._grows(size := self.when_long(size)) else size

    def sorted_checks(self, checks: Sequence[Check]) -> Checks:
        least, most, others = list[Size](), list[Check](), list[Check]()
        for check in dict.fromkeys(checks):
            # That two lengths differ is no matter of their being short.
            slack = {x: int(len(self.frames.keys() & symbols_in(x)) > 1) for x in check.margins}
            short = [x for x in check.margins if at_least(self._exact(x), slack[x])]
            least += short
            if margins := tuple(x for x in check.margins if x not in short):
                fails = any(at_least(-1, self._exact(x)) for x in margins)
                (most if fails else others).append(replace(check, margins=margins))
        return Checks(least, most, others)

    def values(self, size: Size) -> set[int]:
        """Those of a size that depends only on where in a step the sequence ends; else none."""
        inputs = self.inputs_of(size)
        if (
            len(inputs) > 1
            or not isinstance((growth := self.growth(size))[1], int)
            or growth[0] != 0
        ):
            return set()
        ends = [{name: n} for name in inputs for n in range(self._least[name])] or [{}]
        sizes = {substitute(self._apart(size), end) for end in ends}
        numbers = {size for size in sizes if isinstance(size, int)}
        return numbers if numbers == sizes else set()

    def growth(self, size: Size) -> tuple[Size, Size]:
        """`size` is `slope * n + start` after `n` steps. Steps are made longer until that is so."""
        size = self._by_steps(size)
        if (period := _period(size)) > 1 and max(self.frames.values()) * period < _LONG**2:
            self.set_frames({name: count * period for name, count in self.frames.items()})
            raise Retimed
        start = substitute(size, {_STEPS: -_LONG})
        slope = substitute(size, {_STEPS: 1 - _LONG}) - start
        is_linear = size == slope * (symbol(_STEPS) + _LONG) + start
        return (slope, start) if is_linear else (0, size)

    def tie(self, first: Size, second: Size) -> None:
        """Make two sizes grow alike, if they come from inputs whose rates are still free."""
        groups = [self._tied[x] for size in (first, second) for x in self.inputs_of(size)[:1]]
        if len(groups) < 2 or groups[0] is groups[1]:
            return
        a, b = (coefficient(self.growth(size)[0]) for size in (first, second))
        if a < 1 or b < 1:
            return
        both = groups[0] | groups[1]
        self._tied |= dict.fromkeys(both, both)
        if a != b:
            frames = {x: n * (b if x in groups[0] else a) for x, n in self.frames.items()}
            self.set_frames({name: n // gcd(*frames.values()) for name, n in frames.items()})
            raise Retimed

    def _grows(self, size: Size) -> bool:
        return any(name == _STEPS or name in self.frames for name in symbols_in(size))

    def _with_lengths(
        self,
        length: Callable[[str], Size],
        limits: Collection[int],
        meet: Callable[[Size, Size], None] | None = None,
    ) -> Callable[[Size], Size]:
        """Substitutes long lengths. `meet` hears of the sizes that a `min` or the like compares."""

        @cache
        def long(size: Size) -> Size:
            return map_atoms(size, long_atom)

        def long_atom(atom: Atom) -> Size:
            if atom.text in self.frames:
                return length(atom.text)
            if atom.text in self._abbreviations:
                return long(self._abbreviations[atom.text])
            if atom.function is None:
                return Expr((((atom,), 1),))
            arguments = [*map(long, atom.arguments)]
            growing = [x for x in atom.arguments if self._grows(long(x))]
            if not growing:
                return FUNCTIONS[atom.function](*arguments)
            if atom.function != "floordiv" and meet is not None:
                for pair in pairwise(growing):
                    meet(*pair)
            if atom.function == "min":
                arguments = [x for x in arguments if not is_endless(x)]
            return _with_batches(ON_LENGTHS[atom.function], arguments)

        def is_endless(size: Size) -> bool:
            return isinstance(size, int) and (size >= _ENDLESS or size in limits)

        return long


def map_atoms(size: Size, value: Callable[[Atom], Size]) -> Size:
    return total(scale * product(map(value, atoms)) for atoms, scale in terms_of(size))


def coefficient(size: Size) -> int:
    """The number in front of the first term: 3 for `3*B`."""
    return terms_of(size)[0][1] if size != 0 else 0


def _with_batches(function: Callable[..., Size], arguments: Sequence[Size]) -> Size:
    """Takes each symbol to be at least 1, since nothing matters of a batch that is empty."""
    names = {atom.text for x in arguments for atom in symbol_atoms(x) if atom.range[0] == 0}
    up, down = ({name: symbol(name) + shift for name in names} for shift in (1, -1))
    size = function(*(substitute(x, up) for x in arguments))
    return substitute(size, down)


def _period(size: Size) -> int:
    """A factor by which steps must be longer for `size` to grow evenly."""
    for atoms, _ in terms_of(size):
        for atom in atoms:
            match atom:
                case Atom(function="floordiv", arguments=(Expr() as x, int(divisor))) if (
                    _STEPS in x.symbols and _period(x) == 1
                ):
                    return divisor
                case _:
                    if (period := max(map(_period, atom.arguments), default=1)) > 1:
                        return period
    return 1
