"""The activations that are no `prim` op. NaN passes through all of them."""

from collections.abc import Mapping, Sequence

from xdsl.dialects.builtin import Float64Type, FloatAttr, StringAttr, TensorType
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.traits import Pure

from rnnc.dialects.elements import element_type, is_bool
from rnnc.dialects.shape_rules import Inferred, ShapeContext
from rnnc.dialects.tensor_op import AxisMap, TensorOp
from rnnc.dialects.tensor_op.operands import expect_floats

ACTIVATIONS: Mapping[str, int] = {
    "relu": 0,  # max(x, 0)
    "leaky_relu": 1,  # alpha * x if x < 0, else x
    "thresholded_relu": 1,  # 0 if x <= alpha, else x
    "elu": 1,  # alpha * (exp(x) - 1) if x < 0, else x
    "celu": 1,  # alpha * (exp(x / alpha) - 1) if x < 0, else x
    "selu": 2,  # beta * elu(x, alpha)
    "gelu": 0,  # x * (1 + erf(x / sqrt(2))) / 2
    "gelu_tanh": 0,  # x * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3))) / 2
    "hard_sigmoid": 2,  # clip(alpha * x + beta, 0, 1)
    "hard_swish": 0,  # x * hard_sigmoid(x, 1 / 6, 1 / 2)
    "swish": 1,  # x * sigmoid(alpha * x)
    "softplus": 0,  # log(1 + exp(x))
    "softsign": 0,  # x / (1 + |x|)
    "mish": 0,  # x * tanh(softplus(x))
}
"""How many of `alpha` and `beta` each kind takes."""

SELU_PARAMETERS = (1.6732632423543772, 1.0507009873554805)
"""Those that keep a mean of 0 and a variance of 1."""


@irdl_op_definition
class ActivationOp(TensorOp):
    """The function `kind` of each element.

    (C1) `input` holds floats.
    (C2) `kind` is one of `ACTIVATIONS`.
    (C3) `alpha` and `beta` are there if `kind` takes them, and only then.
    """

    name = "nn.activation"

    input = operand_def(TensorType)
    kind = prop_def(StringAttr)
    alpha = opt_prop_def(FloatAttr[Float64Type])
    beta = opt_prop_def(FloatAttr[Float64Type])
    result = result_def(TensorType)

    traits = traits_def(Pure())

    @property
    def parameters(self) -> list[float]:
        return [value.value.data for value in (self.alpha, self.beta) if value is not None]

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        element, kind = expect_floats(context, "(C1)", self.input), self.kind.data
        context.expect(
            kind in ACTIVATIONS, f"(C2) kind must be one of {', '.join(ACTIVATIONS)}, got {kind!r}"
        )
        taken = ("alpha", "beta")[: ACTIVATIONS[kind]]
        context.expect(
            taken == tuple(name for name in ("alpha", "beta") if name in self.properties),
            f"(C3) {kind} takes {' and '.join(taken) or 'no parameter'}",
        )
        return [Inferred(element, context.shape(self.input))]

    def axis_map(self, context: ShapeContext) -> AxisMap:
        return AxisMap.alike(len(context.shape(self.input)))


@irdl_op_definition
class PReluOp(TensorOp):
    """`slope * input` where `input` is negative, else `input`.

    (C1) The operands are numbers of one type.
    (C2) The operands have one shape.
    """

    name = "nn.prelu"

    input = operand_def(TensorType)
    slope = operand_def(TensorType)
    result = result_def(TensorType)

    traits = traits_def(Pure())

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        element, other = element_type(self.input), element_type(self.slope)
        context.expect(
            element == other and not is_bool(element),
            f"(C1) operands must be numbers of one type, got {element} and {other}",
        )
        shapes = context.shape(self.input), context.shape(self.slope)
        return [Inferred(element, context.same_shape(*shapes, "(C2) operands"))]

    def axis_map(self, context: ShapeContext) -> AxisMap:
        return AxisMap.alike(len(context.shape(self.input)), operands=2)
