"""Quantized files, as ONNX Runtime's own tools write them, against ONNX Runtime.

Its products of uint8 and int8 saturate on AVX2, so the weights here are uint8 or have 7 bits.
"""

import numpy as np
import onnx
import pytest
from onnxruntime import quantization

import rnnc
from rnnc import Pipeline
from rnnc.tools.comparison import decibels
from tests.frontends.onnx.graphs import (
    assert_as_onnxruntime,
    engines,
    one_node,
    run_in_onnxruntime,
)
from tests.helpers.arrays import normal, random_bytes
from tests.helpers.engines import compiled
from tests.helpers.models import model_path, onnxruntime_outputs, seeded_inputs
from tests.helpers.small_models import parse

F, U, S = np.float32, np.uint8, np.int8
ROWS, IMAGE = random_bytes(2, 3, 33, dtype=U), random_bytes(2, 8, 6, 7, dtype=U)
MATRIX, FILTERS = random_bytes(33, 9) // 2, random_bytes(10, 4, 3, 3, dtype=U)
SCALES, ZEROS = abs(normal(9)), random_bytes(9) // 4
WINDOW = {"group": 2, "pads": [1, 0, 2, 1], "strides": [1, 2], "dilations": [2, 1]}
CASES = [
    ("QuantizeLinear", [F([0.5, 1.5, 2.5, -0.5, 300, -300]), F(1), S(3)], {}),
    ("QuantizeLinear", [normal(2, 9), SCALES], {"axis": -1}),
    ("QuantizeLinear", [normal(2, 7), abs(normal(2, 3)), random_bytes(2, 3)], {"block_size": 3}),
    ("DequantizeLinear", [MATRIX, SCALES, ZEROS], {}),
    ("DequantizeLinear", [np.int32([2**20, -7]), F([0.5])], {"axis": 0}),
    ("DequantizeLinear", [MATRIX, abs(normal(3, 9))], {"axis": 0, "block_size": 16}),
    ("DynamicQuantizeLinear", [normal(3, 5)], {"outputs": 3}),
    ("DynamicQuantizeLinear", [np.zeros(4, F)], {"outputs": 3}),
    ("MatMulInteger", [ROWS, MATRIX, U(7), ZEROS], {}),
    ("MatMulInteger", [ROWS, random_bytes(2, 33, 9, dtype=U), None, U(200)], {}),
    ("ConvInteger", [IMAGE, FILTERS, U(7), U(131)], WINDOW),
    ("QLinearMatMul", [ROWS, F(0.5), U(9), MATRIX, SCALES, ZEROS, F(64), U(99)], {}),
    (
        "QLinearConv",
        [
            IMAGE,
            F(0.5),
            U(9),
            FILTERS,
            abs(normal(10)),
            np.full(10, U(128)),
            F(256),
            U(99),
            np.arange(10, dtype=np.int32) * 999,
        ],
        WINDOW,
    ),
    ("MatMulIntegerToFloat", [ROWS, MATRIX, F(2**-12), SCALES, U(9), ZEROS, normal(9)], None),
    ("DynamicQuantizeMatMul", [normal(3, 33) / 64, MATRIX, SCALES, ZEROS, normal(9)], None),
]


@engines
@pytest.mark.parametrize(("op", "inputs", "options"), CASES)
def test_op(op, inputs, options, engine):
    op = f"com.microsoft.{op}" if options is None else op
    model, feed = one_node(op, inputs, range(1, len(inputs)), opset=21, **(options or {}))
    assert_as_onnxruntime(engine, model, feed)


def test_mismatched_zero_point_is_refused():
    model, _ = one_node("MatMulInteger", [ROWS, MATRIX, S(1)])
    with pytest.raises(rnnc.CompileError, match="as the zero point is"):
        rnnc.load(model)


def kinds_of_terms(model):
    module = rnnc.load(model)
    Pipeline.default("prim").for_target("cortex-a76").run(module)
    return [kind for op in module.walk() for kind in getattr(op, "term_kinds", ()) if "dot" in kind]


@pytest.mark.parametrize("weight_type", ["QInt8", pytest.param("QUInt8", marks=pytest.mark.full)])
@pytest.mark.full
def test_dynamic_lstm(weight_type, tmp_path):
    graph = """g (float[t, 1, 24] x) => (float[t, 2, 1, 10] y) {
        h = LSTM <hidden_size = 32, direction = "bidirectional"> (x, w, r, b)
        y = MatMul(h, v)
    }"""
    weights = {"w": normal(2, 128, 24), "r": normal(2, 128, 32) / 2, "b": normal(2, 256)}
    source, path = parse(graph, v=normal(32, 10), **weights), tmp_path / "q.onnx"
    kind = quantization.QuantType[weight_type]
    quantization.quantize_dynamic(
        source, path, per_channel=True, reduce_range=True, weight_type=kind
    )
    model, feed = onnx.load(path), {"x": normal(6, 1, 24)}
    assert "DynamicQuantizeLSTM" in [node.op_type for node in model.graph.node]
    (expected,) = run_in_onnxruntime(model, feed)
    # The float model is some 30 dB away.
    assert decibels(*rnnc.interpret(model, feed), expected) > 50
    assert decibels(*compiled(model)(feed), expected) > 50
    assert kinds_of_terms(model) == ["dot.i8"] * 11


class Samples(quantization.CalibrationDataReader):
    def __init__(self, *feeds):
        self.feeds = iter(feeds)

    def get_next(self):
        return next(self.feeds, None)


@pytest.mark.parametrize("form", ["QDQ", "QOperator"])
def test_static_graphs_run_as_integer_products(form, tmp_path):
    graph = """g (float[1, 8, 9] x) => (float[1, 16, 32] y) {
        c = Conv <pads = [1, 1]> (x, w, b)
        r = Relu(c)
        y = MatMul(r, v)
    }"""
    source = parse(graph, w=normal(16, 8, 3), b=normal(16), v=normal(9, 32))
    feed, path = {"x": normal(1, 8, 9)}, tmp_path / "q.onnx"
    quantization.quantize_static(
        *(source, path, Samples(feed), quantization.QuantFormat[form]),
        per_channel=True,
        reduce_range=True,
        activation_type=quantization.QuantType.QUInt8,
    )
    model = onnx.load(path)
    assert decibels(*compiled(model)(feed), *run_in_onnxruntime(model, feed)) > 55
    assert kinds_of_terms(model) == ["dot.i8"] * 2


@pytest.mark.full
@pytest.mark.parametrize("name", ["rawi_int8", "bilstm_int8"])
def test_published(name):
    inputs = seeded_inputs(name)
    (expected,) = onnxruntime_outputs(name, inputs).values()
    (found,) = compiled(model_path(name))(inputs)
    assert decibels(found, expected) > 30
    assert np.mean(found.argmax(-1) == expected.argmax(-1)) >= 0.97
