"""The one generator of vector code: a register tile of sums, then the kernel's body on it.

for each tile:
    perhaps prefetch the elements and the outputs
    for each group of terms:
        for k:  sums[point] += lhs[point, k] * rhs[point, k]
    for each point of the tile:  outputs[point] = body(sums[point], elements[point])
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product

from xdsl.ir import Attribute, SSAValue

from rnnc.dialects import kernel, prim
from rnnc.dialects.elements import element_type, is_float, stored_type, to_array
from rnnc.dialects.symbolic import Size, ceildiv, symbol
from rnnc.lowering.elementwise.expansions import emit_elementwise
from rnnc.lowering.emitter import Value
from rnnc.lowering.emitter.sizes import Sizes
from rnnc.lowering.launch import Access, Launch, Tiling
from rnnc.lowering.loops.interleaving import Pairs, store_interleaved
from rnnc.lowering.loops.reduction import Reduction, Slot, line_start
from rnnc.lowering.loops.tiles import Address, Axis, Point, Span, Tile, Values

PART, PARTS = symbol("part"), symbol("parts")
"""The last arguments of a kernel that threads share."""


class LoopNest:
    """Emits `launch`, whose accesses have no offsets. Ops keep their locations if `located`."""

    def __init__(self, launch: Launch, tiling: Tiling, sizes: Sizes, located: bool, pairs: Pairs):
        self.launch, self.tiling, self.sizes, self.located = launch, tiling, sizes, located
        assert launch.schedule is not None
        self.e, self.schedule, self.pairs = sizes.e, launch.schedule, pairs

    def emit(self, spans: Sequence[Span] = ()) -> Values:
        tiling, depth = self.tiling, len(spans)
        if depth == len(tiling.tile):
            self._tile(spans)
            return ()
        unit = tiling.lanes if depth == tiling.vector_axis else 1
        size, tile = self.launch.shape[depth], tiling.tile[depth]
        axis = Axis(self.sizes, f"i{depth}", size, tile, unit, self.schedule.edge_tile)
        split = depth == tiling.split_axis
        # The last part has the fewest whole tiles, and takes what is left.
        bounds = [ceildiv(axis.tiles * part, PARTS) for part in (PART, PART + 1)]
        start, stop = bounds if split else (0, axis.tiles)

        def whole(index: Size, _: Values) -> Values:
            if depth == 0 and tiling.turn != 0:
                forwards = (self.sizes(tiling.turn) & 1).equals(0)
                back = self.sizes(start + stop - 1 - index)
                chosen = self.e.select(forwards, self.sizes(index), back).named("tile")
                index = self.sizes.symbol_for(chosen, signed=False)
            return self.emit([*spans, axis.whole(index)])

        axis.loop(start, stop, whole)
        if split and axis.size != axis.tiles * axis.tile:
            with self.e.when(self.sizes(PART + 1).equals(self.sizes(PARTS))), self.sizes.scope():
                return axis.rest(lambda span, _: self.emit([*spans, span]))
        return axis.rest(lambda span, _: self.emit([*spans, span]))

    def _tile(self, spans: Sequence[Span]) -> None:
        e, launch, axis = self.e, self.launch, self.tiling.vector_axis
        lanes = None if axis is None or self.tiling.lanes == 1 else self.tiling.lanes
        tiles = {
            x: Tile(self.sizes, e.value(x.buffer), x.layout).enter(spans) for x in launch.accesses
        }
        points = list(product(*(span.starts for span in spans)))
        if self.schedule.prefetch_body:
            self._prefetch_body(tiles, points)
        sums: dict[Slot, Value] = {}
        for number in range(len(self.schedule.groups)):
            sums |= Reduction(launch, self.tiling, self.schedule, number, tiles, points).emit()

        def load(x: Access, address: Address, element: Attribute) -> Value:
            return tiles[x].load(address, lanes, element)

        # LLVM would read a broadcast operand again after each store. Sums leave it no register.
        read = load if sums else cache(load)
        for point in points:
            values: dict[SSAValue, Value] = {}
            for index, argument in enumerate(launch.body.block.args):
                term, element = launch.terms[index], element_type(argument)
                if term.kind == kernel.ELEMENT:
                    (x,) = term.operands
                    value = read(x, tiles[x].address(point, axis), element)
                elif is_float(element):
                    value = e.convert("truncf", sums[index, point], element)
                else:
                    value = sums[index, point]
                values[argument] = value.named(argument.name_hint or term.kind)
            results = [e.broadcast(value, lanes) for value in self._body(values)]
            self._store(results, [tiles[output] for output in launch.outputs], point)

    def _prefetch_body(self, tiles: Mapping[Access, Tile], points: Sequence[Point]) -> None:
        read = (term.operands[0] for term in self.launch.terms if term.kind == kernel.ELEMENT)
        for x in dict.fromkeys([*read, *self.launch.outputs]):
            addresses = (tiles[x].address(point, self.tiling.vector_axis) for point in points)
            if 0 not in x.strides:
                for line in dict.fromkeys(line_start(x, a) for a in addresses if a.stride == 1):
                    self.e.prefetch(tiles[x].buffer, self.sizes(line))

    def _store(self, results: Values, tiles: Sequence[Tile], point: Point) -> None:
        addresses = [tile.address(point, self.tiling.vector_axis, to_write=True) for tile in tiles]
        stored = set[int]()
        for first, second in self.pairs:
            if store_interleaved(tiles[first], addresses[first], results[first], results[second]):
                stored |= {first, second}
        for position, tile in enumerate(tiles):
            if position not in stored:
                tile.store(results[position], addresses[position])

    def _body(self, values: dict[SSAValue, Value]) -> Values:
        e, location = self.e, self.e.location
        *ops, end = self.launch.body.block.ops
        for op in ops:
            (result,) = op.results
            if isinstance(op, prim.ConstantOp):
                element = stored_type(element_type(result))
                values[result] = e.constant(to_array(op.value).item(), element)
            elif isinstance(op, prim.ElementwiseOp):
                e.location = op.location if self.located else location
                value = emit_elementwise(e, op, [values[operand] for operand in op.operands])
                values[result] = value.named(result.name_hint or op.name.removeprefix("prim."))
        e.location = location
        return [values[operand] for operand in end.operands]
