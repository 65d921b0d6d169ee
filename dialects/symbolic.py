"""Symbolic sizes: integer polynomials over symbols, `floordiv`, `min`, `max` and `broadcast`.

A `Size` is a plain `int` whenever it is constant, and expressions are kept in a normal form, so
`a == b` proves two sizes equal. `a != b` proves nothing: use `at_least` or `differ`.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from numbers import Integral
from typing import NamedTuple, TypeAlias

Interval: TypeAlias = tuple[float, float]


class Atom(NamedTuple):
    """A symbol, or a function of sizes that polynomial arithmetic cannot look into."""

    text: str
    function: str | None = None
    arguments: tuple[Size, ...] = ()
    range: Interval = (0, math.inf)


Monomial: TypeAlias = tuple[Atom, ...]
Terms: TypeAlias = tuple[tuple[Monomial, int], ...]


class Expr:
    """A size that is not constant. Build one with `symbol` and arithmetic."""

    def __init__(self, terms: Terms):
        self.terms = terms
        self._hash = hash(terms)

    @cached_property
    def symbols(self) -> Sequence[str]:
        return [*{atom.text: None for atom in symbol_atoms(self)}]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expr) and self.terms == other.terms

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return format_size(self)

    def __add__(self, other: Size) -> Size:
        if not _is_size(other):
            return NotImplemented
        return self if other == 0 else _from_terms((*self.terms, *terms_of(other)))

    def __mul__(self, other: Size) -> Size:
        if not _is_size(other):
            return NotImplemented
        if isinstance(other, int):  # Scaling keeps the terms in order.
            return Expr(tuple((monomial, c * other) for monomial, c in self.terms)) if other else 0
        return _from_terms(
            (tuple(sorted(left + right)), a * b)
            for left, a in self.terms
            for right, b in terms_of(other)
        )

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Size:
        return self * -1

    def __sub__(self, other: Size) -> Size:
        return self + -other if _is_size(other) else NotImplemented

    def __rsub__(self, other: Size) -> Size:
        return -self + other

    def __floordiv__(self, other: Size) -> Size:
        return floordiv(self, other)

    def __rfloordiv__(self, other: Size) -> Size:
        return floordiv(other, self)

    def __mod__(self, other: Size) -> Size:
        return self - floordiv(self, other) * other

    def __rmod__(self, other: Size) -> Size:
        return other - floordiv(other, self) * self


Size: TypeAlias = int | Expr


def _is_size(value: object) -> bool:
    return isinstance(value, (Expr, int, Integral))


def terms_of(size: Size) -> Terms:
    """The (monomial, coefficient) pairs of `size`, highest degree first."""
    if isinstance(size, Expr):
        return size.terms
    return (((), size),) if size else ()


def _from_terms(terms: Iterable[tuple[Monomial, int]]) -> Size:
    sums: dict[Monomial, int] = {}
    for monomial, coefficient in terms:
        sums[monomial] = sums.get(monomial, 0) + coefficient
    kept = sorted((term for term in sums.items() if term[1]), key=lambda t: (-len(t[0]), t[0]))
    if not kept or not kept[0][0]:
        return kept[0][1] if kept else 0
    return Expr(tuple(kept))


def _from_atom(atom: Atom) -> Expr:
    return Expr((((atom,), 1),))


def factors_of(monomial: Monomial) -> list[Expr]:
    return list(map(_from_atom, monomial))


def as_atom(size: Size) -> Atom | None:
    match terms_of(size):
        case (((atom,), 1),):
            return atom
        case _:
            return None


def symbol(name: str, signed: bool = False) -> Expr:
    """An unknown integer, never negative unless `signed` or an operand's name (`s0`, `s1`...)."""
    signed = signed or operand_position(name) is not None
    return _from_atom(Atom(name, range=(-math.inf if signed else 0, math.inf)))


def operand(position: int) -> Expr:
    """The symbol by which an op's attribute refers to one of the op's size operands."""
    return symbol(f"s{position}")


def operand_position(name: str) -> int | None:
    return int(name[1:]) if re.fullmatch(r"s\d+", name) else None


def _apply(function: str, arguments: Iterable[Size], range: Interval) -> Expr:
    arguments = tuple(arguments)
    text = f"{function}({', '.join(map(format_size, arguments))})"
    return _from_atom(Atom(text, function, arguments, range))


def total(sizes: Iterable[Size]) -> Size:
    """As `sum`, which would sort the terms again for each size."""
    return _from_terms(term for size in sizes for term in terms_of(size))


def product(sizes: Iterable[Size]) -> Size:
    result: Size = 1
    for size in sizes:
        result = size if result == 1 else result * size
    return result


@lru_cache(maxsize=1 << 12, typed=True)
def long_division(numerator: Size, denominator: Size) -> tuple[Size, Size]:
    """Polynomials with `numerator == quotient * denominator + remainder`.

    The remainder has as few terms as can be, but its value may be negative or large.
    """
    if denominator == 0:
        return 0, numerator
    if isinstance(numerator, int) and isinstance(denominator, int):
        return divmod(numerator, denominator)
    divisor, scale = terms_of(denominator)[0]
    quotient: Size = 0
    remainder: Size = 0
    while numerator != 0:
        monomial, coefficient = terms_of(numerator)[0]
        times = abs(coefficient) // abs(scale) * (1 if coefficient * scale > 0 else -1)
        if times and Counter(divisor) <= Counter(monomial):
            term = _from_terms([(tuple((Counter(monomial) - Counter(divisor)).elements()), times)])
            quotient, numerator = quotient + term, numerator - term * denominator
        else:
            term = _from_terms([(monomial, coefficient)])
            remainder, numerator = remainder + term, numerator - term
    return quotient, remainder


def exact_quotient(numerator: Size, denominator: Size) -> Size | None:
    """The polynomial `q` with `q * denominator == numerator`, if there is one."""
    quotient, remainder = long_division(numerator, denominator)
    return quotient if remainder == 0 and denominator != 0 else None


def floordiv(numerator: Size, denominator: Size) -> Size:
    """Division that rounds down. Dividing by zero gives an arbitrary size, never a trap."""
    if denominator == 0:
        return 0
    if isinstance(denominator, Expr):
        if (quotient := exact_quotient(numerator, denominator)) is not None:
            return quotient
        natural = at_least(numerator, 0) and at_least(denominator, 0)
        return _apply("floordiv", (numerator, denominator), (0 if natural else -math.inf, math.inf))
    if isinstance(numerator, int):
        return numerator // denominator
    if denominator < 0:
        return floordiv(-numerator, -denominator)

    # floordiv(d * whole + rest, d) = whole + floordiv(rest, d)
    whole = _from_terms(
        (monomial, coefficient // denominator)
        for monomial, coefficient in numerator.terms
        if not monomial or coefficient % denominator == 0
    )
    rest = numerator - whole * denominator
    low, high = (b if math.isinf(b) else b // denominator for b in bounds(rest))
    if low == high:
        return whole + int(low)
    constant = dict(terms_of(rest)).get((), 0)
    factor = math.gcd(denominator, *(c for monomial, c in terms_of(rest) if monomial))
    if factor > 1:
        reduced = _from_terms((monomial, c // factor) for monomial, c in terms_of(rest))
        return whole + floordiv(reduced, denominator // factor)
    match as_atom(rest - constant):
        case Atom(function="floordiv", arguments=(inner, int(first))):
            return whole + floordiv(inner + constant * first, first * denominator)
        case _:
            return whole + _apply("floordiv", (rest, denominator), (low, high))


def ceildiv(numerator: Size, denominator: Size) -> Size:
    """Division by a positive size that rounds up."""
    if (quotient := exact_quotient(numerator, denominator)) is not None:
        return quotient
    return floordiv(numerator + denominator - 1, denominator)


def _flattened(function: str, sizes: Iterable[Size]) -> list[Size]:
    flat: set[Size] = set()
    for size in sizes:
        atom = as_atom(size)
        flat.update(atom.arguments if atom is not None and atom.function == function else (size,))
    return sorted(flat, key=lambda size: (isinstance(size, int), format_size(size)))


def _extreme(function: str, sizes: Sequence[Size], beats: Callable[[Size, Size], bool]) -> Size:
    pick = min if function == "min" else max
    if len(numbers := [size for size in sizes if isinstance(size, int)]) == len(sizes):
        return pick(numbers)
    kept: list[Size] = []
    for size in _flattened(function, sizes):
        if not any(beats(other, size) for other in kept):
            kept = [*(other for other in kept if not beats(size, other)), size]
    if len(kept) == 1:
        return kept[0]
    lows, highs = zip(*map(bounds, kept), strict=True)
    return _apply(function, kept, (pick(lows), pick(highs)))


@lru_cache(maxsize=1 << 12)
def maximum(*sizes: Size) -> Size:
    return _extreme("max", sizes, at_least)


@lru_cache(maxsize=1 << 12)
def minimum(*sizes: Size) -> Size:
    return _extreme("min", sizes, lambda a, b: at_least(b, a))


def clamp(size: Size, low: Size, high: Size) -> Size:
    return minimum(maximum(size, low), high)


def broadcast(*sizes: Size) -> Size:
    """The size that `sizes` broadcast to, provided that they do: any of them that is not 1."""
    others = [size for size in _flattened("broadcast", sizes) if size != 1]
    if len(others) > 1 and isinstance(others[-1], Expr):
        return _apply("broadcast", others, (0, max(bounds(size)[1] for size in others)))
    return others[-1] if others else 1


def is_nonzero(size: Size) -> Size:
    """1 where `size != 0`, else 0: the building block of conditional sizes."""
    return minimum(maximum(size, -size), 1)


FUNCTIONS: Mapping[str, Callable[..., Size]] = {
    "floordiv": floordiv,
    "min": minimum,
    "max": maximum,
    "broadcast": broadcast,
}


def bounds(size: Size) -> Interval:
    """An interval that holds every value of `size`."""
    low = high = 0
    for monomial, coefficient in terms_of(size):
        ends: list[float] = [coefficient]
        for atom in monomial:
            ends = [a * b if a and b else 0 for a in (min(ends), max(ends)) for b in atom.range]
        low, high = low + min(ends), high + max(ends)
    return low, high


def at_least(size: Size, floor: Size) -> bool:
    """Whether `size >= floor` can be proved."""
    margin = size - floor
    if isinstance(margin, int):
        return margin >= 0
    # The search grows as the number of atoms to the power of its depth.
    atoms = atom_count(margin)
    return _is_natural(margin, 4 if atoms <= 12 else 2 if atoms <= 24 else 1)


def differ(a: Size, b: Size) -> bool:
    """Whether `a != b` can be proved."""
    return at_least(a, b + 1) or at_least(b, a + 1)


@lru_cache(maxsize=1 << 14)
def _is_natural(size: Size, depth: int) -> bool:
    """Prove `size >= 0` by replacing a function with its bounds, up to `depth` times."""
    low, high = bounds(size)
    if low >= 0 or high < 0 or depth == 0:
        return low >= 0
    for monomial, coefficient in terms_of(size):
        if len(monomial) != 1:
            continue
        rest = size - _from_atom(monomial[0]) * coefficient
        match monomial[0]:
            case Atom(function="min" | "max" as function, arguments=arguments):
                enough = any if (function == "max") == (coefficient > 0) else all
                if enough(_is_natural(rest + a * coefficient, depth - 1) for a in arguments):
                    return True
            case Atom(function="floordiv", arguments=(numerator, int(divisor))):
                worst = numerator - (divisor - 1 if coefficient > 0 else 0)
                if _is_natural(rest * divisor + worst * coefficient + divisor - 1, depth - 1):
                    return True
            case _:
                pass
    return False


def symbol_atoms(size: Size) -> Iterator[Atom]:
    """Each appearance of a symbol in `size`."""
    for monomial, _ in terms_of(size):
        for atom in monomial:
            if atom.function is None:
                yield atom
            for argument in atom.arguments:
                yield from symbol_atoms(argument)


@lru_cache(maxsize=1 << 14)
def atom_count(size: Size) -> int:
    """How many symbols and functions are written in `size`."""
    atoms = (atom for monomial, _ in terms_of(size) for atom in monomial)
    return sum(1 + sum(map(atom_count, atom.arguments)) for atom in atoms)


def symbols_in(*sizes: Size) -> list[str]:
    """The names of the symbols in `sizes`, in order of appearance."""
    return [*{name: None for size in sizes if isinstance(size, Expr) for name in size.symbols}]


def substitute(size: Size, values: Mapping[str, Size]) -> Size:
    """Replace the symbols named in `values`, all at once."""
    if isinstance(size, int) or values.keys().isdisjoint(size.symbols):
        return size

    def replace(atom: Atom) -> Size:
        if atom.function is None:
            return values.get(atom.text, _from_atom(atom))
        arguments = tuple(substitute(argument, values) for argument in atom.arguments)
        unchanged = arguments == atom.arguments
        return _from_atom(atom) if unchanged else FUNCTIONS[atom.function](*arguments)

    values_of = {
        atom: replace(atom) for atom in {a for monomial, _ in size.terms for a in monomial}
    }
    return _from_terms(
        (monomial, coefficient * factor)
        for old, coefficient in size.terms
        for monomial, factor in terms_of(product(values_of[atom] for atom in old))
    )


def format_size(size: Size, rename: Callable[[str], str] | None = None) -> str:
    """`2*T + 5`, with each symbol's name passed through `rename`."""

    def format_atom(atom: Atom) -> str:
        if rename is None:
            return atom.text
        if atom.function is None:
            return rename(atom.text)
        return f"{atom.function}({', '.join(format_size(a, rename) for a in atom.arguments)})"

    text = ""
    for monomial, coefficient in terms_of(size):
        factors = [format_atom(atom) for atom in monomial]
        if abs(coefficient) != 1 or not factors:
            factors.insert(0, str(abs(coefficient)))
        signs = (" + ", " - ") if text else ("", "-")
        text += signs[coefficient < 0] + "*".join(factors)
    return text or "0"
