"""Finds the narrow numbers behind a tensor, through whatever only moves its elements."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from xdsl.dialects.builtin import i8
from xdsl.ir import Attribute, Operation
from xdsl.rewriter import InsertPoint

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import dtype_of
from rnnc.dialects.kernel import widens
from rnnc.dialects.quant import ui8
from rnnc.dialects.shape_rules import static_shape
from rnnc.rewrites.folding import constant_source, splat_value
from rnnc.support.arrays import Array


@dataclass(frozen=True)
class Factor:
    """`(stored - zero_point) * scale`, where `stored` is int8 or a narrow float.

    The other two have size 1 along each axis on which they are known not to vary.
    """

    stored: Tensor
    zero_point: Tensor | None = None
    scale: Tensor | None = None

    def centred(self, element: Attribute) -> Tensor:
        wide = self.stored.astype(element)
        return wide if self.zero_point is None else wide - self.zero_point.astype(element)

    def restored(self, element: Attribute) -> Tensor:
        return self.centred(element) if self.scale is None else self.centred(element) * self.scale

    def varies_along(self, axes: Sequence[int]) -> bool:
        parameters = (p for p in (self.zero_point, self.scale) if p is not None)
        return any(p.shape[axis] != 1 for p in parameters for axis in axes)


class _Step(IntEnum):
    """Of the formula, in order."""

    WIDEN = 0
    CENTRE = 1
    SCALE = 2


def factor_of(x: Tensor, last: _Step = _Step.SCALE) -> Factor | None:
    """Builds beside the ops that it sees through, and may leave dead ops if it gives None."""
    b, op = x.builder, x.value.owner
    if not isinstance(op, Operation):
        return None
    with b.at(InsertPoint.before(op)):
        match op:
            case prim.ConvertOp():
                return _widened(b.tensor(op.input), op.to)
            case prim.SubOp() if last >= _Step.CENTRE:
                inner = factor_of(b.tensor(op.lhs), _Step.WIDEN)
                return inner and _centred(inner, b.tensor(op.rhs))
            case prim.MulOp() if last >= _Step.SCALE:
                for value, scale in (op.operands, op.operands[::-1]):
                    if inner := factor_of(b.tensor(value), _Step.CENTRE):
                        return replace(inner, scale=shrunk(b.tensor(scale)))
                return None
            case prim.ViewOp() | prim.GatherOp():
                inner = factor_of(b.tensor(op.input), last)
                # A wrong index must still name the lookup.
                with b.located(op.location if isinstance(op, prim.GatherOp) else b.location):
                    return inner and _moved(inner, op)
            case prim.ConcatOp():
                return _joined([*map(b.tensor, op.inputs)], op.axis.value.data, last)
            case _:
                return None


def _widened(x: Tensor, to: Attribute) -> Factor | None:
    if x.element == to or not widens(i8 if x.element == ui8 else x.element, to):
        return None
    if x.element != ui8:
        return Factor(x) if dtype_of(x.element).itemsize <= 2 else None
    signed = x.builder.elementwise(prim.XorOp, x, 128).astype(i8)
    return Factor(signed, x.builder.full([1] * x.rank, -128, i8))


def _centred(inner: Factor, zero_point: Tensor) -> Factor | None:
    """`inner` has the zero point -128 if it was unsigned, and else none."""
    b, offset = zero_point.builder, inner.zero_point and splat_value(inner.zero_point)
    if inner.stored.element != i8 or (inner.zero_point is not None and offset is None):
        return None
    if (values := shrunk(zero_point).array) is not None:
        values = values.astype(np.float64) + (offset or 0)
        if not np.array_equal(values, np.clip(np.rint(values), -128, 127)):
            return None
        return Factor(inner.stored, b.constant(values, i8) if values.any() else None)
    other = factor_of(zero_point, _Step.WIDEN)
    if other is None or other.stored.element != i8:
        return None
    other_offset = other.zero_point and splat_value(other.zero_point)
    is_alike = (other.zero_point is None) == (offset is None) and other_offset == offset
    return Factor(inner.stored, shrunk(other.stored)) if is_alike else None


def shrunk(x: Tensor) -> Tensor:
    """A tensor that broadcasts to `x`, with size 1 along the axes on which that does not vary."""
    b, op = x.builder, x.value.owner
    if (values := constant_source(x)) is not None:
        return _least(values, b)
    if isinstance(op, prim.ViewOp):
        return _viewed(shrunk(b.tensor(op.input)), op) or x
    if isinstance(op, prim.ElementwiseOp):
        views = (value.owner for value in op.operands)
        if all(isinstance(view, prim.ViewOp | prim.ConvertOp | prim.XorOp) for view in views):
            operands = [shrunk(b.tensor(value)) for value in op.operands]
            return b.elementwise(type(op), *operands, **op.own_properties())
    return x


def _least(values: Array, b: Builder) -> Tensor:
    for axis in range(values.ndim):
        first = values[(slice(None),) * axis + (slice(1),)]
        values = first if values.strides[axis] == 0 or (values == first).all() else values
    return b.constant(values)


def _viewed(small: Tensor, op: prim.ViewOp) -> Tensor | None:
    """What broadcasts to the result of `op`, if `small` does to its input."""
    b = small.builder
    if isinstance(op, prim.SliceOp):
        ranges = zip(op.ranges(b.shapes), small.shape, strict=True)
        return small.slice([(0, 1, 1) if size == 1 else taken for taken, size in ranges])
    varying = [axis for axis, size in enumerate(small.shape) if size != 1]
    if not varying:
        return small.reshape(*[1] * b.tensor(op.result).rank)
    if (axes := op.axis_map(b.shapes)) is not None:
        places = {axes.operands[0][axis]: axis for axis in varying}
        if all(map(axes.carries, places)):
            return small.transpose(*(places.get(x, prim.NEW_AXIS) for x in axes.results[0]))
    if small.array is None or (shape := static_shape(b.shapes.shape(op.input))) is None:
        return None
    values = op.rearrange(b.shapes, np.broadcast_to(small.array, shape))
    return None if values is None else _least(values, b)


def _moved(inner: Factor, op: prim.ViewOp | prim.GatherOp) -> Factor | None:
    b = inner.stored.builder

    def move(small: Tensor) -> Tensor | None:
        if isinstance(op, prim.ViewOp):
            return _viewed(small, op)
        axis, indices = op.axis.value.data, b.tensor(op.indices)
        if small.shape[axis] == 1:
            return small.unflatten(axis, *[1] * indices.rank)
        return small.take(indices, axis)

    parameters = [p and move(p) for p in (inner.zero_point, inner.scale)]
    if parameters.count(None) > [inner.zero_point, inner.scale].count(None):
        return None
    # The sizes that a cast states are asked of the result where it is replaced.
    is_cast = isinstance(op, prim.CastOp)
    return Factor(inner.stored if is_cast else b.rebuild(op, input=inner.stored)[0], *parameters)


def _joined(pieces: Sequence[Tensor], axis: int, last: _Step) -> Factor | None:
    """Of a concatenation. Padding with zeros becomes padding with the zero point."""
    b = pieces[0].builder
    found: list[Factor | None] = []
    for piece in pieces:
        is_padding = splat_value(piece) == 0
        found.append(None if is_padding else factor_of(piece, last))
        if found[-1] is None and not is_padding:
            return None
    first = next(filter(None, found), None)
    if first is None or (None in found and first.varies_along([axis])):
        return None
    fill = first.zero_point or b.constant(0, first.stored.element)
    factors = [
        factor or replace(first, stored=fill.broadcast_to(piece.shape))
        for factor, piece in zip(found, pieces, strict=True)
    ]
    if any(factor.stored.element != first.stored.element for factor in factors):
        return None

    def join(get: Callable[[Factor], Tensor | None], neutral: int) -> Tensor | None:
        if (like := next(filter(None, map(get, factors)), None)) is None:
            return None
        parts = [
            get(factor) or b.full([1] * like.rank, neutral, like.element) for factor in factors
        ]
        if like.shape[axis] == 1 and all(_is_same(part, like) for part in parts):
            return like
        by_axis = zip(*(part.shape for part in parts), strict=True)
        shape = [next((n for n in sizes if n != 1), 1) for sizes in by_axis]
        whole = (
            part.broadcast_to([*shape[:axis], piece.shape[axis], *shape[axis + 1 :]])
            for part, piece in zip(parts, pieces, strict=True)
        )
        return shrunk(b.concat([*whole], axis))

    stored = b.concat([factor.stored for factor in factors], axis)
    return Factor(stored, join(lambda f: f.zero_point, 0), join(lambda f: f.scale, 1))


def _is_same(a: Tensor, b: Tensor) -> bool:
    if a.array is None or b.array is None:
        return a == b
    return np.array_equal(a.array, b.array)
