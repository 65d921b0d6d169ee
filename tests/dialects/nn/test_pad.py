"""`nn.pad` against `numpy.pad`, with every way of giving its widths, on every engine."""

import numpy as np
import pytest
from xdsl.dialects.builtin import f32, i64

import rnnc
from rnnc import Pipeline
from rnnc.dialects import nn
from rnnc.dialects.elements import ELEMENTS, element_of
from rnnc.dialects.nn.pad import MODES
from rnnc.tools.fuzz.pool import random_array
from tests.helpers.engines import DECOMPOSE, ENGINES, compiled, decomposed, interpreted
from tests.helpers.functions import by_position, function_of


def simplified(module):
    Pipeline.parse(f"infer-shapes,simplify,{DECOMPOSE},infer-shapes,simplify").run(module)
    return interpreted(module)


def reference(x, widths, mode, fill):
    """The padded array, or None if it must be refused."""
    shape = [size + before + after for size, (before, after) in zip(x.shape, widths, strict=True)]
    if min(shape, default=0) < 0:
        return None
    if not shape or 0 in shape:
        return np.resize(x, shape) if x.size else np.empty(shape, x.dtype)
    grown = [(max(before, 0), max(after, 0)) for before, after in widths]

    def crop(array):
        cuts = zip(array.shape, np.maximum(np.negative(widths), 0), strict=True)
        return array[tuple(slice(first, max(size - last, 0)) for size, (first, last) in cuts)]

    if mode == "constant":
        return crop(np.pad(x, grown, constant_values=fill))
    return np.pad(crop(x), grown, mode) if crop(x).size else None


def random_widths(rng, count):
    return rng.choice([-4, -2, -1, 0, 0, 0, 1, 1, 2, 3, 7], (count, 2))


def check(run, inputs, expected):
    inputs = by_position(*inputs)
    if expected is None:
        with pytest.raises(rnnc.RunError, match=r"nn\.pad.*(negative|no element)"):
            run(inputs)
    else:
        np.testing.assert_array_equal(run(inputs)[0], expected, strict=True)


@pytest.mark.parametrize(
    ("engine", "with_axes"),
    [
        *((interpreted, False), (interpreted, True), (decomposed, True)),
        *(pytest.param(compiled, axes, marks=pytest.mark.full) for axes in (False, True)),
    ],
)
@pytest.mark.parametrize("mode", MODES)
def test_everything_at_run_time(engine, mode, with_axes):
    rng, rank = np.random.default_rng(MODES.index(mode)), 3 if with_axes else 2

    def build(b, x, pads, fill, axes):
        return [b.op(nn.PadOp, x, pads, axes if with_axes else None, fill, mode=mode)]

    module = function_of(build, (f32, [None] * rank), (i64, [4]), (f32, []), (i64, [2]))
    run = engine(module)
    for _ in range(25):
        x, fill = random_array(rng, rng.choice([0, 1, 2, 3, 5, 9], rank), f32), np.float32(-7)
        axes = rng.permutation(rank)[:2] - rank * rng.integers(0, 2, 2) if with_axes else [0, 1]
        widths = np.zeros((rank, 2), np.int64)
        widths[axes] = pads = random_widths(rng, 2)
        inputs = [x, pads.T.flatten(), np.asarray(fill), np.asarray(axes)]
        check(run, inputs, reference(x, widths, mode, fill))


def known_widths_cases():
    for seed in range(120):
        for engine, quick in ((interpreted, 60), (decomposed, 16), (simplified, 40), (compiled, 8)):
            yield pytest.param(engine, seed, marks=[pytest.mark.full] * (seed >= quick))


@pytest.mark.parametrize(("engine", "seed"), list(known_widths_cases()))
def test_known_widths(engine, seed):
    """One pad or two, of any rank and element type, on static and dynamic sizes."""
    rng, element = np.random.default_rng(seed), ELEMENTS[seed % len(ELEMENTS)]
    mode, rank = MODES[seed % len(MODES)], rng.choice([0, 1, 1, 2, 2, 3, 4])
    x, fill = random_array(rng, rng.integers(1, 8, rank), element), random_array(rng, [], element)
    steps = [random_widths(rng, rank) for _ in range(rng.integers(1, 3))]

    def build(b, x):
        for widths in steps:
            pads = (widths if seed % 3 else widths.T.flatten()).astype(f"int{32 << seed % 2}")
            x = b.op(nn.PadOp, x, b.constant(pads), None, b.constant(fill), mode=mode)
        return [x]

    expected = x
    for widths in steps:
        expected = None if expected is None else reference(expected, widths, mode, fill)
    shape = [size if rng.random() < 0.6 else None for size in x.shape]
    try:
        run = engine(function_of(build, (element_of(x.dtype), shape)))
    except rnnc.CompileError:
        assert expected is None
    else:
        check(run, [x], expected)


@pytest.mark.parametrize("engine", [interpreted, compiled])
def test_run_time_refusals(engine):
    def build(b, x, pads, axes):
        return [b.op(nn.PadOp, x, pads, axes)]

    run = engine(function_of(build, (f32, [2, 3]), (i64, [4]), (i64, [2])))
    for pads, axes, message in [
        ([0, 0, 0, 0], [0, 2], r"axes must be in \[-2, 2\), got 2"),
        ([0, 0, 0, 0], [1, -1], "distinct, got 1 and -1"),
        ([-2, -2, -1, -2], [0, 1], "negative"),
        ([1 << 48, 0, -1 << 48, 0], [0, 1], "too large"),
        ([0, (1 << 63) - 1, 0, (1 << 63) - 1], [0, 1], "too large"),
        ([(1 << 32) - 2, (1 << 32) - 3, 0, 0], [0, 1], "too large"),
    ]:
        arrays = np.ones((2, 3), np.float32), np.array(pads), np.array(axes)
        with pytest.raises(rnnc.RunError, match=message):
            run(by_position(*arrays))


@pytest.mark.parametrize("engine", ENGINES)
def test_shape_is_clamped_at_both_ends(engine):
    cases = {(0, None): [2, 0, 5], (-1, None): [5], (-9, 2): [2, 0], (1, 9): [0, 5], (2, 1): []}

    def build(b, x):
        return [b.op(nn.ShapeOp, x, start=start, end=end) for start, end in cases]

    results = engine(function_of(build, (f32, [None, None, 5])))(
        {"input0": np.empty((2, 0, 5), np.float32)}
    )
    assert [result.tolist() for result in results] == list(cases.values())
    assert {result.dtype.name for result in results} == {"int64"}
