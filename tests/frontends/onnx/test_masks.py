"""Selection by masks, running totals and overlapping blocks, at sizes that a call gives."""

import numpy as np
import pytest

import rnnc
from tests.frontends.onnx.graphs import (
    assert_as_onnxruntime,
    assert_same,
    engines,
    interpreted,
    ints,
    one_node,
    op_names,
)
from tests.helpers.arrays import normal
from tests.helpers.small_models import parse


@engines
def test_nonzero(engine):
    x = np.float32([[[0, np.nan, -0.0], [2, 0, -1]], [[0, 0, 0], [0, np.inf, 0]]])
    model, _ = one_node("NonZero", [x], dynamic=True)
    assert_as_onnxruntime(
        engine, model, *({"x0": v} for v in (x, np.zeros_like(x), x[:, :0], x[:1] + 1))
    )


@pytest.mark.parametrize("x", [np.float32(2), np.float32(0), np.eye(3, dtype=bool)])
@pytest.mark.parametrize("constant", [(), (0,)])
def test_nonzero_of_scalars_and_constants(x, constant):
    model, feed = one_node("NonZero", [x], constant)
    assert_as_onnxruntime(interpreted, model, feed)
    assert not constant or op_names(rnnc.load(model)) == ["prim.constant"]


@engines
def test_selected_rows_feed_a_layer(engine):
    graph = """g (float[n, 4] x, bool[m] keep) => (float[] y) {
        rows = Compress<axis = 0>(x, keep)
        y = MatMul(rows, w)
    }"""
    masks = ([1, 0, 1], [0, 0, 0], [0, 1], [1, 1, 0, 1], [])
    feeds = [{"x": normal(3, 4), "keep": np.array(mask, bool)} for mask in masks]
    assert_as_onnxruntime(engine, parse(graph, w=normal(4, 2)), *feeds)


@engines
def test_one_hot_of_indices_out_of_range(engine):
    model, feed = one_node(
        "OneHot", [ints(-4, -3, 2, 3), np.float32(3.7), np.float32([2, 5])], axis=0
    )
    assert_as_onnxruntime(engine, model, feed)
    with pytest.raises(rnnc.RunError, match="depth must be positive"):
        engine(model)(feed | {"x1": np.array(0, np.float32)})


@engines
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_log_cum_sum_exp_over_the_whole_range(engine):
    inf, nan = np.inf, np.nan
    x = np.float32(
        [
            [-inf, -inf, 1, -inf],
            [1, inf, inf, 2],
            [inf, nan, 0, inf],
            [-3e38, 3e38, 3e38, 0],
            [0, -20, -30, -inf],
        ]
    )
    for values in (x, np.full((1, 500), 50, np.float32)):
        model, feed = one_node("LogCumSumExp", [values], opset=29, axis=-1)
        expected = np.logaddexp.accumulate(values.astype(np.float64), axis=1)
        np.testing.assert_allclose(*engine(model)(feed), expected, rtol=5e-7)


@engines
def test_columns_of_an_image_whose_size_a_call_gives(engine):
    inputs = [normal(2, 12, 15), ints(8, 4), ints(3, 2)]
    attributes = {"strides": [2, 1], "dilations": [2, 1], "pads": [1, 0, 1, 2]}
    model, feed = one_node("Col2Im", inputs, dynamic=True, **attributes)
    other = {"x0": normal(1, 2, 8), "x1": ints(2, 3), "x2": ints(1, 2)}
    assert_as_onnxruntime(engine, model, feed, other)
    with pytest.raises(rnnc.RunError, match="there are 15 blocks, but the image holds 20"):
        engine(model)(feed | {"x1": ints(9, 4)})


def test_logical_ops_refuse_integers():
    model, feed = one_node("BitwiseAnd", [ints(6, -1), ints(3, 5)], (0, 1))
    assert_same(rnnc.interpret(model, feed), [ints(2, 5)])
    with pytest.raises(rnnc.CompileError, match="must be bools"):
        rnnc.load(one_node("And", [ints(6), ints(3)])[0])
