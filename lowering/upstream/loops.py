"""The pass from the loops level to upstream dialects alone."""

from dataclasses import dataclass
from typing import Any, cast

from xdsl.context import Context
from xdsl.dialects import func, memref
from xdsl.dialects.builtin import (
    DenseIntOrFPElementsAttr,
    MemRefType,
    ModuleOp,
    TensorType,
    i1,
    i8,
)
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter
from xdsl.utils.hints import isa

from rnnc.dialects import buffer
from rnnc.dialects.upstream.missing import PrefetchOp
from rnnc.dialects.vec import lanes_of, vector_type
from rnnc.lowering.emitter import Emitter, Operand
from rnnc.lowering.emitter.walking import visit
from rnnc.lowering.memory.accesses import ACCESSES
from rnnc.lowering.memory.companions import Companions, add_companions, is_buffer
from rnnc.lowering.upstream.exits import exits_to_returns
from rnnc.lowering.upstream.spelling import respell
from rnnc.rewrites.contract import LOOPS, Contract, Form
from rnnc.support.errors import CompileError
from rnnc.support.regions import blocks_of, defined_by
from rnnc.support.symbols import symbols_of

DIALECTS = {"builtin", "func", "cf", "scf", "vector", "memref", "arith", "math"}


@dataclass(frozen=True)
class ConvertToUpstreamLoopsPass(ModulePass):
    """Leave only `func`, `cf`, `scf`, `vector`, `memref`, `arith` and `math`.

    A buffer is passed whole with an offset, an early exit is a branch to a return, and a boolean in
    memory is an `i8`. The parts of a fork run in turn. The result is still at the loops level.
    """

    name = "convert-to-upstream-loops"
    contract = Contract(
        LOOPS, needs=Form.PLANNED | Form.GUARDED | Form.INDEXED, leaves=Form.EXPORTED
    )

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        _bools_as_bytes(op)
        if any(isinstance(inner, buffer.AdvanceOp) for inner in op.walk()):
            _remove_advances(op)
        respell(op, DIALECTS | {"buffer"})
        for fork, sizes in visit(op, buffer.ForkOp):
            with sizes.e.each(fork.parts, name="part") as part:
                sizes.e.call(fork.callee.string_value(), [*fork.arguments, part, fork.parts])
            Rewriter.erase_op(fork)
        exits_to_returns(op)


def _as_bytes(type: Attribute) -> Attribute:
    return MemRefType(i8, type.shape) if isa(type, MemRefType) and type.element_type == i1 else type


def _bools_as_bytes(module: ModuleOp) -> None:
    """Upstream packs a vector of `i1` into bits, and so a large constant in its text."""
    for op, sizes in visit(module, *ACCESSES):
        e, roles = sizes.e, ACCESSES[type(op)]
        if cast(MemRefType, op.operands[roles.buffer].type).element_type != i1:
            continue
        operands = [e.value(x) for x in op.operands]
        if roles.data is not None:
            operands[roles.data] = e.convert("extui", operands[roles.data], i8)
        types = [vector_type(i8, lanes_of(x.type)) for x in op.results]
        loaded = e.create(type(op), operands, types, op.properties)
        Rewriter.replace_op(op, (), [x.differs(0).ssa for x in loaded])
    for op in list(module.walk()):
        for value in [x for x in defined_by(op) if _as_bytes(x.type) is not x.type]:
            Rewriter.replace_value_with_new_type(value, _as_bytes(value.type))
        if isinstance(op, func.FuncOp):
            ports = (op.function_type.inputs, op.function_type.outputs)
            op.function_type = op.function_type.from_lists(*([*map(_as_bytes, x)] for x in ports))
        elif isinstance(op, memref.GlobalOp) and op.type.element_type == i1:
            op.type = cast(MemRefType, _as_bytes(op.type))
            data = cast(Any, op.initial_value).data
            op.initial_value = DenseIntOrFPElementsAttr(TensorType(i8, op.type.shape), data)


def _offset(e: Emitter, value: SSAValue, known: Companions) -> list[Operand]:
    if isinstance(op := value.owner, buffer.AdvanceOp):
        return [e.value(known[op.source][0]) + op.offset]
    return [known[op.source][0] if isinstance(op, memref.CastOp) else 0]


def _remove_advances(module: ModuleOp) -> None:
    """Upstream forbids a negative index, which a kernel that reads backwards has."""
    offsets = add_companions(module, ["offset"], _offset)
    external = {name for name, op in symbols_of(module).items() if not any(blocks_of(op))}
    for op, sizes in visit(module, *ACCESSES, PrefetchOp, memref.ViewOp, func.CallOp):
        if not isinstance(op, func.CallOp):
            at = 1 + next(i for i, x in enumerate(op.operands) if is_buffer(x))
            op.operands[at] = (sizes.e.value(offsets[op.operands[at - 1]][0]) + op.operands[at]).ssa
        elif op.callee.string_value() in external:
            _expect_whole(op, sizes.e, offsets)
    for op in [op for op in module.walk() if isinstance(op, buffer.AdvanceOp)]:
        op.result.name_hint = None
        Rewriter.replace_op(op, (), [op.source])


def _expect_whole(call: Operation, e: Emitter, offsets: Companions) -> None:
    if any(e.value(offsets[x][0]).constant != 0 for x in call.operands if is_buffer(x)):
        raise CompileError("an external function can only be given a whole buffer", call.location)
