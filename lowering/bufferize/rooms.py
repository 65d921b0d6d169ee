"""Where the results of a branch and the states of a loop lie.

A state keeps one buffer for the whole loop. A tensor whose size only the run can tell lies in room
that is allocated outside, empty, and resized inside; `scf` carries only its sizes.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import cast

from xdsl.ir import Block, Operation, OpResult, SSAValue

from rnnc.dialects import kernel, prim
from rnnc.dialects.elements import element_type
from rnnc.lowering.bufferize.bufferizer import Bufferizer
from rnnc.lowering.bufferize.destinations import destination
from rnnc.lowering.bufferize.stores import Store, allocation
from rnnc.lowering.bufferize.updates import Loop, updates_of
from rnnc.lowering.emitter import Value
from rnnc.lowering.launch import Access
from rnnc.support.regions import read_by


class Room:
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


def fill_all(
    b: Bufferizer,
    rooms: Sequence[Room],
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


def start_states(b: Bufferizer, op: Loop, rooms: Sequence[Room]) -> list[Value]:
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


def update_in_place(b: Bufferizer, rooms: Sequence[Room], block: Block, first: int) -> None:
    """The states are the terminator's operands from `first` on."""
    following = cast(Operation, block.last_op).operands[first:]
    for room, state, value in zip(rooms, block.args, following, strict=False):
        fits = room.fixed() is not None and b.shape(value) == room.place.shape
        if fits and value not in b.reserved and _may_overwrite(state, value):
            b.reserved[value] = room.place
