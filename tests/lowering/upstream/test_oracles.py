"""MLIR's own tools and IREE take what rnnc emits, and compute what rnnc does.

`python -m tests.lowering.upstream.test_oracles 0 200` tries more random programs.
"""

import re
import sys

import pytest

import rnnc
from rnnc.interpreters import run_module
from rnnc.lowering.upstream import loops
from rnnc.lowering.upstream.linalg import convert
from rnnc.tools.comparison import disagreement
from rnnc.tools.fuzz import random_program, within_rounding
from tests.helpers.commands import printed
from tests.helpers.models import input_shapes, model_path, reference
from tests.lowering.upstream import engines
from tests.tools.workbench import CELL

pytestmark = pytest.mark.full

ENGINES = [engines.loops_in_mlir_runner, engines.through_mlir_opt, engines.linalg_in_mlir_runner]


def difference(engine, seed):
    program = random_program(seed, layers=True)
    arrays = program.inputs(seed)
    expected = run_module(program.module, arrays)
    names = [str(position) for position in range(len(expected))]
    return within_rounding(names, engine(program.module, arrays), expected)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("engine", ENGINES)
def test_a_random_program_in_mlir(engine, seed):
    assert difference(engine, seed) is None


@pytest.mark.parametrize("seed", range(1, 7))
def test_a_random_program_in_iree(seed):
    assert difference(engines.in_iree, seed) is None


@pytest.mark.parametrize(
    "engine", [engines.loops_in_mlir_runner, engines.through_mlir_opt, engines.in_iree]
)
@pytest.mark.parametrize(("name", "is_static"), [("silero_seq", False), ("dtln_1", True)])
def test_a_published_model(name, is_static, engine):
    inputs, outputs = reference(name)
    module = rnnc.load(model_path(name), input_shapes(name) if is_static else None)
    arrays = [inputs[info.name] for info in rnnc.compile(module.clone()).get_inputs()]
    assert disagreement(list(outputs), engine(module, arrays), list(outputs.values())) is None


@pytest.mark.parametrize(
    "flags",
    [
        ["--convert-scf-to-cf", "--canonicalize"],
        ["--inline", "--loop-invariant-code-motion", "--sccp", "--cse", "--symbol-dce"],
        ["--mlir-print-op-generic"],
    ],
)
def test_other_upstream_passes_stand_in_the_pipeline(flags):
    program = random_program(3, layers=True)
    arrays = program.inputs(3)
    expected = run_module(program.module, arrays)
    actual = engines.through_mlir_opt(program.module, arrays, flags)
    assert within_rounding(list(map(str, range(len(expected)))), actual, expected) is None


@pytest.mark.parametrize(
    ("level", "dialects"), [("linalg", convert.DIALECTS), ("upstream-loops", loops.DIALECTS)]
)
def test_the_command_writes_upstream_dialects_with_locations(level, dialects):
    text = printed("compile", CELL, "--emit", level)
    flags = ["--mlir-print-op-generic", "--mlir-print-debuginfo"]
    generic = engines.mlir_tool("mlir-opt", *flags, text=text).decode()
    assert set(re.findall(r'"(\w+)\.[\w.]+"\(', generic)) <= dialects | {"builtin"}
    assert "scf.for" in generic
    assert f'loc("{CELL}":16:7)' in generic


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    for seed in range(first, first + count):
        for engine in (*ENGINES, engines.in_iree):
            try:
                problem = difference(engine, seed)
            except Exception as error:
                problem = " ".join(str(error).split())[:300]
            if problem is not None:
                print(f"seed {seed}, {engine.__name__}: {problem}", flush=True)
