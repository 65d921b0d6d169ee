"""The recurrent ops, over several calls with their state carried."""

import numpy as np
import pytest

import rnnc
from rnnc.dialects import composite
from tests.frontends.tflite.agreement import assert_agrees, assert_close, normal, ops_at
from tests.helpers.tflite import RELU, RELU6, RELU_N1_TO_1, TANH, Graph, LiteRT

B, T, I, H, P = 2, 3, 5, 4, 3  # noqa: E741


def gates(*shape, coupled=False, count=4):
    return [None if coupled and not gate else normal(*shape, scale=0.6) for gate in range(count)]


def lstm_weights(has):
    """Those of one direction, and the size of its output."""
    coupled, size = "coupled" in has, P if "projection" in has else H
    recurrent = (H,) if "diagonal" in has else (H, size)
    return [
        *gates(H, I, coupled=coupled),
        *gates(*recurrent, coupled=coupled),
        *(gates(H, coupled=coupled, count=3) if "peepholes" in has else [None] * 3),
        *gates(H, coupled=coupled),
        normal(P, H) if "projection" in has else None,
        normal(P) if "bias" in has else None,
    ], size


def sequence(g, options):
    return g.input([T, B, I] if options.get("timeMajor") else [B, T, I])


def calls(g):
    return [[normal(*g.graph.tensors[i].shape) for i in g.graph.inputs] for _ in range(3)]


def lstm_file(folder, op, has, **options):
    g, (weights, size) = Graph(), lstm_weights(has)
    x = g.input([B, I]) if op == "LSTM" else sequence(g, options)
    norms = gates(H, coupled="coupled" in has) if "norm" in has else [None] * 4
    operands = [x, *weights, g.variable([B, size]), g.variable([B, H]), *norms]
    y = g.op(op, operands, [], **{"fusedActivationFunction": TANH} | options)
    return g.write(folder, y), calls(g)


EVERYTHING = "coupled peepholes projection bias norm"
LSTMS = [
    ("", {}),
    ("", {"timeMajor": True, "fusedActivationFunction": RELU, "cellClip": 0.4}),
    ("coupled", {"fusedActivationFunction": RELU_N1_TO_1}),
    ("peepholes", {}),
    ("projection", {"projClip": 0.2}),
    ("norm", {}),
    ("diagonal", {"diagonalRecurrentTensors": True}),
    (EVERYTHING, {"cellClip": 0.5, "projClip": 0.9}),
]


@pytest.mark.parametrize(("has", "options"), LSTMS)
def test_a_sequence_lstm(tmp_path, has, options):
    path, inputs = lstm_file(tmp_path, "UNIDIRECTIONAL_SEQUENCE_LSTM", has, **options)
    assert_agrees(path, *inputs)


@pytest.mark.full
@pytest.mark.parametrize("op", ["LSTM", "UNIDIRECTIONAL_SEQUENCE_LSTM"])
def test_a_compiled_stream_gives_what_successive_invocations_give(tmp_path, op):
    path, inputs = lstm_file(tmp_path, op, EVERYTHING, cellClip=0.5, projClip=0.9)
    stream, oracle = rnnc.compile(path, cache=False).stream(), LiteRT(path)
    for (x,) in inputs:
        assert_close(stream(x), oracle(x))


@pytest.mark.parametrize(
    ("has", "options", "version"),
    [
        ("coupled peepholes projection", {}, 1),
        ("projection bias", {}, 2),
        ("norm", {}, 2),
        ("", {"cellClip": 1.0}, 2),
        ("", {"fusedActivationFunction": RELU6}, 2),
    ],
)
def test_only_a_new_option_takes_the_new_version(tmp_path, has, options, version):
    path, _ = lstm_file(tmp_path, "LSTM", has, **options)
    found = [op for op in ops_at(path, "composite") if isinstance(op, composite.CallOp)]
    assert [op.version.value.data for op in found if op.composite.data == "lstm"] == [version]


@pytest.mark.parametrize(
    ("has", "back", "second", "merges"),
    [
        ("", "", None, True),
        ("coupled peepholes projection bias", "coupled peepholes projection bias", None, False),
        ("", "peepholes", None, True),
        ("", "", "joined", False),
        ("", "", "own", True),
    ],
)
def test_a_bidirectional_lstm(tmp_path, has, back, second, merges):
    g, options = Graph(), {"timeMajor": merges, "mergeOutputs": merges, "cellClip": 0.7}
    (forward, size), (backward, back_size) = lstm_weights(has), lstm_weights(back)
    states = [g.variable([B, n]) for n in (size, H, back_size, H)]
    x, other = sequence(g, options), second and sequence(g, options)
    more = [*gates(H, I), *gates(H, I)] if second == "joined" else [None] * 8
    outputs = [g.tensor([]) for _ in range(2 - merges)]
    operands = [x, *forward, *backward, *states, other, *more]
    g.op("BIDIRECTIONAL_SEQUENCE_LSTM", operands, *outputs, fusedActivationFunction=TANH, **options)
    assert_agrees(g.write(tmp_path, *outputs), *calls(g))


def test_the_basic_lstm_kernel(tmp_path):
    g = Graph()
    x, h, c = g.input([B, I]), g.variable([B, H]), g.variable([B, H])
    operands, options = [x, h, normal(4 * H, I + H), normal(4 * H), c], {"kernelType": 1}
    outputs = g.op("LSTM", operands, [], [], [], [], fusedActivationFunction=TANH, **options)
    path = g.write(tmp_path, *outputs[:2])
    assert_agrees(path, *calls(g))
    assert "rnn.lstm" in [op.name for op in ops_at(path, "graph")]


def simple_weights(g):
    return [normal(H, I), normal(H, H, scale=0.5), normal(H), g.variable([B, H])]


@pytest.mark.parametrize(
    ("op", "options"),
    [
        ("RNN", {"fusedActivationFunction": RELU}),
        ("UNIDIRECTIONAL_SEQUENCE_RNN", {"fusedActivationFunction": RELU6}),
        ("UNIDIRECTIONAL_SEQUENCE_RNN", {"fusedActivationFunction": TANH, "timeMajor": True}),
    ],
)
def test_a_simple_layer(tmp_path, op, options):
    g = Graph()
    x = g.input([B, I]) if op == "RNN" else sequence(g, options)
    assert_agrees(g.write(tmp_path, g.op(op, [x, *simple_weights(g)], [], **options)), *calls(g))


def test_a_state_that_is_also_an_input_is_written_in_place(tmp_path):
    g = Graph()
    x, h = g.input([B, I]), g.input([B, H], isVariable=True)
    y = g.op("RNN", [x, *simple_weights(g)[:3], h], [], fusedActivationFunction=TANH)
    assert_agrees(g.write(tmp_path, y, g.op("NEG", [h], [])), *calls(g))


@pytest.mark.parametrize("second", [None, "joined", "own"])
def test_a_bidirectional_simple_layer(tmp_path, second):
    g, options = Graph(), {"mergeOutputs": second is None, "timeMajor": second == "own"}
    x, other = sequence(g, options), second and sequence(g, options)
    more = [normal(H, I), normal(H, I)] if second == "joined" else [None] * 2
    outputs = [g.tensor([]) for _ in range(1 + bool(second))]
    operands = [x, *simple_weights(g), *simple_weights(g), other, *more]
    g.op("BIDIRECTIONAL_SEQUENCE_RNN", operands, *outputs, fusedActivationFunction=TANH, **options)
    assert_agrees(g.write(tmp_path, *outputs), *calls(g))


@pytest.mark.parametrize(("rank", "memory"), [(1, 2), (2, 4), (3, 1)])
def test_svdf(tmp_path, rank, memory):
    g = Graph()
    state, bias = g.variable([B, 6 * memory]), normal(6 // rank) if rank > 1 else None
    operands = [g.input([B, I]), normal(6, I), normal(6, memory), bias, state]
    y = g.op("SVDF", operands, [], rank=rank, fusedActivationFunction=RELU)
    assert_agrees(g.write(tmp_path, y), *calls(g), *calls(g))


@pytest.mark.parametrize(
    ("is_time_first", "batch", "options"),
    [
        (True, 1, {}),
        (True, B, {"timeMajor": True, "returnSequences": True}),
        (False, B, {"returnSequences": True}),
        (False, B, {}),
    ],
)
def test_the_gru_of_circle_is_that_of_keras(tmp_path, is_time_first, batch, options):
    w, r, wb, rb = normal(3 * H, I), normal(3 * H, H), normal(3 * H), normal(3 * H)
    x, h = normal(T, batch, I), normal(batch, H)
    g, given = Graph(b"CIR0"), x if is_time_first else x.swapaxes(0, 1)
    y = g.op("GRU", [g.input(given.shape), w, wb, r, rb, h], [batch, H], **options)
    rows = []
    for row in x:
        (xz, xr, xn), (hz, hr, hn) = np.split(row @ w.T + wb, 3, 1), np.split(h @ r.T + rb, 3, 1)
        update, reset = (1 / (1 + np.exp(-total)) for total in (xz + hz, xr + hr))
        rows.append(h := update * h + (1 - update) * np.tanh(xn + reset * hn))
    expected = np.stack(rows, 0 if is_time_first else 1) if "returnSequences" in options else h
    assert_agrees(g.write(tmp_path, y), [given], [given], oracle=lambda _: [expected])
