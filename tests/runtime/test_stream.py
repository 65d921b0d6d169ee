"""Streams over a running sum, whose right values are `numpy.cumsum`."""

import numpy as np
import pytest
from xdsl.dialects.builtin import i64

import rnnc
from rnnc import RunError
from rnnc.runtime.interface import Interface, TensorInfo
from rnnc.runtime.model import Model
from rnnc.runtime.stream import StaticStream
from tests.helpers.functions import function_of

SEQUENCE = np.random.default_rng(0).integers(1, 9, (10, 3))
SUMS = np.cumsum(SEQUENCE, axis=0)


def running_sum(inputs, spare):
    total, x = inputs
    if len(total) != x.shape[1]:
        raise RunError("the batch sizes differ")
    if (x < 0).any():
        raise RunError("negative")
    sums = total + np.cumsum(x, axis=0)
    # Like ONNX's recurrent ops, this returns a state of zeros for no steps.
    return [sums[-1].copy() if len(x) else np.zeros_like(total), sums]


def model_with(batch):
    state, sequence = [batch], ["time" if batch else None, batch]
    inputs = TensorInfo("total", "int64", state), TensorInfo("x", "int64", sequence)
    outputs = TensorInfo("new_total", "int64", state), TensorInfo("sums", "int64", sequence)
    return Model(Interface(inputs, outputs), running_sum)


@pytest.fixture(params=[3, "batch", None], ids=["static", "named", "unnamed"])
def model(request):
    return model_with(request.param)


@pytest.fixture
def stream(model):
    return model.stream({"new_total": "total"})


def test_chunks_give_the_whole_sequence_even_with_empty_ones(stream):
    chunks = [stream(chunk) for chunk in np.split(SEQUENCE, [0, 4, 4, 5])]
    np.testing.assert_array_equal(np.concatenate([sums for (sums,) in chunks]), SUMS)


def test_streams_are_independent_and_can_be_reset(model, stream):
    stream(SEQUENCE[:4])
    np.testing.assert_array_equal(model.stream({"new_total": "total"})(x=SEQUENCE)[0], SUMS)
    np.testing.assert_array_equal(stream(SEQUENCE[4:])[0], SUMS[4:])
    stream.reset()
    np.testing.assert_array_equal(stream(SEQUENCE)[0], SUMS)


def test_a_failed_call_leaves_the_state(stream):
    for good in (SEQUENCE[:4], SEQUENCE[4:]):
        for bad, message in ((-SEQUENCE, "negative"), (SEQUENCE * 0.5, "int64")):
            with pytest.raises(RunError, match=message):
                stream(bad)
        (sums,) = stream(good)
    np.testing.assert_array_equal(sums, SUMS[4:])


def test_a_saved_state_starts_another_stream(model, stream):
    stream(SEQUENCE[:4])
    saved = stream.state
    resumed = model.stream({"new_total": "total"}, initial=saved)
    saved["total"][:] = -1
    for each in (stream, resumed):
        np.testing.assert_array_equal(each(SEQUENCE[4:])[0], SUMS[4:])
    resumed.reset()
    np.testing.assert_array_equal(resumed(SEQUENCE[4:])[0], SUMS[4:])


def test_the_state_is_not_an_argument(stream):
    for _ in range(2):
        with pytest.raises(RunError, match="unknown input 'total'"):
            stream(x=SEQUENCE, total=SUMS[0])
        with pytest.raises(RunError, match="missing input 'x'"):
            stream()
        stream(SEQUENCE)


def test_a_state_that_grows_needs_an_initial_value():
    ports = TensorInfo("past", "int64", [None]), TensorInfo("x", "int64", [None])
    outputs = (TensorInfo("all", "int64", [None]),)
    model = Model(Interface(ports, outputs), lambda inputs, spare: [np.concatenate(inputs)])
    with pytest.raises(RunError, match="initial="):
        model.stream({"all": "past"})([1, 2])
    stream = model.stream({"all": "past"}, initial={"past": []})
    stream([1, 2])
    stream([3])
    assert stream.state["past"].tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("state", "initial", "message"),
    [
        ({"total": "new_total"}, None, "state maps an output"),
        ({"sums": "total"}, None, "'sums' .* cannot feed input 'total'"),
        ({"new_total": "total", "sums": "total"}, None, "more than one output"),
        ({"new_total": "total"}, {"x": SEQUENCE}, "not a state input"),
        ({"new_total": "total"}, {"total": [1]}, "must have shape"),
    ],
)
def test_a_wrong_pairing_is_refused_at_once(state, initial, message):
    with pytest.raises(RunError, match=message):
        model_with(3).stream(state, initial)


@pytest.mark.full
def test_a_chunk_may_be_a_tensor_that_records_gradients():
    import torch

    infos = [TensorInfo(name, "float32", [2]) for name in ("total", "x", "new_total", "y")]
    model = Model(Interface(tuple(infos[:2]), tuple(infos[2:])), lambda a, _: [sum(a), sum(a)])
    stream = model.stream({"new_total": "total"})
    chunk = torch.tensor([1.0, 2.0], requires_grad=True)
    np.testing.assert_equal([stream(chunk), stream(chunk)], [[[1, 2]], [[2, 4]]])


def test_a_stream_of_static_native_code_keeps_the_same_rules():
    def step(b, index, total):
        total += b.constant(SEQUENCE).take(index)
        return [total * 1, total]

    module = function_of(step, (i64, []), (i64, [3]))
    stream = rnnc.compile(module, state={"output1": "input1"}, cache=False).stream()
    assert isinstance(stream, StaticStream)
    for _ in range(2):
        sums = [stream(np.array(n))[0] for n in range(4)]
        for bad, message in ((np.array(99), "99"), (np.array(0.5), "int64"), ([1], "shape")):
            with pytest.raises(RunError, match=message):
                stream(bad)
            sums += stream(input0=len(sums))
            np.testing.assert_array_equal(stream.state["input1"], SUMS[len(sums) - 1])
        sums += stream(np.array(7))
        np.testing.assert_array_equal(sums, SUMS[:8])
        stream.reset()
