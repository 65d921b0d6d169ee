"""The wheel holds all that the package needs, and runs a model away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import onnx
import pytest

from tests.arrays import ramp
from tests.small_models import scaled_tanh

ROOT = Path(__file__).parents[1]
FOLDERS = ["support", "dialects", "interpreters", "rewrites", "lowering", "frontends", "runtime"]
FOLDERS += ["driver", "tools"]


@pytest.mark.full
def test_the_wheel_is_whole_and_runs_a_model(tmp_path):
    # Building in place would leave files in the checkout.
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("*.pyc"))
    files = {path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", source]
    subprocess.run(build, cwd=tmp_path, check=True)
    (wheel,) = tmp_path.glob("rnnc-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
        assert {f"rnnc/{name.removeprefix('driver/')}" for name in files} <= {*archive.namelist()}
    assert (site / "rnnc" / "py.typed").exists()
    assert list(site.glob("rnnc-*/licenses/LICENSE"))

    onnx.save(scaled_tanh(), tmp_path / "model.onnx")
    np.savez(tmp_path / "in.npz", x=ramp(5, 3))
    # With -S, Python reads no `.pth` file, so the editable checkout cannot stand in for the wheel.
    libraries = Path(np.__file__).parents[1]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (site, libraries)))}
    run = [sys.executable, "-S", "-m", "rnnc.tools.cli", "run", "model.onnx", "--inputs", "in.npz"]
    subprocess.run([*run, "-o", "out.npz"], cwd=tmp_path, env=environment, check=True)
    with np.load(tmp_path / "out.npz") as outputs:
        np.testing.assert_allclose(outputs["y"], np.tanh(2 * ramp(5, 3)), atol=1e-6)
