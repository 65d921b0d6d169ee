"""The example plug-in, as a `--load` file and as an installed package."""

import json
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest

from rnnc import Schedules
from tests.helpers.commands import command

pytestmark = pytest.mark.usefixtures("_in_empty_folder")

PLUGIN = Path(__file__).parents[2] / "examples" / "plugin"
CENTER = """<ir_version: 10, opset_import: ["": 20, "lab.ops": 1]>
g (float[n, WIDTH] x) => (float[n, WIDTH] y) { y = lab.ops.Center<gain = 3.0>(x) }"""
MATRIX = [[1.0, -2.0, 0.5], [0.25, 1.0, -1.0]]


def rows(width):
    return np.random.default_rng(0).normal(size=(3, width)).astype(np.float32)


def centered(x):
    return x - x.mean(-1, keepdims=True)


def loaded(*words):
    status, output, errors = command(*words, "--load", PLUGIN / "rnnc_lab.py")
    assert status == 0, errors
    return output


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder into which pip has installed the package."""
    folder = tmp_path_factory.mktemp("plugin")
    source = shutil.copytree(PLUGIN, folder / "source")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--target", folder / "site", source], check=True)
    return folder / "site"


def python(site, *words):
    environment = os.environ | {"PYTHONPATH": str(site), "RNNC_CACHE_DIR": "cache"}
    done = subprocess.run([sys.executable, *words], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(params=["loaded", pytest.param("installed", marks=pytest.mark.full)])
def rnnc(request):
    if request.param == "loaded":
        return loaded
    site = request.getfixturevalue("site")
    return lambda *words: python(site, "-m", "rnnc.tools.cli", *words)


def result(rnnc, model, x, *flags):
    np.savez("in.npz", x=x)
    rnnc("run", model, "--inputs", "in.npz", "-o", "out.npz", *flags)
    with np.load("out.npz") as outputs:
        return outputs["y"]


@pytest.mark.parametrize("width", [2, 7])
def test_an_onnx_op_is_interpreted_and_claimed_or_decomposed(rnnc, width):
    onnx.save(onnx.parser.parse_model(CENTER.replace("WIDTH", str(width))), "center.onnx")
    x = rows(width)
    np.testing.assert_allclose(result(rnnc, "center.onnx", x, "--check"), 3 * centered(x), 0, 1e-5)
    rnnc("import", "center.onnx", "-o", "center.mlir")
    assert "lab.center" in Path("center.mlir").read_text()
    claimed = rnnc(
        "compile", "center.mlir", "-p", "to-composite,claim-composites", "--emit", "prim"
    )
    assert ("composite.call" not in claimed) == (width == 2)


def test_a_format_is_read_and_a_pass_brings_an_elementwise_op(rnnc):
    Path("net.mlp").write_text(json.dumps([MATRIX]))
    x, soften = rows(2), ("--insert-at", "primitives", "lab-soften")
    z = x @ MATRIX
    np.testing.assert_allclose(result(rnnc, "net.mlp", x), np.tanh(z), 0, 1e-5)
    np.testing.assert_allclose(result(rnnc, "net.mlp", x, *soften), z / (1 + abs(z)), 0, 1e-5)
    fused = rnnc("compile", "net.mlp", "--emit", "prim", *soften)
    assert (fused.count("kernel.fused"), fused.count("lab.softsign")) == (1, 1)


def test_a_cpu_is_known(rnnc):
    Path("net.mlp").write_text(json.dumps([MATRIX]))
    assert ".4s" in rnnc("compile", "net.mlp", "--cpu", "lab-board", "--emit", "asm")


@pytest.mark.full
def test_a_pytorch_op_is_imported(site):
    np.save("x.npy", rows(5))
    script = """
import numpy, torch, rnnc
@torch.library.custom_op("lab::center", mutates_args=())
def center(x: torch.Tensor) -> torch.Tensor:
    return x - x.mean(-1, keepdim=True)
center.register_fake(torch.empty_like)
class Net(torch.nn.Module):
    def forward(self, x):
        return center(x)
x = torch.from_numpy(numpy.load("x.npy"))
numpy.save("y.npy", rnnc.compile(rnnc.from_torch(Net(), (x,)))(x)[0])
"""
    python(site, "-c", script)
    np.testing.assert_allclose(np.load("y.npy"), centered(rows(5)), 0, 1e-5)


@pytest.mark.full
def test_an_installed_plugin_joins_the_key_of_the_cache(site):
    site = shutil.copytree(site, "site")
    onnx.save(onnx.parser.parse_model(CENTER.replace("WIDTH", "2")), "center.onnx")
    script = (
        "import sys, rnnc; (y,) = rnnc.compile('center.onnx')([[1, 3]])\n"
        "print(y[0, 1], 'xdsl' in sys.modules)"
    )
    assert [python(site, "-c", script) for _ in range(2)] == ["3.0 True\n", "3.0 False\n"]
    source = Path(site, "rnnc_lab.py")
    source.write_text(source.read_text().replace("x.flip(-1)) / 2", "x.flip(-1)) / 0.5"))
    assert python(site, "-c", script) == "12.0 True\n"


def test_a_search_and_a_cost_model_are_found(rnnc):
    Path("net.mlp").write_text(json.dumps([MATRIX]))
    small = "choose-schedules{cost_model=lab-small-code}"
    flags = ["net.mlp", "--shape", "x=64x2", "--replace", "choose-schedules", small]
    tuned = rnnc("tune", *flags, "--search", "lab-unrolling", "--seconds", "0.001")
    (fields,) = map((schedules := Schedules.parse(tuned)).__getitem__, schedules)
    assert math.prod(fields["tile"]) == fields["lanes"]
