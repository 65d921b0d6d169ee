"""Resize and Upsample, against ONNX Runtime."""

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
    run_in_onnxruntime,
)
from tests.helpers.arrays import normal
from tests.helpers.small_models import parse
from tests.rewrites.streaming.streams import derived, fed, interpreted_stream, joined

FILTERS = [
    {"mode": "nearest"},
    {"mode": "nearest", "nearest_mode": "floor", "coordinate_transformation_mode": "asymmetric"},
    {"mode": "nearest", "nearest_mode": "ceil", "coordinate_transformation_mode": "asymmetric"},
    {"mode": "linear"},
    {"mode": "linear", "antialias": 1},
    {"mode": "cubic", "cubic_coeff_a": -0.5},
]
UNEVEN = [
    {"mode": "linear", "coordinate_transformation_mode": "align_corners"},
    {"mode": "linear", "coordinate_transformation_mode": "pytorch_half_pixel"},
    {"mode": "linear", "coordinate_transformation_mode": "half_pixel_symmetric"},
    {"mode": "cubic", "exclude_outside": 1, "antialias": 1},
]


def by_scale(scale, constant=(2,), x=None, **attributes):
    inputs = [normal(1, 2, 1, 9) if x is None else x, None, np.float32([1, 1, 1, scale])]
    return one_node("Resize", inputs, constant, dynamic=True, **attributes)


@engines
@pytest.mark.parametrize("attributes", FILTERS + UNEVEN, ids=str)
@pytest.mark.parametrize("scale", [3, 0.25, 1.6])
def test_a_dynamic_axis(scale, attributes, engine):
    model, _ = by_scale(scale, **attributes)
    assert_as_onnxruntime(engine, model, *({"x0": normal(1, 2, 1, n)} for n in (4, 7, 13)))


@pytest.mark.parametrize("attributes", FILTERS, ids=str)
@pytest.mark.parametrize("scale", [160, 2, 0.5])
def test_a_whole_factor_needs_no_gather(scale, attributes):
    assert "prim.gather" not in op_names(rnnc.load(by_scale(scale, **attributes)[0]))


@pytest.mark.parametrize(
    ("scale", "attributes"), [(3, FILTERS[0]), (2, FILTERS[5]), (0.25, FILTERS[4])]
)
def test_a_whole_factor_can_be_streamed(scale, attributes):
    inputs = [normal(1, 2, 1, 23), None, np.float32([1, 1, 1, scale])]
    model, feed = one_node("Resize", inputs, (2,), **attributes)
    model.graph.input[0].type.tensor_type.shape.dim[3].dim_param = "time"
    stream = interpreted_stream(derived(rnnc.load(model), {"x0": 3}))
    calls = fed(stream, feed, {"x0": 3}, np.random.default_rng(0))
    assert_same(joined(calls, [3]), run_in_onnxruntime(model, feed))


@engines
def test_sizes_that_are_a_multiple_of_the_input_s(engine):
    model = parse("""g (float[n, 2, t] x) => (float[] y) <int64[3] k = {1, 1, 3}> {
        shape = Shape(x)
        sizes = Mul(shape, k)
        y = Resize<mode = "linear">(x, "", "", sizes)
    }""")
    assert "prim.gather" not in op_names(rnnc.load(model))
    assert_as_onnxruntime(engine, model, {"x": normal(2, 2, 5)}, {"x": normal(1, 2, 1)})


@engines
def test_nan_stays_in_its_channel_when_the_scales_come_at_run_time(engine):
    model, feed = by_scale(2, constant=(), mode="linear")
    feed["x0"][0, 1] = np.nan
    assert_as_onnxruntime(engine, model, feed)
    with pytest.raises(rnnc.RunError, match="scales must be positive"):
        engine(model)(feed | {"x2": np.float32([1, 1, 1, np.nan])})


@pytest.mark.parametrize("mode", ["nearest", "linear"])
def test_older_opsets(mode):
    x, up, down = normal(1, 2, 5, 7), np.float32([1, 1, 1.5, 2]), np.float32([1, 1, 0.7, 2.6])
    for model, feed in (
        one_node("Upsample", [x], opset=7, scales=up.tolist(), mode=mode),
        one_node("Upsample", [x, up], opset=9, mode=mode),
        one_node("Resize", [x, down], opset=10, mode=mode),
    ):
        assert_as_onnxruntime(interpreted, model, feed)


def test_integers_are_rounded_to_the_nearest():
    model, feed = by_scale(2, x=np.uint8([[[[0, 7, 255]]]]), mode="linear")
    assert_same(rnnc.interpret(model, feed), [np.uint8([[[[0, 2, 5, 69, 193, 255]]]])])


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ([normal(2, 3)], "either scales or sizes"),
        ([normal(2, 3), None, np.float32([1, 2]), ints(2, 6)], "must not both"),
        ([normal(2, 3), None, np.float32([2])], "scales .* is 1, not 2"),
        ([normal(2, 3), None, None, ints(2, -6)], "resized to -6"),
        ([normal(2, 0), None, None, ints(2, 6)], "an empty axis"),
    ],
)
def test_refusals(inputs, words):
    with pytest.raises(rnnc.CompileError, match=words):
        rnnc.load(one_node("Resize", inputs, (2, 3))[0])
