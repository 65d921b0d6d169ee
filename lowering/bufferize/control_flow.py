"""Bufferization of branches and loops."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import cast

from xdsl.dialects import scf
from xdsl.ir import Block, Operation

from rnnc.dialects import prim
from rnnc.dialects.elements import as_tensor_type
from rnnc.dialects.symbolic import Size, is_nonzero
from rnnc.lowering.bufferize.bufferizer import Bufferizer, lower
from rnnc.lowering.bufferize.destinations import destination
from rnnc.lowering.bufferize.rooms import Room, fill_all, start_states, update_in_place
from rnnc.lowering.bufferize.scan_steps import each_step, prefetch_rows
from rnnc.lowering.emitter import Value
from rnnc.lowering.launch import Access
from rnnc.support.errors import CompileError


@lower.register
def branch(op: scf.IfOp, b: Bufferizer) -> None:
    if not all(map(as_tensor_type, op.result_types)):
        raise CompileError("scf.if: only tensors can be its results", op.location)
    rooms = [Room(b, result) for result in op.results]
    for store in b.stores.get(op, ()):
        store.evict(op)

    def arm(blocks: Sequence[Block]) -> list[Value]:
        if not blocks:
            return []
        for index, room in enumerate(rooms):
            b.wanted[cast(Operation, blocks[0].last_op), index] = room.fixed
        with b.scope():
            return fill_all(b, rooms, b.block(blocks[0]))

    arms = (partial(arm, list(region.blocks)) for region in op.regions)
    carried = iter(b.e.branch(b.flags[op.cond], *arms))
    for room in rooms:
        room.define(room.result, carried)


@lower.register
def scan(op: prim.ScanOp, b: Bufferizer) -> None:
    block, count = op.body.block, len(op.states)
    steps = op.step_count(b.shapes)
    # The states of a tile lie in small buffers of their own, which can become registers.
    rooms = [Room(b, result, is_private=op.is_in_tile()) for result in op.outputs[:count]]
    outputs = [destination(b, result) for result in op.outputs[count:]]
    start_states(b, op, rooms)
    with each_step(b, op) as step:
        for room, state in zip(rooms, block.args, strict=False):
            room.define(state)
        time = steps - 1 - step if op.reverse.value.data else step
        for value, row in zip(op.inputs, block.args[count:], strict=True):
            b.places[row] = b.places[value].at(0, time)
        prefetch_rows(b, op, [*(b.places[x] for x in op.inputs), *outputs], time)
        for index, output in enumerate(outputs, count):
            b.wanted[cast(Operation, block.last_op), index] = partial(output.at, 0, time)
        update_in_place(b, rooms, block, 0)
        values = b.block(block)
        for value, output in zip(values[count:], outputs, strict=True):
            b.copy(b.places[value], output.at(0, time))
        fill_all(b, rooms, values[:count], block.args[:count])
    for room in rooms:
        room.define(room.result)
    b.places.update(zip(op.outputs[count:], outputs, strict=True))


def _append(b: Bufferizer, room: Room, row: Access, carried: Iterator[Value]) -> list[Value]:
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
    rooms = [Room(b, result) for result in op.outputs]
    states, outputs = rooms[:count], rooms[count:]

    def goes_on(again: Value, *_: Value) -> Value:
        return again

    def body(_: Value, *sizes: Value) -> list[Value]:
        carried = iter(sizes)
        with b.scope():
            for room, state in zip(states, block.args, strict=True):
                room.define(state, carried)
            update_in_place(b, states, block, 1)
            condition, *values = b.block(block)
            again = b.load(b.places[condition])
            pairs = zip(outputs, values[count:], strict=True)
            grown = [
                size for room, row in pairs for size in _append(b, room, b.places[row], carried)
            ]
            return [again, *fill_all(b, states, values[:count], block.args), *grown]

    initial = [b.load(b.places[op.condition]), *start_states(b, op, states)]
    initial += [b.e.constant(0) for room in outputs for _ in room.axes]
    carried = iter(b.e.loop_while(goes_on, body, initial)[1:])
    for room in rooms:
        room.define(room.result, carried)
