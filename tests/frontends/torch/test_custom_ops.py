"""Users' own PyTorch ops, imported through `torch_op`."""

import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import rnnc
from rnnc.frontends.torch.table import ENTRIES, torch_op
from tests.frontends.torch.eager import DYNAMIC, Lambda, check, normal
from tests.helpers.engines import interpreted
from tests.helpers.packages import with_installed

pytestmark = pytest.mark.full


@torch.library.custom_op("my_rnnc::mix", mutates_args=())
def mix(
    input: torch.Tensor, x: torch.Tensor, gain: float = 2.0, layout: str = "plain"
) -> tuple[torch.Tensor, torch.Tensor]:
    return input * gain - x, x.sum(0)


mix.register_fake(lambda input, x, *_: (torch.empty_like(x), x.new_empty(x.shape[1:])))
MIXING = Lambda(lambda x: mix(x.tanh(), x, 3.0))


def mixed(call, input, x, gain: "float"):
    return input * gain - x, x.reduce("sum", [0])


@pytest.fixture(autouse=True)
def _without_the_entry_afterwards():
    yield
    if "my_rnnc.mix" in ENTRIES:
        ENTRIES.remove("my_rnnc.mix")


@pytest.mark.parametrize("names", [("my_rnnc", "mix"), ("my_rnnc::mix",)])
def test_a_custom_op_from_a_module_and_from_a_file(names, tmp_path):
    torch_op(*names)(mixed)
    calls, sizes = [(normal(4, 3),), (normal(2, 3),)], [{0: DYNAMIC}]
    check(MIXING, calls, sizes, engines=[interpreted])
    exported = torch.export.export(MIXING, calls[0], dynamic_shapes=sizes)
    torch.export.save(exported, tmp_path / "m.pt2")
    check(MIXING, calls, source=tmp_path / "m.pt2")


@pytest.mark.parametrize(
    ("function", "model", "message"),
    [
        (None, MIXING, r"my_rnnc.mix \(in Lambda\).*torch_op"),
        (lambda call, input, x: (x, x), MIXING, "mix with gain"),
        (mixed, Lambda(lambda x: mix(x, -x, layout="other")), "mix with layout"),
        (lambda call, input, x, gain: (x, x), MIXING, "gives tensor<4x3xf32>, .* tensor<3xf32>"),
        (lambda call, input, x, gain: [x.transpose(1, 0)], MIXING, "gives tensor<3x4xf32>"),
        (lambda call, input, x, gain: x, MIXING, "must give a sequence"),
        (lambda call, input, x, gain: None, MIXING, "must give a sequence"),
    ],
)
def test_an_entry_that_does_not_fit_is_refused(function, model, message):
    if function is not None:
        torch_op("my_rnnc::mix")(function)
    with pytest.raises(rnnc.CompileError, match=message):
        rnnc.from_torch(model, normal(4, 3))


@pytest.mark.parametrize("names", [(), ("mix",), ("lab.mix",), ("a::b", "c"), (mixed,)])
def test_a_malformed_name_is_refused(names):
    with pytest.raises(TypeError, match="namespace::op"):
        torch_op(*names)


def test_registering_does_not_import_pytorch():
    code = "import sys, rnnc.frontends.torch.table; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


PLUGIN = """
import torch
from rnnc.extend import torch_op

@torch.library.custom_op("my_plugin::leaky", mutates_args=())
def leaky(x: torch.Tensor, slope: float) -> torch.Tensor:
    return torch.nn.functional.leaky_relu(x, slope)

leaky.register_fake(lambda x, slope: torch.empty_like(x))
torch_op("my_plugin", "leaky")(lambda call, x, slope: call.b.where(x < 0, x * slope, x))
"""


@pytest.mark.usefixtures("_in_empty_folder")
def test_a_file_with_a_custom_op_is_run_by_a_loaded_or_an_installed_plugin():
    Path("lab.py").write_text(PLUGIN)
    leaky, x = runpy.run_path("lab.py")["leaky"], normal(4, 3)
    ENTRIES.remove("my_plugin.leaky")
    torch.export.save(torch.export.export(Lambda(lambda x: leaky(x, 0.25)), (x,)), "m.pt2")
    np.savez("in.npz", x=x)
    run = ["run", "m.pt2", "--inputs", "in.npz", "--no-cache", "-o"]
    rnnc_command = Path(sys.executable).with_name("rnnc")
    subprocess.run([rnnc_command, *run, "loaded.npz", "--load", "lab.py"], check=True)
    with_installed("lab", *run, "installed.npz")
    for name in ("loaded.npz", "installed.npz"):
        np.testing.assert_array_equal(np.load(name)["output0"], leaky(x, 0.25))
