"""Bufferization of branches and loops.

A state keeps one buffer for the whole loop. A tensor whose size only the run can tell lies in room
that is allocated outside, empty, and resized inside; `scf` carries only its sizes.
"""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import cast

from xdsl.dialects import scf
from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Block, Operation, OpResult, Region, SSAValue

from rnnc.dialects import buffer, kernel, prim
from rnnc.dialects.elements import as_tensor_type, dtype_of, element_type
from rnnc.dialects.size_syntax import SizesAttr
from rnnc.dialects.symbolic import Size, is_nonzero, maximum
from rnnc.lowering.bufferize.bufferizer import Bufferizer, lower
from rnnc.lowering.bufferize.data import each
from rnnc.lowering.bufferize.destinations import destination
from rnnc.lowering.bufferize.stores import Store, allocation
from rnnc.lowering.bufferize.updates import Loop, updates_of
from rnnc.lowering.emitter import INDEX, Value
from rnnc.lowering.launch import Access
from rnnc.support.errors import CompileError
from rnnc.support.regions import read_by

_LINE_BYTES, _LONG_ROW_BYTES = 64, 1024


class _Room:
    """Where a result of a branch or a loop lies. `axes` are those that the run decides."""

    def __init__(self, b: Bufferizer, result: OpResult, is_private: bool = False):
        self.b, self.result = b, result
        self.axes = list(b.unknown_sizes(result))
        self.store = b.store_of(result)
        if self.store is None and isinstance(op := result.op, Loop):
            states = op.body.block.args[: len(op.states)]
            if result.index < len(states) and (found := updates_of(states[result.index], b.shapes)):
                self.store = Store(b, result, found)
        if self.store is None and is_private and not self.axes:
            self.place = b.allocate(b.shape(result), element_type(result), result.name_hint)
        elif self.store is None:
            self.place = (
                b.allocate((0,), element_type(result), result.name_hint)
                if self.axes
                else destination(b, result)
            )

    def fixed(self) -> Access | None:
        return None if self.axes or self.store else self.place

    def stores(self, source: Access) -> bool:
        return self.store is not None and self.store.holds(source)

    def fill(self, source: Access) -> list[Value]:
        """Copy `source` in, and give the sizes to carry."""
        if self.store is not None:
            self.store.put([source], 0, source.shape)
        else:
            self.b.copy(source, self.fixed() or self.b.resize(self.place, source.shape))
        return [self.b.sizes(source.shape[axis]) for axis in self.axes]

    def define(self, value: SSAValue, carried: Iterable[Value] = ()) -> None:
        """Let `value`, the result or a loop's argument, be what the room holds."""
        names = self.b.unknown_sizes(value)
        for axis, size in zip(self.axes, carried, strict=False):
            if axis in names:
                self.b.sizes.define(names[axis], size.named(names[axis]))
        if self.store is not None:
            self.store.admit(value)
        else:
            self.b.places[value] = self.fixed() or self.b.resize(self.place, self.b.shape(value))


def _fill_all(
    b: Bufferizer,
    rooms: Sequence[_Room],
    values: Sequence[SSAValue],
    states: Sequence[SSAValue] = (),
) -> list[Value]:
    """Fill `rooms` at once. Those of a loop hold its `states`."""
    present = {allocation(b.places[state]) for state in states}
    sources = [b.places[value] for value in values]
    for index, (room, source) in enumerate(zip(rooms, sources, strict=True)):
        stays = room.stores(source) or (states and source == b.places[states[index]])
        # What lies in another room may be overwritten before it is read.
        if not stays and (allocation(source) in present or any(x.stores(source) for x in rooms)):
            sources[index] = b.copied(source)
    return [size for room, source in zip(rooms, sources, strict=True) for size in room.fill(source)]


@lower.register
def branch(op: scf.IfOp, b: Bufferizer) -> None:
    if not all(map(as_tensor_type, op.result_types)):
        raise CompileError("scf.if: only tensors can be its results", op.location)
    rooms = [_Room(b, result) for result in op.results]
    for store in b.stores.get(op, ()):
        store.evict(op)

    def arm(blocks: Sequence[Block]) -> list[Value]:
        if not blocks:
            return []
        for index, room in enumerate(rooms):
            b.wanted[cast(Operation, blocks[0].last_op), index] = room.fixed
        with b.scope():
            return _fill_all(b, rooms, b.block(blocks[0]))

    arms = (partial(arm, list(region.blocks)) for region in op.regions)
    carried = iter(b.e.branch(b.flags[op.cond], *arms))
    for room in rooms:
        room.define(room.result, carried)


def _start(b: Bufferizer, op: Loop, rooms: Sequence[_Room]) -> list[Value]:
    """Give the states their first values. One that lies in an outer loop's store stays there."""
    sources = [b.places[state] for state in op.states]
    triples = list(zip(rooms, op.states, sources, strict=True))
    for store in b.stores.get(op, ()):
        taken_over = Counter(state for room, state, _ in triples if room.store is store)
        store.evict(op, Counter(read_by(op)) - taken_over)
    return [
        size
        for room, state, source in triples
        for size in room.fill(source if room.stores(source) else b.places[state])
    ]


def _read_in_step(
    writer: kernel.FusedOp | prim.ScanOp, value: OpResult, state: SSAValue
) -> set[int] | None:
    """The operands of which `writer` is done with an element once it writes that of `value`."""
    if isinstance(writer, kernel.FusedOp):
        return set(kernel.element_operands(writer.term_kinds, range(len(writer.inputs))))
    if value.index < len(writer.states) or writer.inputs.count(state) != 1:
        return None
    index, block = len(writer.states) + writer.inputs.index(state), writer.body.block
    row = cast(Operation, block.last_op).operands[value.index]
    return {index} if _may_overwrite(block.args[index], row) else None


def _may_overwrite(state: SSAValue, value: SSAValue) -> bool:
    """Whether the op that makes `value` can write it over the loop's argument `state`."""
    writer, block = value.owner, cast(Block, state.owner)
    if not isinstance(writer, kernel.FusedOp | prim.ScanOp) or writer.parent is not block:
        return False
    if (elements := _read_in_step(writer, cast(OpResult, value), state)) is None:
        return False
    earlier = set(list(block.ops)[: block.get_operation_index(writer)])

    def is_done_with(alias: SSAValue) -> bool:
        return all(
            (use.operation is writer and alias is state and use.index in elements)
            or (
                block.find_ancestor_op_in_block(use.operation) in earlier
                and (
                    not isinstance(use.operation, prim.ViewOp) or is_done_with(use.operation.result)
                )
            )
            for use in alias.uses
        )

    return is_done_with(state)


def _update_in_place(b: Bufferizer, rooms: Sequence[_Room], block: Block, first: int) -> None:
    """The states are the terminator's operands from `first` on."""
    following = cast(Operation, block.last_op).operands[first:]
    for room, state, value in zip(rooms, block.args, following, strict=False):
        fits = room.fixed() is not None and b.shape(value) == room.place.shape
        if fits and value not in b.reserved and _may_overwrite(state, value):
            b.reserved[value] = room.place


@contextmanager
def _in_parts(b: Bufferizer, op: prim.ScanOp, count: SizesAttr) -> Generator[Size]:
    """A loop over the parts of a scan's steps, and in it one over the steps of a part."""
    parts = b.sizes(maximum(op.resolve(b.shapes, count).data[0], 1))
    steps, block = b.sizes(op.step_count(b.shapes)), Block(arg_types=[INDEX])
    bounds = [b.e.constant(0), parts, b.e.constant(1)]
    b.e.create(scf.ForOp, bounds, regions=[Region(block)])
    cast(Operation, block.parent_op()).attributes[buffer.PARTS] = UnitAttr()
    with b.e.inside(block) as (part,), b.scope():
        start, stop = (steps * n // parts for n in (part.named("part"), part + 1))
        with b.e.each(stop, start=start, name="tile") as index, b.scope():
            yield b.sizes.symbol_for(index, signed=False)
        b.e.create(scf.YieldOp)


def _prefetch(b: Bufferizer, rows: Access, time: Size, ahead: int) -> None:
    """The hardware follows rows that lie end to end, or are long, by itself."""
    width, row = dtype_of(rows.element).itemsize, rows.at(0, time)
    match row.layout.leaves:
        case ((int(count), 1),) if count != rows.strides[0] and count * width <= _LONG_ROW_BYTES:
            for start in range(0, count, _LINE_BYTES // width):
                b.e.prefetch(row.buffer, b.sizes(row.offset + ahead * rows.strides[0] + start))
        case _:
            pass


@lower.register
def scan(op: prim.ScanOp, b: Bufferizer) -> None:
    block, count = op.body.block, len(op.states)
    steps = op.step_count(b.shapes)
    # The states of a tile lie in small buffers of their own, which can become registers.
    rooms = [_Room(b, result, is_private=op.is_in_tile()) for result in op.outputs[:count]]
    outputs = [destination(b, result) for result in op.outputs[count:]]
    _start(b, op, rooms)
    with each(b, steps, "time") if op.parts is None else _in_parts(b, op, op.parts) as step:
        for room, state in zip(rooms, block.args, strict=False):
            room.define(state)
        time = steps - 1 - step if op.reverse.value.data else step
        for value, row in zip(op.inputs, block.args[count:], strict=True):
            b.places[row] = b.places[value].at(0, time)
        if op.prefetch is not None:
            ahead = op.prefetch.value.data * (-1 if op.reverse.value.data else 1)
            for rows in dict.fromkeys((*(b.places[x] for x in op.inputs), *outputs)):
                _prefetch(b, rows, time, ahead)
        for index, output in enumerate(outputs, count):
            b.wanted[cast(Operation, block.last_op), index] = partial(output.at, 0, time)
        _update_in_place(b, rooms, block, 0)
        values = b.block(block)
        for value, output in zip(values[count:], outputs, strict=True):
            b.copy(b.places[value], output.at(0, time))
        _fill_all(b, rooms, values[:count], block.args[:count])
    for room in rooms:
        room.define(room.result)
    b.places.update(zip(op.outputs[count:], outputs, strict=True))


def _append(b: Bufferizer, room: _Room, row: Access, carried: Iterator[Value]) -> list[Value]:
    """Add `row` to a loop's output, and give the output's new sizes."""
    count, *before = (b.sizes.symbol_for(next(carried), signed=False) for _ in room.axes)
    for axis, old in zip(room.axes[1:], before, strict=True):
        change: Size = is_nonzero(count) * (row.shape[axis - 1] - old)
        message = "prim.while: the rows of an output must have one shape, got sizes {} and {}"
        details = [old, row.shape[axis - 1]]
        b.sizes.insert(prim.CheckOp, margins=[change, -change], message=message, details=details)
    grown = b.resize(room.place, (count + 1, *row.shape), keep=True)
    b.copy(row, grown.at(0, count))
    return [b.sizes(grown.shape[axis]) for axis in room.axes]


@lower.register
def while_loop(op: prim.WhileOp, b: Bufferizer) -> None:
    block, count = op.body.block, len(op.states)
    rooms = [_Room(b, result) for result in op.outputs]
    states, outputs = rooms[:count], rooms[count:]

    def goes_on(again: Value, *_: Value) -> Value:
        return again

    def body(_: Value, *sizes: Value) -> list[Value]:
        carried = iter(sizes)
        with b.scope():
            for room, state in zip(states, block.args, strict=True):
                room.define(state, carried)
            _update_in_place(b, states, block, 1)
            condition, *values = b.block(block)
            again = b.load(b.places[condition])
            pairs = zip(outputs, values[count:], strict=True)
            grown = [
                size for room, row in pairs for size in _append(b, room, b.places[row], carried)
            ]
            return [again, *_fill_all(b, states, values[:count], block.args), *grown]

    initial = [b.load(b.places[op.condition]), *_start(b, op, states)]
    initial += [b.e.constant(0) for room in outputs for _ in room.axes]
    carried = iter(b.e.loop_while(goes_on, body, initial)[1:])
    for room in rooms:
        room.define(room.result, carried)
