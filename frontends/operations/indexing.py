"""Indexing by tensors. Several axes are indexed as one, by their row-major offset."""

from collections.abc import Sequence

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.shape_rules import ShapeError, is_small
from rnnc.dialects.symbolic import Size, clamp, maximum, product


def positions(like: Tensor, axis: int) -> Tensor:
    """Each element's own index along `axis`, with size 1 on the other axes."""
    axes = (0 if other == axis else prim.NEW_AXIS for other in range(like.rank))
    return like.builder.iota(like.shape[axis]).transpose(*axes)


def take_along(x: Tensor, indices: Tensor, axis: int) -> Tensor:
    """As `numpy.take_along_axis`, for indices that are in range and not negative."""
    return take_at(x, _element_coordinates(indices, axis))


def _element_coordinates(indices: Tensor, axis: int) -> list[Tensor]:
    return [
        indices if other == axis else positions(indices, other) for other in range(indices.rank)
    ]


def checked_indices(indices: Tensor, x: Tensor, axis: int) -> Tensor:
    """Indices counted from the start. The gather refuses those that are out of range."""
    return x.builder.iota(x.shape[axis]).take(indices)


def flat_offsets(x: Tensor, coordinates: Sequence[Tensor]) -> Tensor:
    offsets, *others = coordinates
    for size, coordinate in zip(x.shape[1:], others, strict=False):
        offsets = offsets * size + coordinate
    return offsets


def as_rows(x: Tensor, axes: int) -> Tensor:
    return x.reshape(product(x.shape[:axes]), *x.shape[axes:])


def take_at(x: Tensor, coordinates: Sequence[Tensor]) -> Tensor:
    """`x[coordinates]`, as in NumPy."""
    return as_rows(x, len(coordinates)).take(flat_offsets(x, coordinates))


def checked_elements(x: Tensor, indices: Tensor, axis: int) -> list[Tensor]:
    """The coordinates in `x` of each index along `axis`. It keeps its place on the other axes."""
    b, axis = x.builder, x.axis(axis)
    if indices.rank != x.rank:
        raise ShapeError(f"indices must have rank {x.rank}, found {indices.rank}")
    for other, (count, size) in enumerate(zip(indices.shape, x.shape, strict=True)):
        if other != axis:
            b.require(size - count, "indices have size {} on an axis of size {}", count, size)
    return _element_coordinates(checked_indices(indices, x, axis), axis)


def moved_inside(x: Tensor, starts: Sequence[Size], counts: Sequence[Size]) -> list[Size]:
    """The starts of a part of `x`, each moved as far as the part needs to fit."""
    rooms = [size - count for size, count in zip(x.shape, counts, strict=True)]
    x.builder.require(rooms, "the part is larger than the tensor")
    return [clamp(start, 0, maximum(room, 0)) for start, room in zip(starts, rooms, strict=True)]


def updated(x: Tensor, part: Tensor, starts: Sequence[Size]) -> Tensor:
    """`x` with `part` in it at `starts`, which are moved inside."""
    b, starts = x.builder, moved_inside(x, starts, part.shape)

    def update(old: Tensor) -> Tensor:
        axis = next((a for a in range(x.rank) if old.shape[a] != part.shape[a]), None)
        if axis is None:
            return part
        start, count = starts[axis], part.shape[axis]
        middle = update(old.narrow(axis, start, count))
        if isinstance(start, int) or is_small(old.shape):
            rest = old.narrow(axis, start + count, old.shape[axis] - start - count)
            return b.concat([old.narrow(axis, 0, start), middle, rest], axis)
        table, rows = old.move_axis(axis, 0), middle.move_axis(axis, 0)
        return b.op(prim.ScatterOp, table, b.iota(count) + start, rows).move_axis(0, axis)

    return update(x)
