"""The ways in for a PyTorch model, and what is refused."""

import pickle
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn
from torch.export import Dim

import rnnc
from tests.frontends.torch.eager import DYNAMIC, Lambda, check, normal
from tests.small_models import scaled_tanh

pytestmark = pytest.mark.full
X = normal(4, 2, 3)


def small_model():
    layers = nn.LSTM(3, 5, bidirectional=True), nn.GRUCell(10, 2), nn.ReLU(inplace=True)
    return Lambda(lambda x, lstm, cell, relu: relu(cell(lstm(x)[0][-1])), *layers).eval()


@pytest.mark.filterwarnings("ignore:The tensor attributes")
def test_exported_programs_and_their_files(tmp_path):
    model, path = small_model(), tmp_path / "model.pt2"
    exported = torch.export.export(model, (X,))
    torch.export.save(exported, path)
    check(model, [(X,)], source=exported)
    check(model, [(X,)], source=path)
    assert "rnn.lstm" in str(rnnc.load(path))


def test_dynamic_sizes_of_a_file_may_be_fixed(tmp_path):
    model, path = nn.Linear(3, 2), tmp_path / "model.pt2"
    torch.export.save(torch.export.export(model, (X,), dynamic_shapes=[{0: Dim("T")}]), path)
    check(model, [(X,), (X[:1],)], source=path)
    (output,) = rnnc.compile(path, {"input": (7, 2, 3)}).get_outputs()
    assert output.shape == [7, 2, 2]


def test_an_example_of_size_1_may_be_dynamic():
    def forward(x, conv, lstm):
        return lstm(conv(x[:, None]).mean(1))[0].transpose(0, 1).contiguous().view(-1, 5)

    model = Lambda(forward, nn.Conv2d(1, 2, 3, padding=1), nn.LSTM(3, 5, batch_first=True))
    calls = [(normal(1, 1, 3),), (normal(3, 7, 3),)]
    check(model, calls, {"x": (Dim("B"), Dim("T"), None)})


def test_an_automatic_axis_of_size_1_is_static():
    model = Lambda(lambda x: x.squeeze(1).softmax(1))
    check(model, [(normal(2, 1, 3),), (normal(4, 1, 5),)], [[Dim.AUTO] * 3])


def test_the_module_is_left_unchanged():
    layer = nn.LSTM(3, 5)
    attributes, state = dict(vars(layer)), pickle.dumps(layer.state_dict()["weight_ih_l0"].numpy())
    rnnc.from_torch(layer, (X,), [{0: DYNAMIC}])
    assert vars(layer).keys() == attributes.keys()
    assert all(vars(layer)[name] is value for name, value in attributes.items())
    assert layer._flat_weights[0] is layer.weight_ih_l0
    assert pickle.dumps(layer.weight_ih_l0.detach().numpy()) == state


class Named(nn.Module):
    def forward(self, x, state, repeats, gain=None):
        return {"sum": (x + state[0]).repeat(repeats), "nothing": None, "state": state[1] * gain}


def test_names_of_inputs_and_outputs():
    x = torch.ones(2)
    model = rnnc.compile(rnnc.from_torch(Named(), (x, (x + 1, x + 2), 2), None, {"gain": x + 3}))
    assert [i.name for i in model.get_inputs()] == ["x", "state_0", "state_1", "gain"]
    assert [o.name for o in model.get_outputs()] == ["sum", "state"]
    assert [y.tolist() for y in model(x, x, x * 2, gain=x * 3)] == [[2] * 4, [6] * 2]


class Add(nn.Module):
    def forward(self, x, y):
        return x + 1, y + 1


@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        ((3, 3), "at least 4"),
        ((9, 9), "at most 8"),
        ((5, 6), "'y' has size 6, but .*'x' implies 5"),
    ],
)
def test_sizes_outside_what_was_exported_are_refused(sizes, message):
    steps = {0: Dim("T", min=4, max=8)}
    model = rnnc.compile(rnnc.from_torch(Add(), (normal(5), normal(5)), (steps, steps)))
    with pytest.raises(rnnc.RunError, match=message):
        model(*map(normal, sizes))


def test_derived_sizes_must_fit():
    steps = Dim("T")
    module = rnnc.from_torch(Add(), (normal(4), normal(9)), ({0: steps}, {0: 2 * steps + 1}))
    assert [len(y) for y in rnnc.interpret(module, {"x": normal(5), "y": normal(11)})] == [5, 11]
    with pytest.raises(rnnc.RunError, match=r"has size 10, but .* implies 11"):
        rnnc.interpret(module, {"x": normal(5), "y": normal(10)})


def test_a_branch_on_a_size_holds_only_as_it_was_traced(tmp_path):
    model, path = Lambda(lambda x: x[0] + 1 if x[1].size(0) % 3 else x[0]), tmp_path / "m.pt2"
    args, sizes = ((normal(2), normal(4)),), [(None, {0: DYNAMIC})]
    torch.export.save(torch.export.export(model, args, dynamic_shapes=sizes), path)
    for source in (path, rnnc.from_torch(model, args, sizes)):
        check(model, [((normal(2), normal(8)),)], source=source)
        with pytest.raises(rnnc.RunError, match=r"holds only where \(x\[1\].shape\[0\] % 3\) != 0"):
            rnnc.compile(source)(normal(2), normal(6))


def test_only_the_size_of_a_tensor_may_be_1_against_the_trace(tmp_path):
    def forward(x, conv):
        return conv(x).relu() * (2 if x.size(1) % 3 == 1 else 3)

    model, path = Lambda(forward, nn.Conv1d(2, 2, 1, stride=2)), tmp_path / "m.pt2"
    args, sizes = (normal(2, 9),), [{1: DYNAMIC}]
    torch.export.save(torch.export.export(model, args, dynamic_shapes=sizes), path)
    for source in (path, rnnc.from_torch(model, args, sizes)):
        check(model, [(normal(2, 2),)], source=source)
        with pytest.raises(rnnc.RunError, match=r"holds only where .* % 3\) != 1"):
            rnnc.compile(source)(normal(2, 7))


@pytest.mark.parametrize("token", [-1, 7])
def test_tokens_outside_an_embedding_are_refused(token):
    model = rnnc.compile(rnnc.from_torch(nn.Embedding(7, 3), torch.tensor([1])))
    with pytest.raises(rnnc.RunError, match=f"index {token} is"):
        model(np.array([token]))


def test_one_error_lists_every_unsupported_op_with_its_modules():
    pool = nn.AvgPool2d(2, divisor_override=3)
    model = nn.Sequential(nn.Hardshrink(), nn.Sequential(pool, nn.Hardshrink()), nn.Softshrink())
    with pytest.raises(rnnc.CompileError) as caught:
        rnnc.from_torch(model, (X,))
    assert str(caught.value) == (
        "unsupported ops: aten.hardshrink (in 0, 1.1); "
        "aten.avg_pool2d with divisor_override (in 1.0); aten.softshrink (in 2)"
    )


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (nn.Sequential(nn.Dropout()), "node '0': aten.dropout: dropout in training mode"),
        (nn.Sequential(nn.ReLU(), nn.ReLU(True), nn.Dropout()), "node '2': .*in training mode"),
        (nn.Sequential(nn.Dropout(inplace=True)), "dropout: training mode"),
        (nn.GRU(3, 5, 2, dropout=0.5), "aten.gru: dropout in training mode"),
        (nn.BatchNorm1d(2), r"writes to 'running_mean': call \.eval\(\)"),
        (
            Lambda(lambda x: x if x.sum() > 0 else -x),
            "torch.export refuses Lambda: .*data-dependent",
        ),
        (Lambda(lambda x: x[x > 0]), "a mask as an index"),
        (Lambda(lambda x: x.long() & 1), "only on bools"),
        (Lambda(lambda x: x.view(torch.int32)), "aten.view without size"),
        (Lambda(torch.fft.fft), "complex64 is not supported"),
        (torch.relu, "expected a torch.nn.Module"),
    ],
)
def test_refusals(model, message):
    with pytest.raises(rnnc.CompileError, match=message):
        rnnc.from_torch(model, (X.clone(),))


def test_sources_that_are_no_program(tmp_path):
    with pytest.raises(rnnc.CompileError, match="from_torch"):
        rnnc.compile(nn.ReLU())
    (tmp_path / "model.pt2").write_text("text")
    with pytest.raises(rnnc.CompileError, match=r"is no file of torch\.export\.save"):
        rnnc.compile(tmp_path / "model.pt2")


def test_without_pytorch_the_error_says_how_to_get_it():
    code = "import sys, rnnc; sys.modules['torch'] = None; rnnc.from_torch(None, ())"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "CompileError: PyTorch is not installed: pip install 'rnnc[torch]'" in result.stderr


def test_the_example(capsys):
    runpy.run_path(str(Path(__file__).parents[3] / "examples" / "from_pytorch.py"))
    assert float(capsys.readouterr().out.split()[-1]) < 1e-5


def test_a_tensor_that_is_negated_lazily_is_an_input():
    imaginary = torch.full((2, 3), 0.5j).conj().imag
    (y,) = rnnc.compile(scaled_tanh())(imaginary)
    np.testing.assert_allclose(y, np.full((2, 3), np.tanh(-1)), atol=1e-6)
