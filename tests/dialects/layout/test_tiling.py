import itertools
import random

import numpy as np
import pytest

from rnnc.dialects.layout import (
    Layout,
    LayoutError,
    local_partition,
    local_tile,
    pad_to_multiple,
    slice_layout,
    split_mode,
)
from rnnc.dialects.symbolic import ceildiv, substitute, symbol
from tests.dialects.layout.random_layouts import arbitrary, bind, mode_sizes, offsets

B, T, i, j, k = map(symbol, "BTijk")


def _table(layout, offset=0):
    return np.reshape(offsets(layout), mode_sizes(layout), order="F") + offset


def _random_range(rng):
    start, stop = (rng.choice([None, *range(-5, 6)]) for _ in range(2))
    return slice(start, stop, rng.choice([None, 2, -1, -3]))


def test_slices_agree_with_numpy():
    rng = random.Random(0)
    for _ in range(600):
        layout = arbitrary(rng)
        selection = [rng.choice([None, rng.randrange(m.size), _random_range(rng)]) for m in layout]
        try:
            part = slice_layout(layout, tuple(selection))
        except LayoutError:
            assert any(type(s) is slice and m.depth for s, m in zip(selection, layout, strict=True))
            continue
        expected = _table(layout)[tuple(slice(None) if s is None else s for s in selection)]
        assert np.array_equal(_table(*part), expected)


def test_ranges_of_symbolic_modes():
    rng, layout = random.Random(1), Layout((T, 3), (3, 1))
    for _ in range(100):
        selection = (_random_range(rng), 1)
        part, offset = slice_layout(layout, selection)
        for values in ({"T": n} for n in range(7)):
            found = _table(bind(part, values), substitute(offset, values))
            assert np.array_equal(found, _table(bind(layout, values))[selection])


def test_local_tile():
    layout = Layout((16, 4, 4))
    assert local_tile(layout, (2, 4, 2), (i, 0, k)) == (
        Layout((2, 4, 2), (1, 16, 64)),
        2 * i + 128 * k,
    )
    table = _table(layout)
    for x, y, z in itertools.product(range(8), range(2), range(2)):
        expected = table[2 * x : 2 * x + 2, 2 * y : 2 * y + 2, 2 * z : 2 * z + 2]
        assert np.array_equal(_table(*local_tile(layout, (2, 2, 2), (x, y, z))), expected)
    strip = Layout((6, 16, ceildiv(B, 16)), (B, 1, 16))
    assert local_tile(Layout.row_major((T, B)), (6, 16), (i, None)) == (strip, 6 * B * i)


@pytest.mark.parametrize("workers", [(1, 1), (2, 3), (3, 4), (7, 5)])
def test_partitions_are_contiguous_and_cover_once(workers):
    layout, (rows, columns) = Layout.row_major((5, 6)), workers
    chunks = [
        [_table(*local_partition(layout, workers, r + rows * c)) for c in range(columns)]
        for r in range(rows)
    ]
    assert np.array_equal(np.block(chunks), _table(layout))
    assert chunks[0][0].shape == (-(-5 // rows), -(-6 // columns))


def test_partitions_of_symbolic_and_nested_modes():
    assert local_partition(Layout(4 * T, 2), 4, j) == (Layout(T, 2), 2 * T * j)
    chunk, offset = local_partition(Layout(T), 3, j)
    for size in range(8):
        points = [{"T": size, "j": worker} for worker in range(3)]
        parts = [_table(bind(chunk, p), substitute(offset, p)) for p in points]
        assert list(np.concatenate(parts)) == list(range(size))
    layout, workers = Layout(((4, 4), 2)), ((2, 2), 2)
    assert local_partition(layout, workers, 5) == local_partition(layout, workers, ((1, 0), 1))


def test_padding_keeps_offsets_and_adds_no_more_than_it_must():
    rng = random.Random(2)
    for _ in range(200):
        layout = arbitrary(rng)
        tile = tuple(rng.randint(1, 6) for _ in layout)
        padded = pad_to_multiple(layout, tile)
        for old, new, extent in zip(layout, padded, tile, strict=True):
            assert offsets(new)[: old.size] == offsets(old)
            step = old.size // old.leaves[-1][0]
            assert new.size == next(n for n in itertools.count(old.size, step) if n % extent == 0)
    assert pad_to_multiple(Layout((T, 3)), (8,)) == Layout((8 * ceildiv(T, 8), 3), (1, T))


def test_split_mode():
    assert str(split_mode(Layout.row_major((6, 8)), 1, 4)) == "(6,(4,2)):(8,(1,4))"
    assert str(split_mode(Layout((3, (2, 8 * T))), (1, 1), 8)) == "(3,(2,(8,T))):(1,(3,(6,48)))"


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: slice_layout(Layout((2, 3)), (None,)), "1 entries for the 2 modes"),
        (lambda: slice_layout(Layout((2, 3)), (2, None)), "outside"),
        (lambda: slice_layout(Layout(4), slice(0, 4, 0)), "step"),
        (lambda: slice_layout(Layout(T), slice(B - 2, None)), "from the front or from the back"),
        (lambda: local_tile(Layout((4, 4)), (2, 2), (2, 0)), "outside"),
        (lambda: local_partition(Layout(8), 2, 2), "outside"),
        (lambda: local_partition(Layout(8), (2, 2), (0, 0)), "does not match"),
        (lambda: pad_to_multiple(Layout(8), 0), "must be positive"),
        (lambda: split_mode(Layout((T, 2)), 0, 4), "may not divide"),
        (lambda: split_mode(Layout((4, 2)), 2, 2), "no mode 2"),
    ],
)
def test_refusals(action, message):
    with pytest.raises(LayoutError, match=message):
        action()
