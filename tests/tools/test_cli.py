import ctypes
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest

import rnnc
from rnnc.support.files import replacing
from rnnc.tools.exit_status import exit_status
from tests.helpers.arrays import ramp
from tests.helpers.commands import command
from tests.helpers.small_models import parse, scaled_tanh, squeeze_all, sum_along
from tests.tools.workbench import PLUGINS

X = ramp(2, 3)
WITH_PLUGIN = "--load plugin.py --insert-after set-target cheap-tanh"


@pytest.fixture(autouse=True)
def _files(_in_empty_folder):
    for make in (scaled_tanh, squeeze_all, sum_along):
        onnx.save(make(), f"{make.__name__}.onnx")
    Path("cut.onnx").write_bytes(Path("scaled_tanh.onnx").read_bytes()[:60])
    shutil.copy(PLUGINS / "cheap_tanh.py", "plugin.py")
    short = parse("g (float[2, 3] x) => (float[2, 3] y) { y = Add(x, w) }", w=X)
    short.graph.initializer[0].raw_data = X[0].tobytes()
    onnx.save(short, "short.onnx")
    Path("empty.mlir").touch()
    Path("pointer.mlir").write_text("version https://git-lfs.github.com/spec/v1\n")
    shutil.copy("scaled_tanh.onnx", "misnamed.mlir")
    np.savez("in.npz", x=X)
    np.savez("double.npz", x=X.astype(float))


def shell(line):
    return command(*line.split())


def files():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def test_version():
    assert shell("--version")[:2] == (0, f"rnnc {rnnc.__version__}\n")


def test_import_then_run():
    assert shell("import scaled_tanh.onnx -o m.mlir") == (0, "", "")
    assert 'loc("squash")' in Path("m.mlir").read_text()
    assert shell("run m.mlir --inputs in.npz --check -o out.npz")[:2] == (0, "")
    np.testing.assert_allclose(np.load("out.npz")["y"], np.tanh(2 * X), atol=1e-6)


def test_seeded_inputs_follow_the_shape_and_the_seed():
    first, again, other = (
        shell(f"run scaled_tanh.onnx --shape x=7x? --seed {seed}")[1] for seed in (1, 1, 2)
    )
    assert first.startswith("y: float32 [7, 3]\n")
    assert first == again != other


@pytest.mark.parametrize(
    ("level", "text"),
    [("prim", "prim.tanh"), ("loops", "scf.for"), ("llvm", "define"), ("asm", ".text")],
)
def test_compile_emits_a_level(level, text):
    status, output, _ = shell(f"compile scaled_tanh.onnx --emit {level}")
    assert status == 0
    assert text in output


def test_a_shared_library_runs_as_its_header_says():
    status, output, _ = shell(
        "compile scaled_tanh.onnx --shape x=2x3 --emit so --name f -o f.so -g"
    )
    assert status == 0
    assert [line.split()[0] for line in output.splitlines()] == ["code", "weights", "workspace"]
    assert b"f.listing.mlir" in Path("f.so").read_bytes()
    assert 'loc("squash")' in Path("f.listing.mlir").read_text()

    size = int(re.search(r"#define F_WORKSPACE_BYTES (\d+)", Path("f.h").read_text())[1])
    y, memory = np.empty_like(X), np.empty(size + 64, np.uint8)
    workspace = memory[-memory.ctypes.data % 64 :]
    assert ctypes.CDLL(str(Path("f.so").resolve())).f_run(X.ctypes, y.ctypes, workspace.ctypes) == 0
    np.testing.assert_allclose(y, np.tanh(2 * X), atol=1e-6)


def test_one_module_needs_its_ranks_and_axes_decided():
    assert "--shape x=" in shell("import squeeze_all.onnx")[2]
    assert "-> (tensor<3xf32>" in shell("import squeeze_all.onnx --shape x=1x3")[1]
    assert "--value axes=" in shell("import sum_along.onnx")[2]
    assert "-> tensor<2xf32>" in shell("import sum_along.onnx --value axes=1")[1]


@pytest.mark.full
def test_checks_find_a_wrong_pass():
    run = "run scaled_tanh.onnx --inputs in.npz"
    assert shell(f"{run} --check-each")[0] == 0
    status, _, errors = shell(f"{run} {WITH_PLUGIN} --check")
    assert status == 1
    assert "differs from the interpreter: output 'y' at [0, 0]" in errors
    status, _, errors = shell(f"{run} {WITH_PLUGIN} --check-each")
    assert status == 1
    assert "the pass cheap-tanh changed a result" in errors
    assert shell(f"{run} {WITH_PLUGIN} --check --tolerance 2")[0] == 0


def test_bench_compares_only_results_that_agree():
    status, output, _ = shell("bench scaled_tanh.onnx --rounds 1")
    assert status == 0
    assert [line.split()[0] for line in output.splitlines()] == ["rnnc", "ONNX", "Speed-up"]
    assert "differs from ONNX Runtime" in shell(f"bench scaled_tanh.onnx {WITH_PLUGIN}")[2]


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("run missing.onnx", 1, "missing.onnx"),
        ("run cut.onnx", 1, "cut.onnx"),
        ("run short.onnx", 1, "data of tensor 'w' does not fit"),
        ("run empty.mlir", 1, "empty.mlir"),
        ("run pointer.mlir", 1, "Git LFS pointer"),
        ("run misnamed.mlir", 1, "misnamed.mlir"),
        ("run in.npz", 1, "in.npz"),
        ("run .", 1, "cannot read ."),
        ("run scaled_tanh.onnx --inputs missing.npz", 1, "cannot read missing.npz"),
        ("run scaled_tanh.onnx --inputs cut.onnx", 1, "not an .npz file"),
        ("run scaled_tanh.onnx --inputs double.npz", 1, "'x' must be float32, found float64"),
        ("run sum_along.onnx --inputs in.npz", 1, "missing input 'axes'"),
        ("run scaled_tanh.onnx --shape y=1x3", 1, "unknown input 'y'"),
        ("import scaled_tanh.onnx --shape x=1x4", 1, "'x'"),
        ("run scaled_tanh.onnx --threads 0", 1, "threads must be an integer from 1"),
        ("run scaled_tanh.onnx --load plugin.py", 1, "add `--insert-at PLACE cheap-tanh`"),
        ("compile scaled_tanh.onnx --emit asm --target vax", 1, "unknown target 'vax'"),
        ("run scaled_tanh.onnx --shape x=1,3", 2, "expected a shape such as"),
        ("compile scaled_tanh.onnx --emit pdf", 2, "invalid choice"),
        ("walk", 2, "invalid choice"),
    ],
)
def test_a_refusal_is_short_and_keeps_the_old_output(line, status, message):
    Path("out").write_text("old")
    before = files()
    found, output, errors = shell(f"{line} -o out")
    assert (found, output) == (status, "")
    assert message in errors
    assert status == 2 or errors.count("\n") <= 3
    assert files() == before


@pytest.mark.parametrize(
    ("line", "output", "blocked"),
    [
        ("compile scaled_tanh.onnx --emit obj", "net.o", "net.h"),
        ("compile scaled_tanh.onnx --emit obj -g", "net.o", "net.listing.mlir"),
        ("compile scaled_tanh.onnx --emit asm -g", "net.s", "net.listing.mlir"),
        ("import large.onnx", "net.mlir", "net.weights.npz"),
    ],
)
def test_no_file_is_written_unless_all_can_be(line, output, blocked):
    onnx.save(parse("g (float[500] x) => (y) { y = Add(x, w) }", w=ramp(500)), "large.onnx")
    Path(output).write_text("old")
    Path(blocked).mkdir()
    before = files()
    status, _, errors = shell(f"{line} -o {output}")
    assert status == 1
    assert f"cannot write {blocked}" in errors
    assert files() == before


@pytest.mark.full
def test_ctrl_c_stops_a_loop_that_never_ends_and_keeps_the_old_output():
    endless = parse("""
        g (float[1] x) => (float[1] y) <bool always = {1}> {
            y = Loop<body = b (int64 i, bool go, float[1] v) => (bool again, float[1] w) {
                w = Tanh(v)
                not_nan = Equal(w, w)
                again = Squeeze(not_nan)
            }>("", always, x)
        }""")
    onnx.save(endless, "m.onnx")
    Path("out").write_text("old")
    before = files()
    words = [sys.executable, "-m", "rnnc.tools.cli", "run", "m.onnx", "--time-passes", "-o", "out"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("convert-to-llvm" in line for line in process.stderr)
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(1)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == -signal.SIGINT
        finally:
            process.kill()
    assert files() == before


def test_a_given_size_reaches_the_seeded_inputs_that_name_its_dimension():
    graph = "g (float[n, 2] a, float[n, 3] b, float[m] c) => (float[] y, float[] z)"
    onnx.save(parse(graph + "{ y = Concat<axis = 1>(a, b) z = Neg(c) }"), "named.onnx")
    status, output, _ = shell("run named.onnx --interpret --shape a=7x2")
    assert (status, re.findall(r"float32 (.*)", output)) == (0, ["[7, 5]", "[4]"])


def test_no_output_replaces_a_file_that_was_not_named():
    weights = ramp(500)
    onnx.save(parse("g (float[500] x) => (y) { y = Add(x, w) }", w=weights), "m.onnx")
    Path("own.h").write_text("int mine;")
    assert shell("import m.onnx -o m.mlir").status == 0
    before = files()

    assert shell("compile m.mlir --emit loops -o m.loops").status == 0
    for _ in range(2):
        assert shell("compile m.onnx --emit obj -g -o m.o").status == 0
    status, _, errors = shell("compile m.onnx --emit obj -o own.o")
    assert (status, "own.h was not written by rnnc" in errors) == (1, True)
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.full
def test_a_full_disk_behind_standard_output_is_one_line():
    words = [sys.executable, "-m", "rnnc.tools.cli", "import", "scaled_tanh.onnx"]
    with open("/dev/full", "w") as full:
        done = subprocess.run(words, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (
        1,
        "error: cannot write the output: No space left on device\n",
    )


def test_termination_during_a_write_leaves_no_draft():
    def write():
        with replacing(Path("out")) as draft:
            draft.write_text("half")
            signal.raise_signal(signal.SIGTERM)

    before = files()
    with pytest.raises(SystemExit, match="143"):
        exit_status(write)
    assert files() == before


def test_a_path_that_is_not_utf8_gives_no_traceback():
    onnx.save(parse("g (float[500] x) => (y) { y = Add(x, w) }", w=ramp(500)), "m.onnx")
    name = os.fsdecode(b"caf\xe9")
    assert "is not UTF-8" in shell(f"import m.onnx -o {name}.mlir").errors
    assert shell(f"import scaled_tanh.onnx -o {name}.mlir").status == 0
    assert shell(f"compile {name}.mlir --emit llvm -g").status == 0


@pytest.mark.parametrize(
    "line",
    [
        "run scaled_tanh.onnx --check --tolerance nan",
        "run scaled_tanh.onnx --check --tolerance -1",
        "run scaled_tanh.onnx --check-each --timeout inf",
        "fuzz --timeout 0",
        "bench scaled_tanh.onnx --rounds 0",
        "import scaled_tanh.onnx --elide-constants -o m.mlir",
        "compile scaled_tanh.onnx --emit obj -o .",
    ],
)
def test_flags_that_make_no_sense_are_wrong_usage(line):
    assert shell(line).status == 2
