"""The checks before native code, seen from a function that stands in its place."""

import ml_dtypes
import numpy as np
import pytest

from rnnc import RunError
from rnnc.runtime.interface import Interface, TensorInfo
from rnnc.runtime.model import Model

X = np.arange(6, dtype=np.float32).reshape(2, 3)
N = np.array(7)


def echo(*inputs):
    """A model that returns the very arrays that it is handed."""
    return Model(Interface(inputs, inputs), list)


@pytest.fixture
def model():
    model = echo(TensorInfo("x:0", "float32", ["batch", 3]), TensorInfo("self", "int64", []))
    model(X, N)  # From now on, arrays like these take the quick path.
    return model


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


@pytest.mark.parametrize(
    "x",
    [
        np.asfortranarray(X),
        np.repeat(X, 2, axis=1)[:, ::2],
        X[::-1].copy()[::-1],
        unaligned(X),
        X.astype(">f4"),
        np.frombuffer(X.tobytes(), np.float32).reshape(2, 3),
        X.tolist(),
        X.astype(int).tolist(),
        list(X),
        [[0.0, np.float64(1), np.sqrt(4)], [np.float32(3), np.int64(4), 5]],
    ],
    ids=[
        "fortran",
        "strided",
        "reversed",
        "unaligned",
        "swapped",
        "read-only",
        "floats",
        "ints",
        "rows",
        "scalars",
    ],
)
def test_ordinary_input_arrives_dense_and_native(model, x):
    arrived, n = model(x, 7)
    np.testing.assert_array_equal(arrived, X, strict=True)
    np.testing.assert_array_equal(n, N, strict=True)
    assert arrived.flags.c_contiguous
    assert arrived.flags.aligned


def test_an_integer_may_change_between_calls(model):
    assert [model(X, n)[1] for n in (7, 7, 8, 7)] == [7, 7, 8, 7]


def test_a_dense_array_is_not_copied(model):
    assert model(X, N)[0] is X


def test_a_call_by_name_position_or_both(model):
    feed = {"self": N, "x:0": X}
    for outputs in (model(X, self=N), model(**feed), model.run(None, feed), model.run([], feed)):
        np.testing.assert_equal(outputs, [X, N])
    np.testing.assert_equal(model.run(["self", "x:0", "self"], feed), [N, X, N])


@pytest.mark.parametrize(
    ("feed", "message"),
    [
        ({"x:0": X}, "missing input 'self'; the inputs are 'x:0', 'self'"),
        ({"x": X, "self": N}, "unknown input 'x'; missing input 'x:0'"),
        ({"x:0": X, "self": N, "more": N}, "unknown input 'more'"),
        ({"x:0": X.astype(np.float64), "self": N}, "'x:0' must be float32, found float64"),
        ({"x:0": X.astype(np.int32), "self": N}, "'x:0' must be float32, found int32"),
        ({"x:0": list(X.astype(np.float64)), "self": N}, "must be float32, found float64"),
        ({"x:0": X, "self": np.int32(7)}, "'self' must be int64, found int32"),
        ({"x:0": X, "self": 7.5}, "'self' must be int64, found float64"),
        ({"x:0": X, "self": 2**63}, "'self' is no int64 array"),
        ({"x:0": X, "self": None}, "found object"),
        ({"x:0": [[1, 2, 3], [4]], "self": N}, "'x:0' is no float32 array"),
        ({"x:0": X.T.copy(), "self": N}, r"must have shape \[batch, 3\], found \[3, 2\]"),
        ({"x:0": X, "self": N[None]}, r"must have shape \[\], found \[1\]"),
        ([X, N], "expected a dict of inputs by name, found list"),
    ],
)
def test_a_wrong_input_is_named(model, feed, message):
    with pytest.raises(RunError, match=message):
        model.run(None, feed)


def test_wrong_arguments_are_named(model):
    with pytest.raises(RunError, match="expected 2 inputs"):
        model(X, N, N)
    with pytest.raises(RunError, match="'self' is given both by position and by name"):
        model(X, N, self=N)
    with pytest.raises(RunError, match="unknown output 'y'"):
        model.run(["y"], {"x:0": X, "self": N})
    for names in ("x:0", 3, [["x:0"]]):
        with pytest.raises(RunError, match="expected a list of output names"):
            model.run(names, {"x:0": X, "self": N})
    with pytest.raises(RunError, match="state must be a dict"):
        model.stream([("self", "self")])
    with pytest.raises(RunError, match="is no float32 array: overflow"):
        model([[1e300, 0, 0]], N)


def test_inputs_are_described_as_in_onnxruntime(model):
    described = [(info.name, info.type, info.shape) for info in model.get_inputs()]
    assert described == [("x:0", "tensor(float)", ["batch", 3]), ("self", "tensor(int64)", [])]
    # Callers fill in the open sizes in place, which must not loosen or tighten the checks.
    model.get_inputs()[0].shape[1] = 4
    with pytest.raises(RunError):
        model(np.zeros((2, 4), np.float32), N)


def test_bfloat16_is_not_taken_for_float16():
    model = echo(TensorInfo("x", "bfloat16", [1]))
    assert model([1.5])[0].dtype == model(np.ones(1, ml_dtypes.bfloat16))[0].dtype
    with pytest.raises(RunError, match="must be bfloat16, found float16"):
        model(np.ones(1, np.float16))
