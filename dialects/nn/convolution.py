"""Convolution and its transpose, of any spatial rank."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from xdsl.dialects.builtin import IndexType, TensorType, i64
from xdsl.irdl import irdl_op_definition, operand_def, opt_operand_def, prop_def, var_operand_def

from rnnc.dialects.nn.windows import WindowedOp
from rnnc.dialects.properties import Integer
from rnnc.dialects.shape_rules import Inferred, Shape, ShapeContext
from rnnc.dialects.symbolic import Size
from rnnc.dialects.tensor_op import AxisMap, Relation, Relations, segments
from rnnc.dialects.tensor_op.operands import expect_floats, require_shape


class ConvolutionOp(WindowedOp):
    """Channels are cut into `groups` equal runs, and each output run sees only its input run.

    (C5) The operands are floats of one type.
    (C6) `groups` is positive, and divides the first axis of `weight`.
    (C7) `input` has the channels that `weight` is for.
    (C8) `bias` has an element for each output channel.
    """

    WEIGHT_LABELS: ClassVar[str]
    """Of the first two axes of `weight`: `c` for the channels read, and `m` for those written."""

    input = operand_def(TensorType)
    weight = operand_def(TensorType)
    bias = opt_operand_def(TensorType)
    sizes = var_operand_def(IndexType)
    groups = prop_def(Integer, default_value=Integer(1, i64))

    irdl_options = segments()

    def kernel_shape(self, context: ShapeContext) -> Shape:
        return context.shape(self.weight)[2:]

    def spatial_shape(self, context: ShapeContext) -> Shape:
        """States (C1) to (C4), and gives the spatial sizes of the result."""
        raise NotImplementedError

    def channels(self, context: ShapeContext) -> tuple[Size, Size]:
        """How many channels `weight` reads, and how many it writes."""
        raise NotImplementedError

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        spatial, groups = self.spatial_shape(context), self.groups.value.data
        element = expect_floats(context, "(C5)", self.input, self.weight, self.bias)
        context.expect(groups > 0, f"(C6) groups must be positive, got {groups}")
        filters = context.shape(self.weight)[0]
        context.require(-(filters % groups), "(C6) {} groups do not divide {}", groups, filters)
        (batch, channels, *_), (read, written) = context.shape(self.input), self.channels(context)
        context.same(channels, read, "(C7) input has {} channels, but weight is for {}")
        require_shape(context, "(C8)", (written,), bias=self.bias)
        return [Inferred(element, (batch, written, *spatial))]

    def axis_map(self, context: ShapeContext) -> AxisMap:
        relations, groups = dict(self.spatial_relations(context)), self.groups.value.data
        spatial, taps = list(relations), [f"tap{axis}" for axis in relations]
        # Each channel of a depthwise convolution is a group, so their number must follow.
        depthwise = groups > 1 and self.channels(context) == (groups, groups)
        read, weight = ("m", "mc") if depthwise else ("c", self.WEIGHT_LABELS)
        if groups > 1 and not depthwise:
            weight, relations["m"] = "gk", Relation.MIXED

        def properties(new: AxisMap, shape: Shape) -> Mapping[str, object] | None:
            return {"groups": shape[1]} if depthwise and isinstance(shape[1], int) else {}

        operands = [["n", read, *spatial], [*weight, *taps], *["m"] * (self.bias is not None)]
        return AxisMap(operands, [["n", "m", *spatial]], relations, properties)


@irdl_op_definition
class ConvOp(ConvolutionOp):
    """`result[n, m, i] = bias[m] + sum(weight[m, c, j] * input[n, c, tap j of window i])`.

    `weight` is (output channels, input channels / groups, kernel...). The padding is zeros.
    """

    name = "nn.conv"
    WEIGHT_LABELS: ClassVar[str] = "mc"

    def spatial_shape(self, context: ShapeContext) -> Shape:
        return self.checked_counts(context)

    def channels(self, context: ShapeContext) -> tuple[Size, Size]:
        written, read, *_ = context.shape(self.weight)
        return read * self.groups.value.data, written


@irdl_op_definition
class ConvTransposeOp(ConvolutionOp):
    """From `bias[m]` on, `result[n, m, tap j of window i] += weight[c, m, j] * input[n, c, i]`.

    `weight` is (input channels, output channels / groups, kernel...). Pads crop the result.

    (C3) A pad may be negative, and then extends the result, as ONNX's `output_padding` does.
    (C4) The pads leave an element along each axis.
    """

    name = "nn.conv_transpose"
    WEIGHT_LABELS: ClassVar[str] = "cm"

    def spatial_shape(self, context: ShapeContext) -> Shape:
        axes = zip(self.checked_windows(context), context.shape(self.input)[2:], strict=True)
        shape = tuple(window.span(count) for window, count in axes)
        for size in shape:
            context.require(size - 1, "(C4) the pads leave an axis of size {}", size)
        return shape

    def channels(self, context: ShapeContext) -> tuple[Size, Size]:
        read, written, *_ = context.shape(self.weight)
        return read, written * self.groups.value.data

    def spatial_relations(self, context: ShapeContext) -> Relations:
        # It is the result that has the windows.
        return dict.fromkeys(super().spatial_relations(context), Relation.MIXED)
