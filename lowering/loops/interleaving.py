"""Stores two outputs that alternate in memory, as the parts of complex numbers do, in pairs.

Each alone would be scattered lane by lane.
"""

from typing import TypeAlias

from xdsl.dialects import vector
from xdsl.dialects.builtin import DenseArrayBase, i64

from rnnc.dialects.vec import vector_type
from rnnc.lowering.emitter import Value
from rnnc.lowering.launch import Launch
from rnnc.lowering.loops.tiles import Address, Tile

Pairs: TypeAlias = tuple[tuple[int, int], ...]
"""The positions among a kernel's outputs of one, and of the one that lies an element further."""


def interleaved_outputs(launch: Launch) -> Pairs:
    """No output is in two pairs."""
    free = {x: position for position, x in enumerate(launch.outputs)}
    pairs: list[tuple[int, int]] = []
    for x in launch.outputs:
        if x in free and (following := x.through(x.layout, 1)) in free:
            pairs.append((free.pop(x), free.pop(following)))
    return tuple(pairs)


def store_interleaved(tile: Tile, address: Address, first: Value, second: Value) -> bool:
    """Store `first` at `address` and `second` an element further, unless the lanes are unknown."""
    lanes, count = first.lanes, first.lanes if address.lanes is None else address.lanes
    if lanes is None or not isinstance(count, int) or address.stride == 0:
        return False
    run = lanes // 2 if address.stride == 2 and count == lanes and lanes % 2 == 0 else 1
    for start in range(0, count, run):
        mask = [lane + side for lane in range(start, start + run) for side in (0, lanes)]
        types = [vector_type(first.element, len(mask))]
        properties = {"mask": DenseArrayBase.from_list(i64, mask)}
        (zipped,) = tile.sizes.e.create(vector.ShuffleOp, [first, second], types, properties)
        tile.store(zipped, Address(address.offset + start * address.stride, 1, None))
    return True
