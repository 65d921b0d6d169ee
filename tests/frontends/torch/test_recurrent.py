"""Recurrent layers, cells and packed sequences: each compiled once, and run at several sizes."""

import itertools
import os
import random

import pytest
import torch
from torch import nn
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence, pad_packed_sequence

import rnnc
from tests.frontends.torch.eager import DYNAMIC, Lambda, check, normal
from tests.helpers.engines import interpreted

pytestmark = pytest.mark.full

SIZES = [(4, 2), (1, 1), (9, 3)]
OPTIONS = {
    "kind": ["LSTM", "projected LSTM", "GRU", "RNN", "relu RNN"],
    "num_layers": [1, 2, 5],
    "bidirectional": [False, True],
    "batch_first": [False, True],
    "bias": [False, True],
    "has_state": [False, True],
    "dtype": [torch.float32, torch.float16, torch.bfloat16],
}
MATRIX = [dict(zip(OPTIONS, row, strict=True)) for row in itertools.product(*OPTIONS.values())]
SAMPLE = random.Random(0).sample(MATRIX, int(os.environ.get("RNNC_TORCH_SAMPLE", "16")))


def layer_of(kind, **options):
    torch.manual_seed(0)
    options |= {"projected LSTM": {"proj_size": 4}, "relu RNN": {"nonlinearity": "relu"}}.get(
        kind, {}
    )
    return getattr(nn, kind.split()[-1])(3, 5, **options).eval()


def state_of(layer, batch, dtype=torch.float32):
    rows = layer.num_layers * (1 + layer.bidirectional)
    h = normal(rows, batch, layer.proj_size or 5, dtype=dtype)
    return (h, normal(rows, batch, 5, dtype=dtype).flip(1)) if layer.mode == "LSTM" else h


def test_the_sample_has_every_option():
    for name, values in OPTIONS.items():
        assert {case[name] for case in SAMPLE} == set(values)


@pytest.mark.parametrize("case", SAMPLE, ids=lambda case: "-".join(map(str, case.values())))
def test_matrix(case):
    options = dict(case)
    has_state, dtype = options.pop("has_state"), case["dtype"]
    layer, calls = layer_of(**options), []
    for steps, batch in SIZES:
        x = normal(*((batch, steps) if layer.batch_first else (steps, batch)), 3, dtype=dtype)
        calls.append((x, state_of(layer, batch, dtype))[: 1 + has_state])
    state = ({1: DYNAMIC},) * 2 if layer.mode == "LSTM" else {1: DYNAMIC}
    # oneDNN lacks 16-bit recurrences on most processors.
    with torch.backends.mkldnn.flags(enabled=False):
        check(layer, calls, ({0: DYNAMIC, 1: DYNAMIC}, state)[: 1 + has_state])


def test_each_layer_of_a_stack_is_one_op_at_the_path_of_its_module():
    model = Lambda(lambda x, gru: gru(x)[0], nn.GRU(3, 5, 3, bidirectional=True))
    module = rnnc.from_torch(model, (normal(4, 2, 3),), [{0: DYNAMIC}])
    layers = [op for op in module.walk() if op.dialect_name() == "rnn"]
    assert [(op.name, op.location.desc.data) for op in layers] == [("rnn.gru", "layers.0")] * 3


def test_input_without_a_batch():
    check(layer_of("LSTM"), [(normal(4, 3),), (normal(7, 3),)], [{0: DYNAMIC}])


def test_cells():
    def steps(x, lstm, gru, tanh, relu):
        h, c = lstm(x, lstm(x))
        return h, c, gru(x, gru(x)), relu(x, tanh(x, h))

    cells = nn.LSTMCell(3, 5), nn.GRUCell(3, 5), nn.RNNCell(3, 5, bias=False)
    model = Lambda(steps, *cells, nn.RNNCell(3, 5, nonlinearity="relu"))
    check(model, [(normal(batch, 3),) for batch in (1, 4)], [{0: DYNAMIC}])


class Packed(nn.Module):
    def __init__(self, kind, is_sorted, to_total_length):
        super().__init__()
        self.layer = layer_of(kind, num_layers=2, bidirectional=True)
        self.is_sorted, self.to_total_length = is_sorted, to_total_length

    def forward(self, x, lengths, state=None):
        packed = pack_padded_sequence(x, lengths, batch_first=True, enforce_sorted=self.is_sorted)
        y, state = self.layer(packed, state)
        total_length = x.size(1) if self.to_total_length else None
        return pad_packed_sequence(y, True, -1.5, total_length), state


def packed_call(steps, lengths):
    x = normal(len(lengths), steps, 3)
    for row, length in enumerate(lengths):
        x[row, length:] = torch.nan
    return x, torch.tensor(lengths)


PACKED_SHAPES = ({0: DYNAMIC, 1: DYNAMIC}, {0: DYNAMIC})


@pytest.mark.parametrize(
    ("kind", "is_sorted", "to_total_length"),
    [("LSTM", True, True), ("GRU", False, False), ("RNN", False, True)],
)
def test_packed_sequences(kind, is_sorted, to_total_length):
    model, calls = Packed(kind, is_sorted, to_total_length), []
    for steps, lengths in [(4, [2, 4]), (1, [1]), (9, [3, 7, 1, 7])]:
        calls.append(packed_call(steps, sorted(lengths, reverse=True) if is_sorted else lengths))
    if kind == "GRU":
        calls = [(*call, state_of(model.layer, len(call[1]))) for call in calls]
    check(model, calls, (*PACKED_SHAPES, {1: DYNAMIC})[: len(calls[0])])


def test_a_packed_sequence_is_a_layer_with_lengths():
    module = rnnc.from_torch(Packed("LSTM", True, True), packed_call(4, [4, 2]), PACKED_SHAPES)
    assert [op.lengths is not None for op in module.walk() if op.name == "rnn.lstm"] == [True] * 2
    assert not {op.name for op in module.walk()} & {"prim.argsort", "prim.gather"}
    for lengths in ([5, 2], [4, 0]):
        with pytest.raises(rnnc.RunError, match=r"lengths must be in \[1, 4\]"):
            rnnc.interpret(module, {"x": normal(2, 4, 3), "lengths": torch.tensor(lengths)})


def test_other_layers_may_read_packed_data():
    class Stacked(Packed):
        def forward(self, x, lengths):
            packed = pack_padded_sequence(x, lengths, batch_first=True)
            return self.layer(PackedSequence(packed.data.tanh(), packed.batch_sizes))

    calls = [packed_call(4, [4, 2]), packed_call(6, [5, 3, 3])]
    check(Stacked("GRU", True, False), calls, PACKED_SHAPES)


def test_sequences_must_be_packed_by_a_module_that_rnnc_traces():
    x, lengths = normal(4, 2, 3), torch.tensor([4, 2])
    with pytest.raises(rnnc.CompileError, match="made by pack_padded_sequence in the module"):
        rnnc.from_torch(layer_of("GRU"), (pack_padded_sequence(x, lengths),))
    exported = torch.export.export(Lambda(lambda x: pack_padded_sequence(*x).data), ((x, lengths),))
    with pytest.raises(rnnc.CompileError, match=r"must be passed to rnnc\.from_torch"):
        rnnc.load(exported)


def test_lengths_as_a_list():
    def forward(x, layer):
        lengths = [n - n // 4 for n in (x[..., 0] > -1).sum(1).clamp(min=1).tolist()]
        return layer(pack_padded_sequence(x, lengths, True, False))[1]

    calls = [(normal(3, 5, 3),), (normal(3, 8, 3),)]
    check(Lambda(forward, nn.GRU(3, 4)), calls, [{1: DYNAMIC}], engines=[interpreted])
