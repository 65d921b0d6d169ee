"""No schedule changes a result. `test_kernels.py` also holds random ones inside their buffers."""

import pytest

import rnnc
from rnnc.tools.comparison import disagreement
from rnnc.tools.fuzz import random_program
from tests.helpers.arrays import normal
from tests.helpers.functions import by_position
from tests.helpers.small_models import parse

pytestmark = pytest.mark.full


def randomly(seed):
    return rnnc.Pipeline.default().insert_at(
        "before-scheduling", f"random-schedules{{seed={seed}}}"
    )


@pytest.mark.parametrize("seed", range(6))
def test_a_random_program_agrees_with_the_interpreter(seed):
    program = random_program(seed)
    model = rnnc.compile(program.module, pipeline=randomly(seed), threads=1 + seed % 2)
    names = [info.name for info in model.get_outputs()]
    for inputs in (by_position(*program.inputs(sizes)) for sizes in range(3)):
        expected = rnnc.interpret(program.module, inputs)
        assert disagreement(names, model.run(None, inputs), expected, 2e-3, least_scale=1) is None


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("quantize", ["int8", "float16"])
def test_narrow_products_agree_with_their_default_schedule(quantize, seed):
    graph = "g (float[3, 2, 50] x) => (float[] y) { y = LSTM <hidden_size = 44> (x, W, R) }"
    model, x = parse(graph, W=normal(1, 176, 50) / 8, R=normal(1, 176, 44) / 8), normal(3, 2, 50)
    expected = rnnc.compile(model, quantize=quantize)(x)
    assert disagreement(["y"], rnnc.compile(model)(x), expected, 1e-5), "nothing was narrowed"
    found = rnnc.compile(model, quantize=quantize, pipeline=randomly(seed))(x)
    assert disagreement(["y"], found, expected) is None
