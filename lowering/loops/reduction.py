"""The micro-kernel: the loops in which a group of terms is summed, for a whole tile at once.

Loads of one address are made once, which is all that a broadcast operand needs to be shared by a
row or a column of the tile.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from math import prod
from typing import TypeAlias

from xdsl.ir import Attribute

from rnnc.dialects import kernel
from rnnc.dialects.elements import compute_type, dtype_of, element_type, stored_type
from rnnc.dialects.prim.reductions import identity
from rnnc.dialects.products import PRODUCTS
from rnnc.dialects.schedule import ENOUGH_SUMS, Schedule
from rnnc.dialects.symbolic import Size
from rnnc.lowering.elementwise.expansions import emit_horizontal_reduction, emit_reduction_step
from rnnc.lowering.emitter import Value
from rnnc.lowering.launch import Access, Launch, Tiling
from rnnc.lowering.loops.tiles import Address, Axis, Point, Span, Tile, Values
from rnnc.targets import LINE_BYTES

Slot: TypeAlias = tuple[int, Point]
"""A term, by its position in the kernel, at a point of the tile."""
_Read: TypeAlias = tuple[Access, Address]


class Reduction:
    def __init__(
        self,
        launch: Launch,
        tiling: Tiling,
        schedule: Schedule,
        number: int,
        tiles: Mapping[Access, Tile],
        points: Sequence[Point],
    ):
        group, self.schedule = schedule.groups[number], schedule
        self.launch, self.tiles, self.operands = launch, tiles, launch.operands(group)
        self.sizes = tiles[self.operands[0]].sizes
        self.e = self.sizes.e
        first = launch.terms[group[0]]
        self.kind = "sum" if kernel.is_product(first.kind) else first.kind
        self.reduced = launch.reduced(first)
        self.slots = [(term, point) for point in points for term in group]

        self.across = tiling.vector_axis is None and bool(self.reduced)
        """Whether the lanes lie along the last reduced axis, and must be combined at the end."""
        self.axis = len(tiling.tile) + len(self.reduced) - 1 if self.across else tiling.vector_axis
        self.lanes = None if self.axis is None or tiling.lanes == 1 else tiling.lanes
        self.unit = tiling.lanes if self.across else 1

        self.splits = schedule.splits[number] if self.reduced else 1
        is_edge = len(points) * (1 if tiling.vector_axis is None else tiling.lanes) < prod(
            tiling.tile
        )
        if is_edge and self.reduced:
            most = min(schedule.edge_splits[number], ENOUGH_SUMS // len(self.slots))
            self.splits = max(self.splits, most)

    def emit(self) -> dict[Slot, Value]:
        e, elements = self.e, [self._element(slot) for slot in self.slots]
        initial = [e.constant(identity(self.kind, t), stored_type(t), self.lanes) for t in elements]
        partial = self._loops((), initial * self.splits)
        totals: dict[Slot, Value] = {}
        for position, (slot, element) in enumerate(zip(self.slots, elements, strict=True)):
            total, *others = partial[position :: len(self.slots)]
            for other in others:
                total = emit_reduction_step(e, self.kind, element, total, other)
            if self.across:
                total = emit_horizontal_reduction(e, self.kind, element, total)
            totals[slot] = total
        return totals

    def _element(self, slot: Slot) -> Attribute:
        return compute_type(element_type(self.launch.body.block.args[slot[0]]))

    def _loops(self, spans: Sequence[Span], sums: Values) -> Values:
        depth = len(spans)
        if depth == len(self.reduced):
            return self._steps(spans, sums)
        unit, tile = 1, 1
        if depth + 1 == len(self.reduced):
            unit, tile = self.unit, self.unit * self.splits * self.schedule.unroll
        axis = Axis(self.sizes, f"k{depth}", self.reduced[depth], tile, unit)
        return axis.sweep(lambda span, values: self._loops([*spans, span], values), sums)

    def _steps(self, spans: Sequence[Span], sums: Values) -> Values:
        e, sums = self.e, list(sums)
        tiles = {x: self.tiles[x].enter(spans) for x in self.operands}

        @cache
        def prefetch(x: Access, line: Size) -> None:
            if (ahead := self.schedule.prefetch * self.unit * x.strides[-1]) != 0:
                e.prefetch(tiles[x].buffer, self.sizes(line + ahead))

        @cache
        def load(read: _Read, element: Attribute) -> Value:
            if self.schedule.prefetch and spans and read[1].stride == 1:
                prefetch(read[0], line_start(*read))
            return tiles[read[0]].load(read[1], self.lanes, element)

        for step, k in enumerate(product(*(span.starts for span in spans))):
            split = step % self.splits
            reads = [
                [
                    (x, tiles[x].address(point + k, self.axis))
                    for x in sorted(self.launch.terms[term].operands, key=self.operands.index)
                ]
                for term, point in self.slots
            ]
            for index in _by_passing_side(reads):
                element, position = self._element(self.slots[index]), split * len(reads) + index
                term, old = self.launch.terms[self.slots[index][0]], sums[position]
                is_packed = term.kind in PRODUCTS
                loaded = {
                    r[0]: load(r, r[0].element if is_packed else element) for r in reads[index]
                }
                factors = [loaded[x] for x in term.operands]
                if is_packed:
                    vectors = (e.broadcast(x, self.lanes) for x in factors)
                    new = PRODUCTS[term.kind].step(e, old, *vectors)
                elif len(factors) == 2:
                    new = e.fma(factors[0], factors[1], old)
                else:
                    new = emit_reduction_step(e, self.kind, element, old, factors[0])
                if self.across and self.lanes:
                    new = e.select(
                        e.mask(self.sizes(spans[-1].extent - k[-1]), self.lanes), new, old
                    )
                sums[position] = new.named(self.kind)
        return sums


def line_start(x: Access, address: Address) -> Size:
    """One hint serves all the loads of a cache line."""
    offset, elements = address.offset, LINE_BYTES // dtype_of(x.element).itemsize
    return offset - offset % elements if isinstance(offset, int) else offset


def _by_passing_side(reads: Sequence[Sequence[_Read]]) -> list[int]:
    """An order of the products in which the side with more loads needs one register at a time."""
    sides = [[factors[side] for factors in reads] for side in (0, -1)]
    passing = max(sides, key=lambda side: len(set(side)))
    first_use = {read: index for index, read in reversed(list(enumerate(passing)))}
    return sorted(range(len(reads)), key=lambda index: first_use[passing[index]])
