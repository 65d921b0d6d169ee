"""What a schedule would cost, in a model of the target's core."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import TypeAlias

from rnnc.dialects.schedule import UNPACKED, Schedule
from rnnc.dialects.symbolic import Size
from rnnc.lowering.schedule.facts import KernelFacts, Operand, assumed
from rnnc.support.registry import Table

CostModel: TypeAlias = Callable[[KernelFacts, Schedule], float]
"""The cycles that one run of a kernel takes under a schedule."""

DEFAULT = "default"

# Costs are in cycles of a core with two FMA units and two load units.
_ARITHMETIC = 0.5
_BROADCAST = 0.5
_VECTOR_ACCESS = 1.0
_SHUFFLED_LOAD = 3.0
_STRIDED_LANE = 1.25
_HORIZONTAL = 4.0
_TILE = 2.0
_WIDENING = 0.25
"""What a vector of narrow weights takes from the multipliers. It favours tiles of many rows."""
_FAR_ROWS = 0.1
"""The share that rows lose to the caches for each axis that lies between them in memory."""


def loads(operand: Operand, counts: Sequence[int]) -> int:
    """How many different vectors of `operand` a tile of `counts` rows and vectors needs."""
    return math.prod([n for n, stride in zip(counts, operand.strides, strict=False) if stride != 0])


def _tile_cycles(kernel: KernelFacts, schedule: Schedule, counts: Sequence[int]) -> float:
    axis, points = schedule.axis, math.prod(counts)
    packs = axis is not None and schedule.weights != UNPACKED
    outputs = [kernel.operands[position] for position in kernel.outputs]

    def access(operand: Operand, along: int | None) -> float:
        stride: Size = 0 if along is None else operand.strides[along]
        if stride == 0:
            each = _BROADCAST
        elif stride == 1 or (packs and operand.is_packable):
            each = _VECTOR_ACCESS
        elif stride in (2, -1) and operand not in outputs:
            each = _SHUFFLED_LOAD
        else:
            each = _STRIDED_LANE * schedule.lanes
        return each * loads(operand, counts)

    cycles = _TILE + points * kernel.body_cost
    for x in kernel.elementwise:
        cycles += access(x, axis)
    for group in schedule.groups:
        sizes = list(map(assumed, kernel.reduced(group)))
        if axis is None and sizes:
            sizes[-1] = math.ceil(sizes[-1] / schedule.lanes)
            cycles += _HORIZONTAL * len(group) * points
        along = axis if axis is not None else -1 if sizes else None
        loading = sum(access(x, along) for x in kernel.read_by(group))
        each = words.cost if (words := kernel.words(group)) else _ARITHMETIC
        arithmetic = each * len(group) * points
        if schedule.lanes > 1:
            narrow = (x for x in kernel.read_by(group) if x.is_packable and x.dtype.itemsize < 4)
            arithmetic += _WIDENING * sum(loads(x, counts) for x in narrow)
        step = max(arithmetic, loading) + 0.1 * min(arithmetic, loading) + 0.1
        cycles += math.prod(sizes) * step
    return cycles


def predicted_cycles(kernel: KernelFacts, schedule: Schedule) -> float:
    """The sum over the whole tiles and those at the edges."""
    cuts: list[list[tuple[int, int]]] = []
    for axis, (size, count) in enumerate(zip(kernel.sizes, schedule.counts, strict=True)):
        units = math.ceil(size / schedule.lanes) if axis == schedule.axis else size
        whole, rest = divmod(units, count)
        edges = [(rest, 1)]
        if not isinstance(kernel.shape[axis], int):
            edge = 1 if axis == schedule.axis or count % schedule.edge_tile else schedule.edge_tile
            edges = [(edge, rest // edge), (1, rest % edge)]
        cuts.append([cut for cut in ((count, whole), *edges) if all(cut)])
    cycles = sum(
        _tile_cycles(kernel, schedule, [count for count, _ in cut]) * math.prod(n for _, n in cut)
        for cut in product(*cuts)
    )
    others = [schedule.tile[axis] for axis in _as_written(kernel) if axis != schedule.axis]
    inside_rows = next((len(others) - 1 - i for i, size in enumerate(others) if size > 1), 0)
    return cycles * (1 + _FAR_ROWS * inside_rows)


def _as_written(kernel: KernelFacts) -> list[int]:
    """The axes as they lie in the first output, outermost first. A dynamic stride is a long one."""
    strides = kernel.operands[kernel.outputs[0]].strides
    lengths = [abs(stride) if isinstance(stride, int) else math.inf for stride in strides]
    return sorted(range(len(kernel.shape)), key=lambda axis: -lengths[axis])


COST_MODELS = Table[str, CostModel](own={DEFAULT: predicted_cycles})


def cost_model(name: str = DEFAULT) -> Callable[[CostModel], CostModel]:
    """Register a function `(kernel, schedule) -> cycles`. That named `default` replaces rnnc's."""

    def register(function: CostModel) -> CostModel:
        COST_MODELS.add(name, function)
        return function

    return register
