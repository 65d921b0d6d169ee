"""Loops, branches and the variables that go through them."""

import numpy as np
import pytest
from flatbuffers import flexbuffers

import rnnc
from rnnc.dialects.module.state import states_of
from tests.frontends.tflite.agreement import (
    assert_agrees,
    assert_close,
    interpreted,
    normal,
    ops_at,
)
from tests.frontends.tflite.keras_loops import B, I, keras_lstm
from tests.helpers.tflite import TANH, Graph, LiteRT


def loops_in(path):
    kinds = ("rnn.lstm", "prim.scan", "prim.while")
    return [op.name for op in ops_at(path, "graph") if op.name in kinds]


@pytest.mark.parametrize(("how", "time"), [("slices", (1,)), ("update", 3), ("last", 3)])
def test_a_keras_loop_is_raised(tmp_path, how, time):
    g, (ys, c, _) = keras_lstm(how, time)
    path = g.write(tmp_path, ys, c)
    assert loops_in(path) == ["rnn.lstm"]
    assert_agrees(path, [normal(3, B, I)])


@pytest.mark.parametrize(("how", "first"), [("rotated", 0), ("slices", 1)])
def test_a_loop_that_writes_otherwise_keeps_its_meaning(tmp_path, how, first):
    g, outputs = keras_lstm(how, 3, first)
    assert_agrees(g.write(tmp_path, *outputs), [normal(3, B, I)])


@pytest.mark.full
@pytest.mark.parametrize("how", ["slices", "update", "last", "rotated"])
def test_a_compiled_loop_takes_any_number_of_steps(tmp_path, how):
    g, outputs = keras_lstm(how, (1,))
    path = g.write(tmp_path, *outputs)
    model = rnnc.compile(path, cache=False)
    for steps in (1, 5):
        assert_close(model(x := normal(steps, B, I)), LiteRT(path)(x))
    ys, c, count = model(normal(0, B, I))
    assert (len(ys), count) == (how == "last", 0)
    assert (ys == 0.5).all()
    assert not c.any()


def handle(g):
    return g.op("VAR_HANDLE", [], g.tensor([], "resource"), sharedName="total", container="")


def added(g, resource, x):
    total = g.op("ADD", [g.op("READ_VARIABLE", [resource], g.tensor([2])), x], [2])
    g.op("ASSIGN_VARIABLE", [resource, total])
    return total


def with_variable():
    g = Graph()
    init = g.subgraph()
    init.op("ASSIGN_VARIABLE", [handle(init), [1.0, -2.0]])
    g.op("CALL_ONCE", [], initSubgraphIndex=init.returning())
    return g


@pytest.mark.full
def test_a_variable_is_state_with_the_value_of_call_once(tmp_path):
    g = with_variable()
    path = g.write(tmp_path, added(g, handle(g), g.input([2], name="x")))
    model, oracle = rnnc.compile(path, cache=False), LiteRT(path)
    assert [x.name for x in model.get_inputs()] == ["x", "total"]
    stream = model.stream()
    for x in normal(3, 2):
        assert_close(stream(x), oracle(x))
    stream.reset()
    assert_close(stream(x), [x + np.float32([1, -2])])


def test_a_variable_that_is_only_read_is_a_constant(tmp_path):
    g = with_variable()
    y = g.op("MUL", [g.input([2]), g.op("READ_VARIABLE", [handle(g)], g.tensor([2]))], [2])
    path = g.write(tmp_path, y)
    assert not states_of(rnnc.load(path))
    assert_agrees(path, [normal(2)])


def test_a_branch_writes_a_variable_only_when_it_is_taken(tmp_path):
    g = with_variable()
    then, other = g.subgraph(), g.subgraph()
    then.returning(added(then, handle(then), then.input([2])))
    other.returning(other.op("NEG", [other.input([2])], [2]))
    operands, y = [g.input([1], "bool"), g.input([2])], g.tensor([2])
    g.op("IF", operands, y, thenSubgraphIndex=then.index, elseSubgraphIndex=other.index)
    path = g.write(tmp_path, y, g.op("READ_VARIABLE", [handle(g)], g.tensor([2])))
    assert_agrees(path, *([np.array([flag]), normal(2)] for flag in (True, False, True)))


@pytest.mark.parametrize("op", ["LESS", "NOT_EQUAL"])
def test_a_loop_writes_a_variable_at_each_step(tmp_path, op):
    g = with_variable()
    test, body = g.subgraph(), g.subgraph()
    test.returning(test.op(op, [test.input([], "int32"), 3], test.tensor([], "bool")))
    added(body, handle(body), [0.5, 2.0])
    body.returning(body.op("ADD", [body.input([], "int32"), 1], []))
    indices = {"condSubgraphIndex": test.index, "bodySubgraphIndex": body.index}
    last = g.op("WHILE", [g.input([], "int32")], [], **indices)
    path = g.write(tmp_path, last, g.op("READ_VARIABLE", [handle(g)], g.tensor([2])))
    assert_agrees(path, *([np.array(first, np.int32)] for first in (0, 3, 2)))


def test_a_loop_may_grow_a_tensor(tmp_path):
    g = Graph()
    test, body = g.subgraph(), g.subgraph()
    test.returning(test.op("LESS", [test.input([], "int32"), 3], test.tensor([], "bool")))
    test.input([(2,)])
    index, x = body.input([], "int32"), body.input([(2,)])
    body.returning(body.op("ADD", [index, 1], []), body.op("CONCATENATION", [x, x], [(4,)]))
    indices = {"condSubgraphIndex": test.index, "bodySubgraphIndex": body.index}
    _, y = g.op("WHILE", [0, g.input([2])], [], g.tensor([(2,)]), **indices)
    assert_agrees(g.write(tmp_path, y), [normal(2)])


def test_float16_zeros_give_a_state_only_its_first_value(tmp_path):
    g = Graph()
    state = g.op("DEQUANTIZE", [normal(1, 2).astype(np.float16)], g.variable([1, 2]))
    operands = [g.input([1, 3]), normal(2, 3), normal(2, 2), normal(2), state]
    y = g.op("RNN", operands, [1, 2], fusedActivationFunction=TANH)
    assert_agrees(g.write(tmp_path, y), [normal(1, 3)], [normal(1, 3)])


def test_a_composite_is_its_decomposition(tmp_path):
    g = Graph()
    inner = g.subgraph()
    index = inner.returning(inner.op("TANH", [inner.input([2])], [2]))
    y = g.op(
        "STABLEHLO_COMPOSITE", [g.input([2])], [2], name="a.b", decompositionSubgraphIndex=index
    )
    assert_close(interpreted(g.write(tmp_path, y))(x := normal(2)), [np.tanh(x)])


def test_the_ops_of_circle(tmp_path):
    g, x, scale, bias = Graph(b"CIR0"), normal(1, 2, 3, 4), normal(4), normal(4)
    given = g.input(x.shape)
    flags = list(flexbuffers.Dumps({"adj_x": True, "adj_y": False, "T": 1}))
    outputs = [
        g.op("CUSTOM:BatchMatMulV2", [given, given], [], custom=flags),
        g.op("BATCH_MATMUL", [given, given], [], adjointRhs=True),
        g.op("RMS_NORM", [given, scale], [], epsilon=0.5),
        g.op("INSTANCE_NORM", [given, scale, bias], [], epsilon=0.5),
    ]
    centred = x - x.mean((1, 2), keepdims=True)
    expected = [
        *(x.mT @ x, x @ x.mT, x / np.sqrt((x * x).mean(3, keepdims=True) + 0.5) * scale),
        centred / np.sqrt(x.var((1, 2), keepdims=True) + 0.5) * scale + bias,
    ]
    assert_close(interpreted(g.write(tmp_path, *outputs))(x), expected)


@pytest.mark.parametrize("size", [[1, 8], [4, 4]])
def test_a_spectrum(tmp_path, size):
    g, shape = Graph(), [2, size[0] * (size[1] // 2 + 1)]
    z = g.op("RFFT2D", [g.input([2, 3, 6]), size], g.tensor([], "complex64"))
    z = g.op("RESHAPE", [z, shape], shape)
    parts = [g.op(op, [z], g.tensor(shape)) for op in ("REAL", "IMAG", "COMPLEX_ABS")]
    assert_agrees(g.write(tmp_path, *parts), [normal(2, 3, 6)])
