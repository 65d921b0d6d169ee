"""Published models that expose no state, one frame at a time, against ONNX Runtime on the whole."""

import numpy as np
import pytest

import rnnc
from rnnc.tools.comparison import disagreement
from tests.helpers.models import WHOLE_SEQUENCE, model_path, onnxruntime_outputs, seeded_inputs

pytestmark = pytest.mark.full


@pytest.mark.parametrize("name", WHOLE_SEQUENCE)
def test_each_frame_comes_at_once_and_is_that_of_the_whole(name):
    axes, inputs = WHOLE_SEQUENCE[name]["time_axes"], seeded_inputs(name)
    stream = rnnc.compile(model_path(name), time_axes=axes).stream()
    expected = onnxruntime_outputs(name, inputs)
    frames = [
        stream(**{input: x.take([i], axes[input]) for input, x in inputs.items()})
        for i in range(100)
    ]
    assert not any(rest.size for rest in stream.flush())
    wholes = [*expected.values()]
    actual = [
        np.concatenate(y, whole.shape.index(100)) for *y, whole in zip(*frames, wholes, strict=True)
    ]
    assert disagreement([*expected], actual, wholes) is None


@pytest.mark.parametrize(("format", "least"), [("float16", 60), ("int8", 30)])
def test_a_derived_stream_with_narrow_weights(format, least):
    axes, inputs = WHOLE_SEQUENCE["nsnet2"]["time_axes"], seeded_inputs("nsnet2")
    stream = rnnc.compile(model_path("nsnet2"), time_axes=axes, quantize=format).stream()
    (expected,) = onnxruntime_outputs("nsnet2", inputs).values()
    pieces = [stream(x) for x in np.split(*inputs.values(), [7, 8, 50], 1)]
    noise = np.concatenate([y for (y,) in pieces], 1) - expected
    assert least < 20 * np.log10(np.linalg.norm(expected) / np.linalg.norm(noise)) < 100
