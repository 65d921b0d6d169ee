"""Published models, unmodified, against ONNX Runtime."""

import re
from pathlib import Path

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

IN_FLOATS = [name for name, model in MODELS.items() if not {"quantized", "unrolled"} & {*model}]

OTHER_SHAPES = {
    "silero_seq": [{"input": (1, 576)}, {"input": (37, 576)}],
    "silero_stream": [{"input": (3, 576), "state": (2, 3, 128)}],
    "silero_623": [{"input": (3, 576), "state": (2, 3, 128)}],
    "plcmos": [{"degraded_audio": (1, 1, 101, 257)}, {"degraded_audio": (1, 1, 400, 257)}],
    "ddddocr": [{"input1": (1, 1, 64, 61)}, {"input1": (1, 1, 64, 256)}],
    "thai2rom_enc": [{"input_tensor": (1, 1)}, {"input_tensor": (1, 33)}],
    "nakdimon": [{"input_1": (3, 17)}, {"input_1": (1, 1)}],
}


def check(model, inputs, expected):
    names = [info.name for info in model.get_outputs()]
    assert disagreement(names, model.run(None, inputs), [expected[n] for n in names]) is None


@pytest.mark.parametrize("name", IN_FLOATS)
def test_with_shapes_given(name):
    model = rnnc.compile(model_path(name), input_shapes(name), cache=False)
    check(model, *reference(name))
    inputs = seeded_inputs(name)
    check(model, inputs, onnxruntime_outputs(name, inputs))


@pytest.mark.parametrize("name", IN_FLOATS)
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


def test_a_denoiser_streams_a_voiced_sound():
    """On noise alone it gives silence, which would show little."""
    seconds = np.arange(16 * 512) / 48000
    phase = 2 * np.pi * (140 * seconds + 150 * seconds**2)
    sound = sum(np.sin(k * phase) / k**1.5 for k in range(1, 25)) / 8
    stream = rnnc.compile(model_path("dfn3_stream")).stream(MODELS["dfn3_stream"]["state"])
    inputs, peak = seeded_inputs("dfn3_stream"), 0
    for frame in sound.astype(np.float32).reshape(-1, 512):
        expected = onnxruntime_outputs("dfn3_stream", inputs | {"input_frame": frame})
        inputs["states"] = expected.pop("new_states")
        found = stream(input_frame=frame, atten_lim_db=inputs["atten_lim_db"])
        assert disagreement(list(expected), found, list(expected.values())) is None
        peak = max(peak, np.abs(found[0]).max())
    assert peak > 0.01


@pytest.mark.parametrize("name", ["silero_stream", "silero_623"])
@pytest.mark.parametrize(("rate", "samples"), [(16000, 576), (8000, 288)])
@pytest.mark.parametrize("with_shapes", [True, False])
def test_the_first_example_of_the_readme(name, rate, samples, with_shapes, tmp_path, monkeypatch):
    readme = (Path(__file__).parents[2] / "README.md").read_text("utf-8")
    code = re.search(r"(?s)```python\n(.*?)```", readme)[1]
    assert all(text in code for text in ("16000", "576", "input_shapes"))
    code = code.replace("16000", str(rate)).replace("576", str(samples))
    if not with_shapes:
        code = re.sub(r", input_shapes=\{.*?\}", "", code)
    (tmp_path / "silero_vad.onnx").write_bytes(model_path(name).read_bytes())
    monkeypatch.chdir(tmp_path)

    chunks = seeded_inputs(name, {"input": (4, 1, samples)})["input"]
    exec(code, variables := {"chunk": chunks[0]})
    found = [variables["probability"]]
    found += [variables["stream"](input=chunk, sr=rate)[0] for chunk in chunks[1:]]

    state = np.zeros((2, 1, 128), np.float32)
    for chunk, probability in zip(chunks, found, strict=True):
        outputs = onnxruntime_outputs(name, {"input": chunk, "state": state, "sr": np.array(rate)})
        assert disagreement(["output"], [probability], [outputs["output"]]) is None
        state = outputs["stateN"]


def test_an_unrolled_decoder_is_one_loop():
    name = "hama_g2p_fp16"
    module = rnnc.load(model_path(name), input_shapes(name))
    rnnc.Pipeline.default("graph").run(module)
    assert sum(op.name == "rnn.gru" for op in module.walk()) <= 4
    inputs = seeded_inputs(name)
    check(rnnc.compile(module, cache=False), inputs, onnxruntime_outputs(name, inputs))
