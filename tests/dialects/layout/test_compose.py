"""`compose_at`, on which every view of a view rests."""

import itertools
import random

import pytest

from rnnc.dialects.layout import Layout, LayoutError, compose_at
from rnnc.dialects.symbolic import (
    ceildiv,
    clamp,
    maximum,
    minimum,
    operand,
    product,
    substitute,
    symbol,
)
from tests.dialects.layout.random_layouts import arbitrary, bind, is_layout, mode_sizes, offsets

B, H, T, t = map(symbol, "BHTt")


def _check(a, b, offset, result, base):
    table = offsets(a)
    assert mode_sizes(result) == mode_sizes(b)
    assert [base + step for step in offsets(result)] == [table[offset + i] for i in offsets(b)]


def _check_for_all(a, b, offset, grid):
    """Check the law wherever its precondition holds, and count those places."""
    result, base = compose_at(a, b, offset)
    checked = 0
    for point in itertools.product(*grid.values()):
        values = dict(zip(grid, point, strict=True))
        if any(substitute(extent, values) < 0 for extent, _ in (*a.leaves, *b.leaves)):
            continue
        outer, inner, start = bind(a, values), bind(b, values), substitute(offset, values)
        if all(0 <= start + index < outer.size for index in offsets(inner)):
            _check(outer, inner, start, bind(result, values), substitute(base, values))
            checked += inner.size > 0
    return checked


@pytest.mark.full
def test_law_and_that_few_possible_cases_are_refused():
    rng, accepted, missed = random.Random(0), 0, 0
    while accepted < 1500:
        a, b = arbitrary(rng), arbitrary(rng, most=3)
        low, high = min(offsets(b)), max(offsets(b))
        if high - low >= a.size:
            continue
        offset = rng.randrange(-low, a.size - high)
        try:
            _check(a, b, offset, *compose_at(a, b, offset))
            accepted += 1
        except LayoutError:
            table = offsets(a)
            missed += is_layout([table[offset + i] - table[offset] for i in offsets(b)])
    # What is missed is a layout by coincidence, as when two carries cancel.
    assert missed < 0.03 * accepted


def test_law_on_arbitrary_symbolic_operands():
    rng, checked = random.Random(1), 0
    extents = [1, 2, 4, T, B, 2 * T, T + 1, T - 1, ceildiv(T, 2), minimum(T, 2), T * B]
    steps = [0, 1, 1, -1, 2, 4, T, -T, B, T + 1, 2 * T, T * B, operand(0)]
    grid = {"T": range(5), "B": range(3), "s0": (-1, 2)}
    for _ in range(400):
        a = Layout.of_leaves((rng.choice(extents), s) for s in [1000, -1, 30][: rng.randint(2, 3)])
        leaves = [(rng.choice(extents), rng.choice(steps)) for _ in range(rng.randint(1, 2))]
        offset = rng.choice([0, 0, 1, T - 1, T, 2 * T - 1, T * B - 1, operand(0), B])
        try:
            checked += _check_for_all(a, Layout.of_leaves(leaves), offset, grid)
        except LayoutError:
            continue
    assert checked > 500


def _axis_views(n):
    """Ways to view an axis of size `n`: the first index, and the (extent, step) of each mode."""
    start, stop = clamp(t, 0, n), clamp(n - 1, 0, n)
    last = clamp(t, 0, n - 1)
    return [
        (0, [(n, 1)]),
        (0, [(n, 1), (2, 0)]),
        (n - 1, [(n, -1)]),
        (n - 1, []),
        (0, []),
        (1, [(n - 1, 1)]),
        (0, [(ceildiv(n, 2), 2)]),
        (n - 1, [(ceildiv(n, 3), -3)]),
        (minimum(n, 1), [(maximum(n - 1, 0), 1)]),
        (maximum(n - 2, 0), [(minimum(n, 2), 1)]),
        (start, [(maximum(stop - start, 0), 1)]),
        (start, [(ceildiv(maximum(stop - start, 0), 2), 2)]),
        (start, [(maximum(ceildiv(stop - start, 2), 0), 2)]),
        (last, [(ceildiv(maximum(last + 1, 0), 2), -2)]),
        (0, [(2, 1), (n - 1, 1)]),
        (0, [(2, 2), ((n - 3) // 2 + 1, 2)]),
        (0, [(2, 1), (maximum(n - 1, 0), 1)]),
        (0, [(2, 1), (n // 2, 2)]),
    ]


@pytest.mark.parametrize(
    "sizes", [(H, B, T), (4, T, 3), (2 * H, 3, T + 1), (T + 2, maximum(B - 1, 0), 3), (5, 3, 4)]
)
def test_slices_windows_and_transposes_of_strided_tensors_are_never_refused(sizes):
    rng, checked = random.Random(2), 0
    grid = {"H": (0, 1, 3), "B": (2, 4), "T": (1, 3), "t": (0, 2)}
    dense = [product(sizes[:axis]) for axis in range(3)]
    for _ in range(40):
        strides = rng.choice([(400, 20, -1), (1, sizes[0], 500), (0, 1, sizes[1]), (7, 0, 1)])
        views = [rng.choice(_axis_views(size)) for size in sizes]
        offset = sum(start * step for (start, _), step in zip(views, dense, strict=True))
        modes = [
            Layout(extent, stride * step)
            for (_, leaves), step in zip(views, dense, strict=True)
            for extent, stride in leaves
        ]
        rng.shuffle(modes)
        checked += _check_for_all(Layout(sizes, strides), Layout.of_modes(modes), offset, grid)
    assert checked > 100


@pytest.mark.parametrize(
    ("a", "b", "offset", "expected", "base"),
    [
        ("(H,B,T):(1,H*T,H)", "(H*B,T)", 0, "((H,B),T):((1,H*T),H)", 0),
        ("(H,B,T):(1,H*T,H)", "H*B*T", 0, "((H,B,T)):((1,H*T,H))", 0),
        ("(4*H,T):(T,1)", "(H,4,T)", 0, "(H,4,T):(T,H*T,1)", 0),
        ("(4*H,T):(T,1)", "(H,T):(1,4*H)", 2 * H, "(H,T):(T,1)", 2 * H * T),
        ("(T,B):(B,1)", "B*T:-1", B * T - 1, "((T,B)):((-B,-1))", B * T - 1),
        ("(T,B):(B,1)", "B:T", t, "B:1", t * B),
        ("(T,B):(B,1)", "T:1", t * T, "T:B", t),
        ("(8,T):(T,1)", "(4,2*T)", 0, "(4,(2,T)):(T,(4*T,1))", 0),
        ("(3,2):(2,1)", "((2,3)):((1,2))", 0, "((3,2)):((2,1))", 0),
        ("(s0,s1):(s1,1)", "(s1,s0):(s0,1)", 0, "(s1,s0):(1,s1)", 0),
        ("(T,B):(2,2*T)", "(5,H):(s0,-3)", t, "(5,H):(2*s0,-6)", 2 * t),
        ("():()", "(T,3):(0,0)", 0, "(T,3):(0,0)", 0),
        ("(T,B):(B,1)", "():()", 0, "():()", 0),
        ("(T,B):(B,1)", "(0,7):(1,5)", 3, "(0,7):(0,0)", 0),
    ],
)
def test_reshapes_and_corner_cases(a, b, offset, expected, base):
    assert compose_at(Layout.parse(a), Layout.parse(b), offset) == (Layout.parse(expected), base)


@pytest.mark.parametrize(
    ("a", "b", "offset"),
    [("(T,B):(B,1)", "(B,T)", 0), ("(T,B):(B,1)", "2:1", 0), ("(4,3):(3,1)", "3:1", 2)],
)
def test_views_that_need_a_copy_are_refused(a, b, offset):
    with pytest.raises(LayoutError, match="cannot compose"):
        compose_at(Layout.parse(a), Layout.parse(b), offset)
