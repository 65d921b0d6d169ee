"""Cuts the layout of an access into register tiles, and finds the vectors of one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from xdsl.ir import Attribute

from rnnc.dialects.elements import stored_type
from rnnc.dialects.layout import Layout, LayoutError, coalesce, pad_to_multiple, split_mode
from rnnc.dialects.layout.ops import CoordinateAttr, IndexOp, MapAttr
from rnnc.dialects.symbolic import Size, at_least, ceildiv
from rnnc.lowering.elementwise.expansions import emit_conversion
from rnnc.lowering.emitter import INDEX, Value
from rnnc.lowering.emitter.sizes import Sizes

Point: TypeAlias = tuple[int, ...]
"""Where in a tile a vector starts."""
Values: TypeAlias = Sequence[Value]


@dataclass(frozen=True)
class Span:
    """Tile number `index` of an axis cut into tiles of `size`, of which `extent` entries exist.

    `unit` entries are handled at once. `extent` is dynamic only in a span of one unit.
    """

    index: Size
    size: int
    extent: Size
    unit: int

    @property
    def starts(self) -> range:
        return range(0, self.extent if isinstance(self.extent, int) else 1, self.unit)


SpanBody: TypeAlias = Callable[[Span, Values], Values]
"""Emits the work of a span, from the values that the loop carries, and gives their next ones."""


@dataclass(frozen=True)
class Axis:
    """An axis of `size` entries, to be covered by whole tiles and then by what is left."""

    sizes: Sizes
    name: str
    size: Size
    tile: int
    unit: int
    edge_tile: int | None = None
    """None if what a dynamic size leaves is too little to be worth more than one loop."""

    @property
    def tiles(self) -> Size:
        return self.size // self.tile

    def whole(self, index: Size) -> Span:
        return Span(index, self.tile, self.tile, self.unit)

    def loop(
        self, start: Size, stop: Size, body: Callable[[Size, Values], Values], carried: Values = ()
    ) -> Values:
        sizes = self.sizes

        def step(index: Value, *values: Value) -> Values:
            with sizes.scope():
                return body(sizes.symbol_for(index, signed=False), values)

        return sizes.e.loop(sizes(stop), step, carried, start=sizes(start), name=self.name)

    def rest(self, body: SpanBody, carried: Values = ()) -> Values:
        """One smaller tile if its size is static; else edge tiles or whole vectors, then units."""
        left, unit = self.size - self.tiles * self.tile, self.unit
        if isinstance(left, int):
            return body(Span(self.tiles, self.tile, left, unit), carried) if left else carried

        def single(index: Size, values: Values) -> Values:
            extent = self.size - index * unit if unit > 1 else 1
            return body(Span(index, unit, extent, unit), values)

        first = self.tiles * (self.tile // unit)
        step = unit if unit > 1 else self.edge_tile
        if self.edge_tile and step and 1 < step < self.tile and self.tile % step == 0:
            edge, start = replace(self, tile=step), self.tile // step * self.tiles
            carried = edge.loop(start, edge.tiles, lambda i, v: body(edge.whole(i), v), carried)
            first = edge.tiles * (step // unit)
        return self.loop(first, ceildiv(self.size, unit), single, carried)

    def sweep(self, body: SpanBody, carried: Values) -> Values:
        carried = self.loop(0, self.tiles, lambda i, values: body(self.whole(i), values), carried)
        return self.rest(body, carried)


class Address(NamedTuple):
    offset: Size
    stride: Size
    """From one lane to the next."""
    lanes: Size | None
    """How many lanes exist, if not all."""


@dataclass(frozen=True)
class Tile:
    """An access, moved to a tile. `layout` has the modes of `spans`, then those not yet cut."""

    sizes: Sizes
    buffer: Value
    layout: Layout
    spans: tuple[Span, ...] = ()
    padded: tuple[bool, ...] = ()
    """For each span, whether a whole vector can be read at its end."""

    def enter(self, spans: Sequence[Span]) -> Tile:
        """Cut the next modes into tiles, and move to the one that `spans` name."""
        modes, padded = list(self.layout.modes), list(self.padded)
        grid: list[Layout] = []
        for axis, span in enumerate(spans, len(self.spans)):
            end = span.index * span.size + len(span.starts) * span.unit
            padded.append(isinstance(end, int) and at_least(modes[axis].size, end))
            modes[axis], tiles = _cut(modes[axis], span.size)
            grid.append(tiles)
        start = self._index(Layout.of_modes(grid), tuple(span.index for span in spans))
        buffer = self.sizes.e.advance(self.buffer, start)
        return Tile(
            self.sizes, buffer, Layout.of_modes(modes), (*self.spans, *spans), tuple(padded)
        )

    def _index(self, layout: Layout, coordinate: tuple[Size, ...]) -> Value:
        if isinstance(offset := layout(coordinate), int) or self.sizes.knows(offset):
            return self.sizes(offset)
        fields = {"layout": MapAttr(layout), "coordinate": CoordinateAttr(coordinate)}
        properties, operands = self.sizes.bind(fields)
        op = IndexOp.create(operands=operands, result_types=[INDEX], properties=properties)
        self.sizes.define(offset, self.sizes.e.insert(op)[0])
        return self.sizes(offset)

    def address(self, point: Point, axis: int | None, to_write: bool = False) -> Address:
        """Of the vector at `point` whose lanes lie along `axis`, or else of the scalar there."""
        offset = self.layout(point)
        if axis is None or (span := self.spans[axis]).unit == 1:
            return Address(offset, 0, None)
        (extent, stride), *others = self.layout[axis].leaves
        if others and extent % span.unit != 0:
            raise LayoutError(f"the lanes of a vector are not evenly spaced in {self.layout[axis]}")
        count = span.extent - point[axis]
        # Spare lanes may read an element again, but must not write over it.
        whole = (stride == 0 and not to_write) or self.padded[axis] or at_least(count, span.unit)
        return Address(offset, stride, None if whole else count)

    def load(self, address: Address, lanes: int | None, element: Attribute) -> Value:
        """Widened to `element`, if it is stored narrower."""
        e, (offset, stride, count) = self.sizes.e, self._computed(address)
        value = e.load(self.buffer, offset, lanes, stride, count)
        is_stored = value.element == stored_type(element)
        return value if is_stored else emit_conversion(e, value, value.element, element)

    def store(self, value: Value, address: Address) -> None:
        self.sizes.e.store(value, self.buffer, *self._computed(address))

    def _computed(self, address: Address) -> tuple[Value, Value, Value | None]:
        count = None if address.lanes is None else self.sizes(address.lanes)
        return self.sizes(address.offset), self.sizes(address.stride), count


@lru_cache(maxsize=1 << 10)
def _cut(mode: Layout, size: int) -> tuple[Layout, Layout]:
    """A tile of `mode`, and the grid of such tiles."""
    if size == 1:
        return Layout(1, 0), mode
    tile, grid = split_mode(pad_to_multiple(mode, size), (), size).modes
    return coalesce(tile), grid
