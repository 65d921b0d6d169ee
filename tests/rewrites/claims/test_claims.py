"""Another package's kernels take the composites that they claim, and no others."""

import subprocess
import sys
from contextlib import ExitStack

import numpy as np
import pytest

import rnnc
from rnnc.dialects import composite, prim
from rnnc.dialects.module.verification import verify_module
from rnnc.frontends.mlir import format_mlir, parse_mlir
from rnnc.plugins.tables import new_context
from rnnc.rewrites.claims import (
    Kernel,
    register_kernel,
    registered_kernels,
    unregister_kernel,
)
from rnnc.support.registry import has_users_entries

PROGRAM = """
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = composite.call "twice" version 2 (input = %x) -> (result)
      {mode = "fast", axes = array<i64: 0, 1>} decomposition @twice : tensor<?xf32>
  return %y : tensor<?xf32>
}
func.func private @twice(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = prim.add %x, %x : tensor<?xf32>
  return %y : tensor<?xf32>
}
"""
X = np.array([1, 2], np.float32)


def times(factor):
    """A lowering that gives itself away by its result."""
    return lambda call, b: b.tensor(call.named_inputs["input"]) * factor


@pytest.fixture
def claim():
    with ExitStack() as stack:

        def register(lower, name="mine", composite="twice", version=2, **fields):
            kernel = register_kernel(kernel=Kernel(name, composite, lower, version, **fields))
            stack.callback(unregister_kernel, kernel)

        yield register


def after(pipeline="claim-composites"):
    module = parse_mlir(new_context(), PROGRAM, "twice.mlir")
    rnnc.Pipeline.parse(pipeline).run(module)
    verify_module(module)
    return module


def factor(pipeline="claim-composites"):
    return rnnc.interpret(after(pipeline), {"input0": X})[0][0]


@pytest.mark.parametrize(
    ("fields", "claimed"),
    [
        ({}, True),
        ({"composite": "thrice"}, False),
        ({"version": 1}, False),
        ({"attributes": {"mode": "fast", "axes": [0, 1], "clip": None}}, True),
        ({"attributes": {"mode": "slow"}}, False),
        ({"attributes": {"mode": None}}, False),
        ({"attributes": {"mode": "fast"}, "understands": ["input", "axes"]}, True),
        ({"attributes": {"mode": "fast"}, "understands": ["input"]}, False),
        ({"understands": ["mode", "axes"]}, False),
    ],
)
def test_what_a_claim_matches(claim, fields, claimed):
    claim(times(3), **fields)
    assert factor() == (3 if claimed else 2)


def test_a_claimed_composite_leaves_nothing_behind(claim):
    claim(times(3))
    assert not any(isinstance(op, composite.CallOp | prim.AddOp) for op in after().walk())


def test_the_latest_kernel_that_accepts_wins(claim):
    claim(times(3), "first")
    claim(times(4), "second")
    claim(lambda call, b: None, "third")
    assert (factor(), factor("claim-composites{skip=second}")) == (4, 3)


def test_declining_undoes_what_was_built(claim):
    before = format_mlir(after())

    def hesitant(call, b):
        x = times(3)(call, b)
        b.require(x.shape[0] - 8, "too short")

    claim(hesitant)
    assert format_mlir(after()) == before


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (lambda x, y: x[None], r"\(f32 \[1, x.dim0\]\), but twice has \(f32 \[x.dim0\]\)"),
        (lambda x, y: x[1:], r"\(f32 \[x.dim0 - 1\]\)"),
        (lambda x, y: x > 0, r"\(i1 "),
        (lambda x, y: [x, x], r"\(f32 \[x.dim0\], f32 "),
        (lambda x, y: x.value, "an object of type BlockArgument"),
        (lambda x, y: False, "an object of type bool"),
        (lambda x, y: y, "an output of the call"),
    ],
)
def test_wrong_outputs_are_refused(claim, wrong, message):
    claim(lambda call, b: wrong(b.tensor(call.inputs[0]), b.tensor(call.outputs[0])))
    with pytest.raises(rnnc.CompileError, match=f"twice.mlir:3.*claim 'mine' gave {message}"):
        after()


def test_foreign_kernels_come_first_and_are_not_cached(claim):
    module = parse_mlir(new_context(), PROGRAM, "twice.mlir")
    assert not has_users_entries()
    assert rnnc.compile(module)(X)[0][0] == 2
    claim(times(3))
    assert has_users_entries()
    assert registered_kernels()[0].name == "mine"
    assert rnnc.compile(module)(X)[0][0] == 3


@pytest.mark.full
def test_an_installed_package_claims_through_its_entry_point(tmp_path):
    metadata = tmp_path / "tripler-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: tripler\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[rnnc.kernels]\ntripler = tripler:KERNELS\n")
    (tmp_path / "twice.mlir").write_text(PROGRAM)
    (tmp_path / "tripler.py").write_text(
        "from rnnc.rewrites.claims import Kernel\n"
        "KERNELS = [Kernel('tripler', 'twice', lambda call, b: b.tensor(call.inputs[0]) * 3, 2)]\n"
    )
    script = "from rnnc.tools.opt.main import main; main()"
    command = [sys.executable, "-c", script, "twice.mlir", "-p", "claim-composites"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "prim.mul" in printed.stdout
    assert "composite.call" not in printed.stdout
