"""Schedule files: written, edited, replayed and refused."""

import pickle
import subprocess
import sysconfig
from pathlib import Path

import numpy as np
import pytest

import rnnc
from rnnc import CompileError, Schedules
from rnnc.backend.machine import llvm_ir
from rnnc.build import Native
from tests.helpers.commands import command, printed
from tests.helpers.small_models import parse

RANDOM = np.random.default_rng(0)
W, R = (RANDOM.uniform(-0.3, 0.3, (1, 80, n)).astype(np.float32) for n in (12, 20))
X = RANDOM.standard_normal((7, 3, 12), np.float32)
MODEL = parse(
    """m (float[T, 3, 12] X) => (float[T, 1, 3, 20] Y) {
        [enc] Y = LSTM <hidden_size = 20> (X, W, R)
    }""",
    14,
    W=W,
    R=R,
)


def lstm(x):
    h = c = np.zeros((3, 20))
    for row in x.astype(float):
        i, o, f, g = np.split(row @ W[0].T + h @ R[0].T, 4, axis=1)
        c = c / (1 + np.exp(-f)) + np.tanh(g) / (1 + np.exp(-i))
        h = np.tanh(c) / (1 + np.exp(-o))
        yield h[None]


def assert_right(schedule, **options):
    (y,) = rnnc.compile(MODEL, schedule=schedule, **options)(X)
    np.testing.assert_allclose(y, list(lstm(X)), atol=1e-5)


def code(schedules=None, pipeline=None, threads=1):
    module = rnnc.load(MODEL)
    Native(pipeline, "haswell", threads=threads, schedules=schedules).lower(module)
    return llvm_ir(module)


@pytest.fixture
def model_file(tmp_path):
    (path := tmp_path / "model.onnx").write_bytes(MODEL.SerializeToString())
    return path


@pytest.mark.parametrize("seed", [None, 1, 2])
def test_the_written_file_replays_to_the_same_code(seed):
    passes = rnnc.Pipeline.default()
    if seed is not None:
        passes = passes.insert_at("before-scheduling", f"random-schedules{{seed={seed}}}")
    written = str(rnnc.schedule(MODEL, cpu="haswell", pipeline=passes, threads=2))
    assert code(Schedules.parse(written), threads=2) == code(None, passes, threads=2)


def test_the_single_steps_make_the_same_code():
    stepwise = rnnc.Pipeline.default().insert_after("pack-weights", "set-target")
    assert "apply-schedules" not in str(stepwise)
    assert code(None, stepwise) == code()


def test_a_file_may_fix_a_few_fields_of_a_few_kernels(model_file, tmp_path):
    (own := tmp_path / "own.mlir").write_text('schedule.kernel "enc/step" <unroll = 3>\n')
    plain, edited = (
        Schedules.parse(printed("schedule", model_file, *flags))
        for flags in ((), ("--schedule", own))
    )
    assert edited["enc/step"] == {**plain["enc/step"], "unroll": 3}
    assert edited["enc/input"] == plain["enc/input"]
    assert_right(own)


def test_the_cache_sees_an_edit_of_the_file(model_file, tmp_path):
    (own := tmp_path / "own.mlir").write_text('schedule.kernel "enc/step" <unroll = 2>')
    rnnc.compile(model_file, schedule=own)
    own.write_text('schedule.kernel "enc/stop" <unroll = 2>')
    with pytest.raises(CompileError, match=r"own\.mlir:1:1.*nearest names are 'enc/step', "):
        rnnc.compile(model_file, schedule=own)


def test_edits_build_the_same_file():
    built = Schedules().value("enc/gates", fuse=False).kernel("enc/*", lanes=4, unroll=2)
    built = built.kernel("enc/step", tile=np.array([1, 8])).kernel("enc/step", unroll=4)
    assert str(built.kernel("enc/*", unroll=None)) == (
        'schedule.value "enc/gates" <fuse = false>\n'
        'schedule.kernel "enc/*" <lanes = 4>\n'
        'schedule.kernel "enc/step" <tile = [1, 8], unroll = 4>\n'
    )
    assert pickle.loads(pickle.dumps(built))["enc/step"] == {
        "tile": (1, 8),
        "lanes": 4,
        "unroll": 4,
    }


def test_a_value_can_be_kept_out_of_its_users_kernel():
    unfused = Schedules().value("enc/gates", fuse=False)
    text = str(rnnc.schedule(MODEL, schedule=unfused))
    (products,) = (line for line in text.splitlines() if "4 x dot over [20]" in line)
    assert "input_gate" not in products
    assert text.startswith(str(unfused))
    assert_right(unfused)


def test_with_no_fusion_each_op_is_a_kernel():
    unfused = Schedules().value("*", fuse=False)
    module = unfused.attach(rnnc.load(MODEL))
    rnnc.Pipeline.default("prim").run(module)
    bodies = [op.body.block.ops for op in module.walk() if op.name == "kernel.fused"]
    assert max(sum(op.name != "prim.constant" for op in ops) for ops in bodies) == 2
    assert_right(unfused)


def test_a_value_can_be_kept_in_its_loop():
    pinned = Schedules().value("enc", hoist=False)
    assert "enc/input" in rnnc.schedule(MODEL)
    assert "enc/input" not in rnnc.schedule(MODEL, schedule=pinned)
    assert_right(pinned)


@pytest.mark.full
def test_checking_each_pass_works_under_a_schedule(model_file, tmp_path):
    Schedules().kernel("enc/input", unroll=2).write(own := tmp_path / "own.mlir")
    assert command("run", model_file, "--schedule", own, "--check-each").status == 0


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('kernel "enc/step" <tiles = [1]>', "unknown field 'tiles'; did you mean 'tile'"),
        ('kernel "enc/step" <unroll = 0>', "unroll must be an integer from 1 to 64"),
        ('kernel "enc/step" <lanes = 3>', "lanes must be one of 1, 2, 4"),
        ('kernel "enc/step" <lanes = 4, lanes = 4>', "lanes is given twice"),
        ('kernel "enc/step" <tile = [8]>', r"one entry for each axis of \[3, 20\]"),
        ('kernel "enc/step" <tile = [1, 12]>', "a multiple of lanes = 8 at vector_axis = 1"),
        ('kernel "enc/step" <vector_axis = 2>', "is no axis"),
        ('kernel "enc/step" <order = [0, 0]>', "must name every axis"),
        ('kernel "enc/step" <order = [0, 1, 1]>', "twice if it has blocks"),
        ('kernel "enc/step" <blocks = [0, 8]>', "does not divide 20, as 5 would"),
        ('kernel "enc/input" <blocks = [2, 0]>', "axis 0 is dynamic"),
        ('kernel "enc/step" <groups = [[0, 1]]>', "each term that reduces once"),
        ('kernel "enc/step" <splits = [1, 1]>', "one entry for each of the groups"),
        ('kernel "enc/input" <sweep = alternate>', "only a kernel in a counted loop"),
        ('kernel "enc/step" <threads = 2, split_loop = 2>', "no position in order"),
        ('kernel "enc/input" <tile = [999, 8]>', "999 vectors, and the most is"),
        ('kernel "enc/input" <tile = [99, 8], unroll = 64>', "times unroll make"),
        ('kernel "enc/step" <weights = "((W,P),G,K):((1,W*K),0,W)">', "share offsets"),
        ('kernel "enc/step" <weights = "((W,P),G,K):((1,W),-W*P,W*P*G)">', "must lie between"),
        ('value "enc/gate" <fuse = false>', "nearest names are 'enc/gates'"),
        ('value "dec" <hoist = false>', "no value is named 'dec'"),
        ('value "enc" <fuse = 0>', "fuse must be one of true, false"),
    ],
)
def test_a_wrong_schedule_is_refused_with_the_reason(line, reason):
    with pytest.raises(CompileError, match=reason):
        code(Schedules.parse(f"schedule.{line}"))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('schedule.kernel "*"\xa0<unroll = 2>', r"1:20: unexpected character U\+00A0 NO-BREAK"),
        ("// Two files, joined.\n\ufeffschedule", r"2:1: unexpected character U\+FEFF ZERO WIDTH"),
        ("schedule.kernel \u201c*\u201d", "LEFT DOUBLE QUOTATION MARK"),
        ("# Tuned.", "expected a name after '#'; a comment starts with //"),
        ("% = ", "expected a name after '%'$"),
    ],
)
def test_a_stray_character_is_named(text, reason):
    with pytest.raises(CompileError, match=reason):
        Schedules.parse(text)


def test_other_things_are_no_schedule():
    with pytest.raises(CompileError, match=r"found func\.func"):
        Schedules.parse("func.func private @f()")
    with pytest.raises(CompileError, match="schedule must be a path"):
        rnnc.compile(MODEL, schedule={"enc/step": {}})
    rnnc.Pipeline.default("loops").run(module := rnnc.load(MODEL))
    with pytest.raises(CompileError, match="too late for IR at the loops level"):
        rnnc.compile(module, schedule=Schedules().kernel("enc/step", unroll=2))


def test_a_written_file_says_why_it_does_not_fit_another_model():
    written = str(rnnc.schedule(MODEL, cpu="haswell")).replace("enc/step", "enc/round")
    with pytest.raises(CompileError, match=r"no kernel is named .* fits only the CPU and flags"):
        code(Schedules.parse(written))


@pytest.mark.full
def test_the_file_of_a_wider_cpu_gets_a_warning(model_file, tmp_path):
    printed("schedule", model_file, "--cpu", "haswell", "-o", (wide := tmp_path / "wide.mlir"))
    replay = [Path(sysconfig.get_path("scripts"), "rnnc"), "compile", model_file, "--emit", "loops"]
    same, narrower = (
        subprocess.run([*replay, "--schedule", wide, "--cpu", cpu], capture_output=True, check=True)
        for cpu in ("haswell", "x86-64")
    )
    assert same.stderr == b""
    assert narrower.stderr.startswith(b"warning: the schedule asks for 8 lanes")


def test_no_output_replaces_the_model(model_file):
    printed("import", model_file, "-o", (graph := model_file.with_suffix(".mlir")))
    for name, path in (("import", model_file), ("schedule", graph), ("run", graph)):
        before = path.read_bytes()
        status, _, errors = command(name, path, "-o", path)
        assert (status, path.read_bytes()) == (2, before)
        assert "-o names the model itself" in errors
    printed("compile", graph, "--emit", "prim", "-o", graph)
