import itertools
from xml.etree import ElementTree

import pytest

from rnnc.dialects.layout import Layout, LayoutError
from rnnc.tools.layout_picture import draw_svg, format_table


def _cells(text, tile=None):
    """The colour of each offset."""
    picture = ElementTree.fromstring(draw_svg(Layout.parse(text), tile))
    colours = {}
    for box, label in itertools.pairwise(picture):
        if box.get("stroke") is not None:
            assert int(box.get("x")) + int(box.get("width")) <= int(picture.get("width"))
            assert int(box.get("y")) + int(box.get("height")) <= int(picture.get("height"))
            colours[int(label.text)] = box.get("fill")
    return colours


def _groups(colours):
    groups = ({n for n in colours if colours[n] == colour} for colour in set(colours.values()))
    return sorted(map(sorted, groups))


def test_table():
    assert format_table(Layout((2, 2, 2), (-1, 10, 5))).splitlines() == [
        "(2,2,2):(-1,10,5)",
        *["", "(_,_,0)", "     0  1", "  +------", "0 |  0 10", "1 | -1  9"],
        *["", "(_,_,1)", "     0  1", "  +------", "0 |  5 15", "1 |  4 14"],
    ]


@pytest.mark.parametrize(
    ("text", "last_line"),
    [("3:2", "0 | 0 2 4"), ("():()", "0 | 0"), ("(0,3)", "(0,3):(1,0)"), ("((),2)", "0 | 0 1")],
)
def test_low_ranks_and_empty_layouts(text, last_line):
    assert format_table(Layout.parse(text)).splitlines()[-1] == last_line
    assert len(_cells(text)) == Layout.parse(text).size


def test_each_tile_has_its_own_colour():
    assert _groups(_cells("((2,2),(2,2)):((1,4),(2,8))")) == [
        list(range(start, start + 4)) for start in (0, 4, 8, 12)
    ]
    assert _groups(_cells("(2,3):(3,1)", (2, 2))) == [[0, 1, 3, 4], [2, 5]]
    assert _groups(_cells("(2,2):(2,1)")) == [[0, 1, 2, 3]]
    assert _groups(_cells("(((2,2)))")) == [[0, 1, 2, 3]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(4,T)", "T must be replaced by numbers"),
        ("(100000,100000)", "10000000000 offsets"),
        (f"3:{2**63}", "64 bits"),
    ],
)
def test_refusals(text, message):
    for show in (format_table, draw_svg):
        with pytest.raises(LayoutError, match=message):
            show(Layout.parse(text))
