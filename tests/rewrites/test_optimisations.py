"""The optimisations together: on any program, and on the layers that they are for."""

import pytest
from xdsl.dialects.builtin import f32

from rnnc.dialects import kernel, prim, rnn
from rnnc.interpreters import run_module
from rnnc.tools.fuzz import random_program
from tests.helpers.arrays import normal
from tests.helpers.functions import function_of
from tests.helpers.rounding import assert_same
from tests.rewrites.optimised import in_loops, ops_of, optimised

PASSES = "count-loops,hoist-from-loops,push-slices,sink-transposes,fold-scales,fold-lookups"


@pytest.mark.parametrize("seed", range(15))
def test_random_programs_keep_their_values(seed):
    original = random_program(seed)
    module = optimised(original.module, PASSES)
    for inputs in map(original.inputs, range(2)):
        assert_same(run_module(module, inputs), run_module(original.module, inputs))


def lstm(b, x, h):
    weights = (b.constant(normal(*shape)) for shape in [(32, 5), (32, 8), (32,)])
    return b.ops(rnn.LstmOp, x, h, h, *weights)


def gru(b, x, h):
    weights = (b.constant(normal(*shape)) for shape in [(24, 5), (24, 8), (24,), (24,)])
    return b.ops(rnn.GruOp, x, h, *weights, reset_after=True)


@pytest.mark.parametrize("batch", [1, 3, None])
@pytest.mark.parametrize("layer", [lstm, gru])
def test_a_step_is_one_kernel(layer, batch):
    module = function_of(layer, (f32, [None, batch, 5]), (f32, [batch, 8]))
    cases = [[normal(steps, batch or 2, 5), normal(batch or 2, 8)] for steps in (3, 0)]
    module = optimised(module, "to-prim", *cases)
    assert len(in_loops(module, kernel.FusedOp)) == 1
    assert len(ops_of(module, kernel.FusedOp)) == 2


@pytest.mark.parametrize("layer", [lstm, gru])
def test_a_layer_of_one_step_is_one_kernel(layer):
    module = function_of(layer, (f32, [1, 1, 5]), (f32, [1, 8]))
    module = optimised(module, "to-prim", [normal(1, 1, 5), normal(1, 8)])
    assert not ops_of(module, prim.ScanOp)
    assert len(ops_of(module, kernel.FusedOp)) == 1
