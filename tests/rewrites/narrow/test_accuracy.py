"""What makes bytes more accurate: weak channels are raised, and the errors of taps cancel."""

import numpy as np
import pytest
from xdsl.context import Context

import rnnc
from rnnc.dialects import quant
from rnnc.rewrites.narrow.accuracy import rounded_without_bias
from rnnc.rewrites.narrow.quantize import QuantizePass
from rnnc.tools.comparison import decibels
from tests.helpers.arrays import normal
from tests.helpers.small_models import parse

SIZES = np.float32([16, 0, 8, *[1] * 125])
"""Of the inputs. The weights make up for them, and the second channel is dead."""
X = normal(6, 128) * SIZES
W, V = (normal(128, 64, seed=n) / np.where(SIZES, SIZES, np.inf)[:, None] for n in (1, 2))
TWO_PRODUCTS = parse(
    "g (float[6, 128] x) => (float[6, 64] y, float[6, 64] z) { y = MatMul(x, w) z = MatMul(x, v) }",
    w=W,
    v=V,
)


def narrowed(model, format):
    module = rnnc.load(model)
    QuantizePass(format).apply(Context(), module)
    return module


@pytest.mark.parametrize(("format", "least"), [("int8", 40), ("int8-weights", 42)])
def test_large_inputs_with_small_weights_cost_nothing(format, least):
    y, z = rnnc.interpret(narrowed(TWO_PRODUCTS, format), {"x": X})
    assert min(decibels(y, X @ W), decibels(z, X @ V)) > least


@pytest.mark.parametrize("format", ["int8", "int8-weights"])
def test_the_weak_channels_of_one_product_cost_another_nothing(format):
    x, wide, even = normal(6, 128), normal(128, 1024, seed=1) * 100, normal(128, 64, seed=2)
    wide[:40] /= 50
    graph = """g (float[6, 128] x) => (float[6, 1024] y, float[6, 64] z) {
        y = MatMul(x, w)
        z = MatMul(x, v)
    }"""
    y, z = rnnc.interpret(narrowed(parse(graph, w=wide, v=even), format), {"x": x})
    assert min(decibels(y, x @ wide), decibels(z, x @ even)) > 39


@pytest.mark.parametrize("format", ["int8", "int8-weights"])
def test_one_sum_with_large_weights_costs_the_others_nothing(format):
    x, w = normal(6, 128), normal(128, 64, seed=1)
    w[:90, 0] *= 300
    w[:, 1] = 0
    model = parse("g (float[6, 128] x) => (float[6, 64] y) { y = MatMul(x, w) }", w=w)
    (y,) = rnnc.interpret(narrowed(model, format), {"x": x})
    assert decibels(y[:, 1:], x @ w[:, 1:]) > 39


def test_products_of_the_same_rows_still_share_their_bytes():
    assert sum(isinstance(op, quant.RangeOp) for op in narrowed(TWO_PRODUCTS, "int8").walk()) == 1


def test_a_dead_channel_hides_no_infinity():
    x = X.copy()
    x[0, 1] = np.inf
    y, _ = rnnc.interpret(narrowed(TWO_PRODUCTS, "int8"), {"x": x})
    assert not np.isfinite(y[0]).any()


def test_the_errors_of_taps_cancel():
    values = normal(5, 3, 7, 3) * 40
    values[0] = 0.45
    steps = rounded_without_bias(values, [1, 3])
    np.testing.assert_array_equal(steps, np.rint(steps))
    np.testing.assert_array_equal(steps.sum((1, 3)), np.rint(values.sum((1, 3))))
    assert abs(steps - values).max() < 1
    assert rounded_without_bias(np.float32([0.3, 0.45, 0.2, -2.1]), [0]).tolist() == [0, 1, 0, -2]
