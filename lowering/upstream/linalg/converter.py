"""The state of `convert-to-linalg`, and the upstream ops that its rules are made of."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np
from xdsl.dialects import cf, tensor
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    AffineMapAttr,
    DenseArrayBase,
    TensorType,
    i1,
    i64,
)
from xdsl.dialects.linalg.attrs import IteratorTypeAttr
from xdsl.dialects.linalg.ops import FillOp, GenericOp, IndexOp, YieldOp
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.ir.affine import AffineExpr, AffineMap
from xdsl.traits import IsTerminator

from rnnc.dialects.elements import element_type, is_tensor, shape_of, stored_type, tensor_type
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.shape_rules import static_shape
from rnnc.dialects.symbolic import Size
from rnnc.lowering.elementwise.expansions import emit_index
from rnnc.lowering.emitter import Emitter, Operand, Value
from rnnc.lowering.emitter.sizes import Sizes
from rnnc.support.errors import CompileError
from rnnc.support.locations import describe
from rnnc.support.registry import OpFunction

Indexed = tuple[Value, Sequence[AffineExpr]]
"""A tensor, and its coordinates in terms of the loops of a `linalg.generic`."""


def _refuse(op: Operation, c: Converter) -> Sequence[Operand]:
    raise CompileError(f"{op.name} cannot be converted to linalg", op.location)


convert = OpFunction("rnnc.lowering.upstream.linalg", otherwise=_refuse)
"""`convert(op, c)` emits `op`, and gives its results. Sizes may be left out."""


def loops(*positions: int) -> list[AffineExpr]:
    return [AffineExpr.dimension(position) for position in positions]


def element_of(x: Value) -> Attribute:
    return cast(TensorType, x.type).element_type


def static_sizes(x: Value) -> tuple[int | None, ...]:
    return shape_of(cast(TensorType, x.type))


def whole(x: Value) -> Indexed:
    return x, loops(*range(len(static_sizes(x))))


class Converter:
    """Emits a function in upstream dialects while it walks one in `prim`."""

    def __init__(self, e: Emitter):
        self.e = e
        self.shapes = ShapeAnalysis()
        self.sizes = Sizes(e, self._read_symbol)
        self.values: dict[SSAValue, Value] = {}

    def __getitem__(self, value: SSAValue) -> Value:
        return self.values[value]

    def block(self, block: Block, arguments: Sequence[Value] = ()) -> list[Value]:
        """Convert the ops of `block`, and give the operands of its terminator."""
        outer = self.e.location
        self._define(block.args, arguments)
        with self.sizes.scope():
            for op in block.ops:
                if op.has_trait(IsTerminator):
                    self.e.location = outer
                    return [self[x] for x in op.operands]
                self.e.location = op.location
                is_empty = len(op.results) == 1 and 0 in self.shapes.shape(op.results[0])
                results = [self.empty_like(op.results[0])] if is_empty else convert(op, self)
                self._define(op.results, results)
        return []

    def _define(self, values: Sequence[SSAValue], converted: Sequence[Operand]) -> None:
        for old, new in zip(values, map(self.e.value, converted), strict=False):
            self.values[old] = new = self.cast(new, self.type_of(old)) if is_tensor(old) else new
            if old.name_hint is not None:
                new.named(old.name_hint)

    def _read_symbol(self, name: str) -> Value:
        if name in self.shapes.abbreviations:
            return self.sizes(self.shapes.abbreviations[name])
        origin = self.shapes.origins[name]
        if not origin.is_element:
            return self.dims(self[origin.value], [origin.position])[0].named(name)
        item = self.item(origin.value, origin.position)
        return emit_index(self.e, item, element_type(origin.value)).named(name)

    # Types and sizes

    def type_of(self, value: SSAValue) -> Attribute:
        return tensor_type(stored_type(element_type(value)), self.shapes.shape(value))

    def shape(self, value: SSAValue) -> list[Value]:
        return [self.sizes(size) for size in self.shapes.shape(value)]

    def dims(self, x: Value, axes: Sequence[int] | None = None) -> list[Value]:
        e, static = self.e, static_sizes(x)
        return [
            e.insert(tensor.DimOp(x.ssa, e.constant(axis).ssa))[0]
            if (size := static[axis]) is None
            else e.constant(size)
            for axis in (range(len(static)) if axes is None else axes)
        ]

    def cast(self, x: Value, type: Attribute) -> Value:
        return x if x.type == type else self.e.insert(tensor.CastOp(x.ssa, cast(Any, type)))[0]

    def check(self, holds: Value, message: str) -> None:
        where = "" if self.e.location is None else describe(self.e.location)
        text = f"{where and f'{where}: '}{message.replace('{}', '?')}"
        if holds.constant is None or not holds.constant:
            self.e.insert(cf.AssertOp(holds.ssa, text))

    # Tensors

    def empty(self, shape: Sequence[Value], element: Attribute) -> Value:
        type = tensor_type(element, [_static(size) for size in shape])
        return self.e.insert(tensor.EmptyOp([x.ssa for x in shape if x.constant is None], type))[0]

    def empty_like(self, value: SSAValue) -> Value:
        return self.empty(self.shape(value), stored_type(element_type(value)))

    def full(self, shape: Sequence[Value], value: Value) -> Value:
        room = self.empty(shape, value.element)
        return self.e.insert(FillOp([value.ssa], [room.ssa], [room.type]))[0]

    def extract(self, x: Value, indices: Sequence[Operand]) -> Value:
        coordinates = [self.e.value(index).ssa for index in indices]
        return self.e.insert(tensor.ExtractOp(x.ssa, coordinates, element_of(x)))[0]

    def item(self, value: SSAValue, position: int) -> Value:
        shape = static_shape(self.shapes.shape(value)) or ()
        return self.extract(self[value], list(map(int, np.unravel_index(position, shape))))

    def index(self, loop: int) -> Value:
        return self.e.insert(IndexOp(loop))[0]

    def generic(
        self, inputs: Sequence[Indexed], output: Indexed, body: Callable[[list[Value]], Value]
    ) -> Value:
        """`output = body([*inputs, output])`. A loop that does not move in the output reduces."""
        if any(0 in static_sizes(x) for x, _ in inputs):
            return output[0]
        operands = [*inputs, output]
        count = 1 + max((d for _, at in operands for x in at for d in x.used_dims()), default=-1)
        parallel = {d for x in output[1] for d in x.used_dims()}
        block = Block(arg_types=[element_of(x) for x, _ in operands])
        op = GenericOp(
            [x.ssa for x, _ in inputs],
            [output[0].ssa],
            Region(block),
            [AffineMapAttr(AffineMap(count, 0, tuple(at))) for _, at in operands],
            [
                IteratorTypeAttr.parallel() if d in parallel else IteratorTypeAttr.reduction()
                for d in range(count)
            ],
            [output[0].type],
        )
        (result,) = self.e.insert(op)
        with self.e.inside(block) as arguments, self.sizes.scope():
            self.e.insert(YieldOp(body(arguments).ssa))
        return result

    def slice(
        self, x: Value, ranges: Sequence[Sequence[Size | Value]], without_first: bool = False
    ) -> Value:
        """With a (start, count, step) for each axis, whose step is positive."""
        operands, properties = self._ranges(ranges)
        counts = properties["static_sizes"].get_values()[without_first:]
        type = TensorType(element_of(x), counts)
        op = tensor.ExtractSliceOp.build(
            operands=[x.ssa, *operands], result_types=[type], properties=properties
        )
        return self.e.insert(op)[0]

    def row(self, x: Value, index: Value) -> Value:
        rest = self.dims(x, range(1, len(static_sizes(x))))
        return self.slice(x, [(index, 1, 1), *((0, size, 1) for size in rest)], without_first=True)

    def with_part(self, x: Value, part: Value, axis: int, start: Value) -> Value:
        """`x` with `part` from `start` on along `axis`. A part of a lower rank is a row."""
        if 0 in (*static_sizes(x), *static_sizes(part)):
            return x
        counts = [*[1] * (len(static_sizes(x)) - len(static_sizes(part))), *self.dims(part)]
        ranges = [(start if a == axis else 0, count, 1) for a, count in enumerate(counts)]
        operands, properties = self._ranges(ranges)
        op = tensor.InsertSliceOp.build(
            operands=[part.ssa, x.ssa, *operands], result_types=[x.type], properties=properties
        )
        return self.e.insert(op)[0]

    def _ranges(
        self, ranges: Sequence[Sequence[Size | Value]]
    ) -> tuple[list[list[SSAValue]], dict[str, DenseArrayBase[Any]]]:
        parts = [[x if isinstance(x, Value) else self.sizes(x) for x in r] for r in ranges]
        columns = [[part[i] for part in parts] for i in range(3)]
        return [[x.ssa for x in column if x.constant is None] for column in columns], {
            f"static_{name}": DenseArrayBase.from_list(
                i64, [DYNAMIC_INDEX if x.constant is None else int(x.constant) for x in column]
            )
            for name, column in zip(("offsets", "sizes", "strides"), columns, strict=True)
        }

    def all(self, x: Value, holds: Callable[[Value], Value]) -> Value:
        start = self.full([], self.e.constant(True, i1))
        return self.extract(self.generic([whole(x)], (start, []), lambda a: holds(a[0]) & a[1]), [])


def _static(size: Value) -> int | None:
    return None if size.constant is None else int(size.constant)
