"""Selecting by a mask. How many elements that gives is a size known only at run time."""

import numpy as np
from xdsl.dialects.builtin import i1, i64

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.shape_rules import ShapeError
from rnnc.dialects.symbolic import Size, maximum, product
from rnnc.frontends.operations.indexing import positions
from rnnc.frontends.operations.reductions import cumulative_sum
from rnnc.rewrites.folding import constant_array


def nonzero_offsets(x: Tensor) -> Tensor:
    """As `numpy.flatnonzero`."""
    b, size = x.builder, product(x.shape)
    if (known := constant_array(x)) is not None:
        return b.constant(np.flatnonzero(known), i64)
    mask = x.astype(i1).reshape(size)
    ones = mask.astype(i64)
    count = maximum(ones.reduce("sum").items()[0], 0)
    # The offsets of the zeros all go to one spare place at the end.
    places = b.where(mask, cumulative_sum(ones, 0, exclusive=True), count)
    offsets = b.op(prim.ScatterOp, b.full([count + 1], 0, i64), places, b.iota(size))
    return offsets.narrow(0, 0, count)


def nonzero(x: Tensor) -> list[Tensor]:
    """As `numpy.nonzero`: a vector of indices for each axis. A scalar counts as a vector."""
    rest, indices = nonzero_offsets(x), list[Tensor]()
    for size in reversed(x.shape[1:]):
        indices.insert(0, x.builder.elementwise(prim.RemOp, rest, size))
        rest /= size
    return [rest, *indices]


def compress(x: Tensor, mask: Tensor, axis: int) -> Tensor:
    """As `numpy.compress`."""
    if mask.rank != 1:
        raise ShapeError(f"the condition must be a vector, found rank {mask.rank}")
    return x.take(nonzero_offsets(mask), axis)


def diagonals(x: Tensor) -> Tensor:
    """The diagonal that each element of a stack of matrices lies on. Those above count up."""
    if x.rank < 2:
        raise ShapeError(f"the input must have at least two axes, found {x.rank}")
    return positions(x, x.rank - 1) - positions(x, x.rank - 2)


def triangle(x: Tensor, diagonal: Tensor | Size, upper: bool) -> Tensor:
    """As `numpy.triu` or `numpy.tril`."""
    return x.builder.where(diagonals(x) >= diagonal if upper else diagonals(x) <= diagonal, x, 0)
