"""The least time in which one core could do a model's products, from its measured limits."""

import math
from functools import cache, partial

import numpy as np
from xdsl.dialects import scf
from xdsl.dialects.builtin import SymbolRefAttr, f32
from xdsl.traits import SymbolTable

import rnnc
from rnnc.dialects import kernel, prim
from rnnc.dialects.layout.ops import ViewOp
from rnnc.dialects.module.entry import entry_function
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.lowering.emitter import Emitter, buffer_type
from rnnc.runtime.memory import aligned_bytes
from rnnc.targets import Target
from rnnc.tools.timing import best_times
from tests.helpers.functions import function_of

LANES = Target.host().lanes(4)
SUMS = 12
STEPS = 1 << 18


def _seconds(floats, loop):
    """The time of `loop(emitter, buffer, sums) -> sums` on a buffer of that many floats."""
    e = Emitter.function("probe", {"x": buffer_type(f32), "y": buffer_type(f32)})
    x, y = e.arguments
    sums = loop(e, x, [e.load(x, n, LANES) for n in range(SUMS)])
    e.store(sum(sums[1:], sums[0]), y, 0)

    def build(b, x):
        SymbolTable.insert_or_update(x.value.owner.get_toplevel_object(), e.finish())
        like = [b.full([LANES], 0, f32)]
        return [b.op(kernel.CallOp, [x], like=like, callee=SymbolRefAttr("probe"))]

    module = function_of(build, (f32, [floats]))

    aligned = aligned_bytes(4 * floats, 64).view(np.float32)
    aligned[:] = 1
    return best_times({"probe": partial(rnnc.compile(module), aligned)})["probe"]


@cache
def products_per_second():
    def loop(e, x, sums):
        half = e.load(x, 0, LANES) * 0.5
        return e.loop(STEPS, lambda _, *sums: [e.fma(s, half, half) for s in sums], sums)

    return STEPS * SUMS * LANES / _seconds(64, loop)


@cache
def bytes_per_second(size):
    """When `size` bytes are read again and again."""
    stride = SUMS * LANES
    floats = max(size // 4 // stride, 1) * stride
    sweeps = math.ceil(STEPS * stride / floats)

    def loop(e, x, sums):
        def step(i, *sums):
            return [e.fma(e.load(x, i + n * LANES, LANES), 0.5, s) for n, s in enumerate(sums)]

        return e.loop(sweeps, lambda _, *sums: e.loop(floats, step, sums, step=stride), sums)

    return sweeps * floats * 4 / _seconds(floats, loop)


def _work(op, shapes):
    """The products of a kernel, and the bytes of constants that they read."""
    products = size = 0
    for kind, operands in zip(op.term_kinds, kernel.by_term(op.term_kinds, op.inputs), strict=True):
        if kind == kernel.DOT:
            products += math.prod(shapes.shape(operands[0]))
            views = [x.owner for x in operands if isinstance(x.owner, ViewOp)]
            for view in views:
                if (array := prim.constant_value(view.input)) is not None:
                    moving = (n for n, stride in view.layout.data.leaves if stride != 0)
                    size += math.prod(moving) * array.itemsize
    return products, size


def _block_seconds(block, shapes):
    """A kernel is bound by its products, or by the cache that holds the block's weights."""
    kernels = [_work(op, shapes) for op in block.ops if isinstance(op, kernel.FusedOp)]
    weights = sum(size for _, size in kernels)
    rate = bytes_per_second(weights) if weights else math.inf
    seconds = sum(max(products / products_per_second(), size / rate) for products, size in kernels)
    for op in block.ops:
        if isinstance(op, prim.ScanOp):
            seconds += op.steps.data[0] * _block_seconds(op.body.block, shapes)
        elif isinstance(op, scf.IfOp):
            seconds += max(_block_seconds(region.block, shapes) for region in op.regions)
    return seconds


def least_seconds(source, input_shapes):
    module = rnnc.load(source, input_shapes)
    rnnc.Pipeline.default("prim").run(module)
    return _block_seconds(entry_function(module).body.block, ShapeAnalysis())
