import shlex
from pathlib import Path

import numpy as np
import pytest

import rnnc
from rnnc.lowering.kernels.merge_axes import MergeAxesPass
from rnnc.lowering.kernels.pack_weights import PackWeightsPass
from rnnc.tools.comparison import disagreement
from rnnc.tools.execution import compiled
from tests.models import model_path, reference
from tests.tools.workbench import CELL, FAULTY, command, planted


def test_the_first_value_that_differs_is_found_inside_a_loop():
    status, output = command("run", CELL, "--check-each", *planted("swap-sub", "set-target"))
    assert status == 1
    assert "the pass swap-sub changed a result: output 'hs'" in output
    line = 1 + CELL.read_text().partition("%gap =")[0].count("\n")
    assert f"first value that differs is %gap, the result of prim.add ({CELL}:{line}:7)" in output


def test_a_pass_below_the_tensor_level_is_named():
    flags = planted("swap-scalar-sub", "generate-loops")
    status, output = command("run", CELL, "--check-each", *flags)
    assert status == 1
    assert "the pass swap-scalar-sub changed a result" in output


@pytest.mark.parametrize("optimisation", [MergeAxesPass, PackWeightsPass])
def test_a_later_optimisation_is_not_blamed_on_an_earlier_pass(optimisation, monkeypatch):
    def refuse(self, ctx, op):
        raise rnnc.CompileError(f"{self.name} is broken")

    monkeypatch.setattr(optimisation, "apply", refuse)
    assert command("run", CELL, "--check-each") == (1, f"error: {optimisation.name} is broken\n")


@pytest.mark.full
@pytest.mark.parametrize("name", ["silero_seq", "thai2rom_enc"])
def test_the_needed_passes_alone_compile_a_model(name):
    inputs, outputs = reference(name)
    run = compiled(rnnc.load(model_path(name)), inputs)
    assert disagreement(list(outputs), run.outputs, list(outputs.values())) is None


def test_patterns_are_counted():
    flags = ("--load", FAULTY, "-p", "swap-sub,swap-sub", "--count-patterns", "-o", "/dev/null")
    status, output = command("rnnc-opt", CELL, *flags)
    assert (status, output.split()) == (0, ["1", "x", "swap-sub:", "swap_operands"])


@pytest.fixture
def _temporary_files(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))


@pytest.mark.usefixtures("_temporary_files")
def test_patterns_that_undo_each_other_are_named():
    status, output = command("rnnc-opt", CELL, "--load", FAULTY, "-p", "see-saw")
    assert status == 1
    assert "the patterns add_by_subtracting and subtract_by_adding undo each other" in output


@pytest.mark.usefixtures("_temporary_files")
def test_a_pass_that_raises_leaves_a_reproducer():
    with pytest.raises(KeyError) as raised:
        command("compile", CELL, "--emit", "prim", *planted("fail-in-loops", "hoist-from-loops"))
    words = shlex.split(raised.value.__notes__[-1].removeprefix("To reproduce: "))
    assert words[2:] == ["--load", str(FAULTY.resolve()), "-p", "fail-in-loops"]
    # The product with the inputs has left the loop, so this is the IR that the pass was given.
    assert "prim.contract" in Path(words[1]).read_text().partition("prim.scan")[0]
    with pytest.raises(KeyError, match="planted"):
        command(*words)


NESTED = """
func.func @main(%xs: tensor<?x2xf32>, %flag: tensor<i1>) -> tensor<2xf32> {
  %steps = prim.dim %xs, axis = 0 : index
  %zeros = prim.constant dense<0.0> : tensor<2xf32>
  %condition = prim.item %flag : i1
  %result = scf.if %condition -> (tensor<2xf32>) {
    %last = prim.scan (%zeros), inputs = (%xs), steps = [%steps] {
    ^step(%sum: tensor<2xf32>, %x: tensor<2xf32>):
      %square = prim.mul %x, %x : tensor<2xf32> loc("/net/Mul")
      %next = prim.add %sum, %square : tensor<2xf32>
      prim.yield %next : tensor<2xf32>
    } : tensor<2xf32>
    scf.yield %last : tensor<2xf32>
  } else {
    scf.yield %zeros : tensor<2xf32>
  }
  return %result : tensor<2xf32>
}
"""


@pytest.mark.parametrize("engine", [(), ("--interpret",)], ids=["compiled", "interpreted"])
def test_dump_from_a_loop_in_a_branch(engine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("nested.mlir").write_text(NESTED)
    xs = np.arange(6, dtype=np.float32).reshape(3, 2)
    flags = ("--dump", "/net/Mul", "--dump", "%sum", "--inputs", "in.npz", "-o", "out.npz")
    for taken in (True, False):
        np.savez("in.npz", input0=xs, input1=taken)
        assert command("run", "nested.mlir", *flags, *engine) == (0, "")
        with np.load("out.npz") as dumped:
            assert dumped["/net/Mul"].tolist() == ((xs * xs).tolist() if taken else [])
            assert dumped["%sum"].tolist() == ([[0, 0], [0, 1], [4, 10]] if taken else [])


def test_dump_refuses_an_unknown_name():
    status, output = command("run", CELL, "--dump", "gat")
    assert (status, output) == (
        1,
        "error: no value or node is called 'gat'; did you mean 'gate'?\n",
    )
