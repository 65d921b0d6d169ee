"""From one scale to another, in integers."""

from collections.abc import Iterable, Mapping, Sequence

from xdsl.dialects.builtin import (
    ArrayAttr,
    Float64Type,
    FloatAttr,
    StringAttr,
    TensorType,
    i32,
    i64,
)
from xdsl.irdl import irdl_op_definition, operand_def, prop_def, result_def, traits_def
from xdsl.traits import Pure

from rnnc.dialects.elements import element_type
from rnnc.dialects.shape_rules import Inferred, Shape, ShapeContext
from rnnc.dialects.tensor_op import AxisMap, Relation, TensorOp

Scale = FloatAttr[Float64Type]
Scales = ArrayAttr[Scale]


def values_of(scales: Scales | None) -> list[float]:
    return [scale.value.data for scale in scales or ()]


def expect_scales(context: ShapeContext, rule: str, scales: Iterable[float], bits: int) -> None:
    for scale in scales:
        context.expect(0 <= scale < 2**bits, f"{rule} a scale must be in [0, 2^{bits}): {scale}")


@irdl_op_definition
class RescaleOp(TensorOp):
    """`input * scale`, rounded. `scales` has one entry, or one for each index of the last axis.

    With `rounding = nearest`, halves go away from zero, as may what is a half but for the last bit
    of a float64. `fixed` takes the scale as `m * 2^n`, with `m` in [1/2, 1). For `i32`, `m` has 31
    bits: the product with `m` is rounded with halves up, and then its product with a `2^n` below 1
    with halves away from zero.
    For `i64`, `m` has 15 bits, and the one rounding has halves up.

    `input * scale` must stay below 2^30, and an `i64` below 2^47. Beyond that the result wraps.

    (C1) `input` holds `i32` or `i64`.
    (C2) There is one scale, or one for each index of the last axis.
    (C3) No scale is negative. Each is below 2^29, and for `i64` below 2^13.
    (C4) `rounding` is fixed or nearest.
    """

    name = "quant.rescale"

    input = operand_def(TensorType)
    scales = prop_def(Scales)
    rounding = prop_def(StringAttr, default_value=StringAttr("fixed"))
    result = result_def(TensorType)

    traits = traits_def(Pure())

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        element = element_type(self.input)
        shape = context.shape(self.input)
        count = len(self.scales)
        context.expect(element in (i32, i64), f"(C1) input must hold i32 or i64, got {element}")
        if count != 1:
            context.same(count, (1, *shape)[-1], "(C2) there are {} scales for {} channels")
        expect_scales(context, "(C3)", values_of(self.scales), 29 if element == i32 else 13)
        rounding = self.rounding.data
        context.expect(rounding in ("fixed", "nearest"), f"(C4) unknown rounding {rounding!r}")
        return [Inferred(element, shape)]

    def axis_map(self, context: ShapeContext) -> AxisMap:
        rank = len(context.shape(self.input))
        if len(self.scales) == 1:
            return AxisMap.alike(rank)

        def properties(new: AxisMap, _: Shape) -> Mapping[str, object] | None:
            return {} if new.results[0][-1] == rank - 1 else None

        return AxisMap.alike(rank, 1, {rank - 1: Relation.MIXED}, properties)
