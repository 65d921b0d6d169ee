import dataclasses
import random

import numpy as np
import pytest
from xdsl.context import Context
from xdsl.parser import Parser
from xdsl.utils.exceptions import ParseError

import rnnc.support.errors
from rnnc.dialects.layout import Layout, LayoutError, parse_layout
from rnnc.dialects.size_syntax import SizeParser
from rnnc.dialects.symbolic import ceildiv, operand, substitute, symbol
from tests.dialects.layout.random_layouts import arbitrary, bind, mode_sizes, offsets

B, T, i, j = map(symbol, "BTij")


def _partly_nested(rng, layout, index):
    if not isinstance(layout.shape, tuple) or rng.random() < 0.3:
        return index
    entries = np.unravel_index(index, mode_sizes(layout), order="F")
    return tuple(_partly_nested(rng, *pair) for pair in zip(layout, entries, strict=True))


def test_every_form_of_a_coordinate_gives_one_offset():
    rng = random.Random(0)
    for _ in range(150):
        layout = arbitrary(rng)
        expected = offsets(layout)
        assert layout.size == len(expected)
        assert layout.offset_range() == (min(expected), max(expected))
        assert layout.cosize == max(expected) + 1
        symbolic = layout(i)
        for index, offset in enumerate(expected):
            assert layout(_partly_nested(rng, layout, index)) == offset
            assert substitute(symbolic, {"i": index}) == offset


def test_text_round_trips():
    rng = random.Random(1)
    sizes = [T, T - 1, 2 * B * T + 3, ceildiv(T, 16), -1, 0, -T]
    for layout in [Layout(()), *(arbitrary(rng, sizes) for _ in range(100))]:
        assert " " not in str(layout)
        assert Layout.parse(str(layout)) == Layout.parse(f" {layout.format()} ") == layout


def test_symbolic_coordinates_divide_only_where_they_must():
    assert Layout((4, T), (T, 1))(i, j) == i * T + j
    assert Layout((4, T, 1), (1, 4, 9))(i) == i
    assert Layout((4, T), (T, 1))(i) == i % 4 * T + i // 4
    assert Layout((16, T), (1, 64))(16 * i + 3) == 64 * i + 3


def test_the_range_of_offsets_under_a_stride_of_unknown_sign():
    layout = Layout((T, 3), (operand(0), -B))
    for stride in (-2, 0, 3):
        values = {"T": 4, "B": 5, "s0": stride}
        expected = offsets(bind(layout, values))
        found = [substitute(end, values) for end in layout.offset_range()]
        assert found == [min(expected), max(expected)]


def test_scalar_and_empty_layouts():
    scalar, empty = Layout((), ()), Layout((3, 0))
    assert (scalar.size, scalar.rank, scalar.cosize, scalar(), scalar(0)) == (1, 0, 1, 0, 0)
    assert (empty.size, empty.cosize, empty(i)) == (0, 0, 0)
    with pytest.raises(LayoutError, match="outside"):
        empty(0)


def test_modes():
    layout = Layout.parse("(4,(2,4)):(2,(1,8))")
    assert layout[1, 1] == layout[-1][1] == layout[1, 1, 0] == Layout(4, 8)
    assert layout.leaves == ((4, 2), (2, 1), (4, 8))
    assert Layout.of_modes(layout.modes) == layout
    assert Layout.row_major([T, B, 3]) == Layout((T, B, 3), (3 * B, 3, 1))


def test_layouts_are_values():
    assert len({Layout((4, T)), Layout((4, T), (1, 4)), Layout((4, T), (T, 1))}) == 2
    with pytest.raises(dataclasses.FrozenInstanceError):
        Layout(4).shape = 5


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: Layout((2, 3), (1,)), "must nest alike"),
        (lambda: Layout(2, (1,)), "must nest alike"),
        (lambda: Layout(-2), "must not be negative"),
        (lambda: Layout(2.0, 1), "must be ints or sizes"),
        (lambda: Layout((2, 3))[2], "no mode 2"),
        (lambda: Layout((2, 3))(6), "outside"),
        (lambda: Layout((2, 3))(2, 0), "outside"),
        (lambda: Layout((2, 3))(-1), "outside"),
        (lambda: Layout(T)(T + i), "outside"),
        (lambda: Layout((2, 3))(0, 0, 0), "one entry per mode"),
        (lambda: Layout.parse(""), "expected a size"),
        (lambda: Layout.parse("(4,3"), "column 5"),
        (lambda: Layout.parse("4:1 x"), "end of the layout"),
        (lambda: Layout.parse("4:1;"), "cannot read"),
        (lambda: Layout.parse('"' + "a" * 200), "closing string"),
        (lambda: Layout.parse("(" * 2000), "deep at most"),
        (lambda: Layout.parse("min(" * 2000), "too long"),
        (lambda: Layout.parse("9" * 5000), "too long"),
    ],
)
def test_refusals(action, message):
    with pytest.raises(LayoutError, match=message) as caught:
        action()
    assert isinstance(caught.value, rnnc.support.errors.Error)


def test_a_malformed_layout_in_ir_is_a_parse_error():
    with pytest.raises(ParseError, match="must nest alike"):
        parse_layout(SizeParser(Parser(Context(), "(2,3):(1)")))
