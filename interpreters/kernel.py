"""The meaning of `kernel.fused`."""

import numpy as np

from rnnc.dialects import kernel, prim
from rnnc.dialects.elements import Array, dtype_of, element_type
from rnnc.dialects.prim.reductions import identity
from rnnc.interpreters.interpreter import Interpreter, Results, meaning, widened
from rnnc.interpreters.prim import COMBINERS
from rnnc.support.element_types import rounded


@meaning.register
def fused(op: kernel.FusedOp, run: Interpreter) -> Results:
    op.infer(run)
    shape, block = run.integers(op, op.shape), op.body.block
    # The body's ops are elementwise, so they can be run on every point at once.
    body = Interpreter()
    groups = kernel.by_term(op.term_kinds, [widened(run[value]) for value in op.inputs])
    for term, arrays, argument in zip(op.term_kinds, groups, block.args, strict=True):
        element = element_type(argument)
        values: Array = arrays[0] * arrays[1] if term == kernel.DOT else arrays[0]
        if term != kernel.ELEMENT:
            kind = "sum" if term == kernel.DOT else term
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
