"""The meaning of the recurrent layers, row by row in float64. It owes nothing to their
decompositions, so that each tests the other."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from rnnc.dialects import rnn
from rnnc.dialects.prim.elementwise import sigmoid
from rnnc.interpreters.interpreter import Interpreter, Results, meaning, widened
from rnnc.interpreters.quant import covering_range, quantized
from rnnc.support.arrays import Array


def _activate(activation: rnn.Activation, x: Array) -> Array:
    alpha, beta, *_ = (*activation.parameters, 0.0, 0.0)
    functions: dict[str, Callable[[], Array]] = {
        "sigmoid": lambda: sigmoid(x),
        "tanh": lambda: np.tanh(x),
        "relu": lambda: np.maximum(x, 0),
        "softsign": lambda: x / (1 + np.abs(x)),
        "softplus": lambda: np.logaddexp(0, x),
        "leaky_relu": lambda: np.where(x < 0, alpha * x, x),
        "thresholded_relu": lambda: np.where(x < alpha, 0, x),
        "elu": lambda: np.where(x < 0, alpha * np.expm1(x), x),
        "clip": lambda: np.clip(x, alpha, beta),
        "affine": lambda: alpha * x + beta,
        "scaled_tanh": lambda: alpha * np.tanh(beta * x),
        "hard_sigmoid": lambda: np.clip(alpha * x + beta, 0, 1),
    }
    return functions[activation.name]()


@dataclass(frozen=True)
class _Cell:
    """One direction's step, for the rows that are still running."""

    weights: Mapping[str, Array]
    activations: Mapping[str, rnn.Activation]
    clip: float
    quantized_state: int | None

    def gate(self, role: str, x: Array) -> Array:
        return _activate(self.activations[role], np.clip(x, -self.clip, self.clip))

    def linear(self, weight: str, x: Array) -> Array:
        if weight != "weight_ih" and (end := self.quantized_state) is not None:
            scale, zero_point = covering_range(x, [1], abs(end), signed=end < 0)
            x = (quantized(x, scale, zero_point).astype(np.float64) - zero_point) * scale
        return x @ self.weights[weight].T

    def step(self, op: rnn.LayerOp, x: Array, states: Sequence[Array]) -> list[Array]:
        if isinstance(op, rnn.LstmOp):
            return self._lstm(op, x, states[0], states[1])
        if isinstance(op, rnn.GruOp):
            return [self._gru(x, states[0], bool(op.reset_after.value.data))]
        return [self.gate("activation", self._products(x, states[0]))]

    def _products(self, x: Array, h: Array) -> Array:
        return self.linear("weight_ih", x) + self.linear("weight_hh", h) + self.weights["bias"]

    def _lstm(self, op: rnn.LstmOp, x: Array, h: Array, c: Array) -> list[Array]:
        sums = np.split(self.linear("weight_ih", x) + self.linear("weight_hh", h), 4, axis=1)
        cell_bound, bound = (op.numbers.get(f"{n}_clip", np.inf) for n in ("cell", "projection"))

        def gate(position: int, cell: Array, role: str = "recurrent_activation") -> Array:
            x = sums[position]
            if "peepholes" in self.weights and position < 3:
                x = x + np.split(self.weights["peepholes"], 3)[position] * cell
            if "gate_scales" in self.weights:
                spread = np.sqrt(x.var(1, keepdims=True) + op.numbers["epsilon"])
                x = (x - x.mean(1, keepdims=True)) / spread
                x = x * np.split(self.weights["gate_scales"], 4)[position]
            return self.gate(role, x + np.split(self.weights["bias"], 4)[position])

        i = gate(0, c)
        f = 1 - i if op.is_coupled else gate(1, c)
        c = np.clip(f * c + i * gate(3, c, "cell_activation"), -cell_bound, cell_bound)
        h = gate(2, c) * _activate(self.activations["activation"], c)
        if "weight_hr" in self.weights:
            h = np.clip(self.linear("weight_hr", h) + self.weights.get("bias_hr", 0), -bound, bound)
        return [h, c]

    def _gru(self, x: Array, h: Array, reset_after: bool) -> Array:
        def recurrent(state: Array) -> list[Array]:
            return np.split(self.linear("weight_hh", state) + self.weights["bias_hh"], 3, axis=1)

        xr, xz, xn = np.split(self.linear("weight_ih", x) + self.weights["bias_ih"], 3, axis=1)
        hr, hz, hn = recurrent(h)
        r = self.gate("recurrent_activation", xr + hr)
        z = self.gate("recurrent_activation", xz + hz)
        n = self.gate("activation", xn + (r * hn if reset_after else recurrent(r * h)[2]))
        return (1 - z) * n + z * h


@meaning.register
def layer(op: rnn.LayerOp, run: Interpreter) -> Results:
    x = widened(run[op.x])
    steps, batch, _ = x.shape
    lengths = np.full(batch, steps) if op.lengths is None else run[op.lengths]
    for length in map(int, lengths):
        run.require([length, steps - length], rnn.BAD_LENGTH, steps, length)
    sweeps = op.sweeps()
    states = [run[value].astype(np.float64) for value in op.initial_states]
    output = np.zeros((steps, *states[0].shape))
    clip = np.inf if op.clip is None else op.clip.value.data
    highest = None if op.quantized_state is None else op.quantized_state.value.data
    for half, sweep in enumerate(sweeps):
        weights = {name: widened(run[value]) for name, value in sweep.weights.items()}
        cell = _Cell(weights, sweep.activations, clip, highest)
        # These are views, so that writing to them writes the results.
        y, *own = (np.split(array, len(sweeps), axis=-1)[half] for array in (output, *states))
        for t in reversed(range(steps)) if sweep.reverse else range(steps):
            rows = np.flatnonzero(lengths.astype(np.int64) > t)
            following = cell.step(op, x[t, rows], [state[rows] for state in own])
            for state, value in zip(own, following, strict=True):
                state[rows] = value
            y[t, rows] = following[0]
    return [output, *states] if op.output_sequence.value.data else states
