"""The rules of `convert-to-llvm` for common upstream ops that only others' passes bring in."""

from functools import reduce

from xdsl.dialects import arith, llvm, math, memref, ub
from xdsl.dialects.builtin import i1, i32, i64
from xdsl.ir import Operation, SSAValue

from rnnc.dialects.upstream import missing
from rnnc.dialects.vec import lanes_of, vector_type
from rnnc.lowering.llvm.instructions import Instructions, Rules
from rnnc.lowering.llvm.memory import indexed_access, place_of
from rnnc.lowering.llvm.types import POINTER, UnsupportedError, bits_of, llvm_type, memory_type

RULES = Rules()

_MAX_STACK_BYTES = 1 << 14


def _lanes(value: SSAValue) -> range:
    return range(lanes_of(llvm_type(value.type)) or 1)


@RULES.of(missing.PrefetchOp)
def _prefetch(b: Instructions, op: missing.PrefetchOp) -> None:
    hints = (abs(x.value.data) for x in (op.is_write, op.locality, op.is_data))
    operands = [place_of(b, op.memref, op.index).address, *(b.integer(x, i32) for x in hints)]
    b.call_intrinsic("llvm.prefetch.p0", operands, ())


@RULES.of(memref.AllocaOp)
def _alloca(b: Instructions, op: memref.AllocaOp) -> SSAValue:
    element, count = memory_type(op.memref.type), op.memref.type.element_count()
    if op.operands or count * bits_of(element) > 8 * _MAX_STACK_BYTES:
        raise UnsupportedError(f"its size must be static, and at most {_MAX_STACK_BYTES} bytes")
    alignment = 64 if op.alignment is None else op.alignment.value.data
    # In a loop, LLVM would take more of the stack at every step.
    return b.at_entry(llvm.AllocaOp(b.integer(count, i64), element, alignment), POINTER)


@RULES.of(missing.GatherOp, missing.ScatterOp)
def _indexed(b: Instructions, op: missing.GatherOp | missing.ScatterOp) -> SSAValue | None:
    indices = b.resized(b[op.indices], vector_type(b.index, len(_lanes(op.indices))))
    return indexed_access(b, op, op.base, op.offset, indices, b[op.mask], op.value)


@RULES.of(missing.ConstantMaskOp)
def _constant_mask(b: Instructions, op: missing.ConstantMaskOp) -> SSAValue:
    count = op.mask_dim_sizes.get_values()[0]
    return b.integer(tuple(int(lane < count) for lane in _lanes(op.result)), op.result.type)


@RULES.of(missing.StepOp)
def _step(b: Instructions, op: missing.StepOp) -> SSAValue:
    return b.integer(tuple(_lanes(op.result)), b.type_of(op.result.type))


@RULES.of(ub.PoisonOp)
def _poison(b: Instructions, op: ub.PoisonOp) -> SSAValue:
    return b.integer(None, b.type_of(op.results[0].type))


@RULES.of(missing.FromElementsOp)
def _from_elements(b: Instructions, op: missing.FromElementsOp) -> SSAValue:
    empty = b.integer(None, b.type_of(op.result.type))
    return reduce(lambda x, i: b.insert(x, i, b[op.elements[i]]), _lanes(op.result), empty)


@RULES.of(missing.ToElementsOp)
def _to_elements(b: Instructions, op: missing.ToElementsOp) -> list[SSAValue]:
    return [b.extract(b[op.source], lane) for lane in _lanes(op.source)]


@RULES.of(missing.ExtractStridedSliceOp)
def _slice(b: Instructions, op: missing.ExtractStridedSliceOp) -> SSAValue:
    start, stride = (x.data[0].value.data for x in (op.offsets, op.strides))
    lanes = [start + lane * stride for lane in _lanes(op.result)]
    if not set(lanes) <= set(_lanes(op.source)):
        raise UnsupportedError("it reaches past its vector")
    return b.shuffle(b[op.source], lanes)


@RULES.of(missing.IndexCastUIOp)
def _unsigned_index(b: Instructions, op: missing.IndexCastUIOp) -> SSAValue:
    x, result = b[op.input], b.type_of(op.result.type)
    kind = llvm.ZExtOp if bits_of(result) > bits_of(x.type) else llvm.TruncOp
    return x if result == x.type else b.emit(kind, (x,), result)


@RULES.of(math.AbsIOp)
def _absolute(b: Instructions, op: Operation) -> SSAValue:
    return b.intrinsic("abs", b[op.operands[0]], b.integer(0, i1))


@RULES.of(arith.MaxnumfOp, arith.MinnumfOp)
def _number_extremum(b: Instructions, op: arith.MaxnumfOp | arith.MinnumfOp) -> SSAValue:
    """The other operand where one is NaN. LLVM's intrinsic may call libm."""
    x, y = b[op.lhs], b[op.rhs]
    best = b.select(b.fcmp("ogt" if isinstance(op, arith.MaxnumfOp) else "olt", y, x), y, x)
    return b.select(b.fcmp("uno", x, x), y, best)
