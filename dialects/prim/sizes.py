"""Between tensors and the index values that dynamic sizes are made of."""

import math
from collections.abc import Sequence

import numpy as np
from xdsl.dialects.builtin import IndexType, StringAttr, TensorType, i1, i64
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import Pure

from rnnc.dialects.elements import element_type, is_bool, is_float
from rnnc.dialects.properties import Integer
from rnnc.dialects.shape_rules import Inferred, Requirement, ShapeContext, static_shape
from rnnc.dialects.size_syntax import SizesAttr
from rnnc.dialects.tensor_op import TensorOp
from rnnc.support.arrays import Array

MAX_DETAILS = 4


@irdl_op_definition
class DimOp(TensorOp):
    """The size of `input` along `axis`.

    (C1) `0 <= axis < rank(input)`.
    """

    name = "prim.dim"

    input = operand_def(TensorType)
    axis = prop_def(Integer)
    result = result_def(IndexType)

    traits = traits_def(Pure())

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        context.expect_axes([self.axis.value.data], len(context.shape(self.input)), "(C1)")
        return [Inferred(IndexType())]

    def known_elements(self, context: ShapeContext) -> Array:
        return np.array(context.shape(self.input)[self.axis.value.data], object)


@irdl_op_definition
class ItemOp(TensorOp):
    """The element of `input` at a row-major `position`: an `i1`, or an `index` saturated at 2^48.

    (C1) `input` holds integers or bools, and has a static shape.
    (C2) `0 <= position < size(input)`.
    """

    name = "prim.item"

    input = operand_def(TensorType)
    position = prop_def(Integer, default_value=Integer(0, i64))
    result = result_def()

    traits = traits_def(Pure())

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        element, shape = element_type(self.input), static_shape(context.shape(self.input))
        context.expect(
            shape is not None and not is_float(element),
            f"(C1) input must hold integers and have a static shape, got {self.input.type}",
        )
        size, position = math.prod(shape or ()), self.position.value.data
        context.expect(
            0 <= position < size, f"(C2) position must be in [0, {size}), got {position}"
        )
        return [Inferred(i1 if is_bool(element) else IndexType())]

    def known_elements(self, context: ShapeContext) -> Array | None:
        position = self.position.value.data
        if not is_bool(element_type(self.input)):
            return np.array(context.items(self.input)[position], object)
        known = context.elements(self.input)
        return None if known is None else np.array(known.flat[position], object)


@irdl_op_definition
class SizesOp(TensorOp):
    """The int64 vector of `values`."""

    name = "prim.sizes"

    sizes = var_operand_def(IndexType)
    values = prop_def(SizesAttr)
    result = result_def(TensorType)

    traits = traits_def(Pure())

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        return [Inferred(i64, [len(self.values.data)])]

    def known_elements(self, context: ShapeContext) -> Array:
        return np.array(self.resolve(context, self.values).data, object)


@irdl_op_definition
class CheckOp(TensorOp):
    """End the call with `message` if one of `margins` is negative.

    (C1) `message` has a `{}` for each of `details`, which are at most four.
    """

    name = "prim.check"

    sizes = var_operand_def(IndexType)
    margins = prop_def(SizesAttr)
    message = prop_def(StringAttr)
    details = prop_def(SizesAttr, default_value=SizesAttr(()))

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        context.expect(
            len(self.details.data) <= min(self.message.data.count("{}"), MAX_DETAILS),
            f"(C1) message must have a {{}} for each of at most {MAX_DETAILS} details",
        )
        return []

    def requirement(self, context: ShapeContext) -> Requirement:
        margins, details = (self.resolve(context, s).data for s in (self.margins, self.details))
        return Requirement(margins, self.message.data, details)
