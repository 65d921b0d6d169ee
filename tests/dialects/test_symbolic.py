"""Symbolic sizes against Python's integers, on random expressions."""

import itertools
import operator
import random

import pytest
from xdsl.context import Context
from xdsl.parser import Parser
from xdsl.utils.exceptions import ParseError

from rnnc.dialects.size_syntax import SizeParser
from rnnc.dialects.symbolic import (
    at_least,
    bounds,
    broadcast,
    ceildiv,
    clamp,
    differ,
    exact_quotient,
    floordiv,
    format_size,
    is_nonzero,
    long_division,
    maximum,
    minimum,
    operand,
    substitute,
    symbol,
    symbols_in,
)

B, T, s0 = symbol("B"), symbol("T"), operand(0)
POINTS = [
    {"B": b, "T": t, "s0": s}
    for b, t, s in itertools.product((0, 1, 2, 5), (0, 1, 2, 3, 4, 7, 12), (-7, -1, 0, 1, 4))
]
SHARED = (operator.add, operator.add, operator.sub, operator.sub, operator.mul)
TOTAL = [*((function, function) for function in SHARED), (minimum, min), (maximum, max)]
DIVISIONS = [
    (floordiv, operator.floordiv),
    (floordiv, operator.floordiv),
    (operator.mod, operator.mod),
]


def _random_size(rng, depth=3):
    """A size, and its value at each of `POINTS`: None where it divides by zero."""
    if depth == 0 or rng.random() < 0.1:
        if rng.random() < 0.35:
            constant = rng.randint(-3, 8)
            return constant, [constant] * len(POINTS)
        name = rng.choice(["B", "T", "T", "s0"])
        return symbol(name), [point[name] for point in POINTS]
    divides = rng.random() < 0.35
    build, evaluate = rng.choice(DIVISIONS if divides else TOTAL)
    (left, lefts), (right, rights) = _random_size(rng, depth - 1), _random_size(rng, depth - 1)
    if divides and (isinstance(right, int) or rng.random() < 0.7):
        right = rng.choice([-2, 1, 2, 2, 3, 4, 6])
        rights = [right] * len(POINTS)
    return build(left, right), [
        None if a is None or b is None or (divides and b == 0) else evaluate(a, b)
        for a, b in zip(lefts, rights, strict=True)
    ]


def _parse(text):
    return SizeParser(Parser(Context(), text)).parse()


def test_simplification_keeps_values_and_bounds_hold_them():
    rng = random.Random(0)
    for _ in range(600):
        size, values = _random_size(rng)
        low, high = bounds(size)
        assert all(low <= value <= high for value in values if value is not None), size
        for point, value in rng.sample(list(zip(POINTS, values, strict=True)), 8):
            assert value is None or substitute(size, point) == value, (size, point)


def test_proofs_are_sound():
    rng, proved = random.Random(1), 0
    for _ in range(1500):
        (a, lefts), (b, rights) = _random_size(rng, 2), _random_size(rng, 2)
        margins = [x - y for x, y in zip(lefts, rights, strict=True) if None not in (x, y)]
        if margins:
            # The tightest false claim is the one most likely to slip through.
            assert not at_least(a, b + min(margins) + 1), (a, b)
            assert not differ(a, b + rng.choice(margins)), (a, b)
            proved += at_least(a, b + min(margins))
    assert proved > 150


def test_substitution_in_two_steps():
    rng = random.Random(2)
    for _ in range(200):
        size, values = _random_size(rng)
        point, value = rng.choice(list(zip(POINTS, values, strict=True)))
        swapped = substitute(size, {"B": T, "T": B, "s0": s0 - 3})
        moved = {"B": point["T"], "T": point["B"], "s0": point["s0"] + 3}
        assert value is None or substitute(swapped, moved) == value, size


def test_polynomial_division():
    rng = random.Random(3)
    for _ in range(400):
        a, b = _random_size(rng, 2)[0], _random_size(rng, 2)[0]
        quotient, remainder = long_division(a, b)
        assert quotient * b + remainder == a
        assert exact_quotient(a * b, b) == (None if b == 0 else a)
    assert exact_quotient(2 * T + 1, 2) is None
    assert exact_quotient(T, B) is None


def test_text_round_trips():
    rng = random.Random(4)
    for _ in range(300):
        size = _random_size(rng)[0]
        assert _parse(format_size(size)) == size
    assert format_size(2 * T - minimum(B, 3), str.lower) == "2*t - min(b, 3)"
    assert symbols_in(T // 2, B * T) == ["T", "B"]


@pytest.mark.parametrize("text", ["", "T +", "min(T)", "floordiv(T, 2, 3)", "%x"])
def test_bad_text_is_a_parse_error(text):
    with pytest.raises(ParseError):
        _parse(text)


def test_ceildiv_is_nonzero_and_broadcast():
    for t, b in itertools.product(range(9), range(1, 5)):
        point = {"T": t, "B": b, "s0": t - 4}
        assert substitute(ceildiv(T, B), point) == -(-t // b)
        assert substitute(ceildiv(2 * T + 1, 6), point) == -(-(2 * t + 1) // 6)
        assert substitute(is_nonzero(s0), point) == (t != 4)
    for t, b, expected in [(1, 4, 4), (4, 1, 4), (3, 3, 3), (1, 1, 1), (0, 1, 0), (1, 0, 0)]:
        assert substitute(broadcast(T, B), {"T": t, "B": b}) == expected
    assert (broadcast(T, 1, T), broadcast(T, 4), broadcast()) == (T, 4, 1)


@pytest.mark.parametrize(
    ("size", "simplified"),
    [
        ((T + B) * (T - B) + B * B, T * T),
        (T + 3 - T, 3),
        ((4 * T + 3) // 4, T),
        (T // 2 // 3, T // 6),
        ((2 * T + 1) // 4, T // 2),
        ((B * T + B) // B, T + 1),
        (ceildiv(B * T, B), T),
        ((16 * T + 5) % 16, 5),
        (minimum(T, 3) // 4, 0),
        (maximum(T, 0), T),
        (minimum(T, T + 1, minimum(T, B)), minimum(B, T)),
        (clamp(T, 0, T + 2), T),
    ],
)
def test_normal_form(size, simplified):
    assert size == simplified


@pytest.mark.parametrize(
    ("size", "floor"),
    [
        (T, T // 2),
        (3, T % 4),
        (T % 4, 0),
        (16 * ceildiv(T, 16), T),
        (T + 15, 16 * ceildiv(T, 16)),
        (T, clamp(s0, 0, T)),
        (maximum(T, B), minimum(T, B)),
        (T * B + T, T),
    ],
)
def test_everyday_facts_are_proved(size, floor):
    assert at_least(size, floor)
