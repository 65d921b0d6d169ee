"""The ways in for a PyTorch model, and what is refused."""

import math
import pickle
import re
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
from tests.helpers.engines import interpreted
from tests.helpers.small_models import scaled_tanh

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


def test_the_module_is_left_unchanged():
    layer = nn.LSTM(3, 5)
    attributes, state = dict(vars(layer)), pickle.dumps(layer.state_dict()["weight_ih_l0"].numpy())
    rnnc.from_torch(layer, (X,), [{0: DYNAMIC}])
    assert vars(layer).keys() == attributes.keys()
    assert all(vars(layer)[name] is value for name, value in attributes.items())
    assert layer._flat_weights[0] is layer.weight_ih_l0
    assert pickle.dumps(layer.weight_ih_l0.detach().numpy()) == state


def test_one_tensor_may_be_the_example_of_two_inputs():
    h, c = normal(2, 1, 2, 5)
    check(nn.LSTM(3, 5), [(X, (h, h)), (X, (h, c))], engines=[interpreted])


def test_a_program_that_took_two_inputs_for_one_is_refused(tmp_path):
    exported = torch.export.export(Lambda(lambda x: x[0] - x[1]), ((X, X),))
    torch.export.save(exported, tmp_path / "model.pt2")
    for source in (exported, tmp_path / "model.pt2"):
        with pytest.raises(rnnc.CompileError, match="one tensor as the example of two inputs"):
            rnnc.load(source)


def test_an_assignment_to_data():
    def assigning(x):
        before = (y := -x)[0]
        y.data = x + 1
        return y * before

    check(Lambda(assigning), [(normal(2, 3),)], engines=[interpreted])


class Named(nn.Module):
    def forward(self, x, state, repeats, gain=None):
        return {"sum": (x + state[0]).repeat(repeats), "nothing": None, "state": state[1] * gain}


def test_names_of_inputs_and_outputs():
    x = torch.ones(2)
    model = rnnc.compile(rnnc.from_torch(Named(), (x, (x + 1, x + 2), 2), None, {"gain": x + 3}))
    assert [i.name for i in model.get_inputs()] == ["x", "state_0", "state_1", "gain"]
    assert [o.name for o in model.get_outputs()] == ["sum", "state"]
    assert [y.tolist() for y in model(x, x, x * 2, gain=x * 3)] == [[2] * 4, [6] * 2]


@pytest.mark.parametrize("token", [-1, 7])
def test_tokens_outside_an_embedding_are_refused(token):
    model = rnnc.compile(rnnc.from_torch(nn.Embedding(7, 3), torch.tensor([1])))
    with pytest.raises(rnnc.RunError, match=f"index {token} is"):
        model(np.array([token]))


def test_one_error_lists_every_unsupported_op_with_its_modules():
    gamma, noise = Lambda(torch.lgamma), Lambda(torch.rand_like)
    multivariate = Lambda(lambda x: x.mvlgamma(2))
    model = nn.Sequential(
        gamma, nn.Sequential(multivariate, Lambda(torch.lgamma)), nn.Softsign(), noise
    )
    with pytest.raises(rnnc.CompileError) as caught:
        rnnc.from_torch(model, (X,))
    assert str(caught.value) == (
        "unsupported ops: aten.lgamma (in 0, 1.1); aten.mvlgamma (in 1.0); aten.rand_like (in 3)"
    )


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (nn.Sequential(nn.Dropout()), "node '0': aten.dropout: dropout in training mode"),
        (nn.Sequential(nn.ReLU(), nn.ReLU(True), nn.Dropout()), "node '2': .*in training mode"),
        (nn.Sequential(nn.Dropout(inplace=True)), "dropout: training mode"),
        (nn.GRU(3, 5, 2, dropout=0.5), "aten.gru: dropout in training mode"),
        (nn.InstanceNorm1d(2, track_running_stats=True), "training mode"),
        (Lambda(lambda x: torch.arange(0.5, 4, dtype=int)), "must be whole numbers"),
        (nn.BatchNorm1d(2), r"training mode is not supported: call \.eval\(\)"),
        (Lambda(lambda x: x.view(torch.int32)), "aten.view without size"),
        (torch.relu, "expected a torch.nn.Module"),
    ],
)
def test_refusals(model, message):
    with pytest.raises(rnnc.CompileError, match=message):
        rnnc.from_torch(model, (X.clone(),))


@pytest.mark.parametrize(
    "forward",
    [
        lambda x: x if x.sum() > 0 else -x,
        lambda x: x if x.max().item() > 0 else -x,
        lambda x: sum(x for _ in range(x.argmax())),
        lambda x: x * math.exp(x.sum()),
        lambda x: x * [1, 2, 3][x.argmax().item()],
        lambda x: x * sorted(x.long().flatten().tolist())[0],
        lambda x: x * x.numpy().sum(),
        lambda x: x * np.asarray(x).sum(),
        lambda x: x if torch.equal(x, -x) else -x,
        lambda x: x if torch.allclose(x, -x) else -x,
    ],
)
def test_python_that_needs_values_is_refused_at_its_line_and_in_silence(forward, capfd):
    line = f"{__file__}:{forward.__code__.co_firstlineno}:1"
    message = f"{re.escape(line)}: torch.export refuses Lambda: .*data-dependent.*torch.where"
    with pytest.raises(rnnc.CompileError, match=f"^{message}.*\n  lambda x: "):
        rnnc.from_torch(Lambda(forward), X)
    assert capfd.readouterr() == ("", "")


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
