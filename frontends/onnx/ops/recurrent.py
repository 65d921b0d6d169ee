"""ONNX's `LSTM`, `GRU` and `RNN`.

The `rnn` ops differ from them only in arrangement: the order of the gates, the axis of the
directions, and the place of the batch. That folds away on constant weights.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from xdsl.dialects.builtin import i64

from rnnc.dialects import rnn
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.rnn.activations import PARAMETER_COUNTS
from rnnc.dialects.rnn.layer import BACK, DIRECTIONS
from rnnc.dialects.symbolic import Size, at_least
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.operands import require_shape
from rnnc.frontends.onnx.table import Outputs, onnx_op
from rnnc.frontends.operations.indexing import as_rows
from rnnc.support.errors import CompileError

_ACTIVATIONS = {name.replace("_", ""): name for name in PARAMETER_COUNTS if name != "clip"}
_DEFAULT_PARAMETERS = {
    "leaky_relu": (0.01,),
    "thresholded_relu": (1.0,),
    "elu": (1.0,),
    "hard_sigmoid": (0.2, 0.5),
}


@onnx_op("", "LSTM")
def lstm(node: Node, b: Builder, quantized_state: int | None = None) -> Outputs:
    layer = _Layer(node, b, gates="iofg", wanted="ifog")
    weights = {"bias": layer.summed_bias()}
    if (peepholes := node.optional(7)) is not None:
        layer.require_shape("P", peepholes, layer.directions, 3 * layer.hidden)
        weights["peepholes"] = layer.unstacked(peepholes, "iof", "ifo")
    return layer.build(
        rnn.LstmOp,
        weights,
        ["Sigmoid", "Tanh", "Tanh"],
        initial_c=layer.initial_state("initial_c", 6),
        coupled_gates=node.flag("input_forget") or None,
        quantized_state=quantized_state,
    )


@onnx_op("", "GRU")
def gru(node: Node, b: Builder) -> Outputs:
    layer = _Layer(node, b, gates="zrn", wanted="rzn")
    bias_ih, bias_hh = layer.biases()
    weights = {"bias_ih": bias_ih, "bias_hh": bias_hh}
    reset_after = node.flag("linear_before_reset")
    return layer.build(rnn.GruOp, weights, ["Sigmoid", "Tanh"], reset_after=reset_after)


@onnx_op("", "RNN")
def simple(node: Node, b: Builder) -> Outputs:
    layer = _Layer(node, b, gates="h", wanted="h")
    return layer.build(rnn.SimpleOp, {"bias": layer.summed_bias()}, ["Tanh"])


class _Layer:
    """What the three ops share. `gates` is ONNX's order of the gates, and `wanted` is ours."""

    def __init__(self, node: Node, b: Builder, gates: str, wanted: str):
        self.node, self.b, self.orders = node, b, (gates, wanted)
        self.direction = node.choice("direction", *DIRECTIONS)
        self.directions = 2 if self.direction == "bidirectional" else 1
        if (layout := node.integer("layout", 0)) not in (0, 1):
            raise CompileError(f"layout must be 0 or 1, found {layout}")
        self.batch_first = layout == 1

        x, w, r = (node.input(position) for position in range(3))
        for name, tensor in zip("XWR", (x, w, r), strict=True):
            require_shape(tensor, [None] * 3, name)
        self.x = x.transpose(1, 0, 2) if self.batch_first else x
        self.steps, self.batch, inputs = self.x.shape
        self.hidden = node.integer("hidden_size") if node.has("hidden_size") else r.shape[2]
        self.width = len(gates) * self.hidden
        self.require_shape("W", w, self.directions, self.width, inputs)
        self.require_shape("R", r, self.directions, self.width, self.hidden)

    def require_shape(self, name: str, tensor: Tensor, *shape: Size) -> None:
        require_shape(tensor, shape, f"for X, hidden_size and direction {self.direction}, {name}")

    def unstacked(self, weights: Tensor, order: str, wanted: str) -> Tensors:
        """For each direction, the gates that axis 1 has in one order of letters, in another."""
        places, halves = [order.index(gate) for gate in wanted], range(self.directions)
        if order == wanted:
            return [weights[half] for half in halves]
        if weights.array is None or not isinstance(self.hidden, int):
            gates = weights.split(len(order), 1)
            reordered = self.b.concat([gates[place] for place in places], 1)
            return [reordered[half] for half in halves]
        # Each op that is folded makes a copy, so one does it all.
        rows, shape = as_rows(weights, 2), (self.directions, len(order), self.hidden)
        numbers = np.arange(np.prod(shape)).reshape(shape)
        return [rows.take(self.b.constant(numbers[half, places].ravel(), i64)) for half in halves]

    def biases(self) -> list[Tensors]:
        """Those of the input, and those of the state, whose gates go by capital letters."""
        if (both := self.node.optional(3)) is None:
            return [[self.b.full([self.width], 0, self.x.element)] * self.directions] * 2
        self.require_shape("B", both, self.directions, 2 * self.width)
        if both.element != self.x.element:
            raise CompileError(f"B must hold {self.x.element}, as X does, found {both.element}")
        gates, wanted = self.orders
        return [self.unstacked(both, gates + gates.upper(), w) for w in (wanted, wanted.upper())]

    def summed_bias(self) -> Tensors:
        return [x.widened() + h.widened() for x, h in zip(*self.biases(), strict=True)]

    def initial_state(self, name: str, position: int) -> Tensor:
        shape = (self.batch, self.directions * self.hidden)
        if (state := self.node.optional(position)) is None:
            return self.b.full(shape, 0, self.x.element)
        sizes = (self.batch, self.directions) if self.batch_first else (self.directions, self.batch)
        self.require_shape(name, state, *sizes, self.hidden)
        if self.directions == 1:
            return state[:, 0] if self.batch_first else state[0]
        return (state if self.batch_first else state.transpose(1, 0, 2)).reshape(*shape)

    def build(
        self,
        kind: type[rnn.LayerOp],
        weights: Mapping[str, Tensors],
        default_activations: Sequence[str],
        **fields: object,
    ) -> Outputs:
        node = self.node
        w, r = (self.unstacked(node.input(position), *self.orders) for position in (1, 2))
        for name, halves in {"weight_ih": w, "weight_hh": r, **weights}.items():
            fields.update(zip((name, name + BACK), halves, strict=False))
        if (lengths := node.optional(4)) is not None:
            self.require_shape("sequence_lens", lengths, self.batch)
        results = self.b.ops(
            kind,
            self.x,
            self.initial_state("initial_h", 5),
            regions=(),
            lengths=lengths,
            direction=self.direction,
            output_sequence=node.wants(0),
            clip=node.number("clip") if node.has("clip") else None,
            **_activation_fields(node, kind.ACTIVATIONS, default_activations, self.directions),
            **fields,
        )
        output = self._by_direction(results.pop(0)) if node.wants(0) else None
        states = [self._by_direction(self._zeroed_if_unused(y, lengths)) for y in results]
        if self.batch_first:
            return [output and output.transpose(1, 0, 2, 3), *states]
        return [output and output.transpose(0, 2, 1, 3), *(y.transpose(1, 0, 2) for y in states)]

    def _by_direction(self, y: Tensor) -> Tensor:
        """(..., D*H) -> (..., D, H)"""
        if self.directions == 1:
            return y[..., None, :]
        return y.reshape(*y.shape[:-1], self.directions, self.hidden)

    def _zeroed_if_unused(self, state: Tensor, lengths: Tensor | None) -> Tensor:
        """A row that took no step ends with a state of zeros, as in ONNX Runtime."""
        if lengths is None:
            if at_least(self.steps, 1):
                return state
            lengths = self.b.sizes([self.steps])
        return self.b.where((lengths.astype(i64) > 0)[:, None], state, 0)


def _activation_fields(
    node: Node, roles: Sequence[str], defaults: Sequence[str], directions: int
) -> dict[str, object]:
    names = node.strings("activations", ()) or [*defaults] * directions
    # The specification's own default for RNN lists two, whatever the direction.
    if len(roles) == 1 and len(names) == 2:
        names = names[:directions]
    if len(names) != len(roles) * directions:
        raise CompileError(
            f"activations must list {len(roles)} for each direction, found {len(names)} in all"
        )
    lists = {name: iter(node.numbers(name, ())) for name in ("activation_alpha", "activation_beta")}
    texts = [str(_activation(name, lists)) for name in names]
    fields: dict[str, object] = dict(zip(roles, texts, strict=False))
    for role, back in zip(roles, texts[len(roles) :], strict=False):
        if back != fields[role]:
            fields[role + BACK] = back
    return fields


def _activation(onnx_name: str, lists: Mapping[str, Iterator[float]]) -> rnn.Activation:
    """Takes an alpha and a beta off the lists, if the activation has them."""
    if (name := _ACTIVATIONS.get(onnx_name.lower())) is None:
        raise CompileError(f"activation {onnx_name!r} is not supported")
    parameters: list[float] = []
    defaults = iter(_DEFAULT_PARAMETERS.get(name, ()))
    for attribute in list(lists)[: PARAMETER_COUNTS[name]]:
        if (value := next(lists[attribute], next(defaults, None))) is None:
            raise CompileError(f"activation {onnx_name} needs a value in {attribute}")
        parameters.append(value)
    return rnn.Activation(name, tuple(parameters))
