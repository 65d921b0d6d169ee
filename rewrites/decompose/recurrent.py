"""The recurrent layers: the equations of one step, and one `prim.scan` for each direction.

Nothing here is arranged for speed. Later passes take the input product out of the loop and fuse
the rest of a step, for these cells as for any other.
"""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeAlias

from xdsl.dialects.builtin import i8, i64

from rnnc.dialects import nn, quant, rnn
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.elements import element_type
from rnnc.dialects.rnn.layer import SYMMETRIC
from rnnc.dialects.symbolic import Size, maximum
from rnnc.rewrites.decompose.activation import FORMULAS
from rnnc.rewrites.decompose.quant import rounded_to_range
from rnnc.rewrites.decompose.registry import decomposition


@dataclass(frozen=True)
class _Cell:
    """One direction's weights, with the matrices transposed, and its activations."""

    weights: dict[str, Tensor]
    activations: dict[str, Callable[[Tensor], Tensor]]
    clip: float | None
    quantized_state: int | None

    def __getitem__(self, name: str) -> Tensor:
        return self.weights[name]

    def factor(self, h: Tensor) -> Tensor:
        """The state as a matrix meets it."""
        if (highest := self.quantized_state) == SYMMETRIC:
            return rounded_to_range(h, [1], i8)
        return h if highest is None else rounded_to_range(h, [1], quant.ui8, highest)

    def gate(self, x: Tensor, activation: str = "recurrent_activation") -> Tensor:
        bounded = x if self.clip is None else x.builder.clip(x, -self.clip, self.clip)
        return self.activations[activation](bounded)


_Step: TypeAlias = Callable[[_Cell, Tensor, Tensors], Tensors]
_version = attrgetter("version")


@decomposition(version=_version)
def lstm(op: rnn.LstmOp, b: Builder) -> Tensors:
    def step(cell: _Cell, x: Tensor, states: Tensors) -> Tensors:
        def completed(gate: Tensor, position: int, c: Tensor | None = None) -> Tensor:
            """With its peephole, and its norm."""
            if op.peepholes is not None and c is not None:
                gate += cell["peepholes"].split(3, 0)[position] * c
            if op.gate_scales is None:
                return gate
            scale, bias = (cell[name].split(4, 0)[position] for name in ("gate_scales", "bias"))
            epsilon = op.numbers["epsilon"]
            return b.op(nn.LayerNormOp, gate, scale=scale, bias=bias, axis=1, epsilon=epsilon)

        def bounded(state: Tensor, name: str) -> Tensor:
            bound = op.numbers.get(name)
            return state if bound is None else b.clip(state, -bound, bound)

        h, c = states
        gates = x @ cell["weight_ih"]
        if op.gate_scales is None:
            gates += cell["bias"]
        gates += cell.factor(h) @ cell["weight_hh"]
        i, f, o, g = gates.named("gates").split(4, 1)
        i = cell.gate(completed(i, 0, c)).named("input_gate")
        f = (1 - i if op.is_coupled else cell.gate(completed(f, 1, c))).named("forget_gate")
        g = cell.gate(completed(g, 3), "cell_activation").named("candidate")
        c = bounded(f * c + i * g, "cell_clip").named("c_next")
        o = cell.gate(completed(o, 2, c)).named("output_gate")
        h = o * cell.activations["activation"](c)
        if op.weight_hr is not None:
            h = cell.factor(h) @ cell["weight_hr"]
            h = bounded(h if op.bias_hr is None else h + cell["bias_hr"], "projection_clip")
        return h.named("h_next"), c

    return _layer(op, step, b)


@decomposition(version=_version)
def gru(op: rnn.GruOp, b: Builder) -> Tensors:
    def step(cell: _Cell, x: Tensor, states: Tensors) -> Tensors:
        (h,) = states
        factor = cell.factor(h)
        xr, xz, xn = (x @ cell["weight_ih"] + cell["bias_ih"]).split(3, 1)
        wr, wz, wn = cell["weight_hh"].split(3, 1)
        br, bz, bn = cell["bias_hh"].split(3, 0)
        r = cell.gate(xr + br + factor @ wr).named("reset_gate")
        z = cell.gate(xz + bz + factor @ wz).named("update_gate")
        is_after = op.reset_after.value.data
        hn = r * (factor @ wn + bn) if is_after else cell.factor(r * h) @ wn + bn
        n = cell.gate(xn + hn, "activation").named("candidate")
        return [((1 - z) * n + z * h).named("h_next")]

    return _layer(op, step, b)


@decomposition(name="rnn", version=_version)
def simple(op: rnn.SimpleOp, b: Builder) -> Tensors:
    def step(cell: _Cell, x: Tensor, states: Tensors) -> Tensors:
        (h,) = states
        total = x @ cell["weight_ih"] + cell["bias"] + cell.factor(h) @ cell["weight_hh"]
        return [cell.gate(total, "activation").named("h_next")]

    return _layer(op, step, b)


def _layer(op: rnn.LayerOp, step: _Step, b: Builder) -> Tensors:
    """Run `step` in each direction, and put the halves side by side."""
    element = element_type(op.x)

    def as_factor(weight: Tensor) -> Tensor:
        return weight.transpose(*reversed(range(weight.rank)))

    x, sweeps = b.tensor(op.x).widened(), op.sweeps()
    steps, lengths = x.shape[0], None
    if op.lengths is not None:
        lengths, longest = _checked_lengths(b.tensor(op.lengths), steps)
        # With a static number of steps, the workspace stays static too.
        x = x if isinstance(steps, int) else x.narrow(0, 0, maximum(longest, 0))
    initial = [b.tensor(state).widened().split(len(sweeps), 1) for state in op.initial_states]
    halves: list[Tensors] = []
    for sweep, *states in zip(sweeps, *initial, strict=True):
        cell = _Cell(
            {name: as_factor(b.tensor(weight).widened()) for name, weight in sweep.weights.items()},
            {role: _function(activation, b) for role, activation in sweep.activations.items()},
            None if op.clip is None else op.clip.value.data,
            None if op.quantized_state is None else op.quantized_state.value.data,
        )
        halves.append(_sweep(op, step, cell, x, states, lengths, sweep.reverse))
    results = [b.concat(parts, -1).astype(element) for parts in zip(*halves, strict=True)]
    if op.output_sequence.value.data and x.shape[0] != steps:
        zeros = b.full([steps - x.shape[0], *results[0].shape[1:]], 0, element)
        results[0] = b.concat([results[0], zeros], 0)
    return results


def _sweep(
    op: rnn.LayerOp,
    step: _Step,
    cell: _Cell,
    x: Tensor,
    initial: Tensors,
    lengths: Tensor | None,
    reverse: bool,
) -> Tensors:
    """The layer's results for one direction."""
    b = x.builder

    def body(states: Tensors, rows: Tensors) -> tuple[Tensors, Tensors]:
        for state, name in zip(states, "hc", strict=False):
            state.named(name)
        following = step(cell, rows[0].named("x_t"), states)
        output = following[0]
        if lengths is not None:
            # A select, since a product would let a NaN in the padding through.
            running = (rows[1].named("t") < lengths)[:, None].named("running")
            output = b.where(running, output, 0)
            following = [b.where(running, *pair) for pair in zip(following, states, strict=True)]
        return following, [output] if op.output_sequence.value.data else []

    inputs = [x] if lengths is None else [x, b.iota(x.shape[0])]
    last, outputs = b.scan(body, initial, inputs, reverse=reverse)
    return [*outputs, *last]


def _checked_lengths(lengths: Tensor, steps: Size) -> tuple[Tensor, Size]:
    """The lengths, and the longest of them."""
    lengths = lengths.astype(i64)
    (shortest,), (longest,) = lengths.reduce("min").items(), lengths.reduce("max").items()
    lengths.builder.require(shortest, rnn.BAD_LENGTH, steps, shortest)
    lengths.builder.require(steps - longest, rnn.BAD_LENGTH, steps, longest)
    return lengths, longest


def _function(activation: rnn.Activation, b: Builder) -> Callable[[Tensor], Tensor]:
    """Each keeps a NaN, and none overflows on the way to a finite value."""
    alpha, beta, *_ = (*activation.parameters, 0.0, 0.0)
    own: dict[str, Callable[[Tensor], Tensor]] = {
        "sigmoid": b.sigmoid,
        "tanh": b.tanh,
        # That of `nn.activation` differs: it drops `alpha` itself.
        "thresholded_relu": lambda x: b.where(x < alpha, 0, x),
        "clip": lambda x: b.clip(x, alpha, beta),
        "affine": lambda x: alpha * x + beta,
        "scaled_tanh": lambda x: alpha * b.tanh(beta * x),
    }
    if activation.name in own:
        return own[activation.name]
    return lambda x: FORMULAS[activation.name](x, *activation.parameters)
