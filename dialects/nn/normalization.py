"""Ops that rescale a tensor by its statistics. The result has the type of `input`."""

from collections.abc import Sequence

from xdsl.dialects.builtin import Float64Type, FloatAttr, TensorType
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.traits import Pure

from rnnc.dialects.elements import element_type
from rnnc.dialects.properties import Integer, Integers
from rnnc.dialects.shape_rules import Inferred, Shape, ShapeContext
from rnnc.dialects.tensor_op import AxisMap, Relation, TensorOp, segments
from rnnc.dialects.tensor_op.operands import expect_floats, require_shape


class ExponentialNormOp(TensorOp):
    """(C1) `input` holds floats.
    (C2) `axes` are distinct axes of `input`.
    """

    input = operand_def(TensorType)
    axes = prop_def(Integers)
    result = result_def(TensorType)

    traits = traits_def(Pure())

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        element, shape = expect_floats(context, "(C1)", self.input), context.shape(self.input)
        context.expect_axes(self.axes.get_values(), len(shape), "(C2)")
        return [Inferred(element, shape)]

    def axis_map(self, context: ShapeContext) -> AxisMap:
        axes, rank = self.axes.get_values(), len(context.shape(self.input))
        mixed = dict.fromkeys(axes, Relation.MIXED)
        return AxisMap.alike(rank, 1, mixed, lambda new, _: {"axes": [*map(new.position, axes)]})


@irdl_op_definition
class SoftmaxOp(ExponentialNormOp):
    """`exp(x) / sum(exp(x))`, with the sum over `axes`."""

    name = "nn.softmax"


@irdl_op_definition
class LogSoftmaxOp(ExponentialNormOp):
    """`x - log(sum(exp(x)))`, with the sum over `axes`."""

    name = "nn.log_softmax"


class NormOp(TensorOp):
    """`(input - mean) / sqrt(variance + epsilon) * scale + bias`.

    (C1) Each operand holds floats, of any precision.
    (C2) `input` has the axes that the op speaks of.
    (C3) The other operands have the shape that the op gives them.
    """

    input = operand_def(TensorType)
    scale = opt_operand_def(TensorType)
    bias = opt_operand_def(TensorType)
    epsilon = prop_def(FloatAttr[Float64Type])
    result = result_def(TensorType)

    traits = traits_def(Pure())
    irdl_options = segments()

    def parameter_shape(self, context: ShapeContext, shape: Shape) -> Shape:
        """States (C2) of the shape of `input`, and gives the shape of the other operands."""
        context.expect(len(shape) >= 2, "(C2) input must have a batch axis and a channel axis")
        return shape[1:2]

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        for operand in self.operands:
            expect_floats(context, "(C1)", operand)
        shape = context.shape(self.input)
        parameters = {name: getattr(self, name) for name in self.operand_groups()}
        del parameters["input"]
        require_shape(context, "(C3)", self.parameter_shape(context, shape), **parameters)
        return [Inferred(element_type(self.input), shape)]

    def statistics_axes(self, axes: range) -> range:
        """Those of `axes` over which the mean and the variance are taken."""
        return range(0)

    def axis_map(self, context: ShapeContext) -> AxisMap:
        axes = range(len(context.shape(self.input)))
        mixed = dict.fromkeys(self.statistics_axes(axes), Relation.MIXED)
        return AxisMap([axes, *[[1]] * (len(self.operands) - 1)], [axes], mixed)


@irdl_op_definition
class BatchNormOp(NormOp):
    """With given statistics. Each operand but `input` has an element for each channel, axis 1."""

    name = "nn.batch_norm"

    input = operand_def(TensorType)
    mean = operand_def(TensorType)
    variance = operand_def(TensorType)


@irdl_op_definition
class GroupNormOp(NormOp):
    """With the statistics of each run of channels in each batch row.

    Without `groups` each channel is a run: that is instance normalization. `scale` and `bias`
    have an element for each channel, axis 1.

    (C4) `groups` is positive, and divides the number of channels.
    """

    name = "nn.group_norm"

    groups = opt_prop_def(Integer)

    def parameter_shape(self, context: ShapeContext, shape: Shape) -> Shape:
        (channels,) = NormOp.parameter_shape(self, context, shape)
        if self.groups is not None:
            groups = self.groups.value.data
            context.expect(groups > 0, f"(C4) groups must be positive, got {groups}")
            message = "(C4) {} groups do not divide {} channels"
            context.require(-(channels % groups), message, groups, channels)
        return (channels,)

    def statistics_axes(self, axes: range) -> range:
        return axes[2 if self.groups is None else 1 :]


class TrailingNormOp(NormOp):
    """With statistics over the axes from `axis` on, whose shape `scale` and `bias` have."""

    axis = prop_def(Integer)

    def parameter_shape(self, context: ShapeContext, shape: Shape) -> Shape:
        context.expect_axes([self.axis.value.data], len(shape), "(C2)")
        return shape[self.axis.value.data :]

    def axis_map(self, context: ShapeContext) -> AxisMap:
        axis, axes = self.axis.value.data, range(len(context.shape(self.input)))
        mixed = dict.fromkeys(axes[axis:], Relation.MIXED)
        operands = [axes, *[axes[axis:]] * (len(self.operands) - 1)]
        return AxisMap(operands, [axes], mixed, lambda new, _: {"axis": new.position(axis)})


@irdl_op_definition
class LayerNormOp(TrailingNormOp):
    """With the mean and the variance over the axes from `axis` on."""

    name = "nn.layer_norm"


@irdl_op_definition
class RMSNormOp(TrailingNormOp):
    """As `nn.layer_norm`, but the mean is taken to be 0."""

    name = "nn.rms_norm"
