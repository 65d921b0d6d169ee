"""Sums of bytes are the same with every dot-product instruction, at the ends of the range too."""

import numpy as np
import pytest

import rnnc
from rnnc import Pipeline
from rnnc.backend.machine import assembly
from rnnc.targets import Target
from tests.backend.boards import run_on
from tests.helpers.arrays import random_bytes
from tests.helpers.small_models import parse

X, W = random_bytes(5, 37), random_bytes(37, 19)
X[:2], W[:, :2] = [[-128], [127]], [-128, 127]
V = np.maximum(W, -127)
EXPECTED = np.hstack([X.astype(int) @ W, X.astype(int) @ V])
MODEL = parse(
    """g (float[5, 37] x) => (float[5, 38] y) <float one = {1}, int8 zero = {0}> {
        q = QuantizeLinear(x, one, zero)
        a = MatMulInteger(q, w)
        b = MatMulInteger(q, v)
        sums = Concat <axis = 1> (a, b)
        y = Cast <to = 1> (sums)
    }""",
    w=W,
    v=V,
)
INSTRUCTIONS = {
    "x86-64": "pmaddwd",
    "x86-64-v2": "pmaddubsw",
    "sandybridge": "vpmulld",
    "haswell": "vpmaddubsw\t%ymm",
    "alderlake": "{vex}\tvpdpbusd",
    "skylake-avx512": "vpmaddubsw\t%zmm",
    "cascadelake": "vpdpbusd",
    "cortex-a72": "smull",
    "cortex-a76": "sdot",
    "cortex-a7": "vpaddl.s16",
    "cortex-m4": "smlad",
    "cortex-m55": "vmullt.s8",
}


def lowered(cpu, until):
    module = rnnc.load(MODEL)
    Pipeline.default(until).for_target(cpu).run(module)
    return module


@pytest.mark.parametrize("cpu", ["haswell", "cascadelake", "cortex-a72"])
def test_the_words_have_the_same_sums(cpu):
    (y,) = rnnc.interpret(lowered(cpu, "prim"), {"x": X.astype(np.float32)})
    np.testing.assert_array_equal(y, EXPECTED)


@pytest.mark.full
@pytest.mark.parametrize(("cpu", "instruction"), INSTRUCTIONS.items())
def test_the_instruction_is_used(cpu, instruction):
    assert instruction in assembly(lowered(cpu, "llvm-dialect"))


@pytest.mark.parametrize(
    "cpu", [x for x in ("host", *INSTRUCTIONS) if Target.named(x).runs_on_host()]
)
def test_on_this_machine(cpu):
    (y,) = rnnc.compile(MODEL, cpu=cpu, cache=False)(X.astype(np.float32))
    np.testing.assert_array_equal(y, EXPECTED)


@pytest.mark.full
@pytest.mark.parametrize("cpu", ["cascadelake", "haswell", "cortex-a72"])
def test_words_for_one_cpu_run_on_another(cpu):
    model = rnnc.compile(lowered(cpu, "prim"), cpu="host", cache=False)
    np.testing.assert_array_equal(model(X.astype(np.float32)), [EXPECTED])


@pytest.mark.full
@pytest.mark.parametrize(
    "cpu", ["cortex-a72", "cortex-a76", "cortex-a7", "cortex-m4", "cortex-m55"]
)
def test_under_qemu(cpu, tmp_path):
    (y,) = run_on(cpu, tmp_path, rnnc.load(MODEL), [X.astype(np.float32)])
    np.testing.assert_array_equal(y, EXPECTED)
