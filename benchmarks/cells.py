"""Cells that no runtime has a kernel for, as ONNX `Scan`s, and a trivial model."""

from dataclasses import dataclass

import numpy as np

from tests.helpers.small_models import parse

STEPS, SIZE = 100, 128

_LAYER_NORM_LSTM = """
    xw = MatMul (x, W)
    hr = MatMul (h0, R)
    xn = LayerNormalization (xw, gain_x, bias)
    hn = LayerNormalization (hr, gain_h)
    gates = Add (xn, hn)
    i, f, o, g = Split <axis = 1> (gates)
    input = Sigmoid (i)
    forget = Sigmoid (f)
    output = Sigmoid (o)
    candidate = Tanh (g)
    kept = Mul (forget, c0)
    added = Mul (input, candidate)
    c1 = Add (kept, added)
    cn = LayerNormalization (c1, gain_c)
    squashed = Tanh (cn)
    h1 = Mul (output, squashed)
"""

_MINIMAL_GATED_UNIT = """
    xf = Gemm (x, Wf, bias_f)
    f = Gemm (h0, Rf, xf)
    forget = Sigmoid (f)
    gated = Mul (forget, h0)
    xn = Gemm (x, Wn, bias_n)
    n = Gemm (gated, Rn, xn)
    candidate = Tanh (n)
    change = Sub (candidate, h0)
    step = Mul (forget, change)
    h1 = Add (h0, step)
"""


@dataclass(frozen=True)
class Cell:
    """`body` makes each of `states` with a 1 from the one with a 0, and from the row `x`."""

    body: str
    states: str
    weights: dict[str, tuple[int, ...]]
    size: int = SIZE

    def inputs(self):
        random = np.random.default_rng(1)
        shapes = dict.fromkeys(self.states, (1, self.size)) | {"X": (STEPS, 1, self.size)}
        return {name: random.standard_normal(shape, np.float32) for name, shape in shapes.items()}

    def onnx_model(self):
        def each(text):
            return ", ".join(text.format(state) for state in self.states)

        row, rows = f"float[1,{self.size}]", f"float[{STEPS},1,{self.size}]"
        graph = f"""
            cell ({each(row + " {}")}, {rows} X) => ({each(row + " last_{}")}, {rows} Y) {{
                {each("last_{}")}, Y = Scan <num_scan_inputs = 1, body =
                    step ({each(row + " {}0")}, {row} x) => ({each(row + " {}1")}, {row} y) {{
                        {self.body}
                        y = Identity (h1)
                    }}> ({each("{}")}, X)
            }}"""
        random, bound = np.random.default_rng(0), self.size**-0.5
        weights = {
            name: random.uniform(-bound, bound, shape).astype(np.float32)
            for name, shape in self.weights.items()
        }
        return parse(graph, 17, **weights)


class Trivial:
    def inputs(self):
        return {"x": np.ones(4, np.float32)}

    def onnx_model(self):
        return parse("relu (float[4] x) => (float[4] y) {y = Relu (x)}", 17)


def _minimal_gated_unit(size):
    matrices = dict.fromkeys(("Wf", "Rf", "Wn", "Rn"), (size, size))
    biases = dict.fromkeys(("bias_f", "bias_n"), (size,))
    return Cell(_MINIMAL_GATED_UNIT, "h", matrices | biases, size)


CELLS = {
    "layer-norm-lstm": Cell(
        _LAYER_NORM_LSTM,
        "hc",
        dict.fromkeys("WR", (SIZE, 4 * SIZE))
        | dict.fromkeys(("gain_x", "gain_h", "bias"), (4 * SIZE,))
        | {"gain_c": (SIZE,)},
    ),
    "minimal-gated-unit": _minimal_gated_unit(SIZE),
    "minimal-gated-unit-512": _minimal_gated_unit(512),
    "trivial": Trivial(),
}
