"""Published models, unmodified, against ONNX Runtime."""

import numpy as np
import pytest

import rnnc
from rnnc.build import Native
from rnnc.tools.comparison import disagreement
from tests.helpers.models import (
    MODELS,
    input_shapes,
    model_path,
    onnxruntime_outputs,
    reference,
    seeded_inputs,
)

pytestmark = pytest.mark.full

OTHER_SHAPES = {
    "silero_seq": [{"input": (1, 576)}, {"input": (37, 576)}],
    "silero_stream": [{"input": (3, 576), "state": (2, 3, 128)}],
    "plcmos": [{"degraded_audio": (1, 1, 101, 257)}, {"degraded_audio": (1, 1, 400, 257)}],
    "ddddocr": [{"input1": (1, 1, 64, 61)}, {"input1": (1, 1, 64, 256)}],
    "thai2rom_enc": [{"input_tensor": (1, 1)}, {"input_tensor": (1, 33)}],
    "nakdimon": [{"input_1": (3, 17)}, {"input_1": (1, 1)}],
}


def check(model, inputs, expected):
    names = [info.name for info in model.get_outputs()]
    assert disagreement(names, model.run(None, inputs), [expected[n] for n in names]) is None


@pytest.mark.parametrize("name", MODELS)
def test_with_shapes_given(name):
    model = rnnc.compile(model_path(name), input_shapes(name), cache=False)
    check(model, *reference(name))
    inputs = seeded_inputs(name)
    check(model, inputs, onnxruntime_outputs(name, inputs))


@pytest.mark.parametrize("name", MODELS)
def test_one_compilation_serves_other_sizes(name, monkeypatch):
    model = rnnc.compile(model_path(name), cache=False)
    # plcmos squeezes its batch axis, so it is compiled on this first call, for a batch of 1.
    check(model, *reference(name))
    monkeypatch.setattr(Native, "__call__", lambda *_: pytest.fail("compiled again"))
    for shapes in OTHER_SHAPES.get(name, []):
        inputs = seeded_inputs(name, shapes)
        check(model, inputs, onnxruntime_outputs(name, inputs))


def test_a_stream_of_chunks_equals_the_whole_sequence():
    inputs = seeded_inputs("silero_seq", {"input": (20, 576)})
    inputs["h"][:] = inputs["c"][:] = 0
    expected = onnxruntime_outputs("silero_seq", inputs)["speech_probs"]
    stream = rnnc.compile(model_path("silero_seq")).stream(MODELS["silero_seq"]["state"])
    chunks = [stream(input=chunk)[0] for chunk in np.split(inputs["input"], [1, 8])]
    assert disagreement(["speech_probs"], [np.concatenate(chunks)], [expected]) is None
