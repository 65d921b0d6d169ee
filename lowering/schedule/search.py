"""The schedules that `rnnc tune` tries for one kernel."""

import math
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from itertools import permutations, product
from typing import TypeAlias

from rnnc.dialects.schedule import (
    ALTERNATE,
    FORWARD,
    PANELS,
    REDUCTION,
    UNPACKED,
    Fields,
    Schedule,
)
from rnnc.lowering.schedule.cost_model import DEFAULT, CostModel
from rnnc.lowering.schedule.facts import KernelFacts
from rnnc.lowering.schedule.pack_weights import GATE_LAYOUT
from rnnc.lowering.schedule.register_tiles import fits
from rnnc.support.registry import Table

Trials: TypeAlias = Generator[Fields, tuple[Schedule, float] | None]
"""Yields fields. It is sent the whole schedule that they led to with its time, as a share of the
first schedule's; or None if they were illegal."""
Search: TypeAlias = Callable[[KernelFacts, Schedule, CostModel], Trials]

GAIN = 0.985
"""A smaller one is taken for noise."""

_TILES = 10
_BLOCKS = (32, 128, 512)


def _tiles(kernel: KernelFacts, best: Schedule, cost: CostModel) -> Iterator[Fields]:
    """The cheapest by the cost model, of more than the default looks at."""
    axes, lanes = range(len(kernel.shape)), best.lanes
    tiles: dict[Schedule, None] = {}
    for vector_axis, row_axis, vectors, rows in product(
        (*axes, REDUCTION), axes, (1, 2, 3, 4, 6, 8, 12), (1, 2, 3, 4, 5, 6, 8, 12)
    ):
        counts = [vectors if a == vector_axis else rows if a == row_axis else 1 for a in axes]
        tile = tuple(n * lanes if a == vector_axis else n for a, n in enumerate(counts))
        is_inside = all(
            n - (lanes if a == vector_axis else 1) < size
            for a, (n, size) in enumerate(zip(tile, kernel.sizes, strict=True))
        )
        if is_inside and fits(kernel, best.groups, counts):
            tiles[replace(best, tile=tile, vector_axis=vector_axis)] = None
    for x in sorted(tiles, key=lambda x: cost(kernel, x))[:_TILES]:
        yield {"tile": x.tile, "vector_axis": x.vector_axis}
    if best.axis is not None and kernel.sizes[best.axis] < 2 * lanes and lanes > 4:
        yield {"lanes": lanes // 2, "tile": None, "vector_axis": None}


def _steps(kernel: KernelFacts, best: Schedule, cost: CostModel) -> Iterator[Fields]:
    if best.groups:
        yield from ({"unroll": unroll} for unroll in (4, 2, 1))
        if math.prod(best.counts) * max(map(len, best.groups)) <= 6:
            yield from ({"splits": [splits] * len(best.groups)} for splits in (1, 2, 4))


def _loops(kernel: KernelFacts, best: Schedule, cost: CostModel) -> Iterator[Fields]:
    """Other orders of the three innermost loops, and the vector axis inside blocks of rows."""
    order, none = list(dict.fromkeys(best.order)), [0] * len(kernel.shape)
    for inner in permutations(order[-3:]):
        yield {"order": [*order[:-3], *inner], "blocks": none}
    others = [axis for axis in order if axis != best.axis]
    if best.groups and best.axis is not None and others:
        rows = others[-1]
        for most in _BLOCKS if isinstance(size := kernel.shape[rows], int) else ():
            block = max(n for n in range(1, most + 1) if size % n == 0)
            if best.tile[rows] < block < kernel.sizes[rows]:
                blocks = [block if axis == rows else 0 for axis in range(len(order))]
                yield {"order": [*others, best.axis, rows], "blocks": blocks}


def _groups(kernel: KernelFacts, best: Schedule, cost: CostModel) -> Iterator[Fields]:
    open_again = dict.fromkeys(("tile", "vector_axis", "splits", "edge_splits"))
    for most in (2, 1):
        groups = [x[start : start + most] for x in best.groups for start in range(0, len(x), most)]
        if len(groups) > len(best.groups):
            yield {**open_again, "groups": groups}


def _memory(kernel: KernelFacts, best: Schedule, cost: CostModel) -> Iterator[Fields]:
    if best.groups:
        yield from ({"prefetch": steps} for steps in (0, 8, 32) if steps != best.prefetch)
        yield {"prefetch_body": not best.prefetch_body}
        if kernel.is_in_loop:
            yield from ({"sweep": sweep} for sweep in (FORWARD, ALTERNATE))
        if any(x.is_packable for x in kernel.operands):
            layouts = [GATE_LAYOUT] if max(map(len, best.groups)) > 1 else []
            yield from ({"weights": weights} for weights in (PANELS, UNPACKED, *layouts))


def _threads(kernel: KernelFacts, best: Schedule, cost: CostModel) -> Iterator[Fields]:
    if kernel.threads > 1:
        yield {"threads": 1, "split_loop": None}
        yield from ({"threads": kernel.threads, "split_loop": i} for i in range(len(best.order)))


def coordinate_descent(kernel: KernelFacts, start: Schedule, cost: CostModel) -> Trials:
    """Vary a few related fields at a time, keep what gains, and go round until nothing does."""
    kept: Fields = {}
    best, least, has_gained = start, 1.0, True
    while has_gained:
        has_gained = False
        for vary in (_threads, _steps, _tiles, _loops, _groups, _memory):
            for change in vary(kernel, best, cost):
                fields = {name: x for name, x in {**kept, **change}.items() if x is not None}
                if (outcome := (yield fields)) is not None and outcome[1] < least * GAIN:
                    kept, (best, least), has_gained = fields, outcome, True


SEARCHES = Table[str, Search](own={DEFAULT: coordinate_descent})


def schedule_search(name: str = DEFAULT) -> Callable[[Search], Search]:
    """Register a generator of `(kernel, start, cost)`. That named `default` replaces rnnc's."""

    def register(function: Search) -> Search:
        SEARCHES.add(name, function)
        return function

    return register
