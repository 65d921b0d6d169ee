import pytest

import rnnc
from rnnc.lowering.schedule.apply_schedules import ApplySchedulesPass
from rnnc.lowering.schedule.merge_axes import MergeAxesPass
from rnnc.tools.comparison import disagreement
from rnnc.tools.workbench.execution import compiled
from tests.helpers.commands import command
from tests.helpers.models import model_path, reference
from tests.tools.workbench import CELL, planted


def test_the_first_value_that_differs_is_found_inside_a_loop():
    status, _, errors = command("run", CELL, "--check-each", *planted("swap-sub", "set-target"))
    assert status == 1
    assert "the pass swap-sub changed a result: output 'hs'" in errors
    line = 1 + CELL.read_text().partition("%gap =")[0].count("\n")
    assert f"first value that differs is %gap, the result of prim.add ({CELL}:{line}:7)" in errors


@pytest.mark.full
def test_a_pass_below_the_tensor_level_is_named():
    flags = planted("swap-scalar-sub", "generate-loops")
    status, _, errors = command("run", CELL, "--check-each", *flags)
    assert status == 1
    assert "the pass swap-scalar-sub changed a result" in errors


@pytest.mark.parametrize("optimisation", [MergeAxesPass, ApplySchedulesPass])
@pytest.mark.full
def test_a_later_optimisation_is_not_blamed_on_an_earlier_pass(optimisation, monkeypatch):
    def refuse(self, ctx, op):
        raise rnnc.CompileError(f"{self.name} is broken")

    monkeypatch.setattr(optimisation, "apply", refuse)
    assert command("run", CELL, "--check-each") == (
        1,
        "",
        f"error: {optimisation.name} is broken\n",
    )


@pytest.mark.full
@pytest.mark.parametrize("name", ["silero_seq", "thai2rom_enc"])
def test_the_needed_passes_alone_compile_a_model(name):
    inputs, outputs = reference(name)
    run = compiled(rnnc.load(model_path(name)), inputs)
    assert disagreement(list(outputs), run.outputs, list(outputs.values())) is None


def test_without_fork_the_passes_run_in_this_process(monkeypatch):
    monkeypatch.delattr("os.fork")
    status, _, errors = command("run", CELL, "--check-each", *planted("swap-sub", "set-target"))
    assert status == 1
    assert "the pass swap-sub changed a result: output 'hs'" in errors
