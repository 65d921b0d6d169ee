"""A rank or a size that is wrong in a branch or a loop's body fails only the calls that run it."""

import numpy as np
import pytest

import rnnc
from tests.frontends.onnx.graphs import assert_as_onnxruntime, assert_same, engines
from tests.helpers.arrays import normal
from tests.helpers.small_models import parse

WEIGHTS = {"w1": normal(1, 2, 2), "w3": normal(1, 6, 2), "w4": normal(1, 8, 2), "long": normal(99)}
WRONG = {
    "LSTM<hidden_size = 2>(x, w4, w4)": "X must have a shape of rank 3",
    "GRU<hidden_size = 2>(x, w3, w3)": "X must have a shape of rank 3",
    "RNN<hidden_size = 2>(w1, w1, w1, w1)": "B must have a shape of rank 2",
    'RNN<hidden_size = 2>(w1, w1, w1, "", "", x)': "initial_h must have a shape of rank 3",
    "Conv(x, w1)": "must have a spatial axis",
    "Conv(w1, x)": "but the kernel has 0",
    "Conv<strides = [1, 1]>(w1, w1)": "strides must be 1 numbers",
    "Conv<kernel_shape = [2, 2]>(w1, w1)": "kernel_shape must be 1 numbers",
    "ConvTranspose<output_shape = [2, 2]>(w3, w3)": "output_shape must have 1 sizes",
    "MaxPool<kernel_shape = [1, 1]>(w1)": "but the kernel has 2",
    "AveragePool<kernel_shape = [1], pads = [0, 0, 0, 0]>(w1)": "pads must be 2 numbers",
    "Unsqueeze(x, best)": "must not depend on the data",
    "Attention(x, x, x)": "no permutation of 3 axes",
}


def branch(node, opset=23):
    graph = f"""g (float[n, 2] x, bool c, float[99] data) => (float[] y) {{
        best = ArgMax(data)
        y = If(c) <then_branch = a () => (float[] p) {{ [wrong] p = {node} }},
                   else_branch = b () => (float[] q) {{ q = Neg(x) }}>
    }}"""
    return parse(graph, opset, **WEIGHTS)


@engines
@pytest.mark.parametrize("node", WRONG)
def test_a_wrong_rank_waits_for_a_call_that_takes_the_branch(node, engine):
    run, feed = engine(rnnc.load(branch(node))), {"x": normal(3, 2), "data": normal(99)}
    assert_same(run(feed | {"c": np.array(False)}), [-feed["x"]])
    with pytest.raises(rnnc.RunError, match=f"'wrong'.*{WRONG[node]}"):
        run(feed | {"c": np.array(True)})


@pytest.mark.parametrize(
    ("node", "words"),
    [
        ("Det(x)", "unsupported ops: Det"),
        ("Relu<slope = 2>(x)", "attribute 'slope' is not supported"),
        ('RNN<activations = ["Cube"]>(w1, w1, w1)', "'Cube' is not supported"),
        ("Conv<strides = [0]>(w1, w1)", "at least 1"),
    ],
)
def test_what_is_unsupported_in_a_branch_is_refused_at_once(node, words):
    with pytest.raises(rnnc.CompileError, match=words):
        rnnc.load(branch(node))


@engines
def test_a_rank_that_an_inner_branch_decides(engine):
    graph = """g (bool c, float[1, 1, 2, n] x) => (float[] y)
        <int64[1] last = {3}, int64[1] one = {1}> {
        y = If(c) <then_branch = a () => (float[] sum) { sum = ReduceSum<keepdims = 0>(x, last) },
            else_branch = b () => (float[] h) {
                size = Shape<start = 3>(x)
                is_one = Equal(size, one)
                frame = If(is_one) <then_branch = d () => (float[] p) { p = Squeeze(x, last) },
                                    else_branch = e () => (float[] q) { q = Identity(x) }>
                all, h = LSTM<hidden_size = 2>(frame, w4, w4)
            }>
    }"""
    model = parse(graph, w4=WEIGHTS["w4"])
    feeds = [{"c": np.array(c), "x": normal(1, 1, 2, n)} for c, n in [(True, 3), (False, 1)]]
    assert_as_onnxruntime(engine, model, *feeds)
    with pytest.raises(rnnc.RunError, match="rank 3"):
        engine(model)({"c": np.array(False), "x": normal(1, 1, 2, 3)})


def loop(following, steps="n", again="Identity(going)"):
    """`following` sees `h` at a rank that only the call reveals to ONNX Runtime."""
    graph = f"""g (int64 n, float[k] flat, int64[r] shape) => (float[] last, float[] rows)
        <int64 zero = {{0}}, int64 two = {{2}}> {{
        h0 = Reshape(flat, shape)
        last, rows = Loop({steps}, "", h0) <body = step (int64 i, bool going, float[] h)
            => (bool again, float[] next, float[2] row) {{
                again = {again}
                late = Greater(i, two)
                next = {following}
                row = Constant<value = float[2] {{1, 2}}>()
            }}>
    }}"""
    return parse(graph, w1=WEIGHTS["w1"])


def steps(n):
    return {"n": np.array(n), "flat": normal(6), "shape": np.int64([3, 2])}


@engines
@pytest.mark.parametrize("again", ["Identity(going)", "Less(i, two)"])
def test_a_body_of_the_wrong_rank_fails_only_if_it_runs(again, engine):
    model = loop("Conv(h, w1)", again=again)
    assert_as_onnxruntime(engine, model, steps(0))
    with pytest.raises(rnnc.RunError, match="spatial axis"):
        engine(model)(steps(1))


def test_a_body_that_is_sure_to_run_is_refused_at_once():
    assert rnnc.interpret(loop("Conv(h, w1)", "zero"), steps(5))[1].shape == (0, 2)
    with pytest.raises(rnnc.CompileError, match="spatial axis"):
        rnnc.load(loop("Conv(h, w1)", "two"), {"shape": (2,)})


@engines
def test_a_branch_in_a_loop_fails_only_in_the_step_that_takes_it(engine):
    model = loop("""If(late) <then_branch = a () => (float[] p) { p = Conv(h, w1) },
                              else_branch = b () => (float[] q) { q = Tanh(h) }>""")
    assert_as_onnxruntime(engine, model, steps(0), steps(3))
    with pytest.raises(rnnc.RunError, match="spatial axis"):
        engine(model)(steps(4))
