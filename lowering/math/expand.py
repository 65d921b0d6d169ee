"""The pass that removes the functions for which a CPU has no instruction."""

from dataclasses import dataclass
from functools import partial

from xdsl.context import Context
from xdsl.dialects import arith, func, math
from xdsl.dialects.builtin import ModuleOp, SymbolRefAttr, UnitAttr, f16, f32, f64
from xdsl.ir import Attribute, Operation
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

from rnnc.dialects import vec
from rnnc.dialects.elements import is_narrow_float
from rnnc.dialects.llvm_extra import ALWAYS_INLINE, LIBM_PREFIX
from rnnc.dialects.module.target import target_of
from rnnc.dialects.upstream.stand_ins import CONVERSIONS
from rnnc.dialects.vec import SCALAR_CONVERSIONS, lane_type, lanes_of
from rnnc.lowering.emitter import Emitter, Value
from rnnc.lowering.llvm.types import mangled
from rnnc.lowering.math import rounding
from rnnc.lowering.math.common import FORMULAS, Formula
from rnnc.lowering.math.dot import dot
from rnnc.rewrites.contract import BUFFERS_OR_LOOPS, Contract, Form
from rnnc.support.locations import named
from rnnc.support.names import UniqueNames
from rnnc.support.symbols import symbols_of

_ROUNDINGS: dict[type[Operation], Formula] = {
    math.RoundEvenOp: rounding.round_even,
    math.FloorOp: rounding.floor,
    math.CeilOp: rounding.ceil,
    math.TruncOp: rounding.trunc,
}
_RESIZES = (arith.ExtFOp, arith.TruncFOp)
_TO_FLOAT: dict[type[Operation], str] = {
    op: kind
    for kind in ("sitofp", "uitofp")
    for op in (SCALAR_CONVERSIONS[kind], CONVERSIONS[kind])
}


@dataclass(frozen=True)
class ExpandMathPass(ModulePass):
    """Replace each elementary function by a call of a shared, always inlined, formula.

    Rounding, conversions of 16-bit floats and `vec.dot` are expanded only if the target needs it.
    """

    name = "expand-math"
    contract = Contract(BUFFERS_OR_LOOPS, needs=Form.LOOPED, leaves=Form.EXPANDED)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        _Expander(op).expand_inside(op)


def _by_way_of_f64(kind: str, to: Attribute, x: Value) -> Value:
    return x.emitter.convert("truncf", x.emitter.convert(kind, x, f64), to)


class _Expander:
    def __init__(self, module: ModuleOp):
        self._module = module
        self._target = target_of(module)
        self._taken = set(symbols_of(module))
        self._candidates = {*FORMULAS, *_ROUNDINGS, *_RESIZES, *_TO_FLOAT, vec.DotOp}
        self._names = UniqueNames(*self._taken)
        self._helpers: dict[tuple[str, Attribute, Attribute], SymbolRefAttr] = {}

    def expand_inside(self, root: Operation) -> None:
        for op in [op for op in root.walk() if type(op) in self._candidates]:
            if (formula := self._formula(op)) is None:
                continue
            call = func.CallOp.create(
                operands=op.operands,
                result_types=op.result_types,
                properties={"callee": self._helper(op, formula)},
                location=op.location,
            )
            call.results[0].name_hint = op.results[0].name_hint
            Rewriter.replace_op(op, call)

    def _formula(self, op: Operation) -> Formula | None:
        """How to compute `op`, or `None` to leave it to `convert-to-llvm`."""
        kind = type(op)
        source, result = lane_type(op.operands[0].type), lane_type(op.results[0].type)
        if isinstance(op, vec.DotOp):
            return self._dot(op.kind.data, lanes_of(op.result.type) or 1)
        if kind in _TO_FLOAT and is_narrow_float(result):
            # MLIR's canonicalizer drops the float32 in between.
            return partial(_by_way_of_f64, _TO_FLOAT[kind], result)
        if kind in _RESIZES:
            if self._target.can("convert-f16") and {source, result} == {f16, f32}:
                return None
            if is_narrow_float(source) and result in (f32, f64):
                return partial(rounding.extend, to=result)
            if source in (f32, f64) and is_narrow_float(result):
                return partial(rounding.truncate, to=result)
            return None
        if source not in (f32, f64):
            return None
        if kind in _ROUNDINGS:
            return None if self._target.can("round") else _ROUNDINGS[kind]
        formula = FORMULAS[kind][source == f64]
        return partial(self._call_libm, formula) if isinstance(formula, str) else formula

    def _helper(self, op: Operation, formula: Formula) -> SymbolRefAttr:
        role = op.kind.data if isinstance(op, vec.DotOp) else op.name.partition(".")[2]
        key = (role, op.operands[0].type, op.results[0].type)
        if key not in self._helpers:
            types = dict.fromkeys(map(mangled, key[1:]))
            name = self._names.claim(".".join((role, *types)))
            e = Emitter.function(
                name, dict(zip("xyz", op.operand_types, strict=False)), named(role)
            )
            function = e.finish(formula(*e.arguments).named("result"))
            function.attributes[ALWAYS_INLINE] = UnitAttr()
            self._module.body.block.add_op(function)
            self._helpers[key] = SymbolRefAttr(name)
            self.expand_inside(function)
        return self._helpers[key]

    def _dot(self, kind: str, lanes: int) -> Formula:
        """The exporter defines the target's instructions as a function."""
        kinds = (kind, kind.removesuffix(".symmetric"))
        own = next((x for x in self._target.dot_products(lanes) if x.kind in kinds), None)
        return partial(dot, kind) if own is None else partial(self._call_external, own.symbol)

    def _call_external(self, symbol: str, *operands: Value) -> Value:
        types = [operand.type for operand in operands]
        if symbol not in self._taken:
            self._taken.add(symbol)
            self._module.body.block.add_op(func.FuncOp.external(symbol, types, types[:1]))
        return operands[0].emitter.call(symbol, operands, types[:1])[0]

    def _call_libm(self, name: str, *operands: Value) -> Value:
        symbol, e, result = LIBM_PREFIX + name, operands[0].emitter, operands[0]
        if result.lanes is None:
            return self._call_external(symbol, *operands)
        for lane in range(result.lanes):
            scalars = [e.lane(operand, lane) for operand in operands]
            result = e.with_lane(result, lane, self._call_external(symbol, *scalars))
        return result
