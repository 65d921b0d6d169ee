"""`outline-parts`: a loop whose rounds are independent becomes a function that threads share."""

import math
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects import arith, memref, scf
from xdsl.dialects.builtin import ModuleOp, SymbolRefAttr
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import IsTerminator, is_side_effect_free

from rnnc.dialects import buffer, kernel
from rnnc.dialects.elements import dtype_of
from rnnc.dialects.layout.ops import AccessOp
from rnnc.dialects.module.convention import WORKSPACE_ALIGNMENT
from rnnc.dialects.shape_rules import static_shape
from rnnc.dialects.upstream.missing import PrefetchOp
from rnnc.lowering.emitter import INDEX, Emitter
from rnnc.lowering.emitter.sizes import Sizes
from rnnc.rewrites.contract import BUFFERS, Contract, Form
from rnnc.support.locations import source_name
from rnnc.support.names import identifier
from rnnc.support.regions import read_by
from rnnc.support.symbols import symbol_names

_REGISTER_BYTES = 512
"""A buffer up to this size goes on the stack, from where LLVM takes it into registers."""


def _can_move(op: Operation) -> bool:
    """Only the entry function can fail, or take room whose size is not known."""
    if isinstance(op, buffer.AllocOp):
        return static_shape(op.shape.data) is not None and op.publish is None
    if isinstance(op, AccessOp):  # On a 32-bit machine, a dynamic size is checked.
        return static_shape(op.layout.data.sizes) is not None
    is_work = isinstance(op, kernel.LaunchOp | scf.ForOp | scf.IfOp | PrefetchOp)
    return is_work or op.has_trait(IsTerminator) or is_side_effect_free(op)


def _make_private(alloc: buffer.AllocOp, loop: scf.ForOp, outside: Sizes) -> None:
    """Give each part a buffer of its own."""
    e, element = Emitter(InsertPoint.before(alloc), alloc.location), alloc.result.type.element_type
    count, width = math.prod(static_shape(alloc.shape.data) or ()), dtype_of(element).itemsize
    if 0 < count * width <= _REGISTER_BYTES:
        (room,) = e.insert(memref.AllocaOp.get(element, shape=[count]))
        (own,) = e.create(memref.CastOp, [room], [alloc.result.type])
    else:
        # No two parts write to one cache line.
        count += -count % (WORKSPACE_ALIGNMENT // width)
        shape = [outside.symbol_for(loop.ub, signed=False), count]
        (room,) = outside.insert(buffer.AllocOp, [alloc.result.type], shape=shape)
        own = e.advance(room, e.value(loop.body.block.args[0]) * count)
    room.ssa.name_hint = alloc.result.name_hint
    Rewriter.replace_op(alloc, (), [own.ssa])


def _outline(loop: scf.ForOp, name: str, sizes: Sizes) -> Operation:
    for alloc in [op for op in loop.walk() if isinstance(op, buffer.AllocOp)]:
        _make_private(alloc, loop, sizes)
    *ops, _ = loop.body.block.ops
    (part,) = loop.body.block.args
    read = dict.fromkeys(x for op in ops for x in read_by(op) if not loop.is_ancestor(x.owner))
    given = [x for x in read if not isinstance(x.owner, arith.ConstantOp)]
    types = {f"given{i}": x.type for i, x in enumerate(given)} | {"part": INDEX, "parts": INDEX}
    e = Emitter.function(name, types, loop.location)
    inside = dict[SSAValue, SSAValue](
        zip((*given, part), (x.ssa for x in e.arguments), strict=False)
    )
    for x in read:
        if isinstance(x.owner, arith.ConstantOp):
            e.insert(x.owner.clone(inside))
        inside[x].name_hint = x.name_hint or inside[x].name_hint
    for op in ops:
        op.detach()
        e.builder.insert(op)
        for inner in op.walk():
            inner.operands = [inside.get(x, x) for x in inner.operands]
    if sizes.e.value(loop.ub).constant == 1:
        sizes.e.call(name, [*given, 0, 1])
    else:
        sizes.insert(buffer.ForkOp, arguments=given, parts=loop.ub, callee=SymbolRefAttr(name))
    Rewriter.erase_op(loop)
    return e.finish()


@dataclass(frozen=True)
class OutlinePartsPass(ModulePass):
    """Make a function of the body of each loop over parts, and call it or fork it.

    Each part gets buffers of its own: the small ones on the stack, where they become registers.
    A loop that can fail stays as it is, and its parts run in turn.
    """

    name = "outline-parts"
    contract = Contract(BUFFERS, needs=Form.BUFFERIZED)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        names = symbol_names(op)
        for loop in [x for x in op.walk() if buffer.PARTS in x.attributes]:
            if isinstance(loop, scf.ForOp) and all(map(_can_move, loop.body.walk())):
                name = names.claim(f"{identifier(source_name(loop.location) or 'scan')}.tiles")
                sizes = Sizes(Emitter(InsertPoint.before(loop), loop.location))
                op.body.block.add_op(_outline(loop, name, sizes))
