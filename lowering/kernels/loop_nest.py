"""The one generator of vector code: a register tile of sums, then the kernel's body on it.

    for each tile:
        for each group of terms:
            for k:  sums[point] += lhs[point, k] * rhs[point, k]
        for each point of the tile:  outputs[point] = body(sums[point], elements[point])

A point is one vector. Loads of one address are made once, which is all that a broadcast operand
needs to be shared by a row or a column of the tile.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

from xdsl.ir import Attribute, SSAValue

from rnnc.dialects import kernel, prim
from rnnc.dialects.elements import compute_type, element_type, is_float, stored_type, to_array
from rnnc.dialects.layout import Layout, LayoutError, coalesce, pad_to_multiple, split_mode
from rnnc.dialects.layout.ops import CoordinateAttr, IndexOp, MapAttr
from rnnc.dialects.prim.reductions import identity
from rnnc.dialects.symbolic import Size, at_least, ceildiv
from rnnc.lowering.elementwise import (
    emit_elementwise,
    emit_horizontal_reduction,
    emit_reduction_step,
)
from rnnc.lowering.emitter import INDEX, Value
from rnnc.lowering.kernels.launch import Access, Launch, Tiling
from rnnc.lowering.kernels.tile_kernels import ENOUGH_ACCUMULATORS
from rnnc.lowering.sizes import Sizes

Point: TypeAlias = tuple[int, ...]
Address: TypeAlias = tuple[Size, Size, Size | None]
"""An offset, the stride of the lanes, and how many of them exist if not all."""
Values: TypeAlias = Sequence[Value]


@dataclass(frozen=True)
class _Span:
    """Tile number `index` of an axis cut into tiles of `size`, of which `extent` entries exist.

    `unit` entries are handled at once. `extent` is dynamic only in a span of one unit.
    """

    index: Size
    size: int
    extent: Size
    unit: int = 1

    @property
    def starts(self) -> range:
        return range(0, self.extent if isinstance(self.extent, int) else 1, self.unit)


@dataclass(frozen=True)
class _Tile:
    """An access, moved to a tile. `layout` has the tile's modes, then those not yet tiled."""

    buffer: Value
    layout: Layout
    padded: tuple[bool, ...] = ()
    """For each tiled mode, whether a whole vector can be read at its end."""


class LoopNest:
    """Emits `launch`, whose accesses have no offsets. Ops keep their locations if `located`."""

    def __init__(self, launch: Launch, tiling: Tiling, sizes: Sizes, located: bool):
        self.launch, self.tiling, self.sizes, self.located = launch, tiling, sizes, located
        self.e = sizes.e
        self.lanes = tiling.lanes if tiling.lanes > 1 else None

    def emit(self, spans: Sequence[_Span] = ()) -> None:
        axis = len(spans)
        if axis == len(self.tiling.tile):
            self._tile(spans)
            return
        unit = self.tiling.lanes if axis == self.tiling.vector_axis else 1
        size, tile = self.launch.shape[axis], self.tiling.tile[axis]
        self._sweep(f"i{axis}", size, tile, unit, lambda span, _: self.emit([*spans, span]) or ())

    def _sweep(
        self,
        name: str,
        size: Size,
        tile: int,
        unit: int,
        body: Callable[[_Span, Values], Values],
        carried: Values = (),
    ) -> Values:
        """Cover an axis with whole tiles, and then what is left."""

        def loop(start: Size, stop: Size, span: Callable[[Size], _Span], carried: Values) -> Values:
            def step(index: Value, *values: Value) -> Values:
                with self.sizes.scope():
                    return body(span(self.sizes.symbol_for(index, signed=False)), values)

            return self.e.loop(self.sizes(stop), step, carried, start=self.sizes(start), name=name)

        whole = size // tile
        carried = loop(0, whole, lambda i: _Span(i, tile, tile, unit), carried)
        if (rest := size - whole * tile) == 0:
            return carried
        if isinstance(rest, int):
            return body(_Span(whole, tile, rest, unit), carried)
        first, stop = whole * (tile // unit), ceildiv(size, unit)
        return loop(
            first, stop, lambda i: _Span(i, unit, size - i * unit if unit > 1 else 1, unit), carried
        )

    def _enter(self, tile: _Tile, spans: Sequence[_Span]) -> _Tile:
        """Cut the next modes of `tile` into tiles, and move to the one that `spans` name."""
        modes, first = list(tile.layout.modes), len(tile.padded)
        grid: list[Layout] = []
        padded = list(tile.padded)
        for axis, span in enumerate(spans, first):
            end = span.index * span.size + len(span.starts) * span.unit
            padded.append(isinstance(end, int) and at_least(modes[axis].size, end))
            modes[axis], tiles = _cut(modes[axis], span.size)
            grid.append(tiles)
        layout, coordinate = Layout.of_modes(grid), tuple(span.index for span in spans)
        offset = layout(coordinate)
        if isinstance(offset, int):
            start = self.e.constant(offset)
        else:
            fields = {"layout": MapAttr(layout), "coordinate": CoordinateAttr(coordinate)}
            (start,) = self.sizes.insert(IndexOp, [INDEX], (), **fields)
        return _Tile(self.e.advance(tile.buffer, start), Layout.of_modes(modes), tuple(padded))

    def _address(
        self, tile: _Tile, spans: Sequence[_Span], point: Point, axis: int | None
    ) -> Address:
        """The offset of a point, the stride of its lanes along `axis`, and how many exist."""
        offset = tile.layout(point)
        if axis is None or self.lanes is None:
            return offset, 0, None
        (extent, stride), *others = tile.layout[axis].leaves
        if others and extent % self.lanes != 0:
            raise LayoutError(f"the lanes of a vector are not evenly spaced in {tile.layout[axis]}")
        count = spans[axis].extent - point[axis]
        whole = stride == 0 or tile.padded[axis] or at_least(count, self.lanes)
        return offset, stride, None if whole else count

    def _emit_address(self, address: Address) -> tuple[Value, Value, Value | None]:
        offset, stride, count = address
        return self.sizes(offset), self.sizes(stride), None if count is None else self.sizes(count)

    def _load(self, tile: _Tile, address: Address, lanes: int | None, to: Attribute) -> Value:
        offset, stride, count = self._emit_address(address)
        value = self.e.load(tile.buffer, offset, lanes, stride, count)
        return self.e.convert("extf", value, to) if is_float(to) else value

    def _tile(self, spans: Sequence[_Span]) -> None:
        launch, axis = self.launch, self.tiling.vector_axis
        lanes = None if axis is None else self.lanes
        tiles = {
            x: self._enter(_Tile(self.e.value(x.buffer), x.layout), spans) for x in launch.accesses
        }
        points = list(product(*(span.starts for span in spans)))
        sums: dict[tuple[int, Point], Value] = {}
        for group in launch.groups():
            sums |= self._reduce(group, tiles, spans, points)

        for point in points:
            values: dict[SSAValue, Value] = {}
            for index, argument in enumerate(launch.body.block.args):
                element = element_type(argument)
                if launch.terms[index].kind == kernel.ELEMENT:
                    tile = tiles[launch.terms[index].operands[0]]
                    value = self._load(
                        tile, self._address(tile, spans, point, axis), lanes, element
                    )
                else:
                    value = sums[index, point]
                    value = self.e.convert("truncf", value, element) if is_float(element) else value
                values[argument] = value.named(argument.name_hint or launch.terms[index].kind)
            for output, value in zip(launch.outputs, self._body(values), strict=True):
                address = self._emit_address(self._address(tiles[output], spans, point, axis))
                self.e.store(self.e.broadcast(value, lanes), tiles[output].buffer, *address)

    def _body(self, values: dict[SSAValue, Value]) -> Values:
        e, location = self.e, self.e.location
        *ops, end = self.launch.body.block.ops
        for op in ops:
            (result,) = op.results
            if isinstance(op, prim.ConstantOp):
                values[result] = e.constant(
                    to_array(op.value).item(), stored_type(element_type(result))
                )
            elif isinstance(op, prim.ElementwiseOp):
                e.location = op.location if self.located else location
                value = emit_elementwise(e, op, [values[operand] for operand in op.operands])
                values[result] = value.named(result.name_hint or op.name.removeprefix("prim."))
        e.location = location
        return [values[operand] for operand in end.operands]

    def _reduce(
        self,
        group: list[int],
        tiles: dict[Access, _Tile],
        spans: Sequence[_Span],
        points: Sequence[Point],
    ) -> dict[tuple[int, Point], Value]:
        """The value of each term of `group` at each point."""
        e, terms, operands = self.e, self.launch.terms, self.launch.operands(group)
        reduced = self.launch.reduced(terms[group[0]])
        kind = "sum" if terms[group[0]].kind == kernel.DOT else terms[group[0]].kind
        elements = {i: compute_type(element_type(self.launch.body.block.args[i])) for i in group}
        across = self.tiling.vector_axis is None and bool(reduced)
        axis = len(spans) + len(reduced) - 1 if across else self.tiling.vector_axis
        lanes, unit = None if axis is None else self.lanes, self.tiling.lanes if across else 1

        # With few sums, each is split over consecutive steps so that the FMAs overlap.
        slots = [(index, point) for point in points for index in group]
        splits = max(1, min(ENOUGH_ACCUMULATORS // len(slots), 4))
        while splits > 1 and (not reduced or at_least(4 * splits * unit - 1, reduced[-1])):
            splits //= 2

        def step(moved: dict[Access, _Tile], spans: Sequence[_Span], sums: Values) -> Values:
            sums = list(sums)
            loaded: dict[object, Value] = {}
            for split, k in enumerate(product(*(span.starts for span in spans[len(points[0]) :]))):
                reads = {
                    slot: [
                        (x, self._address(moved[x], spans, slot[1] + k, axis))
                        for x in sorted(terms[slot[0]].operands, key=operands.index)
                    ]
                    for slot in slots
                }
                for slot in _by_passing_operand(reads):
                    element, position = elements[slot[0]], split * len(slots) + slots.index(slot)
                    for x, address in reads[slot]:
                        if (x, address, element) not in loaded:
                            loaded[x, address, element] = self._load(
                                moved[x], address, lanes, element
                            )
                    factors = [loaded[x, address, element] for x, address in reads[slot]]
                    old = sums[position]
                    if len(factors) == 2:
                        new = e.fma(*factors, old)
                    else:
                        new = emit_reduction_step(e, kind, element, old, factors[0])
                    if across and lanes and not at_least(count := spans[-1].extent - k[-1], lanes):
                        new = e.select(e.mask(self.sizes(count), lanes), new, old)
                    sums[position] = new.named(kind)
            return sums

        def nest(inner: Sequence[_Span], sums: Values) -> Values:
            if len(inner) == len(reduced):
                moved = {x: self._enter(tiles[x], inner) for x in operands}
                return step(moved, [*spans, *inner], sums)
            tile, each = (splits * unit, unit) if len(inner) == len(reduced) - 1 else (1, 1)
            name, size = f"k{len(inner)}", reduced[len(inner)]
            return self._sweep(name, size, tile, each, lambda s, v: nest([*inner, s], v), sums)

        initial = [
            e.constant(identity(kind, elements[index]), stored_type(elements[index]), lanes)
            for index, _ in slots
        ]
        partial = nest((), initial * splits)
        totals: dict[tuple[int, Point], Value] = {}
        for position, (index, point) in enumerate(slots):
            total, *others = partial[position :: len(slots)]
            for other in others:
                total = emit_reduction_step(e, kind, elements[index], total, other)
            if across:
                total = emit_horizontal_reduction(e, kind, elements[index], total)
            totals[index, point] = total
        return totals


def _cut(mode: Layout, size: int) -> tuple[Layout, Layout]:
    """A tile of `mode`, and the grid of such tiles."""
    if size == 1:
        return Layout(1, 0), mode
    tile, grid = split_mode(pad_to_multiple(mode, size), (), size).modes
    return coalesce(tile), grid


def _by_passing_operand(reads: dict[tuple[int, Point], list[object]]) -> list[tuple[int, Point]]:
    """An order in which the side with more loads needs one register at a time."""
    sides = [[read[side] for read in reads.values()] for side in (0, -1)]
    passing = max(sides, key=lambda side: len(set(side)))
    order = sorted(range(len(passing)), key=lambda position: passing.index(passing[position]))
    slots = list(reads)
    return [slots[position] for position in order]
