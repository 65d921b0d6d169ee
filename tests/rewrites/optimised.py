"""A check that passes keep what a module computes, and ways to look at what they leave."""

import numpy as np

from rnnc.dialects import prim
from rnnc.dialects.module.verification import verify_module
from rnnc.interpreters import run_module
from rnnc.pipeline.pipeline import Pipeline


def optimised(module, passes, *cases):
    """A copy of `module` after `passes`, which gives the same results for each list of inputs."""
    result = module.clone()
    Pipeline.parse(passes).run(result)
    verify_module(result)
    for inputs in cases:
        pairs = zip(run_module(result, inputs), run_module(module, inputs), strict=True)
        for actual, expected in pairs:
            np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5, strict=True)
    return result


def ops_of(root, kind):
    return [op for op in root.walk() if isinstance(op, kind)]


def in_loops(module, kind):
    loops = ops_of(module, prim.ScanOp | prim.WhileOp)
    return [op for loop in loops for op in loop.body.ops if isinstance(op, kind)]
