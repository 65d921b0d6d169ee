"""Python, C and JavaScript each have the logic of streams. Here every call goes to all three.

They must give the same frames at the same call, and refuse the same calls. What they agree on is
then held to ONNX Runtime, NumPy or the interpreter.
"""

import numpy as np
import onnxruntime
import pytest

import rnnc
from rnnc.dialects.elements import element_of, tensor_type
from rnnc.dialects.module.convention import State
from rnnc.frontends.main import Main
from tests.backend.c_stream_library import CStream
from tests.backend.wasm.engine import built
from tests.backend.wasm.test_models import SEEDS
from tests.helpers.arrays import normal, ramp
from tests.helpers.small_models import look_ahead, parse
from tests.rewrites.streaming.streams import fed, joined
from tests.rewrites.streaming.test_random_graphs import check

pytestmark = pytest.mark.full


class Streams:
    def __init__(self, folder, source, shapes=None, **options):
        module = rnnc.load(source, shapes, **options)
        python, javascript = rnnc.compile(module).stream(), built(module.clone()).stream()
        self.streams = python, javascript, CStream(module, folder)

    def __call__(self, **inputs):
        return self._agreed(lambda stream: stream(**inputs))

    def flush(self):
        return self._agreed(lambda stream: stream.flush())

    def reset(self):
        self._agreed(lambda stream: stream.reset() or [])

    def _agreed(self, call):
        python, *others = self.streams
        try:
            expected = call(python)
        except rnnc.RunError:
            for stream in others:
                with pytest.raises(rnnc.RunError):
                    call(stream)
            raise
        for stream in others:
            for y, wanted in zip(call(stream), expected, strict=True):
                np.testing.assert_allclose(y, wanted, 1e-4, 1e-4, strict=True, err_msg=repr(stream))
        return expected


def whole(model, **inputs):
    return onnxruntime.InferenceSession(model.SerializeToString()).run(None, inputs)


def test_a_failed_call_and_a_chunk_of_no_steps_leave_the_state(tmp_path):
    graph = """
        g (float[?, 2, 3] x, int64[1] i, float[1, ?, 4] h) => (float[] y, float[] hn) {
            states, hn = GRU<hidden_size = 4>(x, W, R, "", "", h)
            bias = Gather(table, i)
            y = Add(states, bias)
        }"""
    source = parse(graph, W=normal(1, 12, 3), R=normal(1, 12, 4), table=ramp(2))
    stream, x, i = Streams(tmp_path, source, state={"hn": "h"}), normal(7, 2, 3), np.array([1])
    expected, _ = whole(source, x=x, i=i, h=np.zeros((1, 2, 4), np.float32))
    for _ in range(2):
        found = []
        for piece in np.split(x, [0, 3, 3, 4]):
            with pytest.raises(rnnc.RunError):
                stream(x=x, i=i + 1)
            found += stream(x=piece, i=i)
        np.testing.assert_allclose(np.concatenate(found), expected, atol=1e-5)
        stream.reset()


def test_initial_values_and_an_output_that_feeds_two_inputs(tmp_path):
    main = Main(["x", "a", "b"], [tensor_type(element_of(np.float32), (2, 30))] * 3)
    x, a, b = main.arguments
    row, half = ramp(1, 30), np.float32(0.5).reshape(())
    states = [State("a", "next", row), State("b", "next", half)]
    stream = Streams(tmp_path, main.finish(["y", "next"], [a * b, a + b + x], states))
    for _ in range(2):
        x, a, b = normal(2, 30), row, half
        for _ in range(3):
            np.testing.assert_allclose(stream(x=x)[0], np.broadcast_to(a * b, x.shape), 1e-6)
            a = b = a + b + x
        stream.reset()


@pytest.mark.parametrize("chunk", [2, 6])
def test_a_derived_stream_takes_any_pieces_of_sequences_of_any_length(chunk, tmp_path):
    stream = Streams(tmp_path, look_ahead(), {"x": (2, 3, None)}, time_axes={"x": 2}, chunk=chunk)
    random = np.random.default_rng(chunk)
    for length in 14, 1, 2, 7, 41:
        inputs = {"x": normal(2, 3, length), "gain": np.float32([1.5])}
        found = joined(fed(stream, inputs, {"x": 2}, random), [0, 2])
        for y, wanted in zip(found, whole(look_ahead(), **inputs), strict=True):
            np.testing.assert_allclose(y, wanted, atol=1e-5, strict=True)


def test_two_inputs_may_be_fed_apart_and_a_refused_flush_leaves_the_stream(tmp_path):
    source = parse("g (float[T] a, float[T] b) => (float[] y) { y = Sub(a, b) }")
    stream = Streams(tmp_path, source, time_axes={"a": 0, "b": 0}, chunk=2)

    def feed(a, b):
        return stream(a=np.float32(a), b=np.float32(b))[0].tolist()

    assert stream.flush()[0].size == 0
    assert feed([1, 2, 3], []) == []
    with pytest.raises(rnnc.RunError, match="sizes 0 and 3"):
        stream.flush()
    assert feed([], [10, 30, 0]) == [-9, -28]
    assert stream.flush()[0].tolist() == [3]


@pytest.mark.parametrize("seed", [seed for seed in SEEDS[::2] if seed % 3 != 2])
def test_a_random_graph_with_a_static_batch(seed, tmp_path):
    check(seed, lambda step: Streams(tmp_path, step))
