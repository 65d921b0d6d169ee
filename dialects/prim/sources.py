"""Tensors made from nothing."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, IndexType, TensorType, i64
from xdsl.ir import SSAValue
from xdsl.irdl import irdl_op_definition, prop_def, result_def, traits_def, var_operand_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import ConstantLike, Pure
from xdsl.utils.hints import isa

from rnnc.dialects.elements import is_float, to_array
from rnnc.dialects.shape_rules import Inferred, ShapeContext
from rnnc.dialects.size_syntax import SizesAttr
from rnnc.dialects.tensor_op import TensorOp
from rnnc.support.arrays import Array


@irdl_op_definition
class ConstantOp(TensorOp):
    """A tensor of known values: `prim.constant dense<[1, 2]> : tensor<2xi64>`.

    (C1) `result` has the type of `value`.
    """

    name = "prim.constant"

    value = prop_def(DenseIntOrFPElementsAttr)
    result = result_def(TensorType)

    traits = traits_def(Pure(), ConstantLike())

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        same_type = all(type == self.value.type for type in self.result_types)
        context.expect(same_type, "(C1) result must have the type of value")
        return [Inferred(self.value.get_element_type(), self.value.get_shape())]

    def known_elements(self, context: ShapeContext) -> Array | None:
        if is_float(self.value.get_element_type()):
            return None
        array = to_array(self.value)
        return (array.astype(np.int64) if array.dtype == np.bool_ else array).astype(object)

    def print(self, printer: Printer) -> None:
        printer.print_op_attributes(self.attributes, print_keyword=True)
        printer.print_string(" ")
        printer.print_attribute(self.value)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        attributes = parser.parse_optional_attr_dict_with_keyword()
        start, value = parser.pos, parser.parse_attribute()
        if not isa(value, DenseIntOrFPElementsAttr):
            parser.raise_error("expected dense<...>", start, parser.pos)
        op = cls.assemble({}, {"value": value}, result_types=[value.type])
        op.attributes.update(attributes.data if attributes else {})
        return op


def constant_value(value: SSAValue) -> Array | None:
    """The array that `value` holds, if it is the result of a `prim.constant`."""
    return to_array(value.owner.value) if isinstance(value.owner, ConstantOp) else None


@irdl_op_definition
class IotaOp(TensorOp):
    """The int64 vector `0, 1, ..., n - 1`, where `shape = [n]`.

    (C1) `shape` has one size, which is not negative.
    """

    name = "prim.iota"

    sizes = var_operand_def(IndexType)
    shape = prop_def(SizesAttr)
    result = result_def(TensorType)

    traits = traits_def(Pure())

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        shape = self.resolve(context, self.shape).data
        context.expect(len(shape) == 1, f"(C1) shape must have one size, got {len(shape)}")
        context.require(shape, "(C1) the size {} is negative", *shape)
        return [Inferred(i64, shape)]

    def known_elements(self, context: ShapeContext) -> Array | None:
        (count,) = self.resolve(context, self.shape).data
        return np.arange(count).astype(object) if isinstance(count, int) else None
