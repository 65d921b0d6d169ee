"""The rules of `convert-to-linalg` for the ops that compute."""

import functools
from collections.abc import Sequence

from xdsl.dialects.builtin import i64
from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineExpr

from rnnc.dialects import prim
from rnnc.dialects.elements import compute_type, element_type, stored_type
from rnnc.dialects.prim.reductions import identity
from rnnc.lowering.elementwise.expansions import (
    emit_conversion,
    emit_elementwise,
    emit_reduction_step,
    emit_sorts_before,
)
from rnnc.lowering.emitter import Value
from rnnc.lowering.upstream.linalg.converter import Converter, convert, loops, whole


@convert.register
def elementwise(op: prim.ElementwiseOp, c: Converter) -> list[Value]:
    inputs, output = [whole(c[x]) for x in op.operands], whole(c.empty_like(op.result))
    return [c.generic(inputs, output, lambda x: emit_elementwise(c.e, op, x[:-1]))]


def _reduction(
    op: Operation,
    c: Converter,
    kind: str,
    inputs: Sequence[tuple[SSAValue, Sequence[AffineExpr]]],
    kept: Sequence[AffineExpr],
) -> list[Value]:
    """Of the products of `inputs`. A 16-bit float is gathered in float32."""
    e, (result,) = c.e, op.results
    element = element_type(result)
    wide = compute_type(element)

    def step(x: list[Value]) -> Value:
        factors = (
            emit_conversion(e, a, element_type(source), wide)
            for a, (source, _) in zip(x, inputs, strict=False)
        )
        return emit_reduction_step(e, kind, wide, x[-1], functools.reduce(Value.__mul__, factors))

    start = c.full(c.shape(result), e.constant(identity(kind, wide), stored_type(wide)))
    total = c.generic([(c[x], at) for x, at in inputs], (start, kept), step)
    if wide == element:
        return [total]
    narrow = whole(c.empty_like(result))
    return [c.generic([whole(total)], narrow, lambda x: emit_conversion(e, x[0], wide, element))]


@convert.register
def reduce(op: prim.ReduceOp, c: Converter) -> list[Value]:
    axes = range(len(c.shapes.shape(op.input)))
    kept = loops(*(axis for axis in axes if axis not in op.axes.get_values()))
    return _reduction(op, c, op.kind.data, [(op.input, loops(*axes))], kept)


@convert.register
def contract(op: prim.ContractOp, c: Converter) -> list[Value]:
    letters = list(dict.fromkeys(op.labels[2] + op.labels[0]))
    lhs, rhs, kept = (loops(*map(letters.index, part)) for part in op.labels)
    return _reduction(op, c, "sum", [(op.lhs, lhs), (op.rhs, rhs)], kept)


@convert.register
def argsort(op: prim.ArgsortOp, c: Converter) -> list[Value]:
    """Upstream has no sort, so each element counts those before it, in quadratic time."""
    e, last = c.e, len(c.shapes.shape(op.input)) - 1
    own, other = loops(*range(last + 1)), loops(*range(last), last + 1)
    precedes = functools.partial(emit_sorts_before, e, op)

    def count(operands: list[Value]) -> Value:
        x, y, before = operands
        is_before = precedes(y, x) | (~precedes(x, y) & (c.index(last + 1) < c.index(last)))
        return before + e.convert("extui", is_before, i64)

    def find(operands: list[Value]) -> Value:
        place, found = operands
        wanted, index = (e.convert("index_cast", c.index(d), i64) for d in (last, last + 1))
        return e.select(place.equals(wanted), index, found)

    x, zeros = c[op.input], c.full(c.shape(op.result), e.constant(0, i64))
    places = c.generic([(x, own), (x, other)], (zeros, own), count)
    return [c.generic([(places, other)], (zeros, own), find)]
