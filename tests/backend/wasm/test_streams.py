"""What streams in Node do beyond `test_streams_agree.py`: open sizes, saved states, messages."""

import numpy as np
import onnxruntime
import pytest

import rnnc
from tests.backend.wasm.engine import built
from tests.backend.wasm.test_models import SEEDS
from tests.helpers.arrays import normal, ramp
from tests.helpers.small_models import look_ahead, parse
from tests.rewrites.streaming.streams import fed, joined
from tests.rewrites.streaming.test_random_graphs import check

pytestmark = pytest.mark.full


def whole(model, **inputs):
    return onnxruntime.InferenceSession(model.SerializeToString()).run(None, inputs)


def test_a_failed_call_and_a_chunk_of_no_steps_leave_the_state():
    """The state's batch is open, and follows from the chunk's."""
    graph = """
        g (float[?, ?, 3] x, float[?] hints, float[1, ?, 4] h) => (float[] y, float[] hn) {
            [cell] states, hn = GRU<hidden_size = 4>(x, W, R, "", "", h)
            bias = ReduceSum<keepdims = 0>(hints)
            y = Add(states, bias)
        }"""
    source = parse(graph, W=normal(1, 12, 3), R=normal(1, 12, 4))
    x = normal(7, 2, 3)
    hints = ramp(2)
    model = built(source, state={"hn": "h"})
    stream, other, found = model.stream(), model.stream(), []
    assert stream.js("[it.stateBytes, it.state, it.chunk]") == [None, {}, None]
    for piece in np.split(x, [0, 3, 3, 4]):
        found += stream(x=piece, hints=hints)
        other(x=normal(1, 5, 3), hints=hints)
        if len(found) > 1:
            with pytest.raises(rnnc.RunError, match="cell"):
                stream(x=normal(1, 3, 3), hints=hints)
    y, hn = whole(source, x=x, hints=hints, h=np.zeros((1, 2, 4), np.float32))
    np.testing.assert_allclose(np.concatenate(found), y, atol=1e-5)
    np.testing.assert_allclose(stream.js("it.state.h"), hn, atol=1e-5)
    np.testing.assert_allclose(model(x=x, hints=hints)[0], y, atol=1e-5)
    assert stream.js("it.stateBytes") == hn.nbytes

    resumed = model.stream(initial={"h": hn})
    for _ in range(2):
        for _ in range(3):
            last = resumed(x=x, hints=hints)
        expected = whole(source, x=np.tile(x, (3, 1, 1)), hints=hints, h=hn)[0][14:]
        np.testing.assert_allclose(last[0], expected, atol=1e-5)
        resumed.js("it.reset()")
    with pytest.raises(rnnc.RunError, match="only a stream that was derived"):
        stream.flush()
    with pytest.raises(rnnc.RunError, match="no option 'hn'; --state"):
        model.stream(hn="h")
    with pytest.raises(rnnc.RunError, match="unknown input 'x'"):
        model.stream(initial={"x": x})


def test_an_initial_state_is_copied_even_from_a_buffer():
    graph = "g (uint8[1] x, uint8[1] h) => (uint8[1] next) { next = Add(h, x) }"
    model = built(parse(graph), state={"next": "h"})
    code = "(h, s = it.stream({ initial: { h } })) => (h.fill(0), s({ x: 1 }), s.state.h)"
    assert model.js(f"({code})(Buffer.from([6]))").tolist() == [7]


def test_a_state_may_grow():
    graph = "g (float[?] x, float[?] h) => (float[?] next) { next = Concat<axis = 0>(h, x) }"
    model = built(parse(graph), state={"next": "h"})
    with pytest.raises(rnnc.RunError, match=r"do not tell the shape of the state 'h', \[\?\]"):
        model.stream()(x=ramp(1))
    stream = model.stream(initial={"h": []})
    for piece in [1], [2, 3], [4]:
        stream(x=piece)
    assert stream.js("it.state.h").tolist() == [1, 2, 3, 4]

    stream = built(parse(graph), {"h": [2]}, state={"next": "h"}).stream()
    stream(x=[1])
    with pytest.raises(rnnc.RunError, match=r"'h' must have shape \[2\], found \[3\]"):
        stream(x=[1])


def test_a_derived_stream_takes_any_pieces_and_goes_on_from_its_state():
    model = built(look_ahead(), time_axes={"x": 2}, chunk=4)
    stream, random, gain = model.stream(), np.random.default_rng(0), np.float32([1.5])
    facts = stream.js("[it.chunk, it.rates, it.delays]")
    assert facts == [4, {"y": 0.5, "ahead": 1}, {"y": 1, "ahead": 2}]
    with pytest.raises(rnnc.RunError, match="flush needs input 'gain'"):
        stream.flush()
    for batch, length in (2, 14), (1, 1), (3, 2), (2, 41):
        inputs = {"x": normal(batch, 3, length), "gain": gain}
        found, expected = fed(stream, inputs, {"x": 2}, random), whole(look_ahead(), **inputs)
        for y, wanted in zip(joined(found, [0, 2]), expected, strict=True):
            np.testing.assert_allclose(y, wanted, atol=1e-5, strict=True)

    first = stream(x=inputs["x"][..., :11], gain=gain)
    with pytest.raises(rnnc.RunError, match=r"must have shape \[2, 3, \?\], found \[1, 3, 1\]"):
        stream(x=normal(1, 3, 1), gain=gain)
    resumed = model.stream(initial=stream.js("it.state"))
    for each in stream, resumed, resumed:
        found = [first, each(x=inputs["x"][..., 11:], gain=gain), each.flush()]
        for y, wanted in zip(joined(found, [0, 2]), expected, strict=True):
            np.testing.assert_allclose(y, wanted, atol=1e-5, strict=True)


def test_two_inputs_may_be_fed_apart_and_a_refused_flush_leaves_the_stream():
    source = parse("g (float[T] a, float[T] b) => (float[] y) { y = Sub(a, b) }")
    stream = built(source, time_axes={"a": 0, "b": 0}).stream()
    assert stream.flush()[0].size == 0
    # The caller's array is its own again after the call.
    stream.js("(it({ a: a.data, b: [] }), void a.data.fill(0))", a=np.float32([1, 2, 3]))
    with pytest.raises(rnnc.RunError, match="sizes 0 and 3"):
        stream.flush()
    assert stream(a=[], b=[10, 30])[0].tolist() == [-9, -28]
    assert stream(a=[4], b=[0, 0])[0].tolist() == [3, 4]
    assert stream.flush()[0].size == 0


@pytest.mark.parametrize("seed", [seed for seed in SEEDS[::2] if seed % 3 == 2])
def test_a_random_graph_with_an_open_batch(seed):
    check(seed, lambda step: built(step).stream())
