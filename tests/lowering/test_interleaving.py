"""Kernels whose outputs alternate in memory, or are written backwards."""

import numpy as np
import pytest

from rnnc.dialects import kernel
from rnnc.dialects.elements import element_of
from rnnc.lowering.launch import shared_loops
from tests.helpers.engines import compiled
from tests.helpers.functions import by_position, function_of


@pytest.mark.parametrize(
    ("dtype", "width", "parts"),
    [(np.float32, 21, 2), (np.float16, None, 3), (np.int8, 35, 4), (np.bool_, 19, 2)],
)
def test_a_stack_along_the_last_axis(dtype, width, parts):
    def build(b, x):
        chain = [~x if dtype is np.bool_ else -x]
        while len(chain) < parts:
            chain.append(chain[-1] | x if dtype is np.bool_ else chain[-1] - x)
        return [b.concat([y[..., None] for y in chain], -1).flip(0)]

    x = np.random.default_rng(0).integers(0, 3, (3, width or 27)).astype(dtype)
    run = compiled(function_of(build, (element_of(dtype), [None, width])))
    rows = [~x, x | ~x] if dtype is np.bool_ else [x * -n for n in range(1, parts + 1)]
    np.testing.assert_array_equal(run(by_position(x))[0], np.stack(rows, -1)[::-1], strict=True)


def test_the_four_products_of_a_complex_one_share_a_loop():
    def loops(*products):
        return shared_loops([(kernel.DOT, operands) for operands in products])

    assert loops("ac", "bd", "ad", "bc") == ((0, 2, 1, 3),)
    assert loops("xu", "hv", "xw", "hz") == ((0, 2), (1, 3))
