"""A selective scan keeps its values, and stores no state for each step."""

import numpy as np
import pytest
from xdsl.dialects.builtin import f32

import rnnc
from rnnc.dialects.elements import declared_shape
from rnnc.interpreters import run_module
from tests.helpers.arrays import normal
from tests.helpers.functions import function_of

INPUTS = [normal(5, 12, seed=1), normal(5, 6, seed=2)]


def selective(by_products, reverse, first=0):
    def build(b, u, c):
        decays = b.exp(-abs(u)[..., None] * b.constant(abs(normal(12, 6))))
        drives = b.contract("td,tn->tdn", u, c) if by_products else u[..., None] * c[:, None]
        decays, drives, c = (x[first:] if first else x for x in (decays, drives, c))

        def step(states, rows):
            h = rows[0] * states[0] + rows[1]
            return [h], [h]

        (last,), (hs,) = b.scan(step, [b.full([12, 6], 0, f32)], [decays, drives], reverse=reverse)
        if by_products:
            return [last, b.contract("dtn,tn->dt", hs.transpose(1, 0, 2), c)]
        return [last, (hs * c[:, None]).reduce("sum", [2])]

    return build


def test_an_input_that_is_given_twice_is_read_once():
    def build(b, u):
        return b.scan(lambda states, rows: ([states[0] * rows[0] - rows[1]], []), [u[0]], [u, u])[0]

    module = function_of(build, (f32, [5, 12]))
    expected = run_module(module, INPUTS[:1])
    rnnc.Pipeline.parse("simplify").run(module)
    assert [len(op.inputs) for op in module.walk() if op.name == "prim.scan"] == [1]
    np.testing.assert_array_equal(run_module(module, INPUTS[:1]), expected)


@pytest.mark.parametrize(
    ("by_products", "reverse", "first"), [(False, False, 0), (True, True, 0), (False, True, 1)]
)
@pytest.mark.parametrize("steps", [5, None])
def test_nothing_of_rank_3_is_left(by_products, reverse, first, steps):
    module = function_of(
        selective(by_products, reverse, first), (f32, [steps, 12]), (f32, [steps, 6])
    )
    expected = run_module(module, INPUTS)
    rnnc.Pipeline.parse("simplify,fuse-into-scans").run(module)
    shapes = [declared_shape(y) for op in module.walk() for y in op.results]
    assert not any(len(shape) == 3 and set(shape) >= {12, 6} and 1 not in shape for shape in shapes)
    for actual, wanted in zip(run_module(module, INPUTS), expected, strict=True):
        np.testing.assert_allclose(actual, wanted, atol=1e-5)
