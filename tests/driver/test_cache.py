import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from xdsl.passes import ModulePass

import rnnc
from rnnc import cache_entries, fingerprint
from rnnc.build import Native
from rnnc.dialects import nn
from rnnc.rewrites.claims import Kernel, register_kernel, unregister_kernel
from rnnc.rewrites.decompose import registry
from rnnc.sources import FORMATS, model_format
from tests.helpers.arrays import ramp
from tests.helpers.small_models import parse, scaled_tanh, sum_along

X = ramp(2, 3)
IS_CURRENT = fingerprint.is_current


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RNNC_CACHE_DIR", str(tmp_path / "cache"))
    # An edit to the checkout while the tests run would rightly switch the cache off.
    monkeypatch.setattr(fingerprint, "is_current", lambda: True)
    return tmp_path / "cache"


@pytest.fixture
def compilations(monkeypatch):
    seen, compile = [], Native.__call__
    monkeypatch.setattr(Native, "__call__", lambda *args: seen.append(None) or compile(*args))
    return seen


def check(model, scale=2.0):
    np.testing.assert_allclose(model(X)[0], np.tanh(scale * X), atol=1e-6)


def test_the_second_compilation_is_a_load(compilations):
    first, second = rnnc.compile(scaled_tanh()), rnnc.compile(scaled_tanh())
    check(second)
    assert len(compilations) == 1
    assert (second.get_inputs(), second.get_outputs()) == (first.get_inputs(), first.get_outputs())


def test_cases_compiled_on_first_call_are_cached_apart(compilations):
    for _ in range(2):
        model = rnnc.compile(sum_along())
        for axis in (0, 1):
            np.testing.assert_allclose(model(X, [axis])[0], X.sum(axis), atol=1e-6)
    assert len(compilations) == 2


def test_a_load_imports_neither_xdsl_nor_onnx(tmp_path):
    """Also for a stream with a dynamic size, a case compiled on first call, and the command."""
    graph = (
        "g (float[n] x, float[m] h) => (float[] y, float[] next) { next = Add(x, h) y = Neg(next) }"
    )
    onnx.save(parse(graph), tmp_path / "sum.onnx")
    onnx.save(sum_along(), tmp_path / "along.onnx")
    program = """
import sys, rnnc, rnnc.tools.cli
stream = rnnc.compile("sum.onnx", state={"next": "h"}).stream()
print(*stream([1, 2]), *stream([1, 2]), *rnnc.compile("along.onnx")([[1, 2, 3]] * 2, [1]))
rnnc.tools.cli.main(["run", "sum.onnx", "--state", "next=h", "-o", "out.npz"])
print(*sorted({"xdsl", "onnx"} & set(sys.modules)))
"""
    for imported in ("onnx xdsl", ""):
        output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
        assert output.splitlines() == ["[-1. -2.] [-2. -4.] [6. 6.]", imported]


def test_the_fingerprint_covers_the_build_of_python(monkeypatch):
    before = fingerprint._digest()
    monkeypatch.setattr(sys, "version", f"{sys.version} free-threading build")
    assert fingerprint._digest() != before


def test_the_key_covers_the_other_files_of_a_format(tmp_path, monkeypatch, compilations):
    def read(path):
        return rnnc.load(scaled_tanh(float(path.with_suffix(".scale").read_text())))

    monkeypatch.setattr("rnnc.support.registry.importing_author", lambda: "installed")
    model_format(".net", lambda path: [path.with_suffix(".scale")])(read)
    try:
        (tmp_path / "m.net").touch()
        for scale, expected in ((2, 1), (2, 1), (3, 2)):
            (tmp_path / "m.scale").write_text(str(scale))
            check(rnnc.compile(tmp_path / "m.net"), scale)
            assert len(compilations) == expected
    finally:
        FORMATS.remove(".net")


def test_the_key_covers_the_model_the_options_and_the_compiler(compilations, monkeypatch):
    rnnc.compile(scaled_tanh())
    check(rnnc.compile(scaled_tanh(3.0)), 3.0)
    rnnc.compile(scaled_tanh(), input_shapes={"x": (2, 3)})
    rnnc.compile(scaled_tanh(), cpu="host")
    rnnc.compile(scaled_tanh(), pipeline="cse,to-llvm-dialect")
    monkeypatch.setattr(fingerprint, "FINGERPRINT", "edited")
    rnnc.compile(scaled_tanh())
    assert len(compilations) == 6


def test_nothing_is_stored_once_the_source_differs_from_what_runs(folder, monkeypatch):
    monkeypatch.setattr(fingerprint, "is_current", IS_CURRENT)
    monkeypatch.setattr(fingerprint, "FINGERPRINT", "before the edit")
    check(rnnc.compile(scaled_tanh()))
    assert not folder.exists()


def test_the_key_covers_external_data(tmp_path):
    model = parse("g (float[2, 3] x) => (float[2, 3] y) { y = Add(x, w) }", w=X)
    path = tmp_path / "m.onnx"
    onnx.save(model, path, save_as_external_data=True, location="w.bin", size_threshold=0)
    for weights in (X, -3 * X):
        (tmp_path / "w.bin").write_bytes(weights.tobytes())
        np.testing.assert_array_equal(rnnc.compile(path)(X)[0], X + weights)


def flip_a_bit_of_the_code(content):
    position = content.index(b"call_from_python") - 400
    return content[:position] + bytes([content[position] ^ 1]) + content[position + 1 :]


@pytest.mark.parametrize("damage", [lambda content: content[:-100], flip_a_bit_of_the_code])
def test_a_damaged_entry_is_compiled_again_and_mended(damage, folder, compilations):
    rnnc.compile(scaled_tanh())
    (entry,) = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    for _ in range(2):
        check(rnnc.compile(scaled_tanh()))
    assert len(compilations) == 2


def test_a_users_pass_or_cache_false_writes_nothing(folder):
    class Mine(ModulePass):
        name = "mine"

        def apply(self, ctx, op):
            pass

    rnnc.compile(scaled_tanh(), pipeline=rnnc.Pipeline.default().insert_after("set-target", Mine()))
    rnnc.compile(scaled_tanh(), cache=False)
    assert not folder.exists()


def test_another_packages_kernel_switches_the_cache_off(compilations):
    rnnc.compile(scaled_tanh())
    kernel = register_kernel(Kernel("mine", "softmax", lambda call, b: None))
    try:
        rnnc.compile(scaled_tanh())
    finally:
        unregister_kernel(kernel)
    assert len(compilations) == 2


def test_a_cache_that_cannot_be_written_is_no_error(folder):
    folder.write_text("a file in the way")
    check(rnnc.compile(scaled_tanh()))


def test_the_entry_used_longest_ago_makes_room(folder, monkeypatch, compilations):
    for scale in (1.0, 2.0):
        rnnc.compile(scaled_tanh(scale))
    for entry in folder.iterdir():
        os.utime(entry, (0, 0))
    monkeypatch.setattr(cache_entries, "MAX_BYTES", int(2.5 * entry.stat().st_size))
    for scale, expected in ((1.0, 2), (3.0, 3), (1.0, 3), (2.0, 4)):
        rnnc.compile(scaled_tanh(scale))
        assert len(compilations) == expected


def test_the_draft_of_a_killed_process_is_removed_and_a_live_one_is_not(folder):
    folder.mkdir()
    abandoned, live = folder / ".rnnc-1.npz", folder / ".rnnc-2.npz"
    abandoned.touch()
    os.utime(abandoned, (0, 0))
    live.touch()
    rnnc.compile(scaled_tanh())
    assert (abandoned.exists(), live.exists()) == (False, True)


def test_a_users_decomposition_wins_and_stays_out_of_the_cache():
    source = parse("g (float[2] x) => (float[2] y) { y = Softmax(x) }")
    np.testing.assert_allclose(rnnc.compile(source)([1, 1]), [[0.5, 0.5]], 1e-6)
    for factor in (7, 8):

        @registry.decomposition
        def scaled(op: nn.SoftmaxOp, b, factor=factor):
            return b.tensor(op.input) * factor

        try:
            np.testing.assert_equal(rnnc.compile(source)([1, 1]), [[factor] * 2])
        finally:
            registry.DECOMPOSITIONS.remove(nn.SoftmaxOp)
    np.testing.assert_allclose(rnnc.compile(source)([1, 1]), [[0.5, 0.5]], 1e-6)


def test_the_key_covers_every_folder_below_the_driver():
    folders = {path.parent.name for path in Path(__file__).parents[2].glob("*/__init__.py")}
    assert set(fingerprint.FOLDERS) == folders - {"driver", "tools", "benchmarks"}
