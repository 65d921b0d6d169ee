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
