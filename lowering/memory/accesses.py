"""What each op of the loops level that reads or writes memory touches."""

from typing import NamedTuple

from xdsl.dialects import memref, vector
from xdsl.dialects.builtin import i1
from xdsl.ir import Operation

from rnnc.dialects import vec
from rnnc.dialects.upstream.missing import GatherOp, ScatterOp
from rnnc.lowering.emitter import INDEX, Emitter, Value


class Roles(NamedTuple):
    """Positions among the operands. An op with a result reads, and any other writes."""

    buffer: int
    """The offset comes next."""
    data: int | None = None
    """What is stored, or what the idle lanes of a load hold."""
    mask: int | None = None


ACCESSES: dict[type[Operation], Roles] = {
    **dict.fromkeys((memref.LoadOp, vector.LoadOp, vec.LoadStridedOp), Roles(0)),
    **dict.fromkeys((memref.StoreOp, vector.StoreOp, vec.StoreStridedOp), Roles(1, data=0)),
    **dict.fromkeys((vector.MaskedLoadOp, vector.MaskedStoreOp), Roles(0, data=3, mask=2)),
    **dict.fromkeys((GatherOp, ScatterOp), Roles(0, data=4, mask=3)),
}


def lanes_touched(e: Emitter, op: Operation) -> tuple[Value, Value]:
    """How far each lane lies from the op's offset, and whether it is active."""
    roles = ACCESSES[type(op)]
    lanes = e.value(op.results[0] if roles.data is None else op.operands[roles.data]).lanes
    mask = e.constant(True, i1, lanes) if roles.mask is None else e.value(op.operands[roles.mask])
    if lanes is None:
        return e.constant(0), mask
    if isinstance(op, GatherOp | ScatterOp):
        return e.convert("index_cast", op.indices, INDEX), mask
    if isinstance(op, vec.LoadStridedOp | vec.StoreStridedOp):
        return e.iota(lanes) * op.stride, mask if op.count is None else e.mask(op.count, lanes)
    return e.iota(lanes), mask
