"""Places every buffer in the caller's workspace, so that native code never allocates.

    | header | top | room of each slot | static arena | dynamic rooms ...

A buffer of static size gets an offset in the arena. One of dynamic size gets a *slot*, whose room
is taken from the top when first needed, and again if it must grow. Buffers that are never live
together share an offset or a slot.
"""

import math
from dataclasses import dataclass
from typing import cast

from xdsl.context import Context
from xdsl.dialects import func
from xdsl.dialects.builtin import IntegerAttr, MemRefType, ModuleOp, UnitAttr, i1, i8, i64
from xdsl.ir import Attribute, Block, Operation
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter

from rnnc.dialects import buffer, prim
from rnnc.dialects.elements import dtype_of
from rnnc.dialects.layout.ops import AccessType
from rnnc.dialects.module import convention, entry
from rnnc.dialects.module.convention import WORKSPACE_ALIGNMENT
from rnnc.dialects.module.target import target_of
from rnnc.dialects.shape_rules import SIZE_LIMIT, static_shape
from rnnc.dialects.symbolic import product
from rnnc.lowering.emitter import INDEX, Emitter, Value, buffer_type
from rnnc.lowering.emitter.sizes import Sizes
from rnnc.lowering.emitter.walking import visit
from rnnc.lowering.memory.workspace import SLOT_BYTES, load_slot, store_slot
from rnnc.rewrites.contract import BUFFERS_OR_LOOPS, Contract, Form
from rnnc.support.errors import CompileError
from rnnc.support.regions import blocks_of
from rnnc.support.symbols import symbol_names


def _aligned(size: int) -> int:
    return -(-size // WORKSPACE_ALIGNMENT) * WORKSPACE_ALIGNMENT


def _element(op: buffer.AllocOp | buffer.ResizeOp) -> Attribute:
    return op.result.type.element_type


def _lifetimes(function: func.FuncOp) -> dict[buffer.AllocOp, tuple[int, float]]:
    """The first and last op that need each buffer. A use in a loop lasts as long as the loop."""
    starts: dict[Operation, int] = {}
    ends: dict[Operation, int] = {}

    def number(op: Operation) -> None:
        starts[op] = len(starts)
        for block in blocks_of(op):
            for inner in block.ops:
                number(inner)
        ends[op] = len(starts) - 1

    def last_use(op: Operation, block: Block) -> float:
        last: float = ends[block.find_ancestor_op_in_block(op) or op]
        for result in op.results:
            if isinstance(result.type, MemRefType | AccessType):
                last = max([last, *(last_use(use.operation, block) for use in result.uses)])
        return last

    number(function)
    return {
        op: (start, math.inf if op.publish else last_use(op, cast(Block, op.parent)))
        for op, start in starts.items()
        if isinstance(op, buffer.AllocOp)
    }


def _first_fit(
    requests: dict[buffer.AllocOp, tuple[int, float, int]],
) -> tuple[dict[Operation, int], int]:
    """An offset for each (start, end, size), the lowest that is free then; and the total size."""
    offsets: dict[Operation, int] = {}
    live: list[tuple[int, int, float]] = []
    total = 0
    for op, (start, end, size) in requests.items():
        live = sorted(entry for entry in live if entry[2] >= start)
        offset = 0
        for low, high, _ in live:
            if offset + size <= low:
                break
            offset = max(offset, high)
        live.append((offset, offset + size, end))
        offsets[op], total = offset, max(total, offset + size)
    return offsets, total


def _is_resized(op: buffer.AllocOp) -> bool:
    return any(isinstance(use.operation, buffer.ResizeOp) for use in op.result.uses)


def _static_bytes(op: buffer.AllocOp) -> int | None:
    shape = static_shape(op.shape.data)
    if shape is None or _is_resized(op):
        return None
    return _aligned(math.prod(shape) * dtype_of(_element(op)).itemsize)


def _reserve_function(name: str, top: int) -> func.FuncOp:
    """The offset of a slot's room of at least `bytes`, or -1 if the workspace is too small."""
    arguments = {"slot": INDEX, "bytes": INDEX, "keep": i1, "workspace": buffer_type(i8)}
    e = Emitter.function(name, arguments)
    slot, wanted, keep, workspace = e.arguments
    offset, room = load_slot(e, slot).named("offset"), load_slot(e, slot + 1).named("room")

    def move(start: Value, size: Value) -> list[Value]:
        with e.each(e.select(keep, room, 0), step=WORKSPACE_ALIGNMENT, name="byte") as i:
            e.store(e.load(workspace, offset + i, WORKSPACE_ALIGNMENT), workspace, start + i)
        for place, value in ((slot, start), (slot + 1, size), (e.value(top), start + size)):
            store_slot(e, place, value)
        return [start]

    def refuse(needed: Value) -> list[Value]:
        store_slot(e, convention.Header.DETAILS[0], needed)
        return [e.constant(-1)]

    def grow() -> list[Value]:
        # Doubling keeps the rooms that a growing buffer leaves behind smaller than itself.
        size = (e.max(wanted, room * 2) + (WORKSPACE_ALIGNMENT - 1) & -WORKSPACE_ALIGNMENT).named(
            "size"
        )
        start = load_slot(e, top).named("top")
        fits = start + size <= load_slot(e, convention.Header.CAPACITY)
        return e.branch(fits, lambda: move(start, size), lambda: refuse(start + size))

    return e.finish(*e.branch(wanted <= room, lambda: [offset], grow))


def _reserve(
    op: buffer.AllocOp | buffer.ResizeOp, sizes: Sizes, function: str, slot: int, byte_limit: int
) -> Value:
    e, count = sizes.e, product(sizes.resolve(op, op.shape).data)
    if not isinstance(count, int):
        message = "a tensor of {} elements is too large"
        limit = min(SIZE_LIMIT, byte_limit // dtype_of(_element(op)).itemsize)
        sizes.insert(prim.CheckOp, margins=[limit - 1 - count], message=message, details=[count])
    keep = e.constant(isinstance(op, buffer.ResizeOp) and bool(op.keep.value.data), i1)
    size = sizes(count * dtype_of(_element(op)).itemsize)
    (offset,) = e.call(function, [slot, size, keep, e.last_argument], [INDEX])
    with e.when(offset < 0):
        e.exit(convention.WORKSPACE_TOO_SMALL)
    return offset


@dataclass(frozen=True)
class PlanMemoryPass(ModulePass):
    """Replace `buffer.alloc` and `buffer.resize` by views of the workspace."""

    name = "plan-memory"
    contract = Contract(BUFFERS_OR_LOOPS, needs=Form.BUFFERIZED, leaves=Form.PLANNED)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if entry.WORKSPACE_BYTES in op.attributes or entry.TENSOR_TYPES not in op.attributes:
            return
        function = entry.entry_function(op)
        lifetimes = _lifetimes(function)
        static = {alloc: size for alloc in lifetimes if (size := _static_bytes(alloc)) is not None}
        offsets, arena_bytes = _first_fit({a: (*lifetimes[a], size) for a, size in static.items()})
        slots, count = _first_fit(
            {a: (*span, 2) for a, span in lifetimes.items() if a not in static}
        )

        top = convention.Header.of(entry.Signature.of(op)).slots
        arena = _aligned((top + 1 + count) * SLOT_BYTES)
        byte_limit = 1 << target_of(op).index_bits - 1
        if arena + arena_bytes >= byte_limit:
            raise CompileError(
                f"the model needs {arena + arena_bytes} bytes, more than the target can address",
                function.location,
            )
        op.attributes[entry.WORKSPACE_BYTES] = IntegerAttr(arena + arena_bytes, i64)
        reserve = symbol_names(op).claim("workspace.reserve")
        if slots:
            op.body.block.add_op(_reserve_function(reserve, top))
            e = Emitter(InsertPoint.at_start(function.body.block), function.location)
            store_slot(e, top, arena + arena_bytes)
            with e.each(top + 1 + count, start=top + 1, name="slot") as slot:
                store_slot(e, slot, 0)

        resized = set(filter(_is_resized, lifetimes))
        # Resizes go first, while they can still see their allocations.
        for kind in (buffer.ResizeOp, buffer.AllocOp):
            for request, sizes in visit(op, kind):
                e = sizes.e
                alloc = request
                if isinstance(request, buffer.ResizeOp):
                    alloc = cast(buffer.AllocOp, request.source.owner)
                if alloc in slots:
                    offset = _reserve(request, sizes, reserve, top + 1 + slots[alloc], byte_limit)
                else:
                    offset = e.constant(arena + offsets[alloc])
                if isinstance(request, buffer.AllocOp) and request.publish is not None:
                    store_slot(e, request.publish.value.data, offset)
                size = sizes(product(sizes.resolve(request, request.shape).data))
                if alloc in resized:
                    width = dtype_of(_element(request)).itemsize
                    size = load_slot(e, top + 2 + slots[alloc]) // width
                view = e.view(e.last_argument, offset, _element(request), size)
                if alloc not in resized:
                    cast(Operation, view.ssa.owner).attributes[buffer.FRESH] = UnitAttr()
                view.ssa.name_hint = request.result.name_hint
                Rewriter.replace_op(request, (), [view.ssa])
