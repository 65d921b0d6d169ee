"""Object files for other machines, under QEMU, against the interpreter."""

import os

import numpy as np
import pytest
from xdsl.dialects.builtin import f16, f32, i8

import rnnc
from rnnc.dialects.module.entry import Signature
from rnnc.tools.comparison import disagreement
from rnnc.tools.fuzz import random_program
from rnnc.tools.fuzz.campaign import within_rounding
from rnnc.tools.workbench.trial import Example
from tests.backend.boards import BOARDS, FailedCallError, run_on
from tests.helpers.arrays import normal, random_bytes
from tests.helpers.small_models import classifier, parse
from tests.targets.every_op import every_op

pytestmark = pytest.mark.full

SEEDS = range(*map(int, os.environ.get("RNNC_BOARD_SEEDS", "0,16").split(",")))


@pytest.mark.parametrize("cpu", BOARDS)
def test_a_recurrent_model_of_any_length(cpu, tmp_path):
    model, x = classifier("T"), normal(13, 1, 28)
    (y,) = run_on(cpu, tmp_path, rnnc.load(model), [x])
    np.testing.assert_allclose(y, rnnc.interpret(model, {"x": x})[0], atol=2e-6)


@pytest.mark.parametrize(
    "cpu", ["cortex-a7", "rv64gc", "rv64gcv", "rv32imac", "cortex-m0", "cortex-m33", "cortex-m55"]
)
def test_every_op(cpu, tmp_path):
    module = every_op([f32, f16, i8])
    arrays = [normal(3, 19), normal(3, 19).astype(np.float16), random_bytes(3, 19)]
    signature = Signature.of(module)
    feeds = {port.name: array for port, array in zip(signature.inputs, arrays, strict=True)}
    names, expected = [port.name for port in signature.outputs], rnnc.interpret(module, feeds)
    assert disagreement(names, run_on(cpu, tmp_path, module, arrays), expected) is None


def test_sizes_keep_64_bits_on_a_32_bit_machine(tmp_path):
    model = parse("""g (int64 start, int64 end) => (int64[] y) <int64 one = {1}> {
        y = Range(start, end, one)
    }""")
    (y,) = run_on("cortex-m3", tmp_path, rnnc.load(model), np.array([2**40, 2**40 + 3]))
    assert y.tolist() == [2**40, 2**40 + 1, 2**40 + 2]
    with pytest.raises(FailedCallError, match="elements is too large"):
        run_on("cortex-m3", tmp_path, rnnc.load(model), np.array([0, 2**32 + 3]))


def test_an_axis_that_no_memory_bounds_does_not_wrap_round(tmp_path):
    model = parse("""g (float[1] x, int64[1] shape) => (float y) {
        wide = Expand(x, shape)
        y = ReduceSum <keepdims = 0> (wide)
    }""")
    x = np.ones(1, np.float32)
    assert run_on("cortex-m3", tmp_path, rnnc.load(model), [x, np.array([3])]) == [3]
    with pytest.raises(FailedCallError, match="too long for a 32-bit machine"):
        run_on("cortex-m3", tmp_path, rnnc.load(model), [x, np.array([2**32 + 3])])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_program(seed, tmp_path):
    """The boards take turns. Those with no C library get no elementary function of float64."""
    cpu = list(BOARDS)[seed % len(BOARDS)]
    program = random_program(seed, layers=True)
    if "-lm" not in BOARDS[cpu].compiler and "f64" in str(program.module):
        cpu = "cortex-a7"
    example = Example(program.module, program.inputs(seed))
    names = [port.name for port in Signature.of(example.module).outputs]
    expected = rnnc.interpret(example.module, example.inputs)
    found = run_on(cpu, tmp_path, example.module, example.arrays)
    assert within_rounding(names, found, expected) is None, cpu
