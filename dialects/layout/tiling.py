"""Parts of a layout: slices, tiles and partitions, each as a layout and the offset it starts at."""

from __future__ import annotations

import math
from typing import TypeAlias

from rnnc.dialects.layout.algebra import Tiler, composition, map_modes, zipped_divide
from rnnc.dialects.layout.compose import compose_at
from rnnc.dialects.layout.layout import Layout, LayoutError, Nested
from rnnc.dialects.symbolic import Size, at_least, ceildiv, clamp, exact_quotient, maximum, minimum

Selection: TypeAlias = "Size | slice[Size | None] | tuple[Selection, ...] | None"
"""A coordinate in which `None` keeps a whole mode, and a `slice` keeps a range of it."""


def slice_layout(layout: Layout, selection: Selection) -> tuple[Layout, Size]:
    """The modes that `selection` keeps, in order, and the offset that the others fix.

    Ranges follow Python: negative ends count from the back, and both are clamped.
    """
    kept, offset = _select(layout, selection)
    whole = not isinstance(selection, tuple) and kept
    return (kept[0] if whole else Layout.of_modes(kept)), offset


def _select(layout: Layout, selection: Selection) -> tuple[list[Layout], Size]:
    if selection is None or selection == slice(None):
        return [layout], 0
    if isinstance(selection, slice):
        part, offset = _run(layout, *_resolve_range(selection, layout.size))
        return [part], offset
    if not isinstance(selection, tuple):
        return [], layout(selection)
    if len(selection) != layout.rank:
        raise LayoutError(f"got {len(selection)} entries for the {layout.rank} modes of {layout}")
    parts = list(map(_select, layout.modes, selection))
    return [mode for kept, _ in parts for mode in kept], sum(offset for _, offset in parts)


def _run(mode: Layout, start: Size, count: Size, step: int = 1) -> tuple[Layout, Size]:
    part, offset = compose_at(mode, Layout(count, step), start)
    return part[0], offset


def _resolve_range(range: slice[Size | None], size: Size) -> tuple[Size, Size, int]:
    """The first index, the count and the step."""
    step = 1 if range.step is None else range.step
    if not isinstance(step, int) or step == 0:
        raise LayoutError(f"the step of a range must be a constant other than 0, got {step}")
    low, high = (0, size) if step > 0 else (-1, size - 1)

    def resolve(end: Size | None, default: Size) -> Size:
        if end is None:
            return default
        if at_least(end, 0):
            return minimum(end, high)
        if at_least(-1, end):
            return maximum(end + size, low)
        raise LayoutError(f"cannot tell whether {end} counts from the front or from the back")

    start = resolve(range.start, low if step > 0 else high)
    stop = resolve(range.stop, high if step > 0 else low)
    return start, ceildiv(maximum(stop - start if step > 0 else start - stop, 0), abs(step)), step


def local_tile(layout: Layout, tiler: Tiler, block: Selection) -> tuple[Layout, Size]:
    """The tile at coordinate `block` of the grid of tiles. A tile at the edge may overhang.

    The grid's modes that `block` keeps come after the tile's.
    """
    tile, grid = zipped_divide(layout, tiler).modes
    kept, offset = _select(grid, block)
    return (Layout.of_modes([*tile.modes, *kept]) if kept else tile), offset


def local_partition(layout: Layout, workers: Nested, worker: Nested) -> tuple[Layout, Size]:
    """The contiguous chunk of one `worker`, where `workers` says how many share each mode.

    The chunks cover the layout exactly once: the last ones are shorter if need be.
    """
    if not isinstance(workers, tuple):
        index = Layout(workers)(worker)
        if (chunk := exact_quotient(layout.size, workers)) is not None:
            return _run(layout, index * chunk, chunk)
        chunk = ceildiv(layout.size, workers)
        return _run(layout, index * chunk, clamp(layout.size - index * chunk, 0, chunk))
    if not isinstance(worker, tuple):
        worker = Layout(tuple(mode.size for mode in Layout(workers).modes)).digits(worker)
    if len(workers) > layout.rank or len(worker) != len(workers):
        raise LayoutError(f"worker {worker} of {workers} does not match the modes of {layout}")
    chunks = list(map(local_partition, layout.modes, workers, worker))
    modes = [*(chunk for chunk, _ in chunks), *layout.modes[len(workers) :]]
    return Layout.of_modes(modes), sum(offset for _, offset in chunks)


def pad_to_multiple(layout: Layout, tile: Nested) -> Layout:
    """Round the modes' sizes up to multiples of `tile`. Old coordinates keep their offsets."""
    if isinstance(tile, tuple):
        return map_modes(pad_to_multiple, layout, tile)
    _check_positive(tile)
    if exact_quotient(layout.size, tile) is not None:
        return layout
    if not isinstance(layout.shape, tuple):
        return Layout(ceildiv(layout.shape, tile) * tile, layout.stride)
    if not layout.leaves:
        return Layout(tile, 0)
    # Only the slowest sub-mode can grow without moving the others.
    *fast, slowest = (mode for mode in layout.modes if mode.leaves)
    inner = Layout.of_modes(fast).size
    if isinstance(inner, int) and isinstance(tile, int):
        tile //= math.gcd(inner, tile)
    return Layout.of_modes([*fast, pad_to_multiple(slowest, tile)])


def split_mode(layout: Layout, mode: int | tuple[int, ...], inner: Size) -> Layout:
    """Turn the mode at an index path, of size `n`, into the nested mode `(inner, n / inner)`."""
    path = mode if isinstance(mode, tuple) else (mode,)
    if path:
        modes = list(layout.modes)
        modes[path[0]] = split_mode(layout[path[0]], path[1:], inner)
        return Layout.of_modes(modes)
    _check_positive(inner)
    if (outer := exact_quotient(layout.size, inner)) is None:
        raise LayoutError(f"cannot split {layout}: {inner} may not divide its size {layout.size}")
    return composition(layout, Layout((inner, outer)))


def _check_positive(tile: Size) -> None:
    if at_least(0, tile):
        raise LayoutError(f"the extent of a tile must be positive, got {tile}")
