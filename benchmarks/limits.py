"""The least time in which one core could do a model's products, from its measured limits."""

import math

from xdsl.dialects import scf

import rnnc
from rnnc.dialects import kernel, prim
from rnnc.dialects.layout.ops import ViewOp
from rnnc.dialects.module.entry import entry_function
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.tools.measuring.machine import bytes_per_second, products_per_second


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
