import numpy as np
import pytest
from xdsl.dialects.builtin import f32, i64

from rnnc.dialects import prim
from rnnc.dialects.elements import tensor_type
from tests.helpers.arrays import normal
from tests.helpers.functions import function_of
from tests.rewrites.optimised import in_loops, optimised

PASS = "hoist-from-loops"


def layer_norm(b, z):
    centred = z - z.reduce("sum", [1], keep=True) / z.shape[1]
    return centred / b.sqrt((centred * centred).reduce("sum", [1], keep=True) + 1)


def weights(b, *shape):
    return b.constant(normal(*shape))


# Each makes (B, 4) from a row (B, 6), by way of one product.
INPUT_SIDES = {
    "plain": lambda b, x: x @ weights(b, 6, 4),
    "weights first": lambda b, x: b.contract("nk,tk->tn", weights(b, 4, 6), x),
    "elementwise": lambda b, x: b.where(x > 0, x, x * weights(b, 6)) @ weights(b, 6, 4),
    "slice": lambda b, x: x[:, 1::2] @ weights(b, 3, 4),
    "concat": lambda b, x: b.concat([x, b.full((x.shape[0], 2), 1, f32)], 1) @ weights(b, 8, 4),
    "reduce": lambda b, x: x.reshape(x.shape[0], 2, 3).reduce("max", [1]) @ weights(b, 3, 4),
    "window": lambda b, x: b.contract("bik,k->bi", x.window(1, 4, 3), weights(b, 3)),
    "transpose": lambda b, x: b.contract("kub,ukn->bn", x.transpose(1, -1, 0), weights(b, 1, 6, 4)),
    "norm before": lambda b, x: layer_norm(b, x) @ weights(b, 6, 4),
    "norm after": lambda b, x: layer_norm(b, x @ weights(b, 6, 4)),
}


def recurrence(cell, reverse=False):
    def build(b, xs):
        def step(states, rows):
            h, y = cell(b, states[0], rows[0])
            return [h], [y]

        last, outputs = b.scan(step, [b.full((xs.shape[1], 4), 0.5, f32)], [xs], reverse=reverse)
        return [*last, *outputs]

    return function_of(build, (f32, [None, None, 6]))


SIZES = [[normal(*shape, 6)] for shape in [(3, 2), (1, 1), (0, 2), (2, 0)]]


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("name", INPUT_SIDES)
def test_only_the_recurrent_product_stays(name, reverse):
    def cell(b, h, x):
        h = b.tanh(INPUT_SIDES[name](b, x) + h @ weights(b, 4, 4) + weights(b, 4))
        return h, h

    module = optimised(recurrence(cell, reverse), PASS, *SIZES)
    kinds = [type(op) for op in in_loops(module, object)]
    assert kinds == [prim.ContractOp, prim.AddOp, prim.TanhOp, prim.YieldOp]


@pytest.mark.parametrize("name", INPUT_SIDES)
def test_a_product_that_only_feeds_an_output_moves_behind(name):
    def cell(b, h, x):
        h = b.tanh(h + x[:, :4])
        return h, b.sigmoid(INPUT_SIDES[name](b, b.concat([h, h[:, :2]], 1)) + x[:, 2:])

    assert not in_loops(optimised(recurrence(cell, reverse=True), PASS, *SIZES), prim.ContractOp)


def test_a_product_of_input_and_state_side_by_side_is_split():
    def cell(b, h, x):
        h = b.tanh(b.concat([x, h, x], 1) @ weights(b, 16, 4) + weights(b, 4))
        return h, h

    (product,) = in_loops(optimised(recurrence(cell), PASS, *SIZES), prim.ContractOp)
    assert product.rhs.type == tensor_type(f32, (4, 4))


def test_a_table_is_read_only_for_the_steps_that_run():
    def build(b, indices, fixed):
        table = weights(b, 5, 3)

        def step(states, rows):
            h = table.take(rows[0]) @ weights(b, 3, 4) + table.take(fixed)[:1] * states[0]
            return [h], []

        return b.scan(step, [weights(b, 2, 4)], [indices])[0]

    module = function_of(build, (i64, [None, 2]), (i64, []))
    some = [np.array([[0, 4], [-1, 2], [3, 3]]), np.array(1)]
    none = [np.zeros((0, 2), np.int64), np.array(99)]
    module = optimised(module, PASS, some, none)
    assert [type(op) for op in in_loops(module, prim.GatherOp | prim.ContractOp)] == [prim.GatherOp]


def test_nested_loops_are_emptied_from_the_inside():
    def build(b, xs):
        def inner(states, rows):
            return [b.tanh(states[0] + rows[0] @ weights(b, 6, 4))], []

        return b.scan(lambda states, rows: b.scan(inner, states, rows), [weights(b, 4)], [xs])[0]

    assert not in_loops(
        optimised(function_of(build, (f32, [None, None, 6])), PASS, *SIZES), prim.ContractOp
    )
