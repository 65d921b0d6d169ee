"""The published files that hold floats."""

import numpy as np
import pytest

import rnnc
from tests.frontends.tflite.agreement import assert_close, normal, ops_at
from tests.helpers.models import input_shapes, model_path
from tests.helpers.tflite import LiteRT

pytestmark = pytest.mark.full


@pytest.mark.parametrize(("name", "layers"), [("tflm_lstm", 1), ("tfl_dtln_1", 2)])
def test_a_stream_gives_what_successive_invocations_give(name, layers):
    path = model_path(name)
    assert [op.name for op in ops_at(path, "graph")].count("rnn.lstm") == layers
    stream, oracle = rnnc.compile(path).stream(), LiteRT(path)
    for _ in range(60):
        inputs = [normal(*shape, scale=0.3) for shape in input_shapes(name).values()]
        assert_close(stream(*inputs), oracle(*inputs))


def test_circle_while_counts_past_ten():
    """Its product has shapes that do not fit, and a result that nothing reads."""
    model = rnnc.compile(model_path("circle_while"))
    found = [model(np.array(first, np.int32), normal(2, 3))[0] for first in (9, 10, 11)]
    assert found == [9, 11, 11]
