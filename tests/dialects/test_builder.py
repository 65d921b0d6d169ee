"""The builder's operators and methods give what NumPy's do, on static and on dynamic sizes."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from xdsl.dialects.builtin import f64, i1, i32, i64

from rnnc import CompileError, RunError
from rnnc.interpreters import run_module
from rnnc.rewrites.folding import FoldingBuilder
from tests.helpers.functions import function_of

X = np.random.default_rng(0).normal(size=(4, 1, 6))
W = np.random.default_rng(1).normal(size=(6, 3))

SAME_SPELLING = [
    lambda x: (2 - x) * x / (1 + abs(-x)) + 3 / (x * x + 1),
    lambda x: x + x[:, 0, :1] - x[0, 0],
    lambda x: ~(x < 0.5) | (x >= -0.5) & (x <= 0) | (x > 1),
    lambda x: x.shape[0] - x * (x.shape[2] + 1),
    lambda x: x[-1, ..., None, 1:-1:2],
    lambda x: x[None, 1:],
    lambda x: x.transpose(2, 0, 1).reshape(2, x.shape[0] * 3),
]
OTHER_SPELLING = [
    (lambda b, x: x @ b.constant(W), X @ W),
    (lambda b, x: b.contract("auk,buk->ba", x, x * 2), np.einsum("auk,buk->ba", X, X * 2)),
    (lambda b, x: x.move_axis(-1, 0), np.moveaxis(X, -1, 0)),
    (lambda b, x: x.transpose(2, -1, 0), X[:, 0].T[:, None]),
    (lambda b, x: x.flip(0).narrow(2, 1, 2, 3), X[::-1, :, 1::3]),
    (lambda b, x: x.split(3, -1)[1], X[..., 2:4]),
    (lambda b, x: x.broadcast_to([2, x.shape[0], 5, 6]), np.broadcast_to(X, (2, 4, 5, 6))),
    (lambda b, x: x.window(2, 2, 2, 3, 2), sliding_window_view(X, 3, 2)[:, :, ::3, ::2]),
    (lambda b, x: x.take(b.constant([[3, -4]])), X[np.array([[3, -4]])]),
    (lambda b, x: x.reduce("sum", [-1, 0], keep=True), X.sum((0, 2), keepdims=True)),
    (lambda b, x: x.reduce("min"), X.min()),
    (lambda b, x: (x * 3).astype(i32), (X * 3).astype(np.int32)),
    (lambda b, x: b.concat([x, x[:1]], -3), np.concatenate([X, X[:1]])),
    (lambda b, x: b.where(x[0] > 0, x, 2), np.where(X[0] > 0, X, 2)),
    (lambda b, x: b.clip(x, -0.5, 0.25), X.clip(-0.5, 0.25)),
    (lambda b, x: b.sqrt(b.exp(b.tanh(x))), np.sqrt(np.exp(np.tanh(X)))),
    (lambda b, x: b.log(b.sigmoid(x)), -np.log1p(np.exp(-X))),
    (lambda b, x: b.iota(x.shape[0] + 1), np.arange(5)),
    (lambda b, x: b.full(x.shape[::2], 7, i32), np.full((4, 6), 7, np.int32)),
    (lambda b, x: b.sizes(x.shape) * 2, np.array([8, 2, 12])),
]
CASES = [*((lambda b, x, f=f: f(x), f(X)) for f in SAME_SPELLING), *OTHER_SPELLING]


def expect(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    np.testing.assert_allclose(actual.astype(float), expected.astype(float), rtol=1e-12)


@pytest.mark.parametrize("shape", [X.shape, (None, 1, 6)])
@pytest.mark.parametrize(("build", "expected"), CASES)
def test_operations(build, expected, shape):
    expect(run_module(function_of(lambda b, x: [build(b, x)], (f64, shape)), [X])[0], expected)


@pytest.mark.parametrize(("build", "expected"), CASES)
def test_folding_leaves_only_constants_and_their_broadcasts(build, expected):
    module = function_of(lambda b: [build(b, b.constant(X))], builder=FoldingBuilder)
    assert {op.name for op in module.walk() if op.results} <= {"prim.constant", "prim.broadcast"}
    expect(run_module(module, [])[0], expected)


@pytest.mark.parametrize("reverse", [False, True])
def test_scan(reverse):
    def build(b, x):
        def step(states, rows):
            total = states[0] + rows[0]
            return [total], [total]

        (last,), (sums,) = b.scan(step, [b.full(x.shape[1:], 0, f64)], [x], reverse=reverse)
        return [last, sums]

    last, sums = run_module(function_of(build, (f64, [None] * 3)), [X])
    expect(last, X.sum(0))
    expect(sums, X[::-1].cumsum(0)[::-1] if reverse else X.cumsum(0))


def test_while_loop_whose_state_grows():
    def build(b, x):
        def step(states):
            longer = b.concat([states[0]] * 2, 0)
            return b.sizes(longer.shape)[0] < 10, [longer], [longer.reduce("sum")]

        (last,), (sums,) = b.while_loop(b.constant(True), step, [x])
        return [last, sums]

    last, sums = run_module(function_of(build, (i64, [2])), [np.array([1, 2])])
    assert (last.tolist(), sums.tolist()) == ([1, 2] * 8, [6, 12, 24])


@pytest.mark.parametrize("condition", [False, True])
def test_branches_of_different_sizes(condition):
    def build(b, c, x):
        return b.choose(c, b.branch(lambda: [x[:1]]), b.branch(lambda: [-x]))

    (y,) = run_module(function_of(build, (i1, []), (f64, X.shape)), [np.array(condition), X])
    expect(y, X[:1] if condition else -X)


def test_dynamic_sizes_are_stretched_only_on_request():
    def module(at_run_time):
        def build(b, x, y):
            x, y = b.align(x, y, at_run_time=at_run_time)
            return [x + y]

        return function_of(build, (i64, [None]), (i64, [None]))

    one, two, three = np.array([10]), np.array([1, 2]), np.array([1, 2, 3])
    assert run_module(module(True), [one, three])[0].tolist() == [11, 12, 13]
    with pytest.raises(RunError, match="do not broadcast"):
        run_module(module(True), [two, three])
    with pytest.raises(RunError, match="sizes 1 and 3"):
        run_module(module(False), [one, three])


def test_require_refuses_now_or_when_run():
    def build(b, x):
        b.require(x.shape[0] - 5, "{} rows are too few", x.shape[0])
        return [x]

    with pytest.raises(CompileError, match="4 rows are too few"):
        function_of(build, (f64, X.shape))
    with pytest.raises(RunError, match="4 rows are too few"):
        run_module(function_of(build, (f64, [None] * 3)), [X])


def test_a_refused_op_leaves_no_trace():
    def build(b, x):
        with pytest.raises(CompileError, match="cannot reshape 24 elements to 5"):
            x.reshape(5)
        assert x.value.first_use is None
        return [x]

    function_of(build, (f64, X.shape))


@pytest.mark.parametrize("lhs", [(4,), (3, 4), (2, 3, 4), (5, 1, 3, 4)])
@pytest.mark.parametrize("rhs", [(4,), (4, 6), (2, 4, 6), (1, 2, 4, 6)])
def test_matmul_of_every_rank(lhs, rhs):
    x, y = (np.random.default_rng(0).normal(size=shape) for shape in (lhs, rhs))
    module = function_of(lambda b, x, y: [x @ y], (f64, lhs), (f64, rhs))
    expect(run_module(module, [x, y])[0], np.asarray(x @ y))


def test_matmul_refuses_a_scalar():
    with pytest.raises(CompileError, match="must not have rank 0"):
        function_of(lambda b, x: [x @ b.constant(1.0)], (f64, [4]))


def test_a_fraction_does_not_become_an_integer():
    with pytest.raises(CompileError, match=r"i64 cannot hold 0\.5"):
        function_of(lambda b, x: [x * 0.5], (i64, [4]))
