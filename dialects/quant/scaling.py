"""The ops between floats and the integers that stand for them.

A scale has the rank of what it scales, and size 1 along the axes on which it does not vary: along
all of them for a whole tensor, along all but one for each channel, along the last for each row.
"""

from collections.abc import Mapping, Sequence

from xdsl.dialects.builtin import TensorType, i8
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

from rnnc.dialects.elements import element_of, element_type, is_float, is_integer
from rnnc.dialects.properties import Integer, Integers
from rnnc.dialects.shape_rules import Inferred, Shape, ShapeContext
from rnnc.dialects.symbolic import ceildiv
from rnnc.dialects.tensor_op import AxisMap, Relation, TensorOp

ui8 = element_of("uint8")


class ScaledOp(TensorOp):
    """With `group`, each run of so many entries along `axis` has one scale and one zero point.

    (C1) `scale` has the rank of `input`, and along each axis its size or 1. Along `axis` it has
         an entry for each group.
    (C2) `zero_point` holds integers, in the shape of `scale`.
    (C3) `group` is positive, and goes with `axis`, which is an axis of `input`.
    """

    input = operand_def(TensorType)
    scale = operand_def(TensorType)
    zero_point = opt_operand_def(TensorType)
    axis = opt_prop_def(Integer)
    group = opt_prop_def(Integer)
    result = result_def(TensorType)

    traits = traits_def(Pure())

    @property
    def groups(self) -> dict[int, int]:
        """The length of a group, by its axis."""
        if self.axis is None or self.group is None:
            return {}
        return {self.axis.value.data: self.group.value.data}

    def checked_shape(self, context: ShapeContext) -> Shape:
        shape, scales = context.shape(self.input), context.shape(self.scale)
        context.expect(
            (self.axis is None) == (self.group is None)
            and all(0 <= axis < len(shape) and group > 0 for axis, group in self.groups.items()),
            "(C3) group must be positive, and go with an axis of the input",
        )
        context.expect(
            len(scales) == len(shape), f"(C1) scale must have rank {len(shape)}, got {len(scales)}"
        )
        for axis, (size, count) in enumerate(zip(shape, scales, strict=True)):
            if count != 1:
                wanted = ceildiv(size, self.groups.get(axis, 1))
                context.same(count, wanted, f"(C1) axis {axis} has {{}} scales, but needs {{}}")
        if self.zero_point is not None:
            element = element_type(self.zero_point)
            context.expect(is_integer(element), f"(C2) zero_point must be integers, got {element}")
            context.same_shape(context.shape(self.zero_point), scales, "(C2) zero_point and scale")
        return shape

    def axis_map(self, context: ShapeContext) -> AxisMap:
        relations = {
            axis: Relation.MIXED if axis in self.groups else Relation.REPEATED
            for axis, count in enumerate(context.shape(self.scale))
            if count == 1 or axis in self.groups
        }

        def properties(new: AxisMap, _: Shape) -> Mapping[str, object]:
            return {} if self.axis is None else {"axis": new.position(self.axis.value.data)}

        rank = len(context.shape(self.input))
        return AxisMap.alike(rank, len(self.operands), relations, properties)


@irdl_op_definition
class QuantizeOp(ScaledOp):
    """`round(input / scale) + zero_point`, saturated to the type of `zero_point`.

    Halves round to even, and NaN gives 0.

    (C4) `input` and `scale` hold floats of one type, and there is a `zero_point`.
    """

    name = "quant.quantize"

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        element, other = element_type(self.input), element_type(self.scale)
        context.expect(
            is_float(element) and element == other and self.zero_point is not None,
            f"(C4) expected floats of one type and a zero_point, got {element} and {other}",
        )
        return [Inferred(element_type(self.operands[-1]), self.checked_shape(context))]


@irdl_op_definition
class DequantizeOp(ScaledOp):
    """`(input - zero_point) * scale`, in the type of `scale`. `zero_point` is 0 by default.

    (C4) `input` holds integers of the type of `zero_point`, and `scale` holds floats.
    """

    name = "quant.dequantize"

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        element, scale, *zero = elements = [element_type(value) for value in self.operands]
        context.expect(
            is_integer(element) and is_float(scale) and zero in ([], [element]),
            "(C4) expected integers, floats and the same integers, got "
            + ", ".join(map(str, elements)),
        )
        return [Inferred(scale, self.checked_shape(context))]


@irdl_op_definition
class RangeOp(TensorOp):
    """The scale and the zero point with which `to` covers 0 and the elements along `axes`.

    `i8` runs from -127 to 127, about a zero point of 0. `ui8` runs from 0 to `highest`, by default
    255. Where all elements are 0 the scale is 1, and where one is not finite, neither is the scale.

    (C1) `input` holds floats.
    (C2) `axes` are distinct axes of `input`.
    (C3) `to` is `i8` or `ui8`, and `highest` is positive and fits in it.
    """

    name = "quant.range"

    input = operand_def(TensorType)
    axes = prop_def(Integers)
    to = prop_def()
    highest = opt_prop_def(Integer)
    scale = result_def(TensorType)
    zero_point = result_def(TensorType)

    traits = traits_def(Pure())

    @property
    def steps(self) -> int:
        """From 0 to the highest integer."""
        if self.highest is not None:
            return self.highest.value.data
        return 127 if self.to == i8 else 255

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        element, shape = element_type(self.input), context.shape(self.input)
        axes = self.axes.get_values()
        context.expect(is_float(element), f"(C1) input must hold floats, got {element}")
        context.expect_axes(axes, len(shape), "(C2)")
        context.expect(
            self.to in (i8, ui8) and 0 < self.steps < (128 if self.to == i8 else 256),
            f"(C3) to must be i8 or ui8, and hold a positive highest; got {self.to}",
        )
        kept = [1 if axis in axes else size for axis, size in enumerate(shape)]
        return [Inferred(element, kept), Inferred(self.to, kept)]

    def axis_map(self, context: ShapeContext) -> AxisMap:
        axes, reduced = range(len(context.shape(self.input))), self.axes.get_values()

        def properties(new: AxisMap, _: Shape) -> Mapping[str, object] | None:
            is_alike = set(new.results) == set(new.operands)
            return {"axes": sorted(map(new.position, reduced))} if is_alike else None

        return AxisMap([axes], [axes] * 2, dict.fromkeys(reduced, Relation.MIXED), properties)
