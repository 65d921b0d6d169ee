"""Sizes that grow too long get symbols of their own, which every stage must be able to compute."""

import numpy as np
import pytest
from xdsl.dialects.builtin import f32, i64

from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.symbolic import atom_count, clamp
from rnnc.rewrites.folding import FoldingBuilder
from tests.helpers.engines import compiled, interpreted
from tests.helpers.functions import function_of


def build(b, x, cuts):
    """Each step drops some leading elements and repeats the rest, and so does a constant."""
    ones = b.full(x.shape, 1, f32)
    for cut in cuts.items():
        start = clamp(cut, 0, x.shape[0])
        count = x.shape[0] - start
        x, ones = (b.concat([y.narrow(0, start, count)] * 2, 0) for y in (x, ones))
    return [x + ones]


def module():
    return function_of(build, (f32, [None]), (i64, [5]), builder=FoldingBuilder)


def test_sizes_stay_short():
    shapes = ShapeAnalysis()
    sizes = [size for op in module().walk() for y in op.results for size in shapes.shape(y)]
    assert max(map(atom_count, sizes)) <= 16
    assert shapes.abbreviations


@pytest.mark.parametrize("engine", [interpreted, compiled])
def test_values(engine):
    run = engine(module())
    for cuts in ([1, 0, 3, -2, 5], [2, 99, 0, 0, 0]):
        x = expected = np.arange(4, dtype=np.float32)
        for cut in cuts:
            expected = np.tile(expected[max(cut, 0) :], 2)
        (actual,) = run({"input0": x, "input1": np.array(cuts)})
        np.testing.assert_array_equal(actual, expected + 1)
