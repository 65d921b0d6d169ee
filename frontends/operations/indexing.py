"""Indexing by tensors. Several axes are indexed as one, by their row-major offset."""

from collections.abc import Sequence

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.shape_rules import ShapeError
from rnnc.dialects.symbolic import product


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
