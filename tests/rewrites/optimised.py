"""Programs written with the builder, and a check that passes keep what they compute."""

import numpy as np
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, f32
from xdsl.ir import Block, Region
from xdsl.rewriter import InsertPoint

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder
from rnnc.dialects.elements import tensor_type
from rnnc.dialects.verification import verify_module
from rnnc.interpreters import run_module
from rnnc.pass_pipeline import Pipeline


def program(build, *inputs):
    """`build(b, *arguments)` as a module. An input is a type, or the shape of a float32 tensor."""
    block = Block(arg_types=[tensor_type(f32, x) if isinstance(x, tuple) else x for x in inputs])
    function = func.FuncOp("main", (block.arg_types, []), Region(block))
    module = ModuleOp([function])
    b = Builder(InsertPoint.at_end(block))
    results = build(b, *map(b.tensor, block.args))
    b.insert(func.ReturnOp(*(result.value for result in results)))
    function.update_function_type()
    return module


def normal(*shape, seed=0):
    return np.random.default_rng([seed, *shape]).normal(0, 0.5, shape).astype(np.float32)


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
