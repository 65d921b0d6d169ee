"""A call that fails says why, and the model then gives the right answer again."""

import numpy as np
import pytest

import rnnc
from tests.helpers.engines import compiled, interpreted
from tests.helpers.small_models import parse

FILL = "g (int64[2] n) => (float[a, b] y) { [it] y = ConstantOfShape(n) }"

# The graph, a good value of `n` and its result, and a bad value and its error.
CASES = {
    "index": (
        "g (int64[1] n) => (int64[1] y) { [it] y = Gather(table, n) }",
        ([-1], [8]),
        ([3], "'it': prim.gather: index 3 is out of range"),
    ),
    "length": (
        """g (int32[1] n) => (float[] y) <float[2, 1, 1] x = {1, 2}, float[1, 1, 1] w = {0.5}> {
            [it] steps, y = RNN<hidden_size = 1>(x, w, w, "", n)
        }""",
        ([1], [[[np.tanh(0.5)]]]),
        ([3], "'it'.*sequence_lens"),
    ),
    "divisor": (
        "g (int64[1] n) => (int64[3] y) { [it] y = Div(table, n) }",
        ([2], [3, 3, 4]),
        ([0], "'it'.*division by zero"),
    ),
    "overflow": (FILL, ([1, 2], [[0, 0]]), ([2**32, 2**32], "too large")),
    "allocation": (FILL, ([1, 2], [[0, 0]]), ([2**23, 2**23], "cannot allocate")),
}


@pytest.mark.parametrize("engine", [interpreted, compiled])
@pytest.mark.parametrize("name", CASES)
def test_the_model_outlives_a_failure(name, engine):
    graph, (good, expected), (bad, words) = CASES[name]
    run = engine(parse(graph, table=np.array([6, 7, 8])))
    for _ in range(2):
        with pytest.raises(rnnc.RunError, match=words):
            run({"n": bad})
        (y,) = run({"n": good})
        assert y.shape == np.shape(expected)
        np.testing.assert_allclose(y, expected, atol=1e-6)
