"""`rnnc quantize`, on a cell with state and a layer whose input has an outlier."""

import re

import numpy as np
import onnx
import pytest

import rnnc
from rnnc.tools.comparison import decibels
from tests.helpers.arrays import normal
from tests.helpers.commands import command, printed
from tests.helpers.small_models import parse

pytestmark = pytest.mark.usefixtures("_in_empty_folder")

W, R = normal(96, 96) / 4, normal(96, 96, seed=1) / 8
W[1] = -W[0]
X = normal(6, 1, 96)
X[..., :2] = 20  # They set the scale of each row, and cancel in each sum.
GRAPH = """g (float[1, 96] x, float[1, 96] h) => (float[1, 96] y, float[1, 96] next) {
    [fragile] a = MatMul(x, w)
    [sturdy] b = MatMul(h, r)
    s = Add(a, b)
    next = Tanh(s)
    y = Neg(next)
}"""
QUANTIZE = ["quantize", "model.onnx", "--inputs", "in.npz", "--state", "next=h", "-o", "out.mlir"]


@pytest.fixture(autouse=True)
def _files(_in_empty_folder):
    onnx.save(parse(GRAPH, w=W, r=R), "model.onnx")
    np.savez("in.npz", x=X)


def written_decibels():
    stream, h, expected = rnnc.compile("out.mlir").stream(), np.zeros((1, 96)), []
    for x in X:
        expected.append(-(h := np.tanh(x @ W + h @ R)))
    return decibels(np.array([stream(x)[0] for x in X]), np.array(expected))


@pytest.mark.full
def test_a_bound_widens_the_layer_that_needs_it():
    text = printed(*QUANTIZE, "--snr", 35)
    # Steps of 21 / 255 leave a noise of 0.024 on inputs of 0.5, which is 26 dB.
    # The bytes are those of the weights, their 96 scales, and the 1 of `1 / scale`.
    assert re.search(r"^int8 +2[5-7]\.\d dB +9,604 .* fragile$", text, re.MULTILINE)
    assert re.search(r"^float16 +[78]\d\.\d dB +18,432 .* sturdy$", text, re.MULTILINE)
    assert re.search(r"Chosen:\s+float16 +fragile\s+int8 +sturdy", text)
    assert written_decibels() > 35
    assert f"\n{written_decibels():.1f} dB, 28,036 of 73,728 bytes" in text
    printed("run", "out.mlir", "--check", "-o", "out.npz")


@pytest.mark.full
def test_a_bound_that_nothing_meets_leaves_float32():
    assert re.search(r"float32 +fragile\s+float32 +sturdy", printed(*QUANTIZE, "--snr", 200))


@pytest.mark.full
def test_static_scales_come_from_the_inputs():
    printed(*QUANTIZE, "--static", "--formats", "int8")
    module = rnnc.load("out.mlir")
    assert "quant.range" not in str(module)
    scales = [op.scale.owner.value for op in module.walk() if op.name == "quant.quantize"]
    assert max(scale.get_values()[0] for scale in scales) == pytest.approx(20 / 127)
    # Steps of 20 / 127 leave a noise of 0.045 on inputs of 0.5, which is 21 dB.
    assert 19 < written_decibels() < 23


def test_mistakes():
    assert "unknown format 'int3'" in command(*QUANTIZE, "--formats", "int3").errors
    assert "--static needs --inputs" in command("quantize", "model.onnx", "--static").errors
    np.savez("in.npz", x=X[:0])
    assert "input 'x' holds no calls" in command(*QUANTIZE).errors


@pytest.mark.full
def test_a_state_that_stays_at_zero_gets_no_static_scale():
    np.savez_compressed("in.npz", x=X[:1])
    printed(*QUANTIZE, "--static", "--formats", "int8")
    # As above. A scale of 1 for the state would leave it three values.
    assert 19 < written_decibels() < 23


@pytest.mark.full
@pytest.mark.parametrize("number", [np.nan, -np.inf])
def test_inputs_that_give_nan_measure_nothing(number):
    x = X.copy()
    x[2, 0, :2] = number
    np.savez("in.npz", x=x)
    message = "gives NaN in float32: input 'x' is not finite in call 3"
    assert message in command(*QUANTIZE, "--snr", 30).errors
