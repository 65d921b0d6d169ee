"""Single recurrent layers with seeded weights, as ONNX models and as PyTorch modules."""

from dataclasses import dataclass

import numpy as np

from tests.helpers.small_models import parse

# For each of PyTorch's gates, its position among ONNX's.
_GATE_ORDERS = {"LSTM": [0, 2, 3, 1], "GRU": [1, 0, 2], "RNN": [0]}


@dataclass(frozen=True)
class Layer:
    op: str
    steps: int
    batch: int
    input_size: int
    hidden_size: int
    directions: int = 1

    def weights(self):
        """ONNX's W, R and B, in the range in which PyTorch starts them."""
        random, bound = np.random.default_rng(0), self.hidden_size**-0.5
        rows = len(_GATE_ORDERS[self.op]) * self.hidden_size
        shapes = {"W": (rows, self.input_size), "R": (rows, self.hidden_size), "B": (2 * rows,)}
        return {
            name: random.uniform(-bound, bound, (self.directions, *shape)).astype(np.float32)
            for name, shape in shapes.items()
        }

    def inputs(self):
        """The sequence and an initial state, without which a single step would need no R."""
        random = np.random.default_rng(1)
        state = (self.directions, self.batch, self.hidden_size)
        shapes = {"X": (self.steps, self.batch, self.input_size), "h": state}
        shapes |= {"c": state} if self.op == "LSTM" else {}
        return {name: random.standard_normal(shape, np.float32) for name, shape in shapes.items()}

    def onnx_model(self):
        """The model, with its sequence length and batch size left open."""
        states, sizes = list(self.inputs())[1:], f"{self.directions}, batch, {self.hidden_size}"

        def each(text):
            return ", ".join(text.format(state) for state in states)

        state, direction = f"float[{sizes}]", ("forward", "bidirectional")[self.directions - 1]
        attributes = f'hidden_size = {self.hidden_size}, direction = "{direction}"'
        attributes += ", linear_before_reset = 1" if self.op == "GRU" else ""
        graph = f"""
            layer (float[steps, batch, {self.input_size}] X, {each(state + " {}")})
                => (float[steps, {sizes}] Y, {each(state + " Y_{}")}) {{
                [layer] Y, {each("Y_{}")} = {self.op} <{attributes}> (X, W, R, B, "", {each("{}")})
            }}"""
        return parse(graph, 14, **self.weights())

    def torch_call(self, inputs, threads=1, int8=False):
        """A call of the same layer in PyTorch, and how to read its result as ONNX's outputs."""
        import torch

        torch.set_num_threads(threads)
        torch.set_grad_enabled(False)
        module = getattr(torch.nn, self.op)(
            self.input_size, self.hidden_size, bidirectional=self.directions == 2
        ).eval()
        weights, order = self.weights(), _GATE_ORDERS[self.op]
        bias_ih, bias_hh = np.split(weights["B"], 2, axis=1)
        parameters = {"weight_ih": weights["W"], "weight_hh": weights["R"]}
        for name, array in (parameters | {"bias_ih": bias_ih, "bias_hh": bias_hh}).items():
            for values, suffix in zip(array, ("_l0", "_l0_reverse"), strict=False):
                gates = np.split(values, len(order))
                reordered = np.concatenate([gates[position] for position in order])
                getattr(module, name + suffix).copy_(torch.from_numpy(reordered))

        if int8:
            module = torch.ao.quantization.quantize_dynamic(torch.nn.Sequential(module))[0]
        x, *states = (torch.from_numpy(array) for array in inputs.values())
        state = tuple(states) if self.op == "LSTM" else states[0]

        def as_outputs(result):
            y, final = result
            y = y.reshape(self.steps, self.batch, self.directions, -1).transpose(1, 2)
            return [t.numpy() for t in (y, *(final if self.op == "LSTM" else [final]))]

        return lambda: module(x, state), as_outputs


LAYERS = {
    "lstm-step": Layer("LSTM", 1, 1, 128, 128),
    "lstm-32": Layer("LSTM", 100, 1, 16, 32),
    "lstm-64": Layer("LSTM", 100, 1, 40, 64),
    "lstm-128": Layer("LSTM", 100, 1, 128, 128),
    "bilstm-256": Layer("LSTM", 64, 1, 256, 256, directions=2),
    "lstm-512": Layer("LSTM", 50, 1, 512, 512),
    "lstm-batch": Layer("LSTM", 50, 32, 256, 256),
    "gru-step": Layer("GRU", 1, 1, 96, 96),
    "gru-256": Layer("GRU", 100, 1, 256, 256),
    "bigru-16": Layer("GRU", 33, 16, 16, 16, directions=2),
    "rnn-128": Layer("RNN", 100, 4, 64, 128),
}
