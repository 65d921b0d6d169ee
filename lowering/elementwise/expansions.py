"""What the elementwise ops and the reductions of `prim` mean at the loops level.

Types of `prim` carry signedness, and values here do not. No formula traps or gives poison on any
operand, so the inactive lanes of a vector may hold anything.
"""

from collections.abc import Sequence

import numpy as np
from xdsl.dialects import arith, math
from xdsl.dialects.builtin import f64, i1, i32, i64
from xdsl.ir import Attribute, Operation

from rnnc.dialects import prim, vec
from rnnc.dialects.elements import (
    compute_type,
    dtype_of,
    element_type,
    is_bool,
    is_float,
    is_narrow_float,
    is_unsigned,
    largest_finite,
    stored_type,
)
from rnnc.dialects.prim.reductions import REDUCTIONS
from rnnc.dialects.shape_rules import SIZE_LIMIT
from rnnc.lowering.emitter import INDEX, Emitter, Operand, Value
from rnnc.support.errors import CompileError
from rnnc.support.registry import OpFunction

_REDUCTION_OF: dict[type[Operation], str] = {op: kind for kind, op in REDUCTIONS.items()}


def _lanewise(op: prim.ElementwiseOp, e: Emitter, *operands: Value) -> Value:
    if op.LANEWISE is None:
        raise CompileError(f"{op.name} has no lowering to loops", op.location)
    return e.apply(op.LANEWISE, *operands)


expansion = OpFunction(None, otherwise=_lanewise)
"""`expansion(op, e, *operands)` emits `op`. None of the values is a narrow float."""


def emit_elementwise(e: Emitter, op: prim.ElementwiseOp, operands: Sequence[Operand]) -> Value:
    """`op` on scalars or vectors; a scalar beside a vector is broadcast."""
    types = [element_type(operand) for operand in op.operands]
    values = [e.value(x, stored_type(type)) for x, type in zip(operands, types, strict=True)]
    if isinstance(op, prim.SelectOp):
        return e.select(*values)
    if isinstance(op, prim.ConvertOp):
        return emit_conversion(e, values[0], types[0], op.to)
    result = expansion(op, e, *(_widened(e, x) for x in values))
    return e.convert("truncf", result, element_type(op.result)) if result.is_float else result


def emit_reduction_step(e: Emitter, kind: str, element: Attribute, a: Value, b: Value) -> Value:
    """Combine two values by a `kind` of `prim.reduce`. Neither is a 16-bit float."""
    if kind in ("sum", "product"):
        return a + b if kind == "sum" else a * b
    if _orders_unsigned(element):
        return e.binary(arith.MaxUIOp if kind == "max" else arith.MinUIOp, a, b)
    return e.max(a, b) if kind == "max" else e.min(a, b)


def emit_horizontal_reduction(e: Emitter, kind: str, element: Attribute, x: Value) -> Value:
    """Combine the lanes of `x` by a `kind` of `prim.reduce`."""
    order = "imumf" if x.is_float else "ui" if _orders_unsigned(element) else "si"
    return e.reduce({"sum": "add", "product": "mul"}.get(kind, kind + order), x)


def emit_sorts_before(e: Emitter, op: prim.ArgsortOp, a: Value, b: Value) -> Value:
    """Whether the key `a` comes strictly before `b`. NaN is greatest."""
    a, b = (_widened(e, x) for x in ((b, a) if op.descending.value.data else (a, b)))
    if a.is_float:
        return e.compare("ult", a, b) & e.compare("ord", a, a)
    return e.compare("ult" if _orders_unsigned(element_type(op.input)) else "slt", a, b)


def emit_conversion(e: Emitter, x: Value, source: Attribute, to: Attribute) -> Value:
    """`prim.convert` from the element type `source`."""
    if source == to:
        return e.convert("truncf", x, to) if x.is_float else x
    x = _widened(e, x)
    if is_bool(to):
        return x.differs(0)
    if x.is_float and not is_float(to):
        return _saturate(e, x, to)
    if not x.is_float and is_float(to):
        x = _as_float(e, x, source, to)
    grows = x.element == i1 or dtype_of(to).itemsize > dtype_of(x.element).itemsize
    if x.is_float:
        return e.convert("extf" if grows else "truncf", x, to)
    extension = "extui" if _orders_unsigned(source) else "extsi"
    return e.convert(extension if grows else "trunci", x, stored_type(to))


def emit_index(e: Emitter, x: Value, element: Attribute) -> Value:
    """An integer as `prim.item` reads it."""
    wide = emit_conversion(e, x, element, i64)
    if is_unsigned(element):
        wide = e.select(wide < 0, SIZE_LIMIT, wide)
    return e.convert("index_cast", e.max(e.min(wide, SIZE_LIMIT), -SIZE_LIMIT), INDEX)


def _as_float(e: Emitter, x: Value, source: Attribute, to: Attribute) -> Value:
    """The integer `x` as a float that rounds to `to` as `x` itself does."""
    kind, size = "uitofp" if _orders_unsigned(source) else "sitofp", dtype_of(source).itemsize
    # Rounding to float32 first is harmless where that is exact, or `to` overflows anyway.
    if not is_narrow_float(to) or size <= 2 or largest_finite(to) < 2**24:
        return e.convert(kind, x, compute_type(to))
    wide = e.convert(kind, x, f64)
    if size < 8:
        return wide
    # One bit stands for the eleven that a float64 may have no room for.
    sticky = e.convert(kind, (x | ((x & 0x7FF) + 0x7FF)) & ~0x7FF, f64)
    return e.select(e.apply(math.AbsFOp, wide) < 2.0**53, wide, sticky)


def _orders_unsigned(element: Attribute) -> bool:
    return is_unsigned(element) or is_bool(element)


def _widened(e: Emitter, x: Value) -> Value:
    return e.convert("extf", x, compute_type(x.element))


@expansion.register
def _negate(op: prim.NegOp | prim.NotOp, e: Emitter, x: Value) -> Value:
    return -x if isinstance(op, prim.NegOp) else ~x


@expansion.register
def _absolute(op: prim.AbsOp, e: Emitter, x: Value) -> Value:
    if x.is_float:
        return e.apply(math.AbsFOp, x)
    return x if is_unsigned(element_type(op.input)) else e.max(x, -x)


@expansion.register
def _combine(op: prim.AddOp | prim.MulOp | prim.MaxOp | prim.MinOp, e: Emitter, *x: Value) -> Value:
    return emit_reduction_step(e, _REDUCTION_OF[type(op)], element_type(op.lhs), *x)


@expansion.register
def _multiply_add(op: prim.FmaOp, e: Emitter, *x: Value) -> Value:
    return e.fma(*x)


@expansion.register
def _subtract(op: prim.SubOp, e: Emitter, a: Value, b: Value) -> Value:
    return a - b


@expansion.register
def _compare(op: prim.CompareOp, e: Emitter, a: Value, b: Value) -> Value:
    name = op.predicate.data
    if a.is_float:
        name = "une" if name == "ne" else f"o{name}"
    elif name not in ("eq", "ne"):
        name = f"u{name}" if _orders_unsigned(element_type(op.lhs)) else f"s{name}"
    return e.compare(name, a, b)


@expansion.register
def _divide(op: prim.DivOp | prim.RemOp, e: Emitter, a: Value, b: Value) -> Value:
    unsigned, remainder = is_unsigned(element_type(op.lhs)), isinstance(op, prim.RemOp)
    if a.is_float:
        return e.apply(vec.RemFOp, a, b) if remainder else a / b
    # The CPU traps on a divisor of 0, and on the lowest integer over -1. 1 stands in for both.
    by_zero = b.equals(0)
    by_minus_one = e.constant(False, i1) if unsigned else b.equals(-1)
    divisor = e.select(by_zero | by_minus_one, 1, b)
    if remainder:
        return e.binary(arith.RemUIOp if unsigned else arith.RemSIOp, a, divisor)
    quotient = e.binary(arith.DivUIOp if unsigned else arith.DivSIOp, a, divisor)
    if by_minus_one.constant != 0:
        quotient = e.select(by_minus_one, -quotient, quotient)
    return e.select(by_zero, 0, quotient)


@expansion.register
def _shift(op: prim.ShiftLeftOp | prim.ShiftRightOp, e: Emitter, x: Value, places: Value) -> Value:
    element = element_type(op.lhs)
    most = 8 * dtype_of(element).itemsize - 1
    # A shift by more than that is poison.
    bounded = e.binary(arith.MinUIOp, places, most)
    if isinstance(op, prim.ShiftRightOp) and not is_unsigned(element):
        return x >> bounded
    kind = arith.ShLIOp if isinstance(op, prim.ShiftLeftOp) else arith.ShRUIOp
    return e.select(bounded.equals(places), e.binary(kind, x, bounded), 0)


@expansion.register
def _power(op: prim.PowOp, e: Emitter, x: Value, y: Value) -> Value:
    """The exponents that norms and activations use need no logarithm."""
    x = e.broadcast(x, y.lanes)
    match y.constant:
        case 2.0:
            return x * x
        case 3.0:
            return x * x * x
        case 0.5:
            root = e.apply(math.AbsFOp, e.apply(math.SqrtOp, x))
            return e.select(x.equals(-np.inf), np.inf, root)
        case _:
            return e.apply(math.PowFOp, x, y)


def _saturate(e: Emitter, x: Value, to: Attribute) -> Value:
    """Round towards zero into the range of the integer type `to`; NaN gives 0."""
    limits = np.iinfo(dtype_of(to))
    if limits.bits <= 16:  # Its ends are floats, and every CPU converts to 32 bits.
        inside = e.min(e.max(x, float(limits.min)), float(limits.max))
        wide = e.convert("fptosi", e.select(x.equals(x), inside, 0.0), i32)
        return e.convert("trunci", wide, stored_type(to))
    beyond = float(limits.max + 1)  # A power of two, so that it is exact.
    inside = e.select(x < beyond, e.max(x, float(limits.min)), 0.0)
    integer = e.convert("fptoui" if is_unsigned(to) else "fptosi", inside, stored_type(to))
    return e.select(x >= beyond, limits.max, integer)
