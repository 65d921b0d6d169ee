"""Each law by brute force: a result must obey it, and ordinary operands must not be refused."""

import itertools
import random

import pytest

from rnnc.dialects.layout import (
    Layout,
    LayoutError,
    coalesce,
    complement,
    composition,
    left_inverse,
    logical_divide,
    logical_product,
    right_inverse,
    tiled_divide,
    zipped_divide,
    zipped_product,
)
from rnnc.dialects.symbolic import ceildiv, substitute, symbol
from tests.dialects.layout.random_layouts import (
    arbitrary,
    bind,
    extended,
    injective,
    mode_sizes,
    offsets,
)

B, T = map(symbol, "BT")


def _attempt(function, *arguments):
    try:
        return function(*arguments)
    except LayoutError:
        return None


def _check_coalesce(result, layout):
    assert offsets(result) == offsets(layout)


def _check_composition(result, a, b):
    assert offsets(result) == [extended(a, index) for index in offsets(b)]
    assert b.depth == 0 or mode_sizes(result) == mode_sizes(b)


def _check_complement(result, layout, size):
    places = offsets(result)
    assert places == sorted(set(places))
    covered = [place + offset for place in places for offset in set(offsets(layout))]
    assert sorted(covered) == list(range(len(covered)))
    assert len(covered) >= size


def _places(layout, count):
    """Where copies of `layout` start, if each takes the first offset that is still free."""
    places, taken, image = [], set(), offsets(layout)
    for place in itertools.count():
        if len(places) == count:
            break
        if place not in taken:
            places.append(place)
            taken.update(place + offset for offset in image)
    return places


def _check_divide(result, layout, tile):
    inner, outer = mode_sizes(result)
    indices = [place + index for place in _places(tile, outer) for index in offsets(tile)]
    assert inner == tile.size
    assert set(indices) >= set(range(layout.size))
    assert offsets(result) == [extended(layout, index) for index in indices]


def _check_product(result, layout, copies):
    places = _places(layout, copies.cosize)
    assert result[0] == layout
    assert min(offsets(copies)) == 0
    assert offsets(result[1]) == [places[index] for index in offsets(copies)]


def _check_right_inverse(result, layout):
    table = offsets(layout)
    assert [table[index] for index in offsets(result)] == list(range(result.size))


def _check_left_inverse(result, layout):
    assert [result(offset) for offset in offsets(layout)] == list(range(layout.size))


# Each function, its law, and the kinds of its operands.
LAWS = [
    (coalesce, _check_coalesce, "L"),
    (composition, _check_composition, "LL"),
    (complement, _check_complement, "Ln"),
    (logical_divide, _check_divide, "LL"),
    (logical_product, _check_product, "LL"),
    (right_inverse, _check_right_inverse, "L"),
    (left_inverse, _check_left_inverse, "L"),
]
each_law = pytest.mark.parametrize(
    ("function", "check", "kinds"), LAWS, ids=[law[0].__name__ for law in LAWS]
)


@each_law
def test_law(function, check, kinds):
    rng, accepted = random.Random(0), 0
    for _ in range(1000):
        makers = [rng.choice([arbitrary, injective]) for _ in kinds]
        operands = [
            make(rng, most=3) if kind == "L" else rng.randint(1, 100)
            for kind, make in zip(kinds, makers, strict=True)
        ]
        if (result := _attempt(function, *operands)) is not None:
            check(result, *operands)
            accepted += 1
    assert accepted > 400


@each_law
def test_law_with_symbolic_sizes(function, check, kinds):
    rng, accepted = random.Random(1), 0
    extents, strides = [2, 3, T, B, 2 * T, T + 1], [0, 1, 1, 2, -1, T, B, T * B, T - 2]

    def operand(kind):
        if kind == "n":
            return rng.choice(extents) * rng.choice(extents)
        if rng.random() < 0.7:
            return injective(rng, gaps=(1, 1, 1, 2, T), extents=extents, most=2)
        return Layout.of_leaves((rng.choice(extents), rng.choice(strides)) for _ in range(2))

    for _ in range(150):
        operands = list(map(operand, kinds))
        if (result := _attempt(function, *operands)) is None:
            continue
        accepted += 1
        for t, b in [(0, 2), (1, 1), (1, 2), (2, 1), (3, 2)]:
            values = {"T": t, "B": b}
            bound = [
                (bind if kind == "L" else substitute)(entry, values)
                for kind, entry in zip(kinds, operands, strict=True)
            ]
            if any((entry.size if isinstance(entry, Layout) else entry) == 0 for entry in bound):
                continue
            check(bind(result, values), *bound)
    assert accepted > 30


def test_coalesce_leaves_nothing_to_join():
    rng = random.Random(2)
    for _ in range(300):
        layout = arbitrary(rng)
        leaves = coalesce(layout).leaves
        assert leaves == ((1, 0),) or all(extent > 1 for extent, _ in leaves)
        assert all(m * s != t for (m, s), (_, t) in itertools.pairwise(leaves))
        by_mode = coalesce(layout, (1,) * layout.rank)
        assert (mode_sizes(by_mode), offsets(by_mode)) == (mode_sizes(layout), offsets(layout))


def test_powers_of_two_are_never_refused():
    rng = random.Random(3)
    for _ in range(200):
        a, b = (injective(rng, gaps=(1, 2), extents=(1, 2, 4), most=3) for _ in range(2))
        _check_composition(composition(a, b), a, b)
        _check_divide(logical_divide(a, b), a, b)
        _check_product(logical_product(a, b), a, b)


def test_injective_layouts_have_complements_and_inverses():
    rng = random.Random(4)
    for _ in range(200):
        layout = injective(rng)
        _check_complement(complement(layout), layout, layout.cosize)
        _check_left_inverse(left_inverse(layout), layout)
        image = set(offsets(layout))
        assert right_inverse(layout).size == next(n for n in itertools.count() if n not in image)


def test_padded_rows_have_a_left_inverse_but_no_complement():
    layout = Layout((3, 2), (1, 4))
    _check_left_inverse(left_inverse(layout), layout)
    with pytest.raises(LayoutError, match="4 is not a multiple of 3"):
        complement(layout, 8)


def test_regrouped_forms_address_the_same_elements():
    layout, tiler = Layout((6, 8, 3), (8, 1, 48)), (3, Layout(2, 4))
    zipped, tiled = zipped_divide(layout, tiler), tiled_divide(layout, tiler)
    for r, c, down, across, k in itertools.product(*map(range, (3, 2, 2, 4, 3))):
        expected = 8 * (r + 3 * down) + (4 * c + across) + 48 * k
        assert zipped((r, c), (down, across, k)) == tiled((r, c), down, across, k) == expected
    assert str(zipped_product(Layout((2, 3, 5)), (4,))) == "((2),(4,3,5)):((1),(2,2,6))"


def test_symbolic_results():
    assert coalesce(Layout((T, (B, 3)))) == Layout(3 * B * T)
    assert logical_divide(Layout(T, B), 16) == Layout((16, ceildiv(T, 16)), (B, 16 * B))
    assert complement(Layout(B, T), B * T) == Layout(T, 1)
    assert right_inverse(Layout.row_major((T, B))) == Layout((B, T), (T, 1))
    assert left_inverse(Layout.row_major((T, B))) == Layout((B, T), (T, 1))
    assert logical_product(Layout(T), B) == Layout((T, B), (1, T))


def test_empty_layouts():
    empty = Layout((0, 3))
    assert coalesce(empty).size == right_inverse(empty).size == left_inverse(empty).size == 0
    assert mode_sizes(composition(Layout((2, 2), (2, 1)), empty)) == [0, 3]
    assert mode_sizes(logical_divide(empty, 4)) == [4, 0]


@pytest.mark.parametrize(
    ("function", "operands", "message"),
    [
        (composition, ["(6,2):(8,2)", "8:1"], "8 steps of 1 .* extent 6"),
        (composition, ["(6,2):(1,7)", "(3,2):(2,3)"], "carry into each other"),
        (composition, ["(T,2):(2,1)", "4:1"], "cannot prove .* extent T"),
        (composition, ["8:1", "2:-1"], "index -1 may lie before"),
        (composition, ["8:1", "2:T-2"], "may lie before"),
        (composition, ["0:1", "2:1"], "it is empty"),
        (complement, ["(2,2):(1,1)"], "overlap"),
        (complement, ["4:-1"], "stride -1 is positive"),
        (complement, ["4:T"], "stride T is positive"),
        (complement, ["0:1"], "empty"),
        (left_inverse, ["(2,2):(0,1)"], "stride 0 is positive"),
        (left_inverse, ["(2,2):(2,5)"], "2 does not divide 5"),
    ],
)
def test_refusals_name_the_condition(function, operands, message):
    with pytest.raises(LayoutError, match=message):
        function(*map(Layout.parse, operands))


def test_a_tiler_longer_than_the_rank_is_refused():
    with pytest.raises(LayoutError, match="3 entries for the 2 modes"):
        zipped_divide(Layout((4, 4)), (2, 2, 2))
