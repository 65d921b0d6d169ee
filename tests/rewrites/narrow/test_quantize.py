"""`quantize=`: how near the results stay, what is stored, and what is never hidden."""

from pathlib import Path

import numpy as np
import onnx
import pytest

import rnnc
from rnnc import Pipeline
from rnnc.backend.object_file import object_file
from rnnc.extend import load_plugin, weight_format
from rnnc.tools.comparison import decibels
from tests.helpers.arrays import normal
from tests.helpers.commands import command, printed
from tests.helpers.small_models import parse

INT4 = Path(__file__).parents[3] / "examples" / "int4.py"
W = normal(130, 72)
DENSE = parse("g (float[rows, 130] x) => (float[rows, 72] y) { y = MatMul(x, w) }", w=W)
GRU = parse(
    """g (float[t, 1, 96] x) => (float[t, 1, 1, 96] y) {
        y = GRU <hidden_size = 96, linear_before_reset = 1> (x, w, r)
    }""",
    w=normal(1, 288, 96) / 5,
    r=normal(1, 288, 96, seed=1) / 5,
)
CONV = parse(
    "g (float[1, 30, t] x) => (float[1, 96, u] y) { y = Conv <pads = [2, 0]> (x, w, b) }",
    w=normal(96, 30, 3),
    b=normal(96),
)
IMAGE = parse(
    "g (float[n, 18, 5, 6] x) => (float[n, 64, 5, 6] y) { y = Conv <pads = [1, 1, 1, 1]> (x, w) }",
    w=normal(64, 18, 3, 3),
)
TABLE = parse("g (int64[n] x) => (float[n, 72] y) { y = Gather(w, x) }", w=W)
MODELS = {
    "gru": (GRU, normal(9, 1, 96)),
    "conv": (CONV, normal(1, 30, 11)),
    "image": (IMAGE, normal(2, 18, 5, 6)),
    "table": (TABLE, np.array([129, 0, -3])),
}


def weight_bytes(model, pipeline):
    module = rnnc.load(model)
    pipeline.run(module)
    return object_file(module).weight_bytes


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize(
    ("format", "least"),
    [
        ("int8", 38),
        *(
            pytest.param(*row, marks=pytest.mark.full)
            for row in [("float16", 68), ("bfloat16", 50), ("int8-weights", 41)]
        ),
    ],
)
@pytest.mark.full
def test_the_noise_is_that_of_the_format(name, format, least):
    model, x = MODELS[name]
    (found,) = rnnc.compile(model, quantize=format, cache=False)(x)
    assert least < decibels(found, *rnnc.interpret(model, {"x": x})) < least + 10


@pytest.mark.full
@pytest.mark.parametrize(("format", "share"), [("int8", 0.3), ("float16", 0.51)])
def test_an_object_file_holds_narrow_weights(format, share):
    default = Pipeline.default()
    assert weight_bytes(GRU, default.quantizing(format)) <= share * weight_bytes(GRU, default)


def test_each_row_has_its_own_scale_and_keeps_what_is_not_finite():
    model = rnnc.compile(DENSE, quantize="int8", cache=False)
    x = normal(7, 130) * np.float32([[1e-20], [1e20], [0], [1], [1], [1], [1]])
    x[3, 129], x[4, 0], x[5, 64] = np.nan, np.inf, -np.inf
    (y,) = model(x)
    assert min(decibels(y[row], x[row] @ W) for row in (0, 1, 6)) > 38
    assert not y[2].any()
    assert not np.isfinite(y[3:6]).any()
    assert model(x[:0])[0].shape == (0, 72)


def test_the_format_is_in_the_key_of_the_cache():
    x = normal(2, 130)
    outputs = [rnnc.compile(DENSE, quantize=format)(x)[0] for format in (None, "float16", None)]
    assert (outputs[0] == outputs[2]).all()
    assert (outputs[0] != outputs[1]).any()


@pytest.mark.parametrize("format", ["int9", True])
def test_an_unknown_format_is_refused(format):
    with pytest.raises(rnnc.CompileError, match="unknown format"):
        rnnc.compile(DENSE, quantize=format)


def test_four_bits_are_a_plugin():
    load_plugin(INT4)
    groups = np.pad(W, [(0, 30), (0, 0)]).reshape(5, 32, 72)
    scales = abs(groups).max(1, keepdims=True) / 7
    rounded, x = (np.rint(groups / scales) * scales).reshape(160, 72)[:130], normal(3, 130)
    module = rnnc.load(DENSE)
    Pipeline.default("prim").quantizing("int4").run(module)
    np.testing.assert_allclose(rnnc.interpret(module, {"x": x}), [x @ rounded], atol=1e-5)
    np.testing.assert_allclose(rnnc.compile(module)(x), [x @ rounded], atol=1e-5)
    assert object_file_share(DENSE, "int4") < 0.21


def object_file_share(model, format):
    """For one CPU, since the last panel of weights is padded to the width of a tile."""
    pipeline = Pipeline.default().quantizing(format).for_target("haswell")
    return weight_bytes(model, pipeline) / W.nbytes


@pytest.mark.parametrize(
    ("per_word", "encode", "loaded", "message"),
    [
        (3, lambda w: [w[..., 0]], None, "a positive multiple of per_word"),
        (1, lambda w: [w], None, r"as \[..., 4\] or \[..., 1\]"),
        (1, lambda w: [w[..., 0].astype("u1")], None, "signed integers or floats"),
        (1, lambda w: [w[..., 0].astype("i1")], lambda e, p, x: x, "must load float32"),
    ],
)
def test_mistakes_in_a_format(per_word, encode, loaded, message):
    def define_and_compile():
        weight_format("lab", group=4, per_word=per_word, encode=encode, decode=None)(loaded)
        rnnc.compile(DENSE, quantize="lab")

    with pytest.raises(rnnc.CompileError, match=message):
        define_and_compile()


@pytest.mark.full
@pytest.mark.usefixtures("_in_empty_folder")
def test_checks_measure_the_noise():
    onnx.save(DENSE, "model.onnx")
    run = ["run", "model.onnx", "--shape", "x=3x130", "--quantize", "int8", "-o", "out.npz"]
    printed(*run, "--check", "--check-each")
    assert "dB above its noise, expected 60" in command(*run, "--check", "--snr", 60).errors
    assert "the pass quantize changed" in command(*run, "--check-each", "--snr", 60).errors
