"""The sizes of a tensor, as a tensor."""

from collections.abc import Sequence

import numpy as np
from xdsl.dialects.builtin import TensorType, i64
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.traits import Pure

from rnnc.dialects.properties import Integer
from rnnc.dialects.shape_rules import Inferred, Shape, ShapeContext
from rnnc.dialects.tensor_op import TensorOp
from rnnc.support.arrays import Array


@irdl_op_definition
class ShapeOp(TensorOp):
    """The int64 vector `shape(input)[start:end]`, sliced as in Python."""

    name = "nn.shape"

    input = operand_def(TensorType)
    start = prop_def(Integer, default_value=Integer(0, i64))
    end = opt_prop_def(Integer)
    result = result_def(TensorType)

    traits = traits_def(Pure())

    def selected_sizes(self, context: ShapeContext) -> Shape:
        end = None if self.end is None else self.end.value.data
        return context.shape(self.input)[self.start.value.data : end]

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        return [Inferred(i64, [len(self.selected_sizes(context))])]

    def known_elements(self, context: ShapeContext) -> Array:
        return np.array(self.selected_sizes(context), object)
