import re
import time

import pytest
from xdsl.passes import ModulePass

from rnnc import Pipeline
from rnnc.tools.fuzz import fuzz, random_program
from rnnc.tools.workbench.trial import Example, Trial
from tests.helpers.commands import command
from tests.tools.workbench import FAULTY, assert_fails_until_mended, ops

pytestmark = pytest.mark.usefixtures("_in_empty_folder")


def test_fuzzing_finds_and_reduces_a_wrong_pass(tmp_path):
    reduced = tmp_path / "reduced.mlir"
    status, output, _ = command("fuzz", "-o", reduced, "--load", FAULTY, "-p", "swap-sub")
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


class Spin(ModulePass):
    name = "spin"

    def apply(self, ctx, op):
        while True:
            pass


@pytest.mark.parametrize("step", [Sleep(), Spin()], ids=["sleep", "spin"])
@pytest.mark.full
def test_fuzzing_survives_a_pass_that_hangs(step):
    finding = next(fuzz(step, patience=0.2))
    assert finding.failure.message == f"the pass {step.name} takes more than 0.2 s"


class Wait(ModulePass):
    name = "wait"

    def apply(self, ctx, op):
        time.sleep(1.2)


@pytest.mark.full
def test_a_pass_that_waits_for_the_cpu_has_not_hung():
    example = Example(random_program(0).module, ())
    assert Trial(Pipeline.of(Wait()), None, patience=1).failure(example) is None
