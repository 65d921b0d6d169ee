"""The rules of `convert-to-llvm` for ops that compute a value from values."""

import math as python_math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any, cast

from xdsl.dialects import arith, llvm, math, vector
from xdsl.dialects.builtin import (
    AnyFloat,
    DenseIntOrFPElementsAttr,
    FloatAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    VectorType,
    f16,
    f32,
    f64,
)
from xdsl.ir import Operation, OpResult, SSAValue

from rnnc.dialects import llvm_extra, vec
from rnnc.dialects.elements import is_narrow_float
from rnnc.dialects.upstream import stand_ins
from rnnc.dialects.vec import lane_type, lanes_of
from rnnc.lowering.llvm.instructions import Instructions, Rules
from rnnc.lowering.llvm.types import UnsupportedError, bits_of, llvm_type, with_element

RULES = Rules()

_Function = Callable[..., SSAValue]


def _instruction(kind: type[Operation]) -> _Function:
    def emit(b: Instructions, *operands: SSAValue) -> SSAValue:
        return b.emit(kind, operands)

    return emit


def _intrinsic(name: str) -> _Function:
    def emit(b: Instructions, *operands: SSAValue) -> SSAValue:
        return b.intrinsic(name, *operands)

    return emit


def _extremum(name: str, beats: str, b: Instructions, x: SSAValue, y: SSAValue) -> SSAValue:
    """The maximum or minimum, which is NaN if either operand is; of two zeros, either.

    On x86 a compare and a select make one `maxps`, and `llvm.maximum` makes six instructions.
    """
    if b.target.can("nan-extrema"):
        return b.intrinsic(name, x, y)
    if _is_never_nan(x):
        x, y = y, x
    best = b.select(b.fcmp(beats, y, x), y, x)  # A NaN in x stays.
    if _is_never_nan(y):
        return best
    # Given `y` for the NaN, LLVM would join the two selects, and lose the `maxps`.
    ones = b.integer(-1, with_element(x.type, IntegerType(bits_of(lane_type(x.type)))))
    return b.select(b.fcmp("uno", y, y), b.emit(llvm.BitcastOp, (ones,), x.type), best)


def _is_never_nan(value: SSAValue) -> bool:
    if not isinstance(value, OpResult) or not isinstance(value.op, llvm.ConstantOp):
        return False
    constant = value.op.value
    if isinstance(constant, DenseIntOrFPElementsAttr):
        return not any(map(python_math.isnan, cast(Any, constant).get_values()))
    return not python_math.isnan(constant.value.data)


def _rounded_quotient(step: int, b: Instructions, x: SSAValue, y: SSAValue) -> SSAValue:
    """`x / y`, rounded up if `step` is 1 and down if it is -1."""
    zero = b.integer(0, x.type)
    quotient, remainder = b.emit(llvm.SDivOp, (x, y)), b.emit(llvm.SRemOp, (x, y))
    on_that_side = b.icmp("sge" if step > 0 else "slt", b.emit(llvm.XOrOp, (x, y)), zero)
    moves = b.emit(llvm.AndOp, (b.icmp("ne", remainder, zero), on_that_side))
    return b.emit(llvm.AddOp, (quotient, b.select(moves, b.integer(step, x.type), zero)))


_FUNCTIONS: dict[type[Operation], _Function] = {
    arith.AddiOp: _instruction(llvm.AddOp),
    arith.SubiOp: _instruction(llvm.SubOp),
    arith.MuliOp: _instruction(llvm.MulOp),
    arith.DivSIOp: _instruction(llvm.SDivOp),
    arith.DivUIOp: _instruction(llvm.UDivOp),
    arith.RemSIOp: _instruction(llvm.SRemOp),
    arith.RemUIOp: _instruction(llvm.URemOp),
    arith.FloorDivSIOp: partial(_rounded_quotient, -1),
    arith.CeilDivSIOp: partial(_rounded_quotient, 1),
    arith.AndIOp: _instruction(llvm.AndOp),
    arith.OrIOp: _instruction(llvm.OrOp),
    arith.XOrIOp: _instruction(llvm.XOrOp),
    arith.ShLIOp: _instruction(llvm.ShlOp),
    arith.ShRSIOp: _instruction(llvm.AShrOp),
    arith.ShRUIOp: _instruction(llvm.LShrOp),
    arith.MinSIOp: _intrinsic("smin"),
    arith.MaxSIOp: _intrinsic("smax"),
    arith.MinUIOp: _intrinsic("umin"),
    arith.MaxUIOp: _intrinsic("umax"),
    arith.AddfOp: _instruction(llvm.FAddOp),
    arith.SubfOp: _instruction(llvm.FSubOp),
    arith.MulfOp: _instruction(llvm.FMulOp),
    arith.DivfOp: _instruction(llvm.FDivOp),
    arith.NegfOp: _instruction(llvm.FNegOp),
    arith.MaximumfOp: partial(_extremum, "maximum", "ogt"),
    arith.MinimumfOp: partial(_extremum, "minimum", "olt"),
    math.AbsFOp: _intrinsic("fabs"),
    math.CopySignOp: _intrinsic("copysign"),
    math.SqrtOp: _intrinsic("sqrt"),
    math.FloorOp: _intrinsic("floor"),
    math.CeilOp: _intrinsic("ceil"),
    math.TruncOp: _intrinsic("trunc"),
    math.RoundEvenOp: _intrinsic("roundeven"),
    # `llvm.fma` would call libm on a CPU with no such instruction.
    math.FmaOp: _intrinsic("fmuladd"),
    vector.FMAOp: _intrinsic("fmuladd"),
}


def _numbers(b: Instructions, op: Operation) -> list[SSAValue]:
    """The operands of an op that computes with them."""
    if is_narrow_float(element := lane_type(op.operands[0].type)):
        raise UnsupportedError(f"{element} is only stored: extend it to f32 first")
    return [b[operand] for operand in op.operands]


@RULES.of(*_FUNCTIONS)
def _function(b: Instructions, op: Operation) -> SSAValue:
    return _FUNCTIONS[type(op)](b, *_numbers(b, op))


@RULES.of(arith.MulSIExtendedOp, arith.MulUIExtendedOp)
def _extended_product(b: Instructions, op: Operation) -> list[SSAValue]:
    x, y = _numbers(b, op)
    extend = llvm.SExtOp if isinstance(op, arith.MulSIExtendedOp) else llvm.ZExtOp
    wide = with_element(x.type, IntegerType(2 * bits_of(x.type)))
    product = b.emit(llvm.MulOp, (b.emit(extend, (x,), wide), b.emit(extend, (y,), wide)))
    high = b.emit(llvm.LShrOp, (product, b.integer(bits_of(x.type), wide)))
    return [b.emit(llvm.TruncOp, (half,), x.type) for half in (product, high)]


@RULES.of(arith.ConstantOp)
def _constant(b: Instructions, op: arith.ConstantOp) -> SSAValue | None:
    if isinstance(op.results[0].type, IndexType):
        return None  # It is converted where it is needed.
    value, type = op.value, b.type_of(op.result.type)
    if isinstance(value, DenseIntOrFPElementsAttr):
        if lanes_of(type) is None:
            raise UnsupportedError(f"expected a scalar or a vector, found {op.result.type}")
        if (stored := llvm_type(op.result.type)) != op.result.type:
            value = DenseIntOrFPElementsAttr(cast(VectorType[Any], stored), value.data)
            return b.resized(b.emit(llvm.ConstantOp, (), stored, {"value": value}), type)
    elif isinstance(value, IntegerAttr):
        return b.integer(value.value.data, type)
    elif not isinstance(value, FloatAttr):
        raise UnsupportedError("its value is a resource")
    elif type != op.result.type:
        bits = cast(Any, op.result.type).pack([value.value.data])
        return b.integer(int.from_bytes(bits, "little", signed=True), type)
    return b.emit(llvm.ConstantOp, (), type, {"value": value})


@RULES.of(arith.CmpiOp, stand_ins.CmpiOp)
def _compare_integers(b: Instructions, op: arith.CmpiOp) -> SSAValue:
    return b.icmp(arith.CMPI_COMPARISON_OPERATIONS[op.predicate.value.data], *_numbers(b, op))


@RULES.of(arith.CmpfOp, stand_ins.CmpfOp)
def _compare_floats(b: Instructions, op: arith.CmpfOp) -> SSAValue:
    return b.fcmp(arith.CMPF_COMPARISON_OPERATIONS[op.predicate.value.data], *_numbers(b, op))


@RULES.of(vec.CompareOp)
def _compare_lanes(b: Instructions, op: vec.CompareOp) -> SSAValue:
    compare = b.fcmp if isinstance(lane_type(op.lhs.type), AnyFloat) else b.icmp
    return compare(op.predicate.data, *_numbers(b, op))


@RULES.of(arith.SelectOp, vec.SelectOp, stand_ins.SelectOp)
def _select(b: Instructions, op: Operation) -> SSAValue:
    return b.select(*(b[operand] for operand in op.operands))


_CASTS: dict[type[Operation], type[Operation]] = {
    arith.ExtSIOp: llvm.SExtOp,
    arith.ExtUIOp: llvm.ZExtOp,
    arith.TruncIOp: llvm.TruncOp,
    arith.IndexCastOp: llvm.SExtOp,
    arith.SIToFPOp: llvm.SIToFPOp,
    arith.UIToFPOp: llvm_extra.UIToFPOp,
    arith.FPToSIOp: llvm_extra.FPToSIOp,
    arith.FPToUIOp: llvm_extra.FPToUIOp,
}


@RULES.of(*_CASTS, vec.ConvertOp, *stand_ins.CONVERSIONS.values())
def _cast(b: Instructions, op: Operation) -> SSAValue:
    name = op.kind.data if isinstance(op, vec.ConvertOp) else op.name.removeprefix("arith.")
    kind = vec.SCALAR_CONVERSIONS[name]
    (x,), result = _numbers(b, op), op.results[0].type
    if is_narrow_float(lane_type(result)):
        raise UnsupportedError(f"{lane_type(result)} is only stored: convert to f32 first")
    result = b.type_of(result)
    if kind is arith.IndexCastOp:
        return b.resized(x, result)
    return b.emit(_CASTS[kind], (x,), result)


@RULES.of(arith.BitcastOp, vector.BitcastOp)
def _bitcast(b: Instructions, op: Operation) -> SSAValue:
    x, result = b[op.operands[0]], b.type_of(op.results[0].type)
    return x if result == x.type else b.emit(llvm.BitcastOp, (x,), result)


@RULES.of(arith.ExtFOp, arith.TruncFOp)
def _resize_float(b: Instructions, op: arith.ExtFOp | arith.TruncFOp) -> SSAValue:
    x, source, result = b[op.input], op.input.type, op.result.type
    elements = {lane_type(source), lane_type(result)}
    if elements != {f32, f64} and (elements != {f16, f32} or not b.target.can("convert-f16")):
        raise UnsupportedError(f"the CPU cannot convert {source} to {result}: run expand-math")
    if x.type != source:
        x = b.emit(llvm.BitcastOp, (x,), source)
    x = b.emit(llvm.FPExtOp if bits_of(result) > bits_of(source) else llvm.FPTruncOp, (x,), result)
    return x if b.type_of(result) == result else b.emit(llvm.BitcastOp, (x,), b.type_of(result))


@RULES.of(vector.BroadcastOp)
def _broadcast(b: Instructions, op: vector.BroadcastOp) -> SSAValue:
    x, lanes = b[op.source], lanes_of(b.type_of(op.vector.type)) or 1
    if lanes_of(x.type) is None:
        return b.splat(x, lanes)
    return x if lanes_of(x.type) == lanes else b.shuffle(x, [0] * lanes)


def _static_lane(op: vector.ExtractOp | vector.InsertOp, vector: SSAValue) -> int:
    match op.get_mixed_position():
        case [int(lane)] if 0 <= lane < (lanes_of(vector.type) or 0):
            return lane
        case _:
            raise UnsupportedError("its position is not one constant lane of the vector")


@RULES.of(vector.ExtractOp)
def _extract(b: Instructions, op: vector.ExtractOp) -> SSAValue:
    return b.extract(b[op.vector], _static_lane(op, op.vector))


@RULES.of(vector.InsertOp)
def _insert(b: Instructions, op: vector.InsertOp) -> SSAValue:
    return b.insert(b[op.dest], _static_lane(op, op.dest), b[op.source])


@RULES.of(vector.ShuffleOp)
def _shuffle(b: Instructions, op: vector.ShuffleOp) -> SSAValue:
    if op.v1.type != op.v2.type:
        raise UnsupportedError("its operands differ in length")
    return b.shuffle(b[op.v1], [max(lane, 0) for lane in op.mask.get_values()], b[op.v2])


# For each kind of reduction, the op that combines two integers and the one for two floats.
_COMBINERS: dict[str, tuple[type[Operation] | None, type[Operation] | None]] = {
    "add": (arith.AddiOp, arith.AddfOp),
    "mul": (arith.MuliOp, arith.MulfOp),
    "minsi": (arith.MinSIOp, None),
    "maxsi": (arith.MaxSIOp, None),
    "minui": (arith.MinUIOp, None),
    "maxui": (arith.MaxUIOp, None),
    "and": (arith.AndIOp, None),
    "or": (arith.OrIOp, None),
    "xor": (arith.XOrIOp, None),
    "minimumf": (None, arith.MinimumfOp),
    "maximumf": (None, arith.MaximumfOp),
}


@RULES.of(vector.ReductionOp)
def _reduction(b: Instructions, op: vector.ReductionOp) -> SSAValue:
    """Combine the two halves until one lane, or an odd number of them, is left."""
    kind = _COMBINERS.get(op.kind.data.value, (None, None))[isinstance(op.dest.type, AnyFloat)]
    if kind is None:
        raise UnsupportedError(f"it has no kind '{op.kind.data.value}' for {op.dest.type}")
    combine = partial(_FUNCTIONS[kind], b)
    x, *start = _numbers(b, op)
    lanes = lanes_of(x.type) or 1
    while lanes % 2 == 0 and lanes > 2:
        lanes //= 2
        x = combine(b.shuffle(x, range(lanes)), b.shuffle(x, range(lanes, 2 * lanes)))
    return reduce(combine, start + [b.extract(x, lane) for lane in range(lanes)])
