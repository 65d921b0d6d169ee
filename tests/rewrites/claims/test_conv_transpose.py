"""What is not finite spoils the outputs that it reaches, and no others."""

import itertools

import numpy as np
import pytest
from xdsl.dialects.builtin import f32

from rnnc.dialects import nn
from tests.helpers.engines import compiled, decomposed, interpreted
from tests.helpers.functions import function_of
from tests.rewrites.optimised import optimised


def claimed(module):
    return interpreted(optimised(module, "form-composites,claim-composites"))


def reference(x, weight, bias, windows, groups):
    spans = [window.span(count) for window, count in zip(windows, x.shape[2:], strict=True)]
    y = np.zeros((len(x), len(bias), *spans)) + bias.reshape(-1, *[1] * len(spans))
    filters = weight.shape[1]
    for (c, *place), tap in itertools.product(
        np.ndindex(x.shape[1:]), np.ndindex(weight.shape[2:])
    ):
        steps = zip(windows, place, tap, strict=True)
        at = [i * w.stride + j * w.dilation - w.before for w, i, j in steps]
        if all(0 <= i < span for i, span in zip(at, spans, strict=True)):
            first = c // (len(weight) // groups) * filters
            y[:, first : first + filters, *at] += np.outer(x[:, c, *place], weight[c, :, *tap])
    return y


def check(engine, seed):
    rng = np.random.default_rng(seed)
    rank, groups = rng.integers(1, 3, 2).tolist()
    lows, highs = [1, 1, 1, -3, -3], [6, 5, 4, 3, 3]
    windows = [nn.Window(*rng.integers(lows, highs).tolist()) for _ in range(rank)]
    shapes = (2, 2 * groups, *[6] * rank), (2 * groups, 3, *(w.size for w in windows)), 3 * groups
    x, weight, bias = (rng.normal(size=shape).astype(np.float32) for shape in shapes)
    x.flat[rng.integers(x.size, size=2)] = np.nan, np.inf
    if seed % 4 == 3:
        weight.flat[rng.integers(weight.size)] = np.inf

    def build(b, x):
        operands = x, b.constant(weight), b.constant(bias)
        return [b.op(nn.ConvTransposeOp, *operands, groups=groups, **nn.window_fields(windows))]

    shape = x.shape if seed % 2 else (None, 2 * groups, *[None] * rank)
    (actual,) = engine(function_of(build, (f32, shape)))({"input0": x})
    with np.errstate(invalid="ignore"):
        expected = reference(x, weight, bias, windows, groups)
    np.testing.assert_allclose(actual, expected, atol=1e-5)


@pytest.mark.parametrize("engine", [interpreted, decomposed, claimed])
@pytest.mark.parametrize("seed", range(12))
def test_on_tensors(engine, seed):
    check(engine, seed)


@pytest.mark.full
@pytest.mark.parametrize("seed", range(8))
def test_compiled(seed):
    check(compiled, seed)
