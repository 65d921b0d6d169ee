"""What docs/compatibility.md promises: the public names, and the files of each release."""

import re
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import rnnc
from tests.frontends.tflite.agreement import interpreted
from tests.helpers.commands import printed
from tests.helpers.reference_cases import CASES, INDEX, recorded
from tests.helpers.store_release import SIGNS, STORED, TAPS

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "compatibility.md").read_text("utf-8")
ROWS = {
    owner: set(re.findall(r"`(.+?)`", names))
    for owner, names in re.findall(r"^\| `([\w.]+)` \| (.*) \|$", PAGE, re.MULTILINE)
}
PUBLIC = {
    module: {*names, *import_module(module).__all__} if "*" in names else names
    for module, names in ROWS.items()
    if module.startswith("rnnc")
}


@pytest.mark.parametrize("module", PUBLIC)
def test_each_public_name_can_be_imported(module):
    names, namespace = PUBLIC[module] - {"*"}, {}
    exec(f"from {module} import {', '.join(names)}", namespace)
    assert set(names) <= set(namespace)


def test_the_package_root_offers_what_is_listed():
    assert set(dir(rnnc)) == PUBLIC["rnnc"]


@pytest.mark.parametrize("name", [name for name in ROWS if name not in PUBLIC])
def test_each_public_member_exists(name):
    module = next(module for module, names in PUBLIC.items() if name in names)
    owner = getattr(import_module(module), name)
    assert ROWS[name] <= {*dir(owner), *owner.__annotations__}


def test_the_guides_and_examples_import_only_public_names():
    paths = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/**/*.py")]
    text = "\n".join(path.read_text("utf-8") for path in paths)
    imports = re.findall(r"from (rnnc[\w.]*) import (.+)", text)
    used = {(module, name) for module, names in imports for name in names.split(", ")}
    assert ("rnnc.rewrites.patterns", "rule") in used
    assert {(module, name) for module, name in used if name not in PUBLIC.get(module, ())} == set()


def stored(pattern):
    """Runs a test on the files of every release."""
    paths = sorted(STORED.glob(f"*/{pattern}"))
    return pytest.mark.parametrize("path", paths, ids=lambda path: str(path.relative_to(STORED)))


@stored("*.mlir")
def test_a_stored_file_gives_the_outputs_of_its_case(path):
    """`CASE.LEVEL.mlir` is built with `CASE.kernels.txt` at the graph level, if it has one."""
    case, level, _ = path.name.split(".")
    kernels = path.with_name(f"{case}.kernels.txt")
    listed = kernels if level == "graph" and kernels.exists() else None
    model = rnnc.compile(path, kernels=listed, cache=False)
    inputs, expected = recorded(CASES / f"{case}.npz")
    outputs = model.run(None, inputs)
    found = {info.name: y for info, y in zip(model.get_outputs(), outputs, strict=True)}
    assert found.keys() == expected.keys()
    for name, y in expected.items():
        np.testing.assert_allclose(found[name], y, INDEX["rtol"], INDEX["atol"])


@stored("weights/*.mlir")
def test_a_stored_file_finds_its_weights(path):
    assert "dense_file<" in path.read_text("utf-8")
    x = np.arange(12, dtype=np.float32)[None]
    np.testing.assert_equal(
        rnnc.compile(path, cache=False)(x), [x @ np.arange(120).reshape(12, 10)]
    )


@stored("narrow/*.mlir")
def test_a_stored_file_keeps_its_narrow_weights(path):
    with np.load(path.with_suffix(".weights.npz")) as weights:
        assert sum(array.nbytes for array in weights.values()) < 0.6 * SIGNS.nbytes
    x = np.float32(np.arange(128)[None] % 2)
    np.testing.assert_allclose(rnnc.compile(path, cache=False)(x), [x @ SIGNS], atol=1e-5)


@stored("derived/*.mlir")
def test_a_stored_stream_gives_what_the_whole_model_gives(path):
    stream, x = rnnc.compile(path, cache=False).stream(), np.arange(7, dtype=np.float32)
    pieces = [stream(x[None, None, :3]), stream(x[None, None, 3:]), stream.flush()]
    y = np.concatenate([piece for (piece,) in pieces], 2)
    np.testing.assert_equal(y[0, 0], np.correlate(x, TAPS, "same"))


@stored("state/*.mlir")
def test_a_stored_file_keeps_its_state(path):
    stream, x = rnnc.compile(path, cache=False).stream(), np.float32([1, 2])
    np.testing.assert_equal([stream(x), stream(x)], [[-x], [-2 * x]])


@pytest.mark.full
@stored("layers/*.mlir")
def test_a_stored_quantized_layer_gives_what_litert_gave(path):
    stream = interpreted(path)
    with np.load(path.with_name(f"{path.name.split('.')[0]}.calls.npz")) as calls:
        for x, expected in zip(calls["x"], calls["y"], strict=True):
            np.testing.assert_allclose(stream(x), [expected], rtol=0, atol=1e-5)


@stored("syntax/*.mlir")
def test_stored_ops_parse_and_verify(path):
    assert printed("rnnc-opt", path, "--split-input-file").count(" = ") > 0


@stored("schedules/*.mlir")
def test_a_stored_schedule_keeps_every_field(path, tmp_path):
    rnnc.Schedules.read(path).write(tmp_path / "again.mlir")
    before, after = (
        re.findall(r"^schedule\.kernel .*", file.read_text("utf-8"), re.MULTILINE)
        for file in (path, tmp_path / "again.mlir")
    )
    assert before
    assert after == before
