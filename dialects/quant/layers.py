"""Recurrent layers in integers alone, which give the bits that TFLite's kernels give.

A scale here is a ratio: what `quant.rescale` multiplies a sum by. T is the number of steps, B the
batch and I the input size.
"""

from collections.abc import Sequence
from functools import partial

from xdsl.dialects.builtin import TensorType, i8, i16, i32, i64
from xdsl.ir import Attribute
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
from rnnc.dialects.properties import Integer
from rnnc.dialects.quant.rescale import Scale, Scales, expect_scales, values_of
from rnnc.dialects.shape_rules import Inferred, Shape, ShapeContext
from rnnc.dialects.tensor_op import AxisMap, Relation, Relations, Scanned, TensorOp, segments
from rnnc.dialects.tensor_op.operands import ranked_shape, require_shape

_ZERO = Integer(0, i64)


class IntegerLayerOp(TensorOp):
    """Run a cell over `x (T, B, I)`. The results are the output of each step and the last states.

    (C1) Each operand has the type and the shape given for it.
    (C2) Each scale is in [0, 2^17), and each zero point is an `i8` or the negative of one.
    """

    x = operand_def(TensorType)
    input_zero_point = prop_def(Integer, default_value=_ZERO)
    output_zero_point = prop_def(Integer, default_value=_ZERO)

    traits = traits_def(Pure())

    def sizes_of(self, context: ShapeContext, name: str, rank: int) -> Shape:
        return ranked_shape(context, "(C1)", name, getattr(self, name), rank)

    def expect_operands(self, context: ShapeContext, element: Attribute, **shapes: Shape) -> None:
        for name, wanted in shapes.items():
            if (value := getattr(self, name)) is not None:
                found = element_type(value)
                context.expect(found == element, f"(C1) {name} must hold {element}, got {found}")
                require_shape(context, "(C1)", wanted, **{name: value})

    def expect_numbers(
        self, context: ShapeContext, scales: Sequence[float], *more: Integer
    ) -> None:
        expect_scales(context, "(C2)", scales, 17)
        for zero_point in (self.input_zero_point, self.output_zero_point, *more):
            value = zero_point.value.data
            context.expect(-128 <= value <= 128, f"(C2) a zero point is out of range: {value}")

    def axis_map(self, context: ShapeContext) -> AxisMap:
        """Only the rows of the batch do not mix."""
        ranks = [len(context.shape(value)) for value in self.operands]
        operands = [[f"{n}.{axis}" for axis in range(rank)] for n, rank in enumerate(ranks)]
        operands[0][:2] = "tb"
        states = tuple(range(1, len(self.results)))
        for n in states:
            operands[n][0] = "b"
        results = [["t", "b", "output"], *(operands[n] for n in states)]
        mixed = (label for labels in results for label in labels if label != "b")
        relations: Relations = {**dict.fromkeys(mixed, Relation.MIXED), "t": Scanned(states)}
        return AxisMap(operands, results, relations)


@irdl_op_definition
class IntegerLstmOp(IntegerLayerOp):
    """An LSTM with `i8` inputs and outputs, and `i16` gates and cells.

    The G gates are input, forget, output and candidate. With G = 3 the first is left out, and is 1
    less the second. The operands are `initial_h (B, P)`, `weight_ih (G*H, I)`, `weight_hh (G*H, P)`
    and `weight_hr (P, H)` in `i8`; `initial_c (B, H)`, `peepholes ((G-1)*H)` and `norm (G*H)` in
    `i16`; `bias (G*H)` and `bias_hr (P)` in `i32`. P is H if there is no `weight_hr`.

    A gate is the saturating sum of its products with `x`, `h` and `c`, each times its entry of
    `input_scales`, `state_scales` or `peephole_scales`, and has 12 fraction bits. With `norm` that
    sum is normalized over H first, and `bias` comes after it. `c` has `cell_bits` fraction bits.
    `o * tanh(c)` has 30, and becomes bytes about `hidden_zero_point` by `hidden_scale`. These are
    `h`, or `weight_hr` and `projection_scale` make them so. `h` has `output_zero_point`.
    `cell_clip` and `projection_clip` bound the integers of `c` and of a projected `h`.

    (C3) G is 3 or 4. There are as many `state_scales`, as many `norm_scales` with a `norm`, one
         fewer `peephole_scales` with `peepholes`, and a `projection_scale` with a `weight_hr`.
         `bias_hr` and `projection_clip` need `weight_hr`.
    (C4) `cell_bits` is from 3 to 30, and no clip is negative or beyond its type.
    """

    name = "quant.lstm"

    x = operand_def(TensorType)
    initial_h = operand_def(TensorType)
    initial_c = operand_def(TensorType)
    weight_ih = operand_def(TensorType)
    weight_hh = operand_def(TensorType)
    bias = operand_def(TensorType)
    peepholes = opt_operand_def(TensorType)
    norm = opt_operand_def(TensorType)
    weight_hr = opt_operand_def(TensorType)
    bias_hr = opt_operand_def(TensorType)
    input_scales = prop_def(Scales)
    state_scales = prop_def(Scales)
    peephole_scales = opt_prop_def(Scales)
    norm_scales = opt_prop_def(Scales)
    hidden_scale = prop_def(Scale)
    projection_scale = opt_prop_def(Scale)
    hidden_zero_point = prop_def(Integer, default_value=_ZERO)
    cell_bits = prop_def(Integer)
    cell_clip = opt_prop_def(Integer)
    projection_clip = opt_prop_def(Integer)
    output = result_def(TensorType)
    h_n = result_def(TensorType)
    c_n = result_def(TensorType)

    irdl_options = segments()

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        self._expect_attributes(context)
        steps, batch, inputs = self.sizes_of(context, "x", 3)
        cells = self.sizes_of(context, "initial_c", 2)[1]
        size = cells if self.weight_hr is None else self.sizes_of(context, "weight_hr", 2)[0]
        rows = len(self.input_scales) * cells
        expect = partial(self.expect_operands, context)
        expect(i8, x=(steps, batch, inputs), initial_h=(batch, size))
        expect(i8, weight_ih=(rows, inputs), weight_hh=(rows, size), weight_hr=(size, cells))
        expect(i16, initial_c=(batch, cells), peepholes=(rows - cells,), norm=(rows,))
        expect(i32, bias=(rows,), bias_hr=(size,))
        states = Inferred(i8, (batch, size)), Inferred(i16, (batch, cells))
        return [Inferred(i8, (steps, batch, size)), *states]

    def _expect_attributes(self, context: ShapeContext) -> None:
        gates = len(self.input_scales)
        context.expect(gates in (3, 4), f"(C3) there must be 3 or 4 input_scales, got {gates}")
        scales = [self.hidden_scale.value.data, *values_of(self.input_scales)]
        for name, operand, count in (
            ("state_scales", self.weight_hh, gates),
            ("norm_scales", self.norm, gates),
            ("peephole_scales", self.peepholes, gates - 1),
        ):
            found, count = values_of(getattr(self, name)), 0 if operand is None else count
            context.expect(len(found) == count, f"(C3) expected {count} {name}, got {len(found)}")
            scales += found
        context.expect(
            (self.weight_hr is None) == (self.projection_scale is None),
            "(C3) weight_hr and projection_scale go together",
        )
        context.expect(
            self.weight_hr is not None or (self.bias_hr is None and self.projection_clip is None),
            "(C3) bias_hr and projection_clip need weight_hr",
        )
        scales += [] if self.projection_scale is None else [self.projection_scale.value.data]
        self.expect_numbers(context, scales, self.hidden_zero_point)
        for name, low, high in (
            ("cell_bits", 3, 30),
            ("cell_clip", 0, 32767),
            ("projection_clip", 0, 127),
        ):
            value = (getattr(self, name) or _ZERO).value.data
            context.expect(low <= value <= high, f"(C4) {name} is out of range: {value}")


@irdl_op_definition
class IntegerSvdfOp(IntegerLayerOp):
    """A filter over time on each of F features, with the last M of each in `memory (B, F, M)`.

    A step's features are its product with `weight_feature (F, I)` times `feature_scale`, saturated
    to `i16`. They push the oldest out of the memory. Each of the U outputs is `bias (U)` plus the
    products of the memory and `weight_time (F, M)` over F / U features, times `time_scale`.

    `x`, `weight_feature` and the output hold `i8`, `bias` holds `i32`, and the others `i16`.

    (C3) U divides F, and M is positive.
    """

    name = "quant.svdf"

    x = operand_def(TensorType)
    memory = operand_def(TensorType)
    weight_feature = operand_def(TensorType)
    weight_time = operand_def(TensorType)
    bias = operand_def(TensorType)
    feature_scale = prop_def(Scale)
    time_scale = prop_def(Scale)
    output = result_def(TensorType)
    memory_n = result_def(TensorType)

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        steps, batch, inputs = self.sizes_of(context, "x", 3)
        features, length = self.sizes_of(context, "weight_time", 2)
        (units,) = self.sizes_of(context, "bias", 1)
        expect = partial(self.expect_operands, context)
        expect(i8, x=(steps, batch, inputs), weight_feature=(features, inputs))
        expect(i16, memory=(batch, features, length), weight_time=(features, length))
        expect(i32, bias=(units,))
        self.expect_numbers(context, [self.feature_scale.value.data, self.time_scale.value.data])
        context.require(units - 1, "(C3) there are no outputs")
        context.require(-(features % units), "(C3) {} outputs do not divide {}", units, features)
        context.require(length - 1, "(C3) the memory is empty")
        return [Inferred(i8, (steps, batch, units)), Inferred(i16, (batch, features, length))]
