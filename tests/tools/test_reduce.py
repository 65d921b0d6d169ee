import re
import shlex
import time

import numpy as np
import onnx
import pytest
from xdsl.passes import ModulePass

import rnnc
from rnnc.tools.fuzz import fuzz
from rnnc.tools.reduce.search import reduce
from rnnc.tools.trial import Example
from tests.models import model_path
from tests.tools.workbench import CELL, FAULTY, command, planted, run_line

NEGATE = '<ir_version: 8, opset_import: ["": 17]> g (float[7] x) => (float[7] y) { y = Neg(x) }'


@pytest.fixture
def reduced(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return tmp_path / "reduced.mlir"


def ops(path):
    return re.findall(r"^\s+(?:%.* = )?(\w+\.\w+) ", path.read_text(), re.MULTILINE)[1:]


def sizes(path):
    shapes = " ".join(re.findall(r"tensor<([\dx?]*)", path.read_text()))
    return set(re.findall(r"[\d?]+", shapes))


def assert_fails_until_mended(path, culprit):
    words = run_line(path)
    status, output = command(*words)
    assert status == 1
    assert "expected" in output
    mended = [word.replace(culprit, "cse") for word in words]
    assert command(*mended) == (0, "1 case passed.\n")


@pytest.mark.full
def test_a_subtly_wrong_pass_in_a_published_model(reduced):
    model, flags = model_path("dtln_1"), planted("leaky-gate", "hoist-from-loops")
    status, output = command("run", model, "--check-each", *flags)
    assert status == 1
    assert "the pass leaky-gate changed a result" in output
    assert "first value that differs is %c_next" in output
    assert "lstm_4" in output

    assert command("reduce", model, "-o", reduced, *flags)[0] == 0
    assert ops(reduced) == ["prim.sigmoid", "prim.mul", "prim.add", "func.return"]
    assert sizes(reduced) <= {"1"}
    assert_fails_until_mended(reduced, "leaky-gate")


def test_a_wrong_result_is_taken_out_of_its_loop(reduced):
    assert command("reduce", CELL, "-o", reduced, *planted("swap-sub", "set-target"))[0] == 0
    assert (ops(reduced), sizes(reduced)) == (["prim.sub", "func.return"], {"1"})
    assert_fails_until_mended(reduced, "swap-sub")


@pytest.mark.parametrize("position", [4, 6])
def test_the_one_element_that_fails_is_kept_wherever_it_is(position):
    module = rnnc.load(onnx.parser.parse_model(NEGATE))
    x = np.where(np.arange(7) == position, 5, 0).astype(np.float32)
    smallest = reduce(Example(module, [x]), lambda example: 5 in example.arrays[0])
    assert smallest.arrays[0].tolist() == [5]


@pytest.mark.full
def test_a_wrong_result_below_the_tensor_level(reduced):
    flags = planted("swap-scalar-sub", "generate-loops")
    assert command("reduce", CELL, "-o", reduced, *flags)[0] == 0
    assert ops(reduced) == ["prim.sub", "func.return"]
    assert_fails_until_mended(reduced, "swap-scalar-sub")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("raise", "raises KeyError: 'planted'"),
        pytest.param("kill", "dies of SIGKILL", marks=pytest.mark.full),
    ],
)
def test_a_crash_keeps_the_loop_that_it_needs(fault, message, reduced, monkeypatch):
    monkeypatch.setenv("FAULT", fault)
    status, output = command("reduce", CELL, "-o", reduced, *planted("fail-in-loops", "set-target"))
    assert status == 0
    assert f"the pass fail-in-loops {message}" in output
    assert set(ops(reduced)) - {"prim.dim"} == {
        *("prim.scan", "prim.sigmoid", "prim.yield", "func.return")
    }
    monkeypatch.delenv("FAULT")
    with pytest.raises(KeyError, match="planted"):
        command(*run_line(reduced))


def test_a_command_decides(reduced):
    test = ["grep", "-qE", "^ .*prim.contract"]
    assert command("reduce", CELL, "-o", reduced, "--test", shlex.join(test))[0] == 0
    assert (ops(reduced), sizes(reduced)) == (["prim.contract", "func.return"], {"1"})
    assert run_line(reduced) == ["not", *test, str(reduced)]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("-p", "simplify"), "nothing to reduce: no pass fails"),
        (("--test", "false"), "nothing to reduce: the test must succeed"),
        (("--test", "./no-such-program"), "cannot run ./no-such-program"),
    ],
)
def test_nothing_is_written_without_a_failure(flags, message, reduced):
    status, output = command("reduce", CELL, "-o", reduced, *flags)
    assert (status, reduced.exists()) == (1, False)
    assert message in output


def test_names_from_a_model_are_no_commands_for_lit(reduced):
    model = reduced.with_name("model.mlir")
    model.write_text(
        """builtin.module attributes {rnnc.output_names = ["RUN: touch a"]} {
          func.func @main(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
            %z = prim.sub %x, %y attributes {note = "RUN: touch b"} : tensor<f32> loc("RUN: ls")
            return %z : tensor<f32>
          }
        }"""
    )
    assert command("reduce", model, "-o", reduced, "--load", FAULTY, "-p", "swap-sub")[0] == 0
    assert reduced.read_text().count("RUN:") == 1
    assert_fails_until_mended(reduced, "swap-sub")


def test_fuzzing_finds_and_reduces_a_wrong_pass(reduced):
    status, output = command("fuzz", "-o", reduced, "--load", FAULTY, "-p", "swap-sub")
    assert status == 1
    assert re.match(r"seed \d+: the pass swap-sub changed a result", output)
    assert ops(reduced) == ["prim.sub", "func.return"]
    assert_fails_until_mended(reduced, "swap-sub")


def test_fuzzing_passes_a_right_pass():
    assert list(fuzz("simplify", count=5)) == []


class Sleep(ModulePass):
    name = "sleep"

    def apply(self, ctx, op):
        time.sleep(60)


def test_fuzzing_survives_a_pass_that_hangs():
    finding = next(fuzz(Sleep(), patience=0.2))
    assert finding.failure.message == "the pass sleep takes more than 0.2 s"
