"""Gathers and scatters whose constant indices are regular enough for slices."""

from typing import NamedTuple

import numpy as np

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.prim.indexing import OUT_OF_RANGE
from rnnc.dialects.shape_rules import SIZE_LIMIT
from rnnc.dialects.symbolic import Size
from rnnc.rewrites.patterns import rule
from rnnc.support.arrays import Array

MAX_RUNS = 4


class _Run(NamedTuple):
    """The indices `start + step * i`, which lie at `position + i` for `i < length`."""

    start: int
    step: int
    length: int
    position: int


def _indices(tensor: Tensor, size: Size) -> Array | None:
    """Constant indices, flat, unless one cannot be in range. They stay negative if they must."""
    if tensor.array is None:
        return None
    indices = tensor.array.reshape(-1).astype(np.int64)
    limit = size if isinstance(size, int) else SIZE_LIMIT
    if ((indices < -limit) | (indices >= limit)).any():
        return None
    return indices % size if isinstance(size, int) else indices


def _runs(indices: Array, only_step: int | None = None) -> list[_Run] | None:
    """`indices` as a few arithmetic progressions, none of which changes sign."""
    runs: list[_Run] = []
    position = 0
    while position < len(indices):
        if len(runs) == MAX_RUNS:
            return None
        rest = indices[position:]
        step = only_step or (int(rest[1] - rest[0]) if len(rest) > 1 else 1)
        breaks = np.flatnonzero((np.diff(rest) != step) | ((rest[1:] < 0) != (rest[0] < 0)))
        length = int(breaks[0]) + 1 if len(breaks) else len(rest)
        runs.append(_Run(int(rest[0]), step if length > 1 else 1, length, position))
        position += length
    return runs


@rule
def gather_as_slices(op: prim.GatherOp, b: Builder) -> Tensor | None:
    """gather(x, [1, 3, 5, 0, 0]) -> concat(x[1:6:2], broadcast(x[0:1]))"""
    x, axis = b.tensor(op.input), op.axis.value.data
    size = x.shape[axis]
    indices = _indices(b.tensor(op.indices), size)
    if indices is None or not (runs := _runs(indices)):
        return None
    for index in {int(indices.min()), int(indices.max())}:
        margin = size + index if index < 0 else size - 1 - index
        b.require(margin, f"{op.name}: {OUT_OF_RANGE}", index, size)
    pieces: list[Tensor] = []
    for run in runs:
        start = size + run.start if run.start < 0 else run.start
        piece = x.narrow(axis, start, run.length if run.step else 1, run.step or 1)
        pieces.append(piece.broadcast_to([*x.shape[:axis], run.length, *x.shape[axis + 1 :]]))
    return b.concat(pieces, axis).reshape(*b.shapes.shape(op.result))


@rule
def scatter_as_concat(op: prim.ScatterOp, b: Builder) -> Tensor | None:
    """scatter(x, [2, 3], u) -> concat(x[:2], u, x[4:])"""
    x, updates = b.tensor(op.input), b.tensor(op.updates)
    size = x.shape[0]
    indices = _indices(b.tensor(op.indices), size)
    if indices is None or op.kind.data != "replace" or (indices < 0).any():
        return None
    runs = _runs(indices, only_step=1)
    if runs is None or len(np.unique(indices)) < len(indices):
        return None
    pieces, done = list[Tensor](), 0
    for run in sorted(runs):
        stop = run.start + run.length
        b.require(size - stop, f"{op.name}: {OUT_OF_RANGE}", stop - 1, size)
        pieces += x.narrow(0, done, run.start - done), updates.narrow(0, run.position, run.length)
        done = stop
    return b.concat([*pieces, x.narrow(0, done, size - done)], 0)
