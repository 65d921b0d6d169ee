"""Random quantized products, behind random views, keep their values through every narrow pass."""

import numpy as np
import pytest
from xdsl.dialects.builtin import f32

import rnnc
from rnnc import Pipeline
from rnnc.dialects import quant
from rnnc.rewrites.decompose.quant import rounded_to_range
from tests.helpers.arrays import normal, random_bytes
from tests.helpers.functions import function_of


def program(seed):
    random = np.random.default_rng(seed)

    def choose(*options):
        return options[random.integers(len(options))]

    def parameters(b, shape, dtype):
        """For the whole tensor, or along one axis, which a product may sum."""
        axis = choose(None, None, *range(len(shape)))
        sizes = [n if a == axis and isinstance(n, int) else 1 for a, n in enumerate(shape)]
        zero_point = random_bytes(*sizes, dtype=dtype, seed=seed) // choose(1, 4, 127)
        return b.constant(random.uniform(0.01, 0.02, sizes), f32), b.constant(zero_point)

    def activations(b, x):
        to = choose(np.int8, np.uint8)
        match choose("float", "static", "static", "dynamic"):
            case "static":
                given = parameters(b, x.shape, to)
                return b.op(quant.DequantizeOp, b.op(quant.QuantizeOp, x, *given), *given)
            case "dynamic":
                return rounded_to_range(
                    x, choose([0, 1, 2], [1, 2], [2]), b.constant(to(0)).element
                )
        return x

    def weights(b, *shape):
        q = random_bytes(*shape, dtype=choose(np.int8, np.uint8), seed=seed)
        return b.op(quant.DequantizeOp, b.constant(q), *parameters(b, shape, q.dtype))

    def build(b, x):
        x, zeros = activations(b, x), b.full([x.shape[0], 1, 18], 0, f32)
        x = choose(lambda: x, lambda: x[:, 1:, :17], lambda: b.concat([zeros, x], 1))()
        x = choose(lambda: x, lambda: x.flip(2), lambda: x.take(b.constant([2, 0, 2]), 1))()
        depth = x.shape[2]
        match choose("dense", "gates", "window", "both"):
            case "dense":
                return [x @ weights(b, 20, depth).transpose(1, 0)]
            case "gates":
                return [
                    x
                    @ b.concat(
                        [*reversed(weights(b, depth, 32).split(2, 1)), weights(b, depth, 16)], 1
                    )
                ]
            case "window":
                return [b.contract("ntik,mki->nmt", x.window(1, 2, 2), weights(b, 9, depth, 2))]
        return [b.contract("nik,njk->nij", x, activations(b, x * 0.5))]

    return function_of(build, (f32, [choose(2, None), 4, 18]))


def check(seed, run):
    module, inputs = program(seed), {"input0": normal(2, 4, 18, seed=seed)}
    (expected,) = rnnc.interpret(module, inputs)
    np.testing.assert_allclose(*run(module, inputs), expected, atol=2e-5 * abs(expected).max())


@pytest.mark.parametrize("seed", range(15))
def test_interpreted(seed):
    def run(module, inputs):
        cpu = ["haswell", "cascadelake", "cortex-a72"][seed % 3]
        Pipeline.default("prim").for_target(cpu).run(module)
        return rnnc.interpret(module, inputs)

    check(seed, run)


@pytest.mark.full
@pytest.mark.parametrize("seed", range(40, 52))
def test_compiled(seed):
    check(seed, lambda module, inputs: rnnc.compile(module).run(None, inputs))
