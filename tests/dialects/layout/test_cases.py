"""The worked examples in `cases.json`. `_` keeps a mode, and `<a;b>` is one layout per mode."""

import ast
import json
from pathlib import Path

import pytest

from rnnc.dialects import layout as algebra
from rnnc.dialects.layout import Layout, LayoutError, slice_layout

CASES = json.loads((Path(__file__).parent / "cases.json").read_text())


def _argument(text):
    if text.startswith("<"):
        return tuple(map(Layout.parse, text[1:-1].split(";")))
    return Layout.parse(text) if ":" in text else ast.literal_eval(text.replace("_", "None"))


def _offsets(layout):
    return [layout(index) for index in range(layout.size)]


def _evaluate(op, first, *rest):
    if op in ("size", "cosize", "rank", "depth"):
        return getattr(first, op)
    special = {
        "make_layout": Layout,
        "offsets": _offsets,
        "index": Layout.__call__,
        "get": Layout.__getitem__,
        "slice": slice_layout,
    }
    return (special.get(op) or getattr(algebra, op))(first, *rest)


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join([case["op"], *case["args"]]))
def test_case(case):
    op, arguments = case["op"], list(map(_argument, case["args"]))
    if case["expected"] == "error":
        with pytest.raises(LayoutError):
            _evaluate(op, *arguments)
        return
    result = _evaluate(op, *arguments)
    if op == "slice":
        result, offset = result
        assert offset == case["base_offset"]
    if op == "left_inverse":  # Not unique: only the law is checked.
        assert list(map(result, _offsets(arguments[0]))) == list(range(arguments[0].size))
        return
    assert (str(result) if isinstance(result, Layout) else result) == case["expected"]
    if "offsets" in case:
        assert _offsets(result) == case["offsets"]
