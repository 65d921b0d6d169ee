"""Ops that reduce each window of each channel to one element."""

from collections.abc import Sequence

from xdsl.dialects.builtin import BoolAttr, i64
from xdsl.ir import Attribute
from xdsl.irdl import irdl_op_definition, prop_def

from rnnc.dialects.elements import element_type, is_bool
from rnnc.dialects.nn.windows import WindowedOp
from rnnc.dialects.shape_rules import Inferred, Shape, ShapeContext
from rnnc.dialects.size_syntax import SizesAttr
from rnnc.dialects.tensor_op import AxisMap, Relation, Relations
from rnnc.dialects.tensor_op.operands import expect_floats


class PoolOp(WindowedOp):
    """With `ceil_mode`, a last window may reach past the padding if it starts before the end.

    (C5) `input` holds numbers; for an average, floats.
    """

    kernel = prop_def(SizesAttr)
    ceil_mode = prop_def(BoolAttr, default_value=BoolAttr.from_bool(False))

    def kernel_shape(self, context: ShapeContext) -> Shape:
        return self.resolve(context, self.kernel).data

    def result_element(self, context: ShapeContext) -> Attribute:
        return element_type(self.input)

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        counts = self.checked_counts(context, bool(self.ceil_mode.value.data))
        context.expect(not is_bool(element_type(self.input)), "(C5) input must hold numbers")
        return [Inferred(self.result_element(context), (*context.shape(self.input)[:2], *counts))]

    def axis_map(self, context: ShapeContext) -> AxisMap:
        return AxisMap.alike(len(context.shape(self.input)), 1, self.spatial_relations(context))


@irdl_op_definition
class MaxPoolOp(PoolOp):
    """The greatest element of each window, or NaN if it has one. Padding is the lowest value."""

    name = "nn.max_pool"


@irdl_op_definition
class ArgMaxPoolOp(PoolOp):
    """Where `nn.max_pool` first finds its element, as a row-major index into the spatial axes.

    A window that holds only padding gives -1.
    """

    name = "nn.argmax_pool"

    def result_element(self, context: ShapeContext) -> Attribute:
        return i64

    def spatial_relations(self, context: ShapeContext) -> Relations:
        # An index tells where its window lies, so no two windows are alike.
        return dict.fromkeys(super().spatial_relations(context), Relation.MIXED)


@irdl_op_definition
class AveragePoolOp(PoolOp):
    """The mean of each window. With `count_pads`, the padding takes part as zeros."""

    name = "nn.average_pool"

    count_pads = prop_def(BoolAttr, default_value=BoolAttr.from_bool(False))

    def result_element(self, context: ShapeContext) -> Attribute:
        return expect_floats(context, "(C5)", self.input)
