"""The meaning of the `kernel` ops on tensors."""

import numpy as np

from rnnc.dialects import kernel, prim
from rnnc.dialects.elements import dtype_of, element_type
from rnnc.dialects.prim.reductions import identity
from rnnc.dialects.products import PRODUCTS
from rnnc.interpreters.interpreter import Interpreter, Results, meaning, widened
from rnnc.interpreters.prim import COMBINERS
from rnnc.support.arrays import Array
from rnnc.support.element_types import rounded


@meaning.register
def product(op: kernel.ProductOp, run: Interpreter) -> Results:
    steps = PRODUCTS[op.kind.data].numpy(*(run[value] for value in op.inputs))
    return [widened(steps).sum(tuple(range(op.rank.value.data, steps.ndim)))]


@meaning.register
def fused(op: kernel.FusedOp, run: Interpreter) -> Results:
    op.infer(run)
    shape, block = run.integers(op, op.shape), op.body.block
    # The body's ops are elementwise, so they can be run on every point at once.
    body = Interpreter()
    groups = kernel.by_term(op.term_kinds, [run[value] for value in op.inputs])
    for term, arrays, argument in zip(op.term_kinds, groups, block.args, strict=True):
        element = element_type(argument)
        if term in PRODUCTS:
            values: Array = PRODUCTS[term].numpy(*arrays)
        else:
            first, *others = (widened(x.astype(dtype_of(element), copy=False)) for x in arrays)
            values = first * others[0] if others else first
        if term != kernel.ELEMENT:
            kind = "sum" if kernel.is_product(term) else term
            axes = tuple(range(len(shape), values.ndim))
            values = COMBINERS[kind].reduce(
                values, axes, values.dtype, initial=identity(kind, element)
            )
        body.arrays[argument] = np.asarray(values).astype(dtype_of(element))
    for inner in block.ops:
        if isinstance(inner, prim.YieldOp):
            return [np.broadcast_to(body[value], shape) for value in inner.operands]
        (result,), (computed,) = inner.results, meaning(inner, body)
        body.arrays[result] = rounded(np.asarray(computed), dtype_of(element_type(result)))
    return []
