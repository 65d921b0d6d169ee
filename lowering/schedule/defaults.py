"""Chooses the fields of a schedule that nobody has fixed. Each may depend on those before it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from rnnc.dialects.layout import Layout
from rnnc.dialects.schedule import (
    ALTERNATE,
    FORWARD,
    REDUCTION,
    UNPACKED,
    Fields,
    FieldsAttr,
    Schedule,
)
from rnnc.dialects.symbolic import Size, at_least, clamp
from rnnc.lowering.schedule.cost_model import CostModel
from rnnc.lowering.schedule.facts import KernelFacts, Operand, assumed
from rnnc.lowering.schedule.legality import check_fields, check_schedule
from rnnc.lowering.schedule.merge_axes import merged
from rnnc.lowering.schedule.register_tiles import enough_sums, register_tiles
from rnnc.lowering.schedule.split_kernels import GRAIN, shared_operations
from rnnc.targets import LINE_BYTES

_LEAST_BLOCK = 48
"""With fewer rows in a block, reading the weights again for each costs more than it saves."""
_LEAST_HALVED = 4
_MOST_ROW_VECTORS = 8
_MOST_SPLITS = 4
_LEAST_HIDING_STEPS = 32
"""Shorter sums are over before a line has come from memory."""
_PREFETCH_STEPS = 24
_MOST_WAITING_ROWS = 256
"""More rows lose more to the hints of every tile than the first of them waits for its panel."""


@lru_cache(maxsize=1 << 10)
def completed(kernel: KernelFacts, wish: FieldsAttr, cost: CostModel) -> FieldsAttr:
    """A legal schedule with the fields of `wish`. Raises `CompileError` if there is none."""
    given = wish.fields
    check_fields(kernel, given)
    tiled = (x for x in _tiled(kernel, given) if x.axis == _wanted_axis(given, x))
    schedule = min(tiled, key=lambda x: cost(kernel, x))
    schedule = replace(schedule, tile=given.get("tile", _covering(kernel, schedule)))
    check_schedule(kernel, schedule)
    schedule = replace(schedule, tile=_clipped(kernel, schedule))
    for choose in (_loops, _edge_tile, _splits, _prefetch, _sweep, _threads):
        chosen = choose(kernel, schedule, given)
        schedule = replace(schedule, **{name: given.get(name, x) for name, x in chosen.items()})
    check_schedule(kernel, schedule)
    return FieldsAttr.of(schedule.fields())


def _wanted_axis(given: Fields, schedule: Schedule) -> int | None:
    axis = given.get("vector_axis", schedule.vector_axis)
    return None if axis == REDUCTION else axis


def _tiled(kernel: KernelFacts, given: Fields) -> Iterator[Schedule]:
    """The plainest schedule with each register tile."""
    groups = given.get("groups") or kernel.usual_groups()
    lanes, rank = given.get("lanes", kernel.lanes), len(kernel.shape)
    stated = {name: given[name] for name in ("unroll", "prefetch", "weights") if name in given}
    for counts, axis in register_tiles(kernel, groups, lanes):
        plain = Schedule(
            order=tuple(range(rank)),
            blocks=(0,) * rank,
            tile=tuple(n * lanes if a == axis else n for a, n in enumerate(counts)),
            lanes=lanes,
            vector_axis=REDUCTION if axis is None else axis,
            groups=groups,
            splits=(1,) * len(groups),
            edge_splits=(1,) * len(groups),
            **stated,
        )
        yield replace(plain, **_edge_tile(kernel, plain, given))


def _covering(kernel: KernelFacts, schedule: Schedule) -> tuple[int, ...]:
    """A row of a scan's tile can stay in registers only if no loop goes over it."""
    most = _MOST_ROW_VECTORS * schedule.lanes
    is_row = kernel.is_in_tile and len(kernel.shape) == 1 and schedule.axis == 0
    is_short = is_row and not schedule.groups and at_least(most, kernel.shape[0])
    return (most,) if is_short and isinstance(kernel.shape[0], int) else schedule.tile


def _clipped(kernel: KernelFacts, schedule: Schedule) -> tuple[int, ...]:
    """A tile that is larger than its axis is one that covers it."""
    units = [schedule.lanes if axis == schedule.axis else 1 for axis in range(len(kernel.shape))]
    return tuple(
        min(tile, max(-(-size // unit), 1) * unit) if isinstance(size, int) else tile
        for tile, size, unit in zip(schedule.tile, kernel.shape, units, strict=True)
    )


def _loops(kernel: KernelFacts, schedule: Schedule, given: Fields) -> Fields:
    """The vector axis goes innermost if its weights fit in half the second-level cache. If not,
    each panel of them meets a block of rows that does."""
    axes, vectors = range(len(kernel.shape)), schedule.axis
    rows = [axis for axis in axes if axis != vectors and schedule.tile[axis] > 1]
    order = sorted(axes, key=lambda axis: (axis == vectors, axis in rows))
    blocks = list(given.get("blocks", schedule.blocks))
    if rows and vectors is not None and "order" not in given:
        room = kernel.target.l2_bytes // 2
        if _panel_bytes(kernel, schedule, rows[-1]) * kernel.sizes[vectors] > room:
            most_rows = room // max(_panel_bytes(kernel, schedule, vectors), 1)
            position, block = _row_block(kernel, order[:-1], most_rows)
            order.insert(position, order.pop())
            if block > 1 and "blocks" not in given:
                blocks[order[position - 1]] = block
                order.insert(position + 1, order[position - 1])
    elif vectors is not None and not schedule.groups:
        order.sort(key=lambda axis: axis == _transposed_axis(kernel, vectors))
    outer = [axis for axis in order if blocks[axis] and order.count(axis) == 1]
    return {"order": (*outer, *order), "blocks": tuple(blocks)}


def _transposed_axis(kernel: KernelFacts, vectors: int) -> int | None:
    """Where each lane lies in a cache line of its own, the axis that uses up those lines, if a
    whole sweep of the vectors would evict them first."""
    size = kernel.shape[vectors]
    if isinstance(size, int) and size * LINE_BYTES <= kernel.target.l1_bytes // 2:
        return None
    for x in kernel.elementwise:
        stride = x.strides[vectors]
        is_far = not isinstance(stride, int) or abs(stride) * x.dtype.itemsize >= LINE_BYTES
        if is_far and 1 in x.strides:
            return x.strides.index(1)
    return None


def _panel_bytes(kernel: KernelFacts, schedule: Schedule, shared_along: int) -> int:
    """What the reductions at one point read of the operands that are shared along an axis."""
    return sum(
        x.dtype.itemsize * math.prod(map(assumed, kernel.reduced(group)))
        for group in schedule.groups
        for x in kernel.read_by(group)
        if x.strides[shared_along] == 0
    )


def _row_block(kernel: KernelFacts, axes: Sequence[int], most_rows: int) -> tuple[int, int]:
    """How many of `axes` lie outside a block of rows, and the entries of the last in a block."""
    inside = 1
    for position in range(len(axes), 0, -1):
        size = kernel.shape[axes[position - 1]]
        if isinstance(size, int) and inside * size > most_rows:
            block = max(n for n in range(1, max(most_rows // inside, 1) + 1) if size % n == 0)
            if inside * block >= _LEAST_BLOCK:
                return position, block
        inside *= assumed(size)
    return 0, 1


def _edge_tile(kernel: KernelFacts, schedule: Schedule, given: Fields) -> Fields:
    """Each row that goes alone reads all the weights again."""
    halves = (
        tile // 2
        for size, tile, count in zip(kernel.shape, schedule.tile, schedule.counts, strict=True)
        if not isinstance(size, int) and tile == count >= _LEAST_HALVED and tile % 2 == 0
    )
    return {"edge_tile": next(halves, 1)}


def _splits(kernel: KernelFacts, schedule: Schedule, given: Fields) -> Fields:
    """With few sums, each is split over consecutive steps so that the FMAs overlap."""
    unit, points = schedule.lanes if schedule.axis is None else 1, math.prod(schedule.counts)
    whole: list[int] = []
    edge: list[int] = []
    for group in schedule.groups:
        most, steps = _MOST_SPLITS, _innermost_steps(kernel, schedule, group)
        while most > 1 and at_least(4 * most * unit - 1, steps):
            most //= 2
        whole.append(max(1, min(enough_sums(kernel) // (len(group) * points), most)))
        edge.append(min(most, enough_sums(kernel) // 2))
    return {"splits": tuple(whole), "edge_splits": given.get("splits", tuple(edge))}


def _innermost_steps(kernel: KernelFacts, schedule: Schedule, group: Sequence[int]) -> Size:
    """Of a group's loops, once its weights are packed and their axes merged."""
    reduced, rank = kernel.reduced(group), len(kernel.shape)
    if len(reduced) < 2:
        return reduced[-1] if reduced else 1

    def steps(x: Operand) -> Layout:
        modes = list(x.layout.modes[rank:])
        axis = None if schedule.weights == UNPACKED else schedule.axis
        if axis is not None and x.is_packable and x.strides[axis] != 0:
            moving = [a for a, stride in enumerate(x.strides[rank:]) if stride != 0]
            for a, mode in zip(moving, Layout.row_major(reduced[a] for a in moving), strict=True):
                modes[a] = mode
        return Layout.of_modes(modes)

    return (1, *merged(list(map(steps, kernel.read_by(group))), 0, len(reduced))[0].sizes)[-1]


def _prefetch(kernel: KernelFacts, schedule: Schedule, given: Fields) -> Fields:
    """The hardware keeps up with one row. It loses the many streams of a tile's body, and weights
    from beyond the caches that are read in bursts, a panel for each sweep of the rows."""
    axis, target = schedule.axis, kernel.target
    rows = [a for a, count in enumerate(schedule.counts) if a != axis and count > 1]
    steps = sum(math.prod(map(assumed, kernel.reduced(group))) for group in schedule.groups)
    if axis is None or schedule.lanes == 1 or not rows or steps < _LEAST_HIDING_STEPS:
        return {"prefetch": 0, "prefetch_body": False}
    columns, points = kernel.sizes[axis], math.prod(kernel.sizes)
    is_far = _panel_bytes(kernel, schedule, rows[-1]) * columns > target.l2_bytes
    streamed = sum(x.dtype.itemsize for x in kernel.elementwise if 0 not in x.strides)
    return {
        "prefetch": _PREFETCH_STEPS if is_far and points <= _MOST_WAITING_ROWS * columns else 0,
        "prefetch_body": streamed * points > target.l1_bytes,
    }


def _sweep(kernel: KernelFacts, schedule: Schedule, given: Fields) -> Fields:
    """Weights that outgrow a cache evict themselves when they are always read in one order.
    Turning round at the end starts on those that are still there."""
    swept = sum(
        x.dtype.itemsize
        * math.prod(n for n, stride in x.layout.leaves if stride != 0 and isinstance(n, int))
        for group in schedule.groups
        for x in kernel.read_by(group)
        if schedule.order and x.strides[schedule.order[0]] != 0
    )
    return {"sweep": ALTERNATE if kernel.is_in_loop and swept > kernel.target.l1_bytes else FORWARD}


def _threads(kernel: KernelFacts, schedule: Schedule, given: Fields) -> Fields:
    return threads_for(kernel, list(_loop_sizes(kernel, schedule)), given)


def threads_for(kernel: KernelFacts, loops: Sequence[tuple[Size, int]], given: Fields) -> Fields:
    """The outermost loop that divides about evenly is shared, or else the innermost that may."""
    grain = given.get("grain", 0 if "threads" in given else GRAIN)
    parts: Size = min(given.get("threads", kernel.threads), kernel.threads)
    if grain:
        reduced = [term.reduced for term in kernel.terms]
        parts = clamp(shared_operations(kernel.shape, reduced, kernel.body_ops) // grain, 1, parts)
    threads = parts if isinstance(parts, int) else kernel.threads
    even = (i for i, (size, tile) in enumerate(loops) if _divides_evenly(size, tile, threads))
    dynamic = (i for i in reversed(range(len(loops))) if not isinstance(loops[i][0], int))
    loop = given.get("split_loop", next(even, next(dynamic, None)))
    if threads == 1 or (loop is None and "threads" not in given):
        return {"threads": 1, "split_loop": 0, "grain": 0}
    grain = 0 if isinstance(parts, int) else grain
    return {"threads": threads, "split_loop": loop or 0, "grain": grain}


def _loop_sizes(kernel: KernelFacts, schedule: Schedule) -> Iterator[tuple[Size, int]]:
    """The entries that each loop covers, and those of one of its rounds."""
    for position, axis in enumerate(schedule.order):
        size, block = kernel.shape[axis], schedule.blocks[axis]
        if axis in schedule.order[position + 1 :]:
            yield size // max(block, 1), 1
        else:
            yield block or size, schedule.tile[axis]


def _divides_evenly(size: Size, tile: int, threads: int) -> bool:
    if not isinstance(size, int):
        return False
    tiles, rest = divmod(size, tile)
    first, last = -(-tiles // threads) * tile, tiles // threads * tile + rest
    return max(first, last) * threads <= 1.2 * size
