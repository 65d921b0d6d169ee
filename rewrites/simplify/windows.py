"""Windows that are slices, and products that would multiply the zeros of a padding."""

import numpy as np

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.shape_rules import static_shape
from rnnc.rewrites.folding import splat_value
from rnnc.rewrites.patterns import rule


@rule
def window_as_slice(op: prim.WindowOp, b: Builder) -> Tensor | None:
    """window(x, n, 1) -> x[:n, None], and window(x, 1, n) -> x[None, :n]"""
    x, axis = b.tensor(op.input), op.axis.value.data
    counts, steps = (op.resolve(b.shapes, sizes).data for sizes in (op.shape, op.steps))
    if 1 not in counts:
        return None
    unit = counts.index(1)
    axes = list(range(x.rank))
    axes.insert(axis + unit, prim.NEW_AXIS)
    return x.narrow(axis, 0, counts[1 - unit], steps[1 - unit]).transpose(*axes)


@rule
def skip_zero_padding(op: prim.ContractOp, b: Builder) -> Tensor | None:
    """concat(0, x, 0) @ w -> x @ w[i:j], if the rest of `w` is finite"""
    side = int(isinstance(op.lhs.owner, prim.ConstantOp))
    concat, weights = op.operands[side].owner, b.tensor(op.operands[1 - side])
    if not isinstance(concat, prim.ConcatOp) or (array := weights.array) is None:
        return None
    axis, pieces = concat.axis.value.data, [b.tensor(value) for value in concat.inputs]
    letter, counts = op.labels[side][axis], static_shape([x.shape[axis] for x in pieces])
    kept = [i for i, x in enumerate(pieces) if splat_value(x) != 0]
    if letter in op.labels[2] or counts is None or not kept:
        return None
    first, stop = kept[0], kept[-1] + 1
    if stop - first == len(pieces) or not np.isfinite(array).all():
        return None
    part = weights.narrow(
        op.labels[1 - side].index(letter), sum(counts[:first]), sum(counts[first:stop])
    )
    x = b.concat(pieces[first:stop], axis)
    return b.contract(op.equation.data, *((part, x) if side else (x, part)))
