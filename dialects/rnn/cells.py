"""The three recurrent layers. `LayerOp` has their sizes, options and rules."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from xdsl.dialects.builtin import BoolAttr, Float64Type, FloatAttr, StringAttr, TensorType
from xdsl.ir import SSAValue
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    opt_result_def,
    prop_def,
    result_def,
)

from rnnc.dialects.rnn.layer import LayerOp
from rnnc.dialects.shape_rules import Inferred, Shape, ShapeContext
from rnnc.dialects.symbolic import Size
from rnnc.dialects.tensor_op import segments
from rnnc.dialects.tensor_op.operands import ranked_shape

_SIGMOID, _TANH = StringAttr("sigmoid"), StringAttr("tanh")


@irdl_op_definition
class LstmOp(LayerOp):
    """Long short-term memory, with the second state `initial_c (B, D*H)`.

        i, f, o, g = split(weight_ih x + weight_hh h + bias)
        c' = F(f + pf * c) * c + F(i + pi * c) * G(g)
        h' = weight_hr (F(o + po * c') * A(c'))

    F is `recurrent_activation`, G `cell_activation` and A `activation`. The weights are
    `weight_ih (4H, I)`, `weight_hh (4H, P)` and `bias (4H)`. `peepholes (3H)`, which is pi, pf and
    po, and `weight_hr (P, H)` may be left out. With `coupled_gates`, the forget gate is 1 minus the
    input gate.

    These make it version 2 of its composite. `cell_clip` bounds `c'`. `bias_hr (P)` is added to the
    projection, and then `projection_clip` bounds it. With `gate_scales (4H)`, each gate's input
    is layer-normalized, with `epsilon`, after its peephole and before its bias.

    (C9) `bias_hr` and `projection_clip` need `weight_hr`, and `epsilon` goes with `gate_scales`.
         The bounds and `epsilon` are positive.
    """

    name = "rnn.lstm"

    WEIGHTS: ClassVar[tuple[str, ...]] = (
        "weight_ih",
        "weight_hh",
        "bias",
        "peepholes",
        "weight_hr",
        "bias_hr",
        "gate_scales",
    )
    ACTIVATIONS: ClassVar[tuple[str, ...]] = (
        "recurrent_activation",
        "cell_activation",
        "activation",
    )

    x = operand_def(TensorType)
    initial_h = operand_def(TensorType)
    initial_c = operand_def(TensorType)
    weight_ih = operand_def(TensorType)
    weight_hh = operand_def(TensorType)
    bias = operand_def(TensorType)
    weight_ih_back = opt_operand_def(TensorType)
    weight_hh_back = opt_operand_def(TensorType)
    bias_back = opt_operand_def(TensorType)
    lengths = opt_operand_def(TensorType)
    peepholes = opt_operand_def(TensorType)
    peepholes_back = opt_operand_def(TensorType)
    weight_hr = opt_operand_def(TensorType)
    weight_hr_back = opt_operand_def(TensorType)
    bias_hr = opt_operand_def(TensorType)
    bias_hr_back = opt_operand_def(TensorType)
    gate_scales = opt_operand_def(TensorType)
    gate_scales_back = opt_operand_def(TensorType)

    recurrent_activation = prop_def(StringAttr, default_value=_SIGMOID)
    cell_activation = prop_def(StringAttr, default_value=_TANH)
    activation = prop_def(StringAttr, default_value=_TANH)
    recurrent_activation_back = opt_prop_def(StringAttr)
    cell_activation_back = opt_prop_def(StringAttr)
    activation_back = opt_prop_def(StringAttr)
    coupled_gates = opt_prop_def(BoolAttr)
    cell_clip = opt_prop_def(FloatAttr[Float64Type])
    projection_clip = opt_prop_def(FloatAttr[Float64Type])
    epsilon = opt_prop_def(FloatAttr[Float64Type])

    output = opt_result_def(TensorType)
    h_n = result_def(TensorType)
    c_n = result_def(TensorType)

    irdl_options = segments()

    @property
    def initial_states(self) -> Sequence[SSAValue]:
        return [self.initial_h, self.initial_c]

    @property
    def is_coupled(self) -> bool:
        return self.coupled_gates is not None and bool(self.coupled_gates.value.data)

    @property
    def version(self) -> int:
        is_new = self.numbers or self.bias_hr is not None or self.gate_scales is not None
        is_rounded = self.weight_hr is not None and self.quantized_state is not None
        return 2 if is_new or is_rounded else super().version

    @property
    def numbers(self) -> dict[str, float]:
        """Those of `cell_clip`, `projection_clip` and `epsilon` that it has."""
        given = {name: getattr(self, name) for name in ("cell_clip", "projection_clip", "epsilon")}
        return {name: x.value.data for name, x in given.items() if x is not None}

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        projects = self.bias_hr is not None or self.projection_clip is not None
        context.expect(
            self.weight_hr is not None or not projects,
            "(C9) bias_hr and projection_clip need weight_hr",
        )
        context.expect(
            (self.epsilon is None) == (self.gate_scales is None),
            "(C9) epsilon and gate_scales go together",
        )
        for name, number in self.numbers.items():
            context.expect(number > 0, f"(C9) {name} must be positive, got {number}")
        return super().infer(context)

    def state_sizes(self, context: ShapeContext) -> Shape:
        (h,) = super().state_sizes(context)
        if self.weight_hr is None:
            return h, h
        return h, ranked_shape(context, "(C4)", "weight_hr", self.weight_hr, 2)[1]

    def weight_shapes(self, inputs: Size, states: Shape) -> Mapping[str, Shape]:
        projected, hidden = states
        return {
            "weight_ih": (4 * hidden, inputs),
            "weight_hh": (4 * hidden, projected),
            "bias": (4 * hidden,),
            "peepholes": (3 * hidden,),
            "weight_hr": (projected, hidden),
            "bias_hr": (projected,),
            "gate_scales": (4 * hidden,),
        }


@irdl_op_definition
class GruOp(LayerOp):
    """A gated recurrent unit, with `weight_ih (3H, I)`, `weight_hh (3H, H)` and two biases `(3H)`.

        xr, xz, xn = split(weight_ih x + bias_ih)
        hr, hz, hn = split(weight_hh h + bias_hh)
        r = F(xr + hr);  z = F(xz + hz);  n = A(xn + r * hn)
        h' = (1 - z) * n + z * h

    F is `recurrent_activation` and A `activation`. Unless `reset_after`, `r` scales the state
    before its product: `n = A(xn + hn)`, where `hn` is computed from `r * h`.
    """

    name = "rnn.gru"

    WEIGHTS: ClassVar[tuple[str, ...]] = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    ACTIVATIONS: ClassVar[tuple[str, ...]] = ("recurrent_activation", "activation")

    x = operand_def(TensorType)
    initial_h = operand_def(TensorType)
    weight_ih = operand_def(TensorType)
    weight_hh = operand_def(TensorType)
    bias_ih = operand_def(TensorType)
    bias_hh = operand_def(TensorType)
    weight_ih_back = opt_operand_def(TensorType)
    weight_hh_back = opt_operand_def(TensorType)
    bias_ih_back = opt_operand_def(TensorType)
    bias_hh_back = opt_operand_def(TensorType)
    lengths = opt_operand_def(TensorType)

    recurrent_activation = prop_def(StringAttr, default_value=_SIGMOID)
    activation = prop_def(StringAttr, default_value=_TANH)
    recurrent_activation_back = opt_prop_def(StringAttr)
    activation_back = opt_prop_def(StringAttr)
    reset_after = prop_def(BoolAttr, default_value=BoolAttr.from_bool(True))

    irdl_options = segments()

    def weight_shapes(self, inputs: Size, states: Shape) -> Mapping[str, Shape]:
        (hidden,) = states
        return {
            "weight_ih": (3 * hidden, inputs),
            "weight_hh": (3 * hidden, hidden),
            "bias_ih": (3 * hidden,),
            "bias_hh": (3 * hidden,),
        }


@irdl_op_definition
class SimpleOp(LayerOp):
    """`h' = activation(weight_ih x + weight_hh h + bias)`: `(H, I)`, `(H, H)` and `(H)`."""

    name = "rnn.simple"

    WEIGHTS: ClassVar[tuple[str, ...]] = ("weight_ih", "weight_hh", "bias")
    ACTIVATIONS: ClassVar[tuple[str, ...]] = ("activation",)

    x = operand_def(TensorType)
    initial_h = operand_def(TensorType)
    weight_ih = operand_def(TensorType)
    weight_hh = operand_def(TensorType)
    bias = operand_def(TensorType)
    weight_ih_back = opt_operand_def(TensorType)
    weight_hh_back = opt_operand_def(TensorType)
    bias_back = opt_operand_def(TensorType)
    lengths = opt_operand_def(TensorType)

    activation = prop_def(StringAttr, default_value=_TANH)
    activation_back = opt_prop_def(StringAttr)

    irdl_options = segments()

    def weight_shapes(self, inputs: Size, states: Shape) -> Mapping[str, Shape]:
        (hidden,) = states
        return {"weight_ih": (hidden, inputs), "weight_hh": (hidden, hidden), "bias": (hidden,)}
