"""Composition: the layout of `i -> a(offset + b(i))`.

`a` reads its index as digits, one per leaf. The composition is a layout when each digit is a linear
function of `b`'s coordinates, that is, when no step in `b` carries from one digit into the next.
So the digits are peeled off one by one: a leaf of `b` that runs through a digit and wraps round is
split at the wrap, and the digit's range is then proved to fit.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from rnnc.dialects.layout.facts import Facts
from rnnc.dialects.layout.layout import Layout, LayoutError, Leaf
from rnnc.dialects.symbolic import Size, exact_quotient, long_division, maximum, minimum


def merge_leaves(leaves: Sequence[Leaf]) -> list[Leaf]:
    """Drop leaves of extent 1, and join `(m,n):(s,m*s)` into `m*n:s`."""
    if any(extent == 0 for extent, _ in leaves):
        return [(0, 0)]
    merged: list[Leaf] = []
    for extent, stride in leaves:
        if merged and merged[-1][0] * merged[-1][1] == stride:
            merged[-1] = (merged[-1][0] * extent, merged[-1][1])
        elif extent != 1:
            merged.append((extent, stride))
    return merged


@lru_cache(maxsize=1 << 12, typed=True)
def compose_at(a: Layout, b: Layout, offset: Size = 0) -> tuple[Layout, Size]:
    """A layout `r` with the modes of `b`, and a `base`: `base + r(i) == a(offset + b(i))`.

    The caller vouches that every `offset + b(i)` lies in `[0, a.size)`. The strides of `b` may be
    anything: zero, negative or overlapping.
    """
    positive = [extent for extent, _ in (*a.leaves, *b.leaves)]
    if len(merge_leaves(a.leaves)) > 1:
        low, high = _span(offset, b.leaves, Facts(positive))
        positive += [low + 1, a.size - high]
    result, base = _compose(a, merge_leaves(a.leaves), b, offset, Facts(positive))
    return (result if result.rank == b.rank else Layout.of_modes([result])), base


def compose_extended(a: Layout, b: Layout) -> Layout:
    """`i -> a(b(i))`, where the last leaf of `a` goes on past its extent."""
    facts = Facts(extent for extent, _ in (*a.leaves, *b.leaves))
    digits = merge_leaves(a.leaves)
    if b.size != 0:
        low, high = _span(0, b.leaves, facts)
        if a.size == 0 or not facts.at_least(low, 0):
            reason = "it is empty" if a.size == 0 else f"index {low} may lie before its start"
            raise LayoutError(f"cannot compose {a} with {b}: {reason}")
        if a.leaves and a.leaves[-1][0] == 1 and not facts.at_least(a.size - 1, high):
            # A last leaf of extent 1 matters here: it is the one that goes on.
            digits = merge_leaves([*a.leaves[:-1], (2, a.leaves[-1][1])])
            return _compose(Layout.of_leaves(digits), digits, b, 0, facts)[0]
    return _compose(a, digits, b, 0, facts)[0]


@dataclass(frozen=True, slots=True)
class _Piece:
    """A leaf of `b`, or a part of one, while the digits of `a` are peeled off."""

    leaf: int
    extent: Size
    step: Size
    """What one step adds to the digits that remain."""
    stride: Size
    """What one step adds to the offset, through the digits already peeled off."""


def _compose(
    a: Layout, digits: Sequence[Leaf], b: Layout, offset: Size, facts: Facts
) -> tuple[Layout, Size]:
    if any(extent == 0 for extent, _ in b.leaves):
        return Layout(b.shape, b.map_sizes(lambda _: 0).stride), 0
    try:
        return _peel_digits(digits, b, offset, facts)
    except LayoutError as error:
        reason = error.message
    # Joined leaves of `b` can be split elsewhere. Unjoined leaves of `a` keep the proofs linear.
    joined = [Layout.of_leaves(merge_leaves(mode.leaves)) for mode in b.modes]
    coarse_b = Layout.of_modes(joined) if b.depth > 1 else b
    fine_a = [leaf for leaf in a.leaves if leaf[0] != 1]
    for other_digits, other_b in ((digits, coarse_b), (fine_a, b)):
        if (other_digits, other_b) != (digits, b):
            try:
                return _peel_digits(other_digits, other_b, offset, facts)
            except LayoutError:
                continue
    where = "" if offset == 0 else f" at {offset}"
    raise LayoutError(f"cannot compose {a} with {b}{where}: {reason}")


def _peel_digits(
    digits: Sequence[Leaf], b: Layout, offset: Size, facts: Facts
) -> tuple[Layout, Size]:
    pieces = [_Piece(n, e, 0 if e == 1 else step, 0) for n, (e, step) in enumerate(b.leaves)]
    base: Size = 0
    for radix, stride in digits[:-1]:
        offset, start, pieces = _peel_digit(radix, stride, offset, pieces, facts)
        base += start * stride

    # The last digit takes all that remains, so it cannot carry.
    stride = digits[-1][1] if digits else 0
    parts: list[list[Leaf]] = [[] for _ in b.leaves]
    for piece in pieces:
        parts[piece.leaf].append((piece.extent, piece.stride + piece.step * stride))
    return _replace_leaves(b, map(Layout.of_leaves, parts)), base + offset * stride


def _peel_digit(
    radix: Size, stride: Size, offset: Size, pieces: Sequence[_Piece], facts: Facts
) -> tuple[Size, Size, list[_Piece]]:
    """The rest of `offset`, its lowest digit, and the pieces with that digit accounted for."""
    reason = f"cannot prove where index {offset} lies within a mode of extent {radix}"
    for rest, start in _divisions(offset, radix):
        if not facts.within(start, start, radix):
            continue
        moves = [move for piece in pieces for move in _moves(piece, start, radix, facts)]
        low, high = _span(start, [(piece.extent, move) for piece, move in moves], facts)
        if facts.within(low, high, radix):
            return rest, start, [replace(p, stride=p.stride + move * stride) for p, move in moves]
        reason = (
            f"its modes may carry into each other: together they reach from {low} to {high}"
            f" in a mode of extent {radix}"
        )
    raise LayoutError(reason)


def _moves(piece: _Piece, start: Size, radix: Size, facts: Facts) -> list[tuple[_Piece, Size]]:
    """Split `piece` into parts that each move a digit steadily, and tell by how much."""
    if piece.step == 0:
        return [(piece, 0)]
    divisions = list(_divisions(piece.step, radix))
    for step, move in divisions:
        if facts.within(*_span(start, [(piece.extent, move)], facts), radix):
            return [(replace(piece, step=step), move)]
    for step, move in divisions:
        run = _steps_before_wrap(start, move, radix, facts)
        if run is not None and run != 1 and (laps := exact_quotient(piece.extent, run)) is not None:
            outer = _Piece(piece.leaf, laps, piece.step * run, piece.stride * run)
            inner = replace(piece, extent=run, step=step)
            return [(inner, move), *_moves(outer, start, radix, facts)]
    raise LayoutError(
        f"cannot prove that {piece.extent} steps of {piece.step} from {start} stay within a mode"
        f" of extent {radix}, or divide it evenly"
    )


def _steps_before_wrap(start: Size, move: Size, radix: Size, facts: Facts) -> Size | None:
    if isinstance(start, int) and isinstance(move, int) and isinstance(radix, int):
        return len(range(start, radix if move > 0 else -1, move))
    for distance in (move, -move):
        if facts.at_least(distance, 1):
            return exact_quotient(radix, distance)
    return None


def _divisions(size: Size, radix: Size) -> Iterator[tuple[Size, Size]]:
    """Likely ways to write `size == high * radix + low`. The caller proves the one it picks."""
    quotient, _ = long_division(size, radix)
    highs = [quotient, quotient + 1]
    if not isinstance(size, int) or not isinstance(radix, int):
        highs += [quotient - 1, 0]
    if isinstance(radix, int):
        highs.append(size // radix)
    return ((high, size - high * radix) for high in dict.fromkeys(highs))


def _span(start: Size, leaves: Sequence[Leaf], facts: Facts) -> tuple[Size, Size]:
    """The lowest and highest offsets of `leaves` from `start`, with signs taken from `facts`."""
    low = high = start
    for extent, stride in leaves:
        if facts.at_least(stride, 0):
            high += (extent - 1) * stride
        elif facts.at_least(0, stride):
            low += (extent - 1) * stride
        else:
            low += (extent - 1) * minimum(stride, 0)
            high += (extent - 1) * maximum(stride, 0)
    return low, high


def _replace_leaves(layout: Layout, replacements: Iterator[Layout]) -> Layout:
    if not isinstance(layout.shape, tuple):
        return next(replacements)
    return Layout.of_modes([_replace_leaves(mode, replacements) for mode in layout.modes])
