"""Gathers and scatters."""

import math
from collections.abc import Sequence

import numpy as np
from xdsl.dialects.builtin import f64, i32, i64

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import is_bool, is_float
from rnnc.dialects.prim.indexing import OUT_OF_RANGE
from rnnc.dialects.shape_rules import ShapeError, is_small
from rnnc.dialects.symbolic import Size, at_least
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.operands import require_shape
from rnnc.frontends.onnx.table import onnx_op
from rnnc.frontends.onnx.undecided import decided
from rnnc.frontends.operations.arithmetic import widest_integer
from rnnc.frontends.operations.checks import require_all
from rnnc.frontends.operations.indexing import (
    as_rows,
    checked_elements,
    checked_indices,
    flat_offsets,
    positions,
    take_along,
    take_at,
)
from rnnc.rewrites.folding import constant_array
from rnnc.support.arrays import Array

_KINDS = {"none": "replace", "add": "sum", "mul": "product", "max": "max", "min": "min"}
_BOOL_KINDS = {"sum": "max", "product": "min"}
_MAX_INSPECTED = 1 << 20


@onnx_op("", "Gather")
def gather(node: Node, b: Builder) -> Tensor:
    x, indices = node.input(0), node.input(1)
    axis, known = x.axis(node.integer("axis", 0)), _known_indices(indices)
    view = None if known is None else _gathered_view(x, known, axis)
    return x.take(indices, axis) if view is None else view


def _known_indices(indices: Tensor) -> Array | None:
    known = constant_array(indices) if indices.element in (i32, i64) else None
    return known if known is not None and 0 < known.size <= _MAX_INSPECTED else None


def _gathered_view(x: Tensor, indices: Array, axis: int) -> Tensor | None:
    """One index picks a row. Indices `first + i * s + j * d`, as from `unfold`, pick windows."""
    first, size = int(indices.flat[0]), x.shape[axis]
    if indices.ndim <= 1 and indices.size == 1:
        if isinstance(size, int):
            x.builder.require([size + first, size - 1 - first], OUT_OF_RANGE, first, size)
        row = x.narrow(axis, first + size if first < 0 else first, 1)
        return row if indices.ndim else row.transpose(*(a for a in range(x.rank) if a != axis))
    if indices.ndim != 2 or min(indices.shape) < 2 or not at_least(size, int(indices.max()) + 1):
        return None
    stride, dilation = int(indices[1, 0]) - first, int(indices[0, 1]) - first
    i, j = np.indices(indices.shape)
    if min(first, stride, dilation) < 0 or (indices != first + i * stride + j * dilation).any():
        return None
    count, length = indices.shape
    return x.narrow(axis, first, size - first).window(axis, count, length, stride, dilation)


def _checked_elements(node: Node) -> list[Tensor]:
    """The coordinates in the data that GatherElements and ScatterElements address."""
    return checked_elements(node.input(0), node.input(1), node.integer("axis", 0))


@onnx_op("", "GatherElements")
def gather_elements(node: Node, b: Builder) -> Tensor:
    return take_at(node.input(0), _checked_elements(node))


def _checked_tuples(x: Tensor, indices: Tensor, first: int) -> list[Tensor]:
    """The coordinates along the last axis of `indices`, which address `x` from axis `first` on."""
    (count,) = decided(x.builder, [indices.shape[indices.axis(-1)]], "the length of an index")
    if not (0 <= first < indices.rank and first + count <= x.rank):
        raise ShapeError(f"indices of {indices.value.type} do not fit data of {x.value.type}")
    return [checked_indices(indices[..., i], x, first + i) for i in range(count)]


@onnx_op("", "GatherND")
def gather_nd(node: Node, b: Builder) -> Tensor:
    x, indices, batch = node.input(0), node.input(1), node.integer("batch_dims", 0)
    tuples = _checked_tuples(x, indices, batch)
    if not tuples:
        raise ShapeError("the last axis of indices must not be empty")
    require_shape(indices, [*x.shape[:batch], *[None] * (indices.rank - batch)], "indices")
    return take_at(x, [*(positions(tuples[0], axis) for axis in range(batch)), *tuples])


def _scatter(node: Node, b: Builder, axes: int, offsets: Tensor) -> Tensor:
    """The data, with the updates combined into its rows at `offsets` over the first `axes`."""
    x, updates = node.input(0), node.input(2)
    require_shape(updates, offsets.shape + x.shape[axes:], "updates")
    rows = as_rows(x, axes)
    updates, offsets = as_rows(updates, offsets.rank), as_rows(offsets, offsets.rank)
    reduction = node.choice("reduction", *_KINDS, "mean")
    if reduction == "mean":
        return _scatter_mean(rows, offsets, updates).reshape(*x.shape)
    kind = _KINDS[reduction]
    kind = _BOOL_KINDS.get(kind, kind) if is_bool(x.element) else kind
    return b.op(prim.ScatterOp, rows, offsets, updates, kind=kind).reshape(*x.shape)


def _scatter_mean(rows: Tensor, offsets: Tensor, updates: Tensor) -> Tensor:
    b, element = rows.builder, rows.element
    if is_bool(element):
        raise ShapeError("bools have no mean")
    wide = f64 if is_float(element) else widest_integer(element)
    totals = b.op(prim.ScatterOp, rows.astype(wide), offsets, updates.astype(wide), kind="sum")
    ones = [b.full(tensor.shape, 1, wide) for tensor in (rows, updates)]
    counts = b.op(prim.ScatterOp, ones[0], offsets, ones[1], kind="sum")
    means = totals / counts
    if not is_float(element):
        means -= (means * counts > totals).astype(wide)
    return means.astype(element)


@onnx_op("", "ScatterElements", "Scatter")
def scatter_elements(node: Node, b: Builder) -> Tensor:
    x = node.input(0)
    return _scatter(node, b, x.rank, flat_offsets(x, _checked_elements(node)))


@onnx_op("", "ScatterND")
def scatter_nd(node: Node, b: Builder) -> Tensor:
    x, indices, updates = node.input(0), node.input(1), node.input(2)
    if node.string("reduction", "none") == "none" and (box := _box(x, indices)):
        axes = len(box)
        require_shape(updates, indices.shape[:-1] + x.shape[axes:], "updates")
        return _assigned(x, box, updates.reshape(*map(len, box), *x.shape[axes:]))
    tuples = _checked_tuples(x, indices, 0)
    offsets = flat_offsets(x, tuples) if tuples else b.full(indices.shape[:-1], 0, i64)
    return _scatter(node, b, len(tuples), offsets)


def _box(x: Tensor, indices: Tensor) -> list[range] | None:
    """The slices, if the indices are those that an exporter writes for `x[a:b, c:d] = updates`."""
    known = _known_indices(indices)
    if known is None or not known.ndim or known.shape[-1] > x.rank:
        return None
    tuples = known.reshape(-1, known.shape[-1])
    box = [range(int(low), int(high) + 1) for low, high in zip(tuples[0], tuples[-1], strict=True)]
    if not all(
        0 <= r.start < r.stop and at_least(n, r.stop) for r, n in zip(box, x.shape, strict=False)
    ):
        return None
    counts = [len(r) for r in box]
    if math.prod(counts) != len(tuples):
        return None
    return box if (tuples - tuples[0] == np.indices(counts).reshape(len(box), -1).T).all() else None


def _assigned(x: Tensor, box: Sequence[range], updates: Tensor, axis: int = 0) -> Tensor:
    """`x`, with `updates` in the place of `x[box]`."""
    if axis == len(box):
        return updates
    start, stop = box[axis].start, box[axis].stop
    pieces = [_assigned(x.narrow(axis, start, stop - start), box, updates, axis + 1)]
    if start != 0:
        pieces.insert(0, x.narrow(axis, 0, start))
    if stop != x.shape[axis]:
        pieces.append(x.narrow(axis, stop, x.shape[axis] - stop))
    return x.builder.concat(pieces, axis)


@onnx_op("", "ReverseSequence")
def reverse_sequence(node: Node, b: Builder) -> Tensor:
    x, lengths = node.input(0), node.input(1).astype(i64)
    axes = [node.integer("time_axis", 0), node.integer("batch_axis", 1)]
    if sorted(axes) != [0, 1] or x.rank < 2:
        raise ShapeError(f"time_axis and batch_axis must be 0 and 1 of the input, found {axes}")
    time, batch = axes
    require_shape(lengths, [x.shape[batch]], "sequence_lens")
    if _repeated_size(lengths) == x.shape[time]:
        return x.flip(time)
    fits = (lengths >= 0) & (lengths <= x.shape[time])
    require_all(fits, "sequence_lens must be between 0 and the length of the sequence")
    lengths = lengths[None, :] if time == 0 else lengths[:, None]
    steps = b.iota(x.shape[time])
    steps = steps[:, None] if time == 0 else steps[None, :]
    sources = b.where(steps < lengths, lengths - 1 - steps, steps)
    return take_along(x, sources, time)


def _repeated_size(tensor: Tensor) -> Size | None:
    """The size that every element of an integer tensor holds, if that can be told."""
    while not is_small(tensor.shape):
        source = tensor.value.owner
        if not isinstance(source, prim.ViewOp | prim.ConvertOp):
            return None
        tensor = tensor.builder.tensor(source.input)
        if tensor.element not in (i32, i64):
            return None
    sizes = set(tensor.items())
    return sizes.pop() if len(sizes) == 1 else None
