"""What the three recurrent layers have in common: directions, lengths, and the shape rule.

T is the number of steps, B the batch, I the input size and H the hidden size. D is 2 for a
bidirectional layer, else 1. P is the size of the state `h`: H, unless an LSTM projects it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects.builtin import BoolAttr, Float64Type, FloatAttr, StringAttr, TensorType
from xdsl.ir import SSAValue
from xdsl.irdl import (
    operand_def,
    opt_operand_def,
    opt_prop_def,
    opt_result_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.traits import Pure

from rnnc.dialects.elements import compute_type, element_type, is_float, is_integer
from rnnc.dialects.properties import Integer
from rnnc.dialects.rnn.activations import Activation
from rnnc.dialects.shape_rules import Inferred, Shape, ShapeContext, ShapeError
from rnnc.dialects.symbolic import Size
from rnnc.dialects.tensor_op import AxisMap, Relation, Relations, Scanned, TensorOp
from rnnc.dialects.tensor_op.operands import ranked_shape, require_shape

BACK = "_back"
SYMMETRIC = -127
"""As a `quantized_state`."""
DIRECTIONS = ("forward", "reverse", "bidirectional")
BAD_LENGTH = "lengths (sequence_lens) must be in [0, {}], the number of steps, but one is {}"


@dataclass(frozen=True)
class Sweep:
    """One direction of a layer. Its weights and activations are named without `_back`."""

    reverse: bool
    weights: Mapping[str, SSAValue]
    activations: Mapping[str, Activation]


class LayerOp(TensorOp):
    """Run a cell over `x (T, B, I)`, from `initial_h (B, D*P)`.

    The results are `output (T, B, D*P)`, unless `output_sequence` is false, and the last states.
    Forward halves come first. With no steps, the last states are the initial ones.

    Row `b` takes only its first `lengths[b]` steps, in either direction, and its output is 0 after
    them. A length outside `[0, T]` is refused. `clip` bounds each gate's input, but no state.
    float16 and bfloat16 are computed in float32, and only the results are rounded. With
    `quantized_state`, `weight_hh` and `weight_hr` meet each row as `quant.range` rounds it to the
    integers from 0 to that number, or with -127 to those from -127 to 127. That value, and such a
    `weight_hr`, need version 2.

    (C1) `direction` is forward, reverse or bidirectional.
    (C2) A bidirectional layer has each weight again with the suffix `_back`, and may have other
         activations under it. Any other layer has nothing with that suffix.
    (C3) `x` holds floats, and the states and weights hold the same. The bias of a 16-bit layer
         may be float32.
    (C4) Each operand has the shape given for it.
    (C5) `lengths (B)` holds integers.
    (C6) `clip` is positive.
    (C7) Each activation is a known one, with its parameters.
    (C8) `quantized_state` is from 1 to 255, or -127.
    """

    WEIGHTS: ClassVar[tuple[str, ...]]
    ACTIVATIONS: ClassVar[tuple[str, ...]]

    # Each layer declares the operands and results again, in the order of its composite.
    x = operand_def(TensorType)
    initial_h = operand_def(TensorType)
    weight_hh = operand_def(TensorType)
    lengths = opt_operand_def(TensorType)
    direction = prop_def(StringAttr, default_value=StringAttr("forward"))
    output_sequence = prop_def(BoolAttr, default_value=BoolAttr.from_bool(True))
    clip = opt_prop_def(FloatAttr[Float64Type])
    quantized_state = opt_prop_def(Integer)
    output = opt_result_def(TensorType)
    h_n = result_def(TensorType)

    traits = traits_def(Pure())

    @property
    def initial_states(self) -> Sequence[SSAValue]:
        return [self.initial_h]

    @property
    def is_bidirectional(self) -> bool:
        return self.direction.data == "bidirectional"

    @property
    def version(self) -> int:
        """The lowest of its composite that has all that it uses."""
        names = (x.name for sweep in self.sweeps() for x in sweep.activations.values())
        is_symmetric = self.quantized_state and self.quantized_state.value.data == SYMMETRIC
        return 2 if "clip" in names or is_symmetric else 1

    def sweeps(self) -> list[Sweep]:
        """The directions, in the order of their halves in the states and the output."""
        if self.is_bidirectional:
            return [self._sweep(False, ""), self._sweep(True, BACK)]
        return [self._sweep(self.direction.data == "reverse", "")]

    def _sweep(self, reverse: bool, suffix: str) -> Sweep:
        weights = {name: getattr(self, name + suffix) for name in self.WEIGHTS}
        activations = {
            name: Activation.parse((getattr(self, name + suffix) or getattr(self, name)).data)
            for name in self.ACTIVATIONS
        }
        return Sweep(reverse, {n: w for n, w in weights.items() if w is not None}, activations)

    def state_sizes(self, context: ShapeContext) -> Shape:
        """The size of each state in one direction, read from the weights."""
        return (ranked_shape(context, "(C4)", "weight_hh", self.weight_hh, 2)[1],)

    def weight_shapes(self, inputs: Size, states: Shape) -> Mapping[str, Shape]:
        raise NotImplementedError

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        self._expect_attributes(context)
        self._expect_elements(context)
        steps, batch, inputs = ranked_shape(context, "(C4)", "x", self.x, 3)
        sizes = self.state_sizes(context)
        states = [(batch, size * (2 if self.is_bidirectional else 1)) for size in sizes]
        expected = {
            **self.weight_shapes(inputs, sizes),
            **dict(zip(("initial_h", "initial_c"), states, strict=False)),
            "lengths": (batch,),
        }
        for name, value in self._given_operands().items():
            if name != "x":
                require_shape(context, "(C4)", expected[name.removesuffix(BACK)], **{name: value})
        output = [(steps, *states[0])] if self.output_sequence.value.data else []
        return [Inferred(element_type(self.x), shape) for shape in (*output, *states)]

    def axis_map(self, context: ShapeContext) -> AxisMap:
        """Only the rows of the batch do not mix."""
        batched = {"x": "tbi", "initial_h": "bh", "initial_c": "bc", "lengths": "b"}
        operands = [
            batched.get(name) or [f"{name}{axis}" for axis in range(len(context.shape(value)))]
            for name, value in self._given_operands().items()
        ]
        output = ["tbh"] if self.output_sequence.value.data else []
        results = [*output, *["bh", "bc"][: len(self.initial_states)]]
        mixed = (label for labels in results for label in labels if label != "b")
        relations: Relations = dict.fromkeys(mixed, Relation.MIXED)
        if output and self.lengths is None and not self.is_bidirectional:
            states = tuple(range(1, 1 + len(self.initial_states)))
            relations = {**relations, "t": Scanned(states, self.direction.data == "reverse")}
        return AxisMap(operands, results, relations)

    def _given_operands(self) -> dict[str, SSAValue]:
        names = (name for name, _ in self.get_irdl_definition().operands)
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    def _expect_attributes(self, context: ShapeContext) -> None:
        direction = self.direction.data
        context.expect(
            direction in DIRECTIONS,
            f"(C1) direction must be one of {', '.join(DIRECTIONS)}, got {direction!r}",
        )
        for name in (*self.WEIGHTS, *self.ACTIVATIONS):
            forward, back = (getattr(self, name + suffix) is not None for suffix in ("", BACK))
            if not self.is_bidirectional:
                context.expect(not back, f"(C2) a {direction} layer has no {name}{BACK}")
            elif name in self.WEIGHTS:
                context.expect(forward == back, f"(C2) {name} and {name}{BACK} go together")
        if self.clip is not None:
            clip = self.clip.value.data
            context.expect(clip > 0, f"(C6) clip must be positive, got {clip}")
        if self.quantized_state is not None:
            highest = self.quantized_state.value.data
            is_known = 0 < highest < 256 or highest == SYMMETRIC
            context.expect(is_known, f"(C8) quantized_state is out of range: {highest}")
        try:
            self.sweeps()
        except ValueError as error:
            raise ShapeError(f"(C7) activation: {error}") from None

    def _expect_elements(self, context: ShapeContext) -> None:
        element = element_type(self.x)
        if not is_float(element):
            raise ShapeError(f"(C3) x must hold floats, got {element}")
        for name, value in self._given_operands().items():
            found = element_type(value)
            if name == "lengths":
                context.expect(is_integer(found), f"(C5) lengths must hold integers, got {found}")
            elif found != element and not (
                name.startswith("bias") and found == compute_type(element)
            ):
                raise ShapeError(f"(C3) {name} must hold {element}, as x does, got {found}")
