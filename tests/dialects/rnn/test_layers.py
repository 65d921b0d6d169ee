"""What the `rnn` ops have that ONNX cannot ask for: projection, and states kept with no steps."""

import numpy as np
import pytest

from rnnc.frontends.mlir import parse_mlir
from rnnc.plugins.tables import new_context
from tests.helpers.engines import ENGINES
from tests.helpers.functions import by_position

PROJECTED = """
func.func @main(%x: tensor<?x?x3xf32>, %h: tensor<?x10xf32>, %c: tensor<?x18xf32>,
    %n: tensor<?xi64>, %w: tensor<36x3xf32>, %r: tensor<36x5xf32>, %b: tensor<36xf32>,
    %p: tensor<5x9xf32>, %q: tensor<5x9xf32>)
    -> (tensor<?x?x10xf32>, tensor<?x10xf32>, tensor<?x18xf32>) {
  %y, %h_n, %c_n = rnn.lstm %x, %h, %c, %w, %r, %b, weight_ih_back = %w, weight_hh_back = %r,
      bias_back = %b, weight_hr = %p, weight_hr_back = %q, lengths = %n, direction = bidirectional
      : tensor<?x?x10xf32>, tensor<?x10xf32>, tensor<?x18xf32>
  return %y, %h_n, %c_n : tensor<?x?x10xf32>, tensor<?x10xf32>, tensor<?x18xf32>
}
"""


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def projected_lstm(x, h0, c0, lengths, w, r, bias, *projections):
    y, h_n, c_n = np.zeros((*x.shape[:2], 10)), h0.astype(np.float64), c0.astype(np.float64)
    for d, projection in enumerate(projections):
        hs, cs = slice(5 * d, 5 * d + 5), slice(9 * d, 9 * d + 9)
        for row, length in enumerate(lengths):
            for t in range(length)[:: -1 if d else 1]:
                i, f, o, g = np.split(w @ x[t, row].astype(np.float64) + r @ h_n[row, hs] + bias, 4)
                c_n[row, cs] = sigmoid(f) * c_n[row, cs] + sigmoid(i) * np.tanh(g)
                y[t, row, hs] = h_n[row, hs] = projection @ (sigmoid(o) * np.tanh(c_n[row, cs]))
    return y, h_n, c_n


@pytest.mark.parametrize("engine", ENGINES)
def test_projection_with_lengths(engine):
    run = engine(parse_mlir(new_context(), PROJECTED, "projected.mlir"))
    rng = np.random.default_rng(0)
    for steps, lengths in [(4, [4, 0, 2]), (1, [1]), (0, [0, 0])]:
        batch = len(lengths)
        shapes = [(steps, batch, 3), (batch, 10), (batch, 18), (36, 3), (36, 5), 36, (5, 9), (5, 9)]
        arrays = [rng.uniform(-1, 1, shape).astype(np.float32) for shape in shapes]
        arrays.insert(3, np.array(lengths))
        outputs = run(by_position(*arrays))
        for actual, expected in zip(outputs, projected_lstm(*arrays), strict=True):
            np.testing.assert_allclose(actual, expected, 1e-4, 2e-5)
