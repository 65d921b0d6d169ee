"""The loop over a scan's steps, with the parts and the prefetches that `tile-scans` asks for."""

from collections.abc import Generator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import cast

from xdsl.dialects import scf
from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Block, Operation, Region

from rnnc.dialects import buffer, prim
from rnnc.dialects.elements import dtype_of
from rnnc.dialects.size_syntax import SizesAttr
from rnnc.dialects.symbolic import Size, maximum
from rnnc.lowering.bufferize.bufferizer import Bufferizer
from rnnc.lowering.emitter import INDEX
from rnnc.lowering.launch import Access
from rnnc.targets import LINE_BYTES

_LONG_ROW_BYTES = 1024


def each_step(b: Bufferizer, op: prim.ScanOp) -> AbstractContextManager[Size]:
    if op.parts is None:
        return b.each(op.step_count(b.shapes), "time")
    return _in_parts(b, op, op.parts)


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


def prefetch_rows(b: Bufferizer, op: prim.ScanOp, tensors: Sequence[Access], time: Size) -> None:
    if op.prefetch is not None:
        for rows in dict.fromkeys(tensors):
            _prefetch(b, rows, time, op.prefetch.value.data * (-1 if op.reverse.value.data else 1))


def _prefetch(b: Bufferizer, rows: Access, time: Size, ahead: int) -> None:
    """The hardware follows rows that lie end to end, or are long, by itself."""
    width, row = dtype_of(rows.element).itemsize, rows.at(0, time)
    match row.layout.leaves:
        case ((int(count), 1),) if count != rows.strides[0] and count * width <= _LONG_ROW_BYTES:
            for start in range(0, count, LINE_BYTES // width):
                b.e.prefetch(row.buffer, b.sizes(row.offset + ahead * rows.strides[0] + start))
        case _:
            pass
