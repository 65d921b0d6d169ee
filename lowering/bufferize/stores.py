"""The memory of a loop's state that is updated in place.

An update always writes into the store. Whatever lies there and will still be read is *evicted*
first: it is copied out, at the cost of its own size.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import reduce
from itertools import accumulate
from typing import TYPE_CHECKING, cast

from xdsl.dialects.builtin import i64
from xdsl.ir import Block, Operation, OpResult, SSAValue

from rnnc.dialects import buffer, prim
from rnnc.dialects.elements import element_type
from rnnc.dialects.layout import Layout, LayoutError, left_inverse
from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.symbolic import Size, product
from rnnc.lowering.bufferize.updates import readers, with_views
from rnnc.lowering.emitter import INDEX, Value
from rnnc.lowering.launch import Access

if TYPE_CHECKING:
    from rnnc.lowering.bufferize.bufferizer import Bufferizer


def allocation(place: Access) -> SSAValue:
    """The buffer of `place`, whatever its size is at present."""
    op = place.buffer.owner
    return op.source if isinstance(op, buffer.ResizeOp) else place.buffer


class Store:
    """If the tensor changes its shape, the store is *elastic*: the axis that grows lies outermost,
    with spare room at both ends, and a cursor in memory says where the tensor starts."""

    def __init__(self, b: Bufferizer, state: SSAValue, updates: Sequence[OpResult]):
        self.b = b
        self.updates = {result.op: result for result in updates}
        for op in self.updates:
            b.stores.setdefault(op, []).append(self)
        self._tenants: list[SSAValue] = []
        self._present: Access | None = None
        """What the cursor was last seen to point at."""
        shape = b.shape(state)
        changed = [
            op
            for op, result in self.updates.items()
            if b.shape(result) != shape and not isinstance(op, prim.ScatterOp)
        ]
        grows = changed or b.unknown_sizes(state)
        axes = [op.axis.value.data for op in changed if isinstance(op, prim.ConcatOp)]
        self._rank, self._outermost = len(shape), axes[0] if axes else 0
        self._cursor = b.allocate((), i64, "cursor").buffer if grows else None
        self._room = b.allocate(
            shape if self._cursor is None else (0,), element_type(state), state.name_hint
        )

    def holds(self, place: Access) -> bool:
        return allocation(place) is self._room.buffer

    def can_overwrite(self, place: Access) -> bool:
        """Whether each element of `place` lies here, and on its own."""
        try:
            left_inverse(place.layout)
        except LayoutError:
            return False
        return self.holds(place)

    def admit(self, value: SSAValue, place: Access | None = None) -> None:
        """Let `value` lie at `place`, or else be what `put` left."""
        b = self.b
        if place is None and self._cursor is not None:
            start = b.e.convert("index_cast", b.e.load(self._cursor, 0), INDEX).named("start")
            room = b.resize(self._room, (0,))
            place = room.through(self._layout(b.shape(value)), b.sizes.symbol_for(start, False))
            self._present = place
        b.places[value] = place or self._room
        self._tenants.append(value)

    def evict(self, update: Operation, read_meanwhile: Collection[SSAValue] = ()) -> None:
        """Copy out what `update` would overwrite before it is read."""
        b, block = self.b, cast(Block, update.parent)
        for value in [view for tenant in self._tenants for view in with_views(tenant)]:
            if value in b.places and self.holds(b.places[value]):
                later = any(op not in b.reached for op in readers(value, block))
                if later or value in read_meanwhile:
                    b.move_out(value)
        if not update.regions:
            # A tensor from outside a branch is still here in the other arm.
            self._tenants = [x for x in self._tenants if not block.is_ancestor(x.owner)]

    def put(self, pieces: Sequence[Access], axis: int, shape: Shape) -> Access:
        """Join `pieces` along `axis`. One that turns out to lie in its place is not copied."""
        if list(pieces) == [self._present]:
            return pieces[0]
        b, room = self.b, self._room.through(self._layout(shape))
        positions = list(accumulate((piece.shape[axis] for piece in pieces), initial=0))
        placed = list(zip(pieces, positions, strict=False))
        if self._cursor is not None:
            room = room.through(room.layout, self._start(placed, room, axis))
        sources = [
            b.copied(self._misplaced(piece, room, axis, at)) if self.holds(piece) else piece
            for piece, at in placed
        ]
        if self._cursor is not None:
            b.e.store(b.e.convert("index_cast", b.sizes(room.offset), i64), self._cursor, 0)
            grown = b.resize(room, (room.offset + product(shape),), keep=True)
            room = grown.through(room.layout, room.offset)
        for source, at in zip(sources, positions, strict=False):
            b.copy(source, room.part(axis, at, source.shape[axis]))
        self._present = room
        return room

    def _layout(self, shape: Shape) -> Layout:
        axis = self._outermost if len(shape) == self._rank and self._outermost < self._rank else 0
        first, *others = Layout.row_major((shape[axis], *shape[:axis], *shape[axis + 1 :])).modes
        return Layout.of_modes([*others[:axis], first, *others[axis:]])

    def _start(self, placed: Sequence[tuple[Access, Size]], room: Access, axis: int) -> Size:
        """Where the largest piece can stay. Off either end, a tensor's length into the room."""
        e, sizes, size = self.b.e, self.b.sizes, room.layout.size
        start, largest = sizes(0), sizes(0)
        for piece, at in placed:
            if self.holds(piece):
                count = sizes(piece.shape[axis])
                start = e.select(
                    count > largest, sizes(piece.offset - at * room.strides[axis]), start
                )
                largest = e.max(count, largest)
        if start.constant != 0:
            start = e.select((start < 0) | (start > sizes(2 * size)), sizes(size), start)
        return sizes.symbol_for(start.named("start"), signed=False)

    def _misplaced(self, piece: Access, room: Access, axis: int, at: Size) -> Access:
        """`piece`, or none of it if it lies where it belongs, which the run may have to tell."""
        if piece.layout.depth > 1:
            return piece
        e, sizes = self.b.e, self.b.sizes
        modes = zip(piece.shape, piece.strides, room.strides, strict=True)
        gaps = [x - y for size, x, y in modes if size != 1]
        gaps.append(piece.offset - room.offset - at * room.strides[axis])
        moves = reduce(Value.__or__, (sizes(gap).differs(0) for gap in gaps))
        if moves.constant is not None:
            return piece if moves.constant else piece.part(axis, 0, 0)
        count = e.select(moves, sizes(piece.shape[axis]), 0).named("moved")
        return piece.part(axis, 0, sizes.symbol_for(count, signed=False))
