import re
import shlex

import numpy as np
import pytest

import rnnc
from rnnc.tools.reduce.search import reduce
from rnnc.tools.workbench.trial import Example
from tests.helpers.commands import command, printed
from tests.helpers.models import model_path
from tests.helpers.small_models import parse
from tests.tools.workbench import CELL, FAULTY, assert_fails_until_mended, ops, planted, run_line


@pytest.fixture
def reduced(tmp_path, _in_empty_folder):
    return tmp_path / "reduced.mlir"


def sizes(path):
    shapes = " ".join(re.findall(r"tensor<([\dx?]*)", path.read_text()))
    return set(re.findall(r"[\d?]+", shapes))


@pytest.mark.full
def test_a_subtly_wrong_pass_in_a_published_model(reduced):
    model, flags = model_path("dtln_1"), planted("leaky-gate", "hoist-from-loops")
    status, _, errors = command("run", model, "--check-each", *flags)
    assert status == 1
    assert "the pass leaky-gate changed a result" in errors
    assert "first value that differs is %c_next" in errors
    assert "lstm_4" in errors

    printed("reduce", model, "-o", reduced, *flags)
    assert ops(reduced) == ["prim.sigmoid", "prim.mul", "prim.add", "func.return"]
    assert sizes(reduced) <= {"1"}
    assert_fails_until_mended(reduced, "leaky-gate")


def test_a_wrong_result_is_taken_out_of_its_loop(reduced):
    printed("reduce", CELL, "-o", reduced, *planted("swap-sub", "set-target"))
    assert (ops(reduced), sizes(reduced)) == (["prim.sub", "func.return"], {"1"})
    assert_fails_until_mended(reduced, "swap-sub")


@pytest.mark.parametrize("position", [4, 6])
def test_the_one_element_that_fails_is_kept_wherever_it_is(position):
    module = rnnc.load(parse("g (float[7] x) => (float[7] y) { y = Neg(x) }"))
    x = np.where(np.arange(7) == position, 5, 0).astype(np.float32)
    smallest = reduce(Example(module, [x]), lambda example: 5 in example.arrays[0])
    assert smallest.arrays[0].tolist() == [5]


@pytest.mark.full
def test_a_wrong_result_below_the_tensor_level(reduced):
    flags = planted("swap-scalar-sub", "generate-loops")
    printed("reduce", CELL, "-o", reduced, *flags)
    assert ops(reduced) == ["prim.sub", "func.return"]
    assert_fails_until_mended(reduced, "swap-scalar-sub")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("raise", "raises KeyError: 'planted'"),
        pytest.param("kill", "dies of SIGKILL", marks=pytest.mark.full),
    ],
)
@pytest.mark.full
def test_a_crash_keeps_the_loop_that_it_needs(fault, message, reduced, monkeypatch):
    monkeypatch.setenv("FAULT", fault)
    flags = planted("fail-in-loops", "set-target")
    status, _, errors = command("reduce", CELL, "-o", reduced, *flags)
    assert status == 0
    assert f"the pass fail-in-loops {message}" in errors
    assert set(ops(reduced)) - {"prim.dim"} == {
        *("prim.scan", "prim.sigmoid", "prim.yield", "func.return")
    }
    monkeypatch.delenv("FAULT")
    with pytest.raises(KeyError, match="planted"):
        command(*run_line(reduced))


def test_a_command_decides(reduced):
    test = ["grep", "-qE", "^ .*prim.contract"]
    printed("reduce", CELL, "-o", reduced, "--test", shlex.join(test))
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
    status, _, errors = command("reduce", CELL, "-o", reduced, *flags)
    assert (status, reduced.exists()) == (1, False)
    assert message in errors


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
    printed("reduce", model, "-o", reduced, "--load", FAULTY, "-p", "swap-sub")
    assert reduced.read_text().count("RUN:") == 1
    assert_fails_until_mended(reduced, "swap-sub")


@pytest.mark.full
def test_a_model_that_never_ends_is_given_up(reduced):
    reduced.with_name("endless.mlir").write_text("""
        func.func @main(%go: tensor<i1>) -> tensor<i1> {
          %true = prim.constant dense<true> : tensor<i1>
          %last = prim.while %true, states = (%go) {
          ^bb0(%state: tensor<i1>):
            %next = prim.not %state : tensor<i1>
            prim.yield %true, %next : tensor<i1>, tensor<i1>
          } : tensor<i1>
          return %last : tensor<i1>
        }""")
    status, _, errors = command("reduce", "endless.mlir", "--timeout", 1, "-p", "set-target")
    assert (status, "the loop has not ended" in errors) == (1, True)
