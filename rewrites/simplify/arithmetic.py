"""Identities of arithmetic that hold for every value, -0.0, infinities and NaN included."""

import numpy as np
from xdsl.dialects.builtin import i32
from xdsl.ir import Operation, SSAValue

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import dtype_of, element_type
from rnnc.rewrites.folding import constant_source, splat_value
from rnnc.rewrites.patterns import rule
from rnnc.support.arrays import Array

# For each op, the `rhs` that changes nothing, and whether it may also be the `lhs`.
# Adding +0.0 is not among them: it turns -0.0 into +0.0.
_NEUTRAL: dict[type[Operation], tuple[float, bool]] = {
    prim.AddOp: (-0.0, True),
    prim.SubOp: (0.0, False),
    prim.MulOp: (1, True),
    prim.DivOp: (1, False),
    prim.PowOp: (1, False),
    prim.AndOp: (-1, True),
    prim.OrOp: (False, True),
    prim.XorOp: (False, True),
    prim.ShiftLeftOp: (0, False),
    prim.ShiftRightOp: (0, False),
}


def _is_all(value: SSAValue, number: float, b: Builder) -> bool:
    splat = splat_value(b.tensor(value))
    return splat is not None and splat.tobytes() == np.array(number).astype(splat.dtype).tobytes()


@rule
def drop_neutral_operand(op: prim.ElementwiseOp, b: Builder) -> Tensor | None:
    """x + -0.0, x - 0, x * 1, x / 1, x ^ 1, x and true, x or false -> x"""
    if type(op) not in _NEUTRAL:
        return None
    (neutral, commutes), (lhs, rhs) = _NEUTRAL[type(op)], op.operands
    if _is_all(rhs, neutral, b):
        return b.tensor(lhs)
    return b.tensor(rhs) if commutes and _is_all(lhs, neutral, b) else None


@rule
def square(op: prim.PowOp, b: Builder) -> Tensor | None:
    """x ^ 2 -> x * x"""
    return b.op(prim.MulOp, op.lhs, op.lhs) if _is_all(op.rhs, 2, b) else None


@rule
def cancel_negations(op: prim.NegOp | prim.NotOp, b: Builder) -> Tensor | None:
    """-(-x) -> x, and not not x -> x"""
    inner = op.input.owner
    return b.tensor(inner.input) if isinstance(inner, type(op)) else None


@rule
def known_selection(op: prim.SelectOp, b: Builder) -> Tensor | None:
    """select(true, x, y), select(false, y, x), select(c, x, x) -> x"""
    if op.on_true is op.on_false or _is_all(op.condition, True, b):
        return b.tensor(op.on_true)
    return b.tensor(op.on_false) if _is_all(op.condition, False, b) else None


@rule
def drop_conversion(op: prim.ConvertOp, b: Builder) -> Tensor | None:
    """convert(x) -> x for the type that x has, and narrow(widen(x)) -> x"""
    if element_type(op.input) == op.to:
        return b.tensor(op.input)
    inner = op.input.owner
    if not isinstance(inner, prim.ConvertOp) or element_type(inner.input) != op.to:
        return None
    narrow, wide = dtype_of(op.to), dtype_of(inner.to)
    # NumPy calls it safe to turn an int64 into a float64.
    is_exact = np.can_cast(narrow, wide) and (narrow.kind == "b" or narrow.itemsize < wide.itemsize)
    return b.tensor(inner.input) if is_exact else None


@rule
def reduce_unit_axes(op: prim.ReduceOp, b: Builder) -> Tensor | None:
    """reduce(x) -> reduce(x without the reduced axes of size 1)"""
    x, axes = b.tensor(op.input), op.axes.get_values()
    kept = [axis for axis, size in enumerate(x.shape) if size != 1 or axis not in axes]
    if axes and len(kept) == x.rank:
        return None
    remaining = [position for position, axis in enumerate(kept) if axis in axes]
    return x.transpose(*kept).reduce(op.kind.data, remaining)


def _offset(op: object, b: Builder) -> tuple[SSAValue, Array] | None:
    """`x` and `c`, if `op` is `x + c` or `x - -c` for a constant."""
    if not isinstance(op, prim.AddOp | prim.SubOp) or b.shapes.requirements(op):
        return None
    values = constant_source(b.tensor(op.rhs))
    return None if values is None else (op.lhs, values if isinstance(op, prim.AddOp) else -values)


@rule
def join_offsets(op: prim.AddOp | prim.SubOp, b: Builder) -> Tensor | None:
    """(x + c) + d -> x + (c + d) in int32, such as a bias and the terms of zero points"""
    if element_type(op.result) != i32 or not op.lhs.has_one_use():
        return None
    if not (outer := _offset(op, b)) or not (inner := _offset(op.lhs.owner, b)):
        return None
    (x, c), (_, d) = inner, outer
    is_small = np.broadcast_shapes(c.shape, d.shape) in (c.shape, d.shape)
    return b.tensor(x) + b.constant(np.add(c, d)) if is_small else None
