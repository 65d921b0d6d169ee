import numpy as np
import pytest
from xdsl.dialects.builtin import i64

import rnnc
from rnnc.dialects import prim
from tests.helpers.arrays import normal, random_bytes
from tests.helpers.functions import function_of
from tests.helpers.small_models import parse
from tests.rewrites.optimised import ops_of, optimised


@pytest.mark.parametrize(
    ("view", "equation", "shape", "folds"),
    [
        (lambda x: x, "btk,kn->btn", (4, 4), True),
        (lambda x: x.flip(1), "btk,nk->tbn", (3, 4), True),
        (lambda x: x.transpose(1, -1, 0, 2), "tubk,kn->butn", (4, 4), True),
        (lambda x: x.flip(2), "btk,kn->btn", (4, 4), False),
        (lambda x: x.transpose(1, 2, 0), "tkb,bn->tkn", (2, 4), False),
        (lambda x: x, "btk,bk->tb", (2, 4), False),
    ],
)
def test_views_of_the_rows_move_to_the_indices(view, equation, shape, folds):
    def build(b, indices):
        rows = view(b.constant(normal(7, 4)).take(indices))
        y = b.contract(equation, rows, b.constant(normal(*shape)))
        return [b.tanh(b.constant(normal(y.shape[-1])) - y)]

    cases = [np.array([[0, 6, -2], [3, 3, 1]])], [np.zeros((2, 0), np.int64)]
    module = optimised(function_of(build, (i64, [2, None])), "fold-lookups", *cases)
    assert bool(ops_of(module, prim.ContractOp | prim.ElementwiseOp)) != folds


@pytest.mark.parametrize(
    "body",
    [
        "[lookup] e = Gather(table, i) y = MatMul(e, w)",
        "[lookup] e = Gather(table, i) y = Relu(e)",
        """t = DequantizeLinear(given, s) [lookup] e = Gather(t, i)
           v = DequantizeLinear(bytes, s) y = MatMul(e, v)""",
    ],
)
def test_a_wrong_index_still_names_the_lookup(body):
    weights = {"table": normal(9, 64), "w": normal(64, 8), "s": np.float32(0.5)}
    weights["bytes"] = random_bytes(64, 8)
    model = parse(f"g (int64[T] i, int8[9, 64] given) => (float[] y) {{ {body} }}", **weights)
    with pytest.raises(rnnc.RunError, match=r"^node 'lookup': .* index 9 is out of range"):
        rnnc.compile(model, cache=False)(np.int64([9]), random_bytes(9, 64))
