"""The runtime's half of a derived stream, round a step that is written by hand in NumPy.

The whole model is `y[t] = gain * (x[t] + x[t + 3])` with zeros past the end, and `z = x[::2]`.
"""

from fractions import Fraction

import numpy as np
import pytest

from rnnc import RunError
from rnnc.dialects.module.convention import LENGTHS, TOTALS, State, Timed, Timing
from rnnc.runtime.interface import Interface, TensorInfo
from rnnc.runtime.model import Model

X = np.random.default_rng(0).integers(1, 99, (2, 11))


def whole(x, gain=2):
    return [gain * (x + np.pad(x, [(0, 0), (0, 3)])[:, 3:]), x[:, ::2]]


def step(inputs, spare):
    """As compiled code does, this writes over the spare arrays even when it then fails."""
    x, gain, past, lengths, _ = inputs
    for array in spare.values():
        array[...] = -7
    if (x < 0).any() or lengths == 7:
        raise RunError("refused")
    both = np.concatenate([past, x], 1)
    totals = np.array([lengths[0], (lengths[0] + 1) // 2])
    return [
        gain * (both[:, :2] + both[:, 3:]),
        x[:, :1].copy(),
        both[:, 2:].copy(),
        lengths.copy(),
        totals,
    ]


@pytest.fixture
def model():
    def infos(**shapes):
        return tuple(TensorInfo(name, "int64", shape) for name, shape in shapes.items())

    inputs = infos(x=["batch", 2], gain=[], past=["batch", 3], **{LENGTHS: [1], TOTALS: [2]})
    outputs = infos(y=[None, 2], z=[None, 1], kept=[None, 3], lengths=[1], totals=[2])
    states = State("past", "kept"), State(LENGTHS, "lengths", np.array(-1)), State(TOTALS, "totals")
    timing = Timing((Timed("x", 1, 2),), (Timed("y", 1, 2, 3), Timed("z", 1, 1)))
    return Model(Interface(inputs, outputs, states, timing), step)


def check(calls, expected):
    for pieces, wanted in zip(zip(*calls, strict=True), expected, strict=True):
        np.testing.assert_array_equal(np.concatenate(pieces, 1), wanted, strict=True)


@pytest.mark.parametrize("length", [0, 1, 2, 3, 4, 11])
@pytest.mark.parametrize("cuts", [[], [0, 0, 1, 1, 6], range(11), range(2, 11, 2)])
def test_any_pieces_give_the_whole_and_so_does_the_next_sequence(model, length, cuts):
    stream = model.stream()
    for x in (X[:, :length], X[:1, -5:]):
        check([*(stream(piece, 2) for piece in np.split(x, cuts, 1)), stream.flush()], whole(x))


def test_a_frame_comes_as_soon_as_its_step_is_whole(model):
    stream = model.stream()
    counts = [[out.shape[1] for out in stream(X[:, t : t + 1], 2)] for t in range(6)]
    assert counts == [[0, 0], [0, 1], [0, 0], [1, 1], [0, 0], [2, 1]]
    assert (stream.chunk, stream.delays) == (2, {"y": 3, "z": 0})
    assert (stream.rates, stream.state_bytes) == ({"y": 1, "z": Fraction(1, 2)}, 8 * (6 + 1 + 2))


def test_a_call_that_fails_in_a_later_step_leaves_the_stream(model):
    stream = model.stream()
    calls = [stream(X[:, :3], 2), stream(X[:, 3:7], 2)]
    with pytest.raises(RunError, match="refused"):
        stream(X * ([1] * 10 + [-1]), 5)
    with pytest.raises(RunError, match="refused"):
        stream.flush()
    with pytest.raises(RunError, match=r"shape \[2, \?\] until the sequence ends, found \[1, 11\]"):
        stream(X[:1], 5)
    check([*calls, stream(X[:, 7:], 2), stream.flush()], whole(X))


@pytest.mark.parametrize("cuts", [[3], [2, 4, 6, 8]])
def test_the_caller_may_overwrite_what_it_has_fed(model, cuts):
    stream, calls = model.stream(), []
    for piece in np.split(X[:, :10], cuts, 1):
        calls.append(stream(piece := piece.copy(), gain := np.array(2)))
        piece[...] = gain[...] = 0
    check([*calls, stream.flush()], whole(X[:, :10]))


@pytest.mark.parametrize("cut", [0, 1, 5])
def test_a_saved_state_goes_on_with_the_frames_that_waited(model, cut):
    stream = model.stream()
    first = stream(X[:, :cut], 2)
    resumed = model.stream(initial=stream.state)
    for each in (stream, resumed, resumed):
        check([first, each(X[:, cut:], 2), each.flush()], whole(X))


def test_a_flush_needs_the_inputs_that_have_no_time_axis(model):
    with pytest.raises(RunError, match="flush needs input 'gain'"):
        model.stream().flush()
    with pytest.raises(RunError, match="only a stream that was derived"):
        model.stream({"kept": "past"}).flush()
