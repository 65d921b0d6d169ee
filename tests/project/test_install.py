"""Each way of installing, into a new environment away from the checkout, runs a model."""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

import numpy as np
import onnx
import pytest

import rnnc
from tests.helpers.arrays import ramp
from tests.helpers.small_models import scaled_tanh

pytestmark = [pytest.mark.full, pytest.mark.usefixtures("_in_empty_folder")]

ROOT = Path(__file__).parents[2]
FOLDERS = ["support", "dialects", "interpreters", "rewrites", "lowering", "frontends", "runtime"]
FOLDERS += ["targets", "backend", "driver", "tools"]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


def wheel(source):
    subprocess.run([*PIP, "wheel", "--no-deps", source], check=True)
    (path,) = Path().glob("rnnc-*.whl")
    return path


def repository(source):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "test", "--no-gpg-sign"]):
        subprocess.run([*git, *words], cwd=source, check=True)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("requirement", [wheel, repository])
def test_the_package_is_whole_and_runs_a_model(requirement, tmp_path):
    # Building in place would leave files in the checkout.
    source, scripts = tmp_path / "source", tmp_path / "new" / "bin"
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("*.pyc"))
    files = [path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file()]
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    venv.create("new")
    install = ["--python", scripts / "python", "install", "--no-compile", requirement(source)]
    subprocess.run([*PIP, *install], check=True)
    shutil.rmtree(source)

    (site,) = Path("new").glob("lib/*/site-packages")
    assert [
        name for name in files if not (site / "rnnc" / name.removeprefix("driver/")).exists()
    ] == []
    assert (site / "rnnc" / "py.typed").exists()
    (metadata,) = site.glob("rnnc-*.dist-info")
    assert "LLVM Exceptions" in (metadata / "licenses" / "LICENSE").read_text("utf-8")
    version = subprocess.check_output([scripts / "rnnc", "--version"], text=True)
    assert version == f"rnnc {rnnc.__version__}\n"

    onnx.save(scaled_tanh(), "model.onnx")
    np.savez("in.npz", x=ramp(5, 3))
    run = [scripts / "rnnc", "run", "model.onnx", "--inputs", "in.npz", "-o", "out.npz"]
    subprocess.run(run, check=True)
    with np.load("out.npz") as outputs:
        np.testing.assert_allclose(outputs["y"], np.tanh(2 * ramp(5, 3)), atol=1e-6)
