"""The register tiles that are worth a look."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rnnc.dialects.schedule import ENOUGH_SUMS
from rnnc.lowering.schedule.cost_model import loads
from rnnc.lowering.schedule.facts import KernelFacts

_LARGEST_EPILOGUE = 2000
"""The body is emitted once for each point of a tile, which must not swamp the compiler."""
_LARGEST_SCALAR_EPILOGUE = 40
"""A core without vectors runs from a small flash memory, and overlaps no copies of a long body."""
_MOST_ROWS = 14

Groups = Sequence[Sequence[int]]


class RegisterTile(NamedTuple):
    counts: tuple[int, ...]
    """Along `axis` the vectors, and along the others the rows."""
    axis: int | None


def enough_sums(kernel: KernelFacts) -> int:
    """Half as many on a CPU whose registers would leave none for a product's two factors."""
    return ENOUGH_SUMS if kernel.target.vector_registers >= ENOUGH_SUMS + 2 else ENOUGH_SUMS // 2


def register_tiles(kernel: KernelFacts, groups: Groups, lanes: int) -> Iterator[RegisterTile]:
    """Some vectors by the rows of one other axis, which fit in the registers; likeliest first."""
    axes = range(len(kernel.shape) - 1, -1, -1)
    most_terms = max(map(len, groups), default=0)
    enough = enough_sums(kernel) // most_terms if most_terms else 1 if kernel.body_cost else 4
    enough = min(enough, _most_points(kernel))
    reads = [x for group in groups for x in kernel.read_by(group)]
    for axis in (*axes, None):
        across = 1 if axis is None else math.ceil(kernel.sizes[axis] / lanes)
        is_plain = axis is not None and not groups and not isinstance(kernel.shape[axis], int)
        # A dynamic copy would need one more loop for the vectors that its tiles leave.
        for vectors in range(1, 2 if is_plain else max(1, min(across, enough)) + 1):
            counts = tuple(vectors if a == axis else 1 for a in reversed(axes))
            yield RegisterTile(counts, axis)
            for row_axis in axes if groups and vectors <= 4 else ():
                # Rows pay if they share a load, or if the vectors alone are too few.
                shared = any(x.strides[row_axis] == 0 for x in reads)
                if row_axis != axis and (shared or across < enough // 2):
                    for taller in _with_rows(kernel, groups, counts, row_axis):
                        yield RegisterTile(taller, axis)


def _with_rows(
    kernel: KernelFacts, groups: Groups, counts: tuple[int, ...], axis: int
) -> Iterator[tuple[int, ...]]:
    """The most rows, and the fewest that need no more tiles."""

    def taller(rows: int) -> tuple[int, ...]:
        return (*counts[:axis], rows, *counts[axis + 1 :])

    size, most = kernel.sizes[axis], 1
    while most < min(size, _MOST_ROWS) and fits(kernel, groups, taller(most + 1)):
        most += 1
    return map(taller, {most, math.ceil(size / math.ceil(size / most))} - {1})


def _most_points(kernel: KernelFacts) -> int:
    largest = _LARGEST_EPILOGUE if kernel.target.lanes(4) > 1 else _LARGEST_SCALAR_EPILOGUE
    return int(largest / max(kernel.body_cost, 0.5))


def fits(kernel: KernelFacts, groups: Groups, counts: Sequence[int]) -> bool:
    points = math.prod(counts)
    if points > _most_points(kernel):
        return False
    for group in groups:
        # One side of a product stays in registers while the other passes through.
        shared, *others = (loads(operand, counts) for operand in kernel.read_by(group))
        spare = words.registers if (words := kernel.words(group)) else 1
        if len(group) * points + min(shared, sum(others)) + spare > kernel.target.vector_registers:
            return False
    return True
