import numpy as np
import pytest
from xdsl.dialects.builtin import f32

from rnnc.dialects import composite, nn, prim
from tests.helpers.arrays import normal
from tests.helpers.engines import decomposed, interpreted
from tests.helpers.functions import function_of
from tests.rewrites.optimised import ops_of, optimised

PASSES = "form-composites,claim-composites,simplify,sink-transposes,simplify,fold-scales"
WINDOWS = [nn.Window(3, 2, 1, 1, 2), nn.Window(2, 1, 2, 1, 0)]


def convolved(b, kind, x, shape, groups=1, windows=WINDOWS):
    filters = shape[0] if kind is nn.ConvOp else shape[1] * groups
    weight, bias = b.constant(normal(*shape) / 4), b.constant(normal(filters))
    return b.op(kind, x, weight, bias, groups=groups, **nn.window_fields(windows))


@pytest.mark.parametrize("groups", [1, 2, 4])
@pytest.mark.parametrize("kind", [nn.ConvOp, nn.ConvTransposeOp])
def test_the_kernel_computes_what_the_op_means(kind, groups):
    shape = (8, 4 // groups, 3, 2) if kind is nn.ConvOp else (4, 8 // groups, 3, 2)
    module = function_of(
        lambda b, x: [convolved(b, kind, x, shape, groups)], (f32, [None, 4, None, 5])
    )
    module = optimised(module, PASSES, [normal(2, 4, 6, 5)], [normal(0, 4, 3, 5)])
    assert not ops_of(module, composite.CallOp)


def test_pads_may_be_dynamic():
    def build(b, x):
        return [convolved(b, nn.ConvOp, x, (8, 4, 3), 1, [nn.Window(3, 2, 1, 1, x.shape[2] % 2)])]

    module = function_of(build, (f32, [1, 4, None]))
    module = optimised(module, PASSES, [normal(1, 4, 6)], [normal(1, 4, 7)])
    assert not ops_of(module, composite.CallOp)


def test_channels_stay_last_from_layer_to_layer():
    same = [nn.Window(3, before=1, after=1)] * 2

    def build(b, x):
        x = convolved(b, nn.ConvOp, x, (8, 4, 3, 3), 1, same)
        y = convolved(b, nn.ConvOp, b.maximum(x, 0), (8, 1, 3, 3), 8, same)
        statistics = [b.constant(abs(normal(8, seed=seed)) + 0.5) for seed in range(4)]
        y = x + b.op(nn.BatchNormOp, y, *statistics, epsilon=1e-5)
        y = b.op(nn.MaxPoolOp, y, kernel=[3, 3], **nn.window_fields(same))
        return [convolved(b, nn.ConvOp, y, (8, 8, 3, 3), 1, same)]

    passes = PASSES.replace("claim-composites", "claim-composites,inline-composites,infer-shapes")
    module = optimised(function_of(build, (f32, [None, 4, 5, 6])), passes, [normal(2, 4, 5, 6)])
    assert len(ops_of(module, prim.TransposeOp)) == 2
    assert not ops_of(module, prim.MulOp | prim.DivOp)


@pytest.mark.parametrize("engine", [interpreted, decomposed])
def test_an_infinite_weight_multiplies_the_padding_too(engine):
    def build(b, x):
        weight = b.constant([[[np.inf, 1]]], x.element)
        return [b.op(nn.ConvOp, x, weight, **nn.window_fields([nn.Window(2, before=1)]))]

    (y,) = engine(function_of(build, (f32, [1, 1, 2])))({"input0": [[[1.0, 2.0]]]})
    np.testing.assert_array_equal(y, [[[np.nan, np.inf]]])
