"""The `layout` dialect: layouts as attributes, views through them, and indexing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import cast

import numpy as np
from xdsl.dialects.builtin import IndexType, MemRefType, TensorType
from xdsl.ir import Attribute, Data, Dialect, ParametrizedAttribute, TypeAttribute
from xdsl.irdl import (
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import Pure

from rnnc.dialects import prim
from rnnc.dialects.layout import (
    Layout,
    LayoutError,
    Nested,
    format_nested,
    offset_table,
    parse_layout,
    parse_nested,
)
from rnnc.dialects.layout.layout import map_nested
from rnnc.dialects.shape_rules import Inferred, Shape, ShapeContext, ShapeError, static_shape
from rnnc.dialects.size_syntax import HoldsSizes, SizeParser, SizesAttr
from rnnc.dialects.symbolic import Size, maximum, product
from rnnc.dialects.tensor_op import TensorOp
from rnnc.support.arrays import Array


@irdl_attr_definition
class MapAttr(HoldsSizes, Data[Layout]):
    """A layout: `#layout.map<(4,(2,4)):(2,(1,8))>`."""

    name = "layout.map"

    def all_sizes(self) -> Sequence[Size]:
        return [size for leaf in self.data.leaves for size in leaf]

    def map_sizes(self, function: Callable[[Size], Size]) -> MapAttr:
        try:
            return MapAttr(self.data.map_sizes(function))
        except LayoutError as error:
            raise ShapeError(error.message) from None

    def format(self, rename: Callable[[str], str] | None = None) -> str:
        return self.data.format(rename)

    @classmethod
    def parse_inline(cls, sizes: SizeParser) -> MapAttr:
        return MapAttr(parse_layout(sizes))


@irdl_attr_definition
class CoordinateAttr(HoldsSizes, Data[Nested]):
    """A coordinate in a layout: `#layout.coordinate<(1,(s0,2))>`."""

    name = "layout.coordinate"

    def all_sizes(self) -> Sequence[Size]:
        def flatten(nested: Nested) -> Iterator[Size]:
            if isinstance(nested, tuple):
                for entry in nested:
                    yield from flatten(entry)
            else:
                yield nested

        return list(flatten(self.data))

    def map_sizes(self, function: Callable[[Size], Size]) -> CoordinateAttr:
        return CoordinateAttr(map_nested(function, self.data))

    def format(self, rename: Callable[[str], str] | None = None) -> str:
        return format_nested(self.data, rename)

    @classmethod
    def parse_inline(cls, sizes: SizeParser) -> CoordinateAttr:
        return CoordinateAttr(parse_nested(sizes))


@irdl_attr_definition
class AccessType(ParametrizedAttribute, TypeAttribute):
    """The result of `layout.access`: `!layout.access<f32>`."""

    name = "layout.access"

    element: Attribute


_NO_OFFSET = SizesAttr((0,))


def _expect_one_offset(context: ShapeContext, offset: SizesAttr) -> None:
    count = len(offset.data)
    context.expect(count == 1, f"(C1) offset must have one size, got {count}")


@irdl_op_definition
class ViewOp(prim.ViewOp):
    """`result[i, j, ..]` is element `offset + layout(i, j, ..)` of `input` in row-major order.

    (C1) `offset` has one size.
    (C2) No extent of `layout` is negative.
    (C3) Unless the result is empty, every element lies inside `input`.
    """

    name = "layout.view"

    input = operand_def(TensorType)
    sizes = var_operand_def(IndexType)
    layout = prop_def(MapAttr)
    offset = prop_def(SizesAttr, default_value=_NO_OFFSET)

    def placement(self, context: ShapeContext) -> tuple[Layout, Size]:
        """The layout, with one mode for each axis, and the offset."""
        layout = self.resolve(context, self.layout).data
        return Layout.of_modes(layout.modes), self.resolve(context, self.offset).data[0]

    def result_shape(self, context: ShapeContext, shape: Shape) -> Shape:
        _expect_one_offset(context, self.offset)
        layout, offset = self.placement(context)
        extents = [extent for extent, _ in layout.leaves]
        for extent in extents:
            context.require(extent, "(C2) the extent {} is negative", extent)
        low, high = (offset + end for end in layout.offset_range())
        context.require(
            [maximum(m, *(-e for e in extents)) for m in (low, product(shape) - 1 - high)],
            "(C3) a view of elements {} to {} leaves a tensor of {}",
            *(low, high, product(shape)),
        )
        return tuple(mode.size for mode in layout.modes)

    def rearrange(self, context: ShapeContext, array: Array) -> Array | None:
        layout, offset = self.placement(context)
        if static_shape([offset, *MapAttr(layout).all_sizes()]) is None:
            return None
        return np.array(array.reshape(-1)[offset_table(layout) + cast(int, offset)], array.dtype)


@irdl_op_definition
class AccessOp(TensorOp):
    """The elements `offset + layout(i, j, ..)` of `buffer`, as a kernel reads or writes them.

    (C1) `offset` has one size.
    """

    name = "layout.access"

    buffer = operand_def(MemRefType)
    sizes = var_operand_def(IndexType)
    layout = prop_def(MapAttr)
    offset = prop_def(SizesAttr, default_value=_NO_OFFSET)
    result = result_def(AccessType)

    traits = traits_def(Pure())

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        _expect_one_offset(context, self.offset)
        return [Inferred(AccessType(cast(MemRefType[Attribute], self.buffer.type).element_type))]


@irdl_op_definition
class IndexOp(TensorOp):
    """`layout(coordinate)`. The coordinate is one index, one for each mode, or nested further.

    (C1) `coordinate` nests no deeper than `layout`, and is inside it where that can be told.
    """

    name = "layout.index"

    sizes = var_operand_def(IndexType)
    layout = prop_def(MapAttr)
    coordinate = prop_def(CoordinateAttr)
    result = result_def(IndexType)

    traits = traits_def(Pure())

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        try:
            self.layout.data(self.coordinate.data)
        except LayoutError as error:
            raise ShapeError(f"(C1) {error.message}") from None
        return [Inferred(IndexType())]


Layouts = Dialect("layout", [ViewOp, AccessOp, IndexOp], [MapAttr, CoordinateAttr, AccessType])
