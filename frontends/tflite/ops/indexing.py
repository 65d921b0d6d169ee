"""Gathers and scatters. An index that is out of range fails the call."""

import numpy as np
from xdsl.dialects.builtin import i32, i64

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import dtype_of, is_integer
from rnnc.dialects.shape_rules import ShapeError, is_small
from rnnc.dialects.symbolic import maximum, product
from rnnc.frontends.operations.checks import require_all
from rnnc.frontends.operations.indexing import (
    as_rows,
    checked_indices,
    flat_offsets,
    positions,
    take_along,
    take_at,
    updated,
)
from rnnc.frontends.operations.masks import nonzero
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.table import entry

_SEGMENT_KINDS = {
    "SEGMENT_SUM": "sum",
    "UNSORTED_SEGMENT_SUM": "sum",
    "UNSORTED_SEGMENT_PROD": "product",
    "UNSORTED_SEGMENT_MAX": "max",
    "UNSORTED_SEGMENT_MIN": "min",
}


def _indices(node: Node, position: int, rank: int | None = None) -> Tensor:
    if not is_integer((x := node.input(position, rank)).element):
        raise ShapeError(f"input {position} must hold integers, found {x.element}")
    return x if node.slot(position).type in ("INT32", "INT64") else x.astype(i64)


@entry("GATHER", moves=True)
def gather(node: Node, b: Builder) -> Tensor:
    """The first `batch_dims` axes of the two inputs go together."""
    x, indices, batch = node.input(0), _indices(node, 1), node.integer("batch_dims")
    axis, batch = x.axis(node.integer("axis")), batch + indices.rank * (batch < 0)
    if not 0 <= batch <= min(axis, indices.rank):
        raise ShapeError(f"batch_dims is {batch}, and the axis is {axis}")
    if not batch:
        return x.take(indices, axis)
    for found, size in zip(indices.shape[:batch], x.shape, strict=False):
        b.require_equal(found, size, "the batch of the indices has size {}, not {}")
    own = [positions(indices, other) for other in range(batch)]
    y = take_at(x.move_axis(axis, batch), [*own, checked_indices(indices, x, axis)])
    between = range(indices.rank, indices.rank + axis - batch)
    return y.transpose(
        *range(batch), *between, *range(batch, indices.rank), *range(between.stop, y.rank)
    )


@entry("EMBEDDING_LOOKUP")
def embedding_lookup(node: Node, b: Builder) -> Tensor:
    return node.input(1).take(_indices(node, 0, rank=1))


def _coordinates(indices: Tensor, x: Tensor) -> list[Tensor]:
    """In `x`, from the last axis of `indices`."""
    count = indices.shape[indices.axis(-1)]
    if not (isinstance(count, int) and 0 < count <= x.rank):
        raise ShapeError(f"indices of {indices.value.type} do not fit {x.value.type}")
    return [checked_indices(indices[..., axis], x, axis) for axis in range(count)]


@entry("GATHER_ND", moves=True)
def gather_nd(node: Node, b: Builder) -> Tensor:
    return take_at(node.input(0), _coordinates(_indices(node, 1), node.input(0)))


def _scattered(x: Tensor, indices: Tensor, updates: Tensor, kind: str) -> Tensor:
    coordinates = _coordinates(indices, x)
    offsets, rows = flat_offsets(x, coordinates), as_rows(x, len(coordinates))
    offsets = as_rows(offsets, offsets.rank)
    updates = updates.reshape(offsets.shape[0], *rows.shape[1:])
    return x.builder.op(prim.ScatterOp, rows, offsets, updates, kind=kind).reshape(*x.shape)


@entry("SCATTER_ND")
def scatter_nd(node: Node, b: Builder) -> Tensor:
    zeros = b.full(node.sizes(2), 0, node.input(1).element)
    return _scattered(zeros, _indices(node, 0), node.input(1), "sum")


@entry(*_SEGMENT_KINDS)
def segments(node: Node, b: Builder) -> Tensor:
    """Rows with one id are combined. Those with a negative id go to a row that is dropped."""
    x, ids, kind = node.input(0), _indices(node, 1), _SEGMENT_KINDS[node.op]
    if node.op == "SEGMENT_SUM":
        count = maximum(ids.reduce("max").items()[0] + 1, 0)
    else:
        (count,) = node.sizes(2, 1)
    is_shape = kind == "product" and x.element in (i32, i64) and x.rank == 1 and is_small(x.shape)
    if is_shape and ids.array is not None and isinstance(count, int) and ids.shape == x.shape:
        # Keras merges the sizes of a shape so, and as formulas they keep later shapes plain.
        pairs = list(zip(x.items(), ids.array.tolist(), strict=True))
        if {id for _, id in pairs} == set(range(min(count, len(pairs) + 1))):
            sizes = [product(n for n, id in pairs if id == i) for i in range(count)]
            return b.sizes(sizes).astype(x.element)
    require_all(ids < count, "a segment's id is out of range")
    dtype = dtype_of(x.element)
    limits = np.finfo(dtype) if dtype.kind == "f" else np.iinfo(np.int32)
    start = {"sum": 0, "product": 1, "max": limits.min, "min": limits.max}[kind]
    rows = b.full([count + 1, *x.shape[ids.rank :]], np.asarray(start).astype(dtype), x.element)
    return _scattered(rows, b.maximum(ids + 1, 0)[..., None], x, kind).narrow(0, 1, count)


@entry("SPARSE_TO_DENSE")
def sparse_to_dense(node: Node, b: Builder) -> Tensor:
    node.ignore("validate_indices")
    indices, x = _indices(node, 0), node.input(3).reshape().broadcast_to(node.sizes(1))
    if indices.rank < 2:
        indices = indices.reshape(product(indices.shape), 1)
    return _scattered(x, indices, node.input(2).broadcast_to(indices.shape[:1]), "replace")


@entry("DYNAMIC_UPDATE_SLICE", moves=True)
def dynamic_update_slice(node: Node, b: Builder) -> Tensor:
    x = node.input(0)
    return updated(x, node.input(1, x.rank), node.sizes(2, x.rank))


@entry("ONE_HOT")
def one_hot(node: Node, b: Builder) -> Tensor:
    indices, (depth,) = _indices(node, 0), node.sizes(1, 1)
    is_hot = b.compare("eq", indices.astype(i64)[..., None], b.iota(depth))
    y = b.where(is_hot, node.input(2).reshape(), node.input(3).reshape())
    return y.move_axis(-1, node.integer("axis"))


@entry("REVERSE_SEQUENCE", moves=True)
def reverse_sequence(node: Node, b: Builder) -> Tensor:
    x, lengths = node.input(0), _indices(node, 1, rank=1).astype(i64)
    time, batch = x.axis(node.integer("seq_dim")), x.axis(node.integer("batch_dim"))
    if time == batch:
        raise ShapeError("seq_dim and batch_dim must differ")
    b.require_equal(lengths.shape[0], x.shape[batch], "there are {} lengths for {} rows")
    require_all((lengths >= 0) & (lengths <= x.shape[time]), "a length is out of range")
    lengths = lengths.transpose(*(0 if a == batch else prim.NEW_AXIS for a in range(x.rank)))
    steps = positions(x, time)
    sources = b.where(steps < lengths, lengths - 1 - steps, steps)
    return take_along(x, sources.broadcast_to(x.shape), time)


@entry("WHERE")
def where(node: Node, b: Builder) -> Tensor:
    if not (x := node.input(0)).rank:
        raise ShapeError("the input must have an axis")
    return b.concat([indices[:, None] for indices in nonzero(x)], 1)
