"""Derived streams through the API, the cache and the commands, against ONNX Runtime."""

import pickle
from fractions import Fraction

import numpy as np
import onnx
import onnxruntime
import pytest

import rnnc
from rnnc.build import Interpreted, build
from rnnc.frontends.case import Case
from rnnc.runtime.derived_stream import DerivedStream
from tests.helpers.arrays import normal
from tests.helpers.commands import command, printed
from tests.helpers.small_models import look_ahead, parse, sum_along
from tests.helpers.store_release import FILTER, TAPS

X, GAIN = normal(2, 3, 13), np.float32([1.5])
TIME = ["--time-axis", "x=2"]


def whole(x=X):
    session = onnxruntime.InferenceSession(look_ahead().SerializeToString())
    return session.run(None, {"x": x, "gain": GAIN})


def check(model, x=X):
    stream = model.stream()
    calls = [*(stream(piece, GAIN) for piece in np.split(x, [0, 1, 4, 6, 8], 2)), stream.flush()]
    for *pieces, axis, expected in zip(*calls, (0, 2), whole(x), strict=True):
        np.testing.assert_allclose(np.concatenate(pieces, axis), expected, atol=1e-5, strict=True)
    return stream


def test_a_stream_also_from_the_cache_and_from_a_pickle():
    model = rnnc.compile(look_ahead(), time_axes={"x": -1})
    cached = rnnc.compile(look_ahead(), time_axes={"x": -1})
    for each, x in [(model, X), (cached, X[:1, :, :2]), (pickle.loads(pickle.dumps(model)), X)]:
        stream = check(each, x)
    assert (stream.chunk, stream.rates) == (2, {"y": Fraction(1, 2), "ahead": 1})
    assert stream.delays["ahead"] == 2
    assert model.get_inputs()[0].shape == ["batch", 3, 2]


@pytest.mark.full
def test_the_chunk_is_in_the_key_and_a_length_in_the_file_or_the_shapes_does_not_bind():
    shapes = {"x": (2, 3, 5)}
    for chunk in (2, 6):
        assert (
            check(rnnc.compile(look_ahead(5), shapes, time_axes={"x": 2}, chunk=chunk)).chunk
            == chunk
        )


def test_one_input_may_be_fed_far_ahead_of_another():
    graph = parse("g (float[T] a, float[T] b) => (float[] y) { y = Sub(a, b) }")
    stream = build(graph, Interpreted, Case(time_axes={"a": 0, "b": 0}))[0].stream()
    calls = [stream([1, 2, 3], []), stream([], [10]), stream([], []), stream([4], [20, 30, 40])]
    assert [y.tolist() for (y,) in [*calls, stream.flush()]] == [[], [-9], [], [-18, -27, -36], []]


@pytest.mark.full
def test_the_pass_may_be_part_of_a_pipeline():
    check(rnnc.compile(look_ahead(), pipeline='derive-stream{time_axes="x=2"},to-llvm-dialect'))


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (look_ahead(), {"chunk": 4}, "name the time axis"),
        (look_ahead(), {"time_axes": ["x"]}, "time_axes must map"),
        (look_ahead(), {"time_axes": {"x": 2}, "chunk": 2.0}, "chunk must be an integer"),
        (look_ahead(), {"time_axes": {"y": 2}}, "unknown input 'y'"),
        (sum_along(), {"time_axes": {"x": 0}}, "a stream needs ranks and axes that are fixed"),
    ],
)
def test_wrong_options_are_refused(source, options, message):
    with pytest.raises(rnnc.CompileError, match=message):
        rnnc.compile(source, **options)


@pytest.fixture
def _files(_in_empty_folder):
    onnx.save(look_ahead(), "m.onnx")
    np.savez("in.npz", x=X, gain=GAIN)


@pytest.mark.usefixtures("_files")
@pytest.mark.full
def test_run_streams_whole_sequences_also_from_a_saved_step():
    printed("import", "m.onnx", *TIME, "--chunk", 4, "--shape", "x=2x3x?", "-o", "step.mlir")
    for words in (["m.onnx", *TIME, "--chunk", 4, "--shape", "x=2x3x?"], ["step.mlir"]):
        status, _, errors = command("run", *words, "--inputs", "in.npz", "-o", "o.npz", "--check")
        assert status == 0, errors
        assert "output 'ahead': rate 1, delay 2 along axis 2\nstate: " in errors
        for found, expected in zip(np.load("o.npz").values(), whole(), strict=True):
            np.testing.assert_allclose(found, expected, atol=1e-5, strict=True)


@pytest.mark.usefixtures("_files")
def test_check_notices_a_stream_that_differs_from_the_whole(monkeypatch):
    words = "run", "m.onnx", *TIME, "--interpret", "--check"
    assert "for the whole sequence" in command(*words).errors
    flush = DerivedStream.flush
    monkeypatch.setattr(DerivedStream, "flush", lambda self: [-x for x in flush(self)])
    status, _, errors = command(*words)
    assert (status, "the stream differs from the interpreter" in errors) == (1, True)


@pytest.mark.full
@pytest.mark.usefixtures("_files")
@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["bench", "--rounds", 1], "rnnc"),
        (["profile", "--calls", 1], "in all"),
        (["run", "--dump", "ahead", "--interpret"], "stream.totals.next: int64 [2]"),
        (["compile", "--emit", "obj", "-o", "n.o"], "input 'x': chunk 2 along axis 2"),
        (["allow-list"], "# Primitives"),
    ],
)
def test_the_other_commands_take_one_step(words, expected):
    assert expected in printed(words[0], "m.onnx", *words[1:], *TIME, "--shape", "x=1x3x?")


@pytest.mark.usefixtures("_files")
def test_a_header_without_a_stream_is_explained():
    status, _, errors = command("compile", "m.onnx", *TIME, "--emit", "obj", "-o", "n.o")
    assert (status, "the header has no net_step" in errors) == (0, True)


def test_runs_of_single_chunks_may_be_broken_by_other_pieces():
    """Such a run takes the quick way, on which two copies of the state take turns."""
    stream = rnnc.compile(FILTER, time_axes={"x": 2}).stream()
    ends = np.cumsum([1, 1, 1, 1, 1, 3, 1, 1, 1, 0, 1, 1, 1, 1])
    for start in (0, 5):
        x = np.arange(start, start + ends[-1], dtype=np.float32)
        pieces = [stream(piece) for piece in np.split(x[None, None], ends[:-1], 2)]
        assert stream._turns is not None
        y = np.concatenate([piece for (piece,) in (*pieces, stream.flush())], 2)
        np.testing.assert_equal(y[0, 0], np.correlate(x, TAPS, "same"))
