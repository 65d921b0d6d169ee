"""Says in upstream ops what the ops of `vec` say."""

from collections.abc import Collection, Sequence

from xdsl.dialects import func, math
from xdsl.dialects.builtin import IntegerAttr, ModuleOp, i64
from xdsl.ir import Operation
from xdsl.rewriter import InsertPoint, Rewriter

from rnnc.dialects import vec
from rnnc.dialects.upstream import missing, stand_ins
from rnnc.lowering.emitter import Emitter, Value
from rnnc.lowering.math.dot import dot
from rnnc.lowering.memory.accesses import lanes_touched
from rnnc.support.errors import CompileError
from rnnc.support.registry import OpFunction


def _refuse(op: Operation, e: Emitter) -> Sequence[Value]:
    raise CompileError(f"{op.name} has no equal in MLIR's own dialects", op.location)


upstream = OpFunction(None, otherwise=_refuse)
"""`upstream(op, e)` emits other ops that compute the results of `op`."""


def respell(module: ModuleOp, kept: Collection[str]) -> None:
    """Replace each op that is of none of the dialects `kept`."""
    for function in (op for op in module.ops if isinstance(op, func.FuncOp) and op.body.blocks):
        e = Emitter(InsertPoint.at_start(function.body.blocks[0]))
        # The emitter itself makes ops of `vec`.
        while ours := [op for op in function.walk() if op.dialect_name() not in kept]:
            for op in ours:
                e.builder.insertion_point, e.location = InsertPoint.before(op), op.location
                Rewriter.replace_op(op, (), [x.ssa for x in upstream(op, e)])


def _renamed(
    kind: type[Operation], op: Operation, e: Emitter, **properties: IntegerAttr
) -> list[Value]:
    return e.create(kind, [e.value(x) for x in op.operands], op.result_types, properties)


@upstream.register
def _compare(op: vec.CompareOp, e: Emitter) -> Sequence[Value]:
    kind = stand_ins.CmpfOp if e.value(op.lhs).is_float else stand_ins.CmpiOp
    predicate = IntegerAttr(kind.PREDICATES.index(op.predicate.data), i64)
    return _renamed(kind, op, e, predicate=predicate)


@upstream.register
def _select(op: vec.SelectOp, e: Emitter) -> Sequence[Value]:
    return _renamed(stand_ins.SelectOp, op, e)


@upstream.register
def _convert(op: vec.ConvertOp, e: Emitter) -> Sequence[Value]:
    return _renamed(stand_ins.CONVERSIONS[op.kind.data], op, e)


@upstream.register
def _remainder(op: vec.RemFOp, e: Emitter) -> Sequence[Value]:
    return _renamed(missing.RemfOp, op, e)


@upstream.register
def _sigmoid(op: vec.SigmoidOp, e: Emitter) -> Sequence[Value]:
    return [1.0 / (e.apply(math.ExpOp, -e.value(op.input)) + 1.0)]


@upstream.register
def _dot(op: vec.DotOp, e: Emitter) -> Sequence[Value]:
    return [dot(op.kind.data, *map(e.value, op.operands))]


@upstream.register
def _strided(op: vec.LoadStridedOp | vec.StoreStridedOp, e: Emitter) -> Sequence[Value]:
    operands = [e.value(op.buffer), e.value(op.offset), *lanes_touched(e, op)]
    if isinstance(op, vec.StoreStridedOp):
        return e.create(missing.ScatterOp, [*operands, e.value(op.value)])
    zeros = e.constant(0, *vec.split_type(op.result.type))
    return e.create(missing.GatherOp, [*operands, zeros], op.result_types)
