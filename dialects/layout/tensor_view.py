"""A NumPy array seen through a layout."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rnnc.dialects.layout.layout import Layout, LayoutError, Nested
from rnnc.dialects.layout.tiling import Selection, local_partition, slice_layout
from rnnc.dialects.symbolic import Size, ceildiv


def offset_table(layout: Layout) -> NDArray[np.int64]:
    """Every offset of a constant layout, with one axis per mode."""
    low, high = map(_constant, layout.offset_range())
    if max(-low, high) > np.iinfo(np.int64).max:
        raise LayoutError(f"the offsets of {layout} do not fit in 64 bits")
    shape = [_constant(mode.size) for mode in layout.modes]
    if layout.size == 0:
        return np.zeros(shape, np.int64)
    offsets = np.zeros(1, np.int64)
    for extent, stride in layout.leaves:
        if extent != 1:
            steps = np.arange(_constant(extent), dtype=np.int64) * _constant(stride)
            offsets = (steps[:, np.newaxis] + offsets).ravel()
    return offsets.reshape(shape, order="F")


@dataclass(frozen=True, eq=False)
class TensorView:
    """`view[c]` is element `offset + layout(c)` of `array`, counted in row-major order.

    The view shares the array's memory, and cannot be made if it would reach outside it.
    """

    array: NDArray[Any]
    layout: Layout
    offset: int = 0

    def __post_init__(self) -> None:
        if not self.array.flags.c_contiguous:
            raise LayoutError("the array behind a view must be C-contiguous")
        low, high = (self.offset + _constant(end) for end in self.layout.offset_range())
        if _constant(self.layout.size) and (low < 0 or high >= self.array.size):
            raise LayoutError(
                f"{self.layout} at {self.offset} reaches from {low} to {high},"
                f" outside an array of {self.array.size} elements"
            )

    def __getitem__(self, selection: Selection) -> Any:
        """An element, or a view if `selection` keeps a mode."""
        part = self.slice(selection)
        return part if part.layout.rank else part.read()[()]

    def __setitem__(self, selection: Selection, values: ArrayLike) -> None:
        self.slice(selection).write(values)

    def read(self, copy: bool = True) -> NDArray[Any]:
        """The elements, with one axis per mode. Without `copy`, they may share the array."""
        elements = self._strided()
        return (np.array(elements, order="C") if copy else elements).reshape(self._shape())

    def write(self, values: ArrayLike) -> None:
        """Store `values`, which broadcast to one axis per mode."""
        if not is_one_to_one(self.layout):
            raise LayoutError(f"cannot write through {self.layout}: its coordinates share offsets")
        try:
            stored = np.broadcast_to(values, self._shape())
        except ValueError:
            raise LayoutError(
                f"cannot write values of shape {np.shape(values)} to modes of {self._shape()}"
            ) from None
        target = self._strided()
        target[...] = stored.reshape(target.shape)

    def copy_from(self, source: TensorView) -> None:
        """`self[i] = source[i]` for every flat index, even where the two overlap."""
        if source.layout.size != self.layout.size:
            raise LayoutError(f"cannot copy {source.layout} to {self.layout}: the sizes differ")
        self.write(source.read().reshape(self._shape(), order="F"))

    def slice(self, selection: Selection) -> TensorView:
        return self._part(*slice_layout(self.layout, selection))

    def tile(self, shape: tuple[int, ...], block: tuple[int, ...]) -> TensorView:
        """The tile at coordinate `block` of the grid of tiles, cut short at the edges."""
        if not len(shape) == len(block) == self.layout.rank or min(shape, default=1) < 1:
            raise LayoutError(f"tile {shape} at {block} does not match the modes of {self.layout}")
        grid = tuple(map(ceildiv, (mode.size for mode in self.layout.modes), shape))
        if not all(0 <= at < _constant(count) for at, count in zip(block, grid, strict=True)):
            raise LayoutError(f"block {block} is outside the grid of {grid} tiles")
        ranges = (slice(at * n, (at + 1) * n) for at, n in zip(block, shape, strict=True))
        return self.slice(tuple(ranges))

    def partition(self, workers: Nested, worker: Nested) -> TensorView:
        return self._part(*local_partition(self.layout, workers, worker))

    def _part(self, layout: Layout, offset: Size) -> TensorView:
        return TensorView(self.array, layout, self.offset + _constant(offset))

    def _shape(self) -> tuple[int, ...]:
        return tuple(map(_constant, self.layout.sizes))

    def _strided(self) -> NDArray[Any]:
        """NumPy's view of the same elements, with an axis for each leaf, the slowest first."""
        leaves = [leaf for mode in self.layout.modes for leaf in mode.leaves[::-1] if leaf[0] != 1]
        shape = [_constant(extent) for extent, _ in leaves]
        strides = [_constant(stride) * self.array.itemsize for _, stride in leaves]
        if 0 in shape:
            return np.empty(shape, self.array.dtype)
        return np.ndarray(
            shape, self.array.dtype, self.array, self.offset * self.array.itemsize, strides
        )


def is_one_to_one(layout: Layout) -> bool:
    reach = 0
    for stride, extent in sorted((abs(_constant(s)), _constant(e)) for e, s in layout.leaves):
        if extent > 1 and stride <= reach:
            # The leaves interleave, and may or may not collide.
            offsets = offset_table(layout)
            return np.unique(offsets).size == offsets.size
        reach += (extent - 1) * stride
    return True


def _constant(size: Size) -> int:
    if not isinstance(size, int):
        raise LayoutError(f"expected constant extents and strides, but found a size of {size}")
    return size
