"""Single ops with dynamic axes, at sizes for which a compiler easily picks a slow loop nest."""

import argparse
import sys
from dataclasses import dataclass, field
from functools import partial
from statistics import geometric_mean

import numpy as np
import onnxruntime

import rnnc
from benchmarks.rows import print_header, print_row
from rnnc.tools.comparison import disagreement
from rnnc.tools.timing import ROUNDS, best_times, format_time
from tests.helpers.small_models import parse


@dataclass(frozen=True)
class Cliff:
    """`nodes` make `y`. An input's axis is `8`, or `n=8` for a dynamic one that is 8 when timed."""

    nodes: str
    inputs: dict[str, str]
    weights: dict[str, object] = field(default_factory=dict)
    """Each is an array, or the shape of a random one."""
    element: str = "float"
    lengths: int | None = None
    """The length of every row, for the input `lengths`."""

    def model_and_inputs(self):
        random, dtype = np.random.default_rng(0), {"float": "f4", "double": "f8"}[self.element]
        ports, inputs = [], {}
        for name, text in self.inputs.items():
            axes = [axis.split("=") for axis in text.split()]
            ports.append(f"{self.element}[{', '.join(axis[0] for axis in axes)}] {name}")
            inputs[name] = random.standard_normal([int(axis[-1]) for axis in axes]).astype(dtype)
        if self.lengths is not None:
            ports.append("int32[b] lengths")
            inputs["lengths"] = np.full(inputs["x"].shape[1], self.lengths, np.int32)
        weights = {
            name: random.uniform(-0.02, 0.02, x).astype(dtype) if type(x) is tuple else np.array(x)
            for name, x in self.weights.items()
        }
        graph = f"g ({', '.join(ports)}) => ({self.element}[] y) {{ {self.nodes} }}"
        return parse(graph, **weights), inputs


def _pair(op, a, b=None):
    return Cliff(f"y = {op} (x, z)", {"x": a, "z": b or a})


_ATTENTION = """
    kt = Transpose <perm = [0, 2, 1]> (k)
    scores = MatMul (q, kt)
    weights = Softmax (scores)
    y = MatMul (weights, v)"""

CLIFFS = {
    "top-5": Cliff("y, i = TopK (x, k)", {"x": "b=4 n=50000"}, {"k": [5]}),
    "top-100": Cliff("y, i = TopK (x, k)", {"x": "b=16 n=5000"}, {"k": [100]}),
    "mul-pairs": _pair("Mul", "f=257 t=1000 c=2"),
    "mul-pairs-by-one": _pair("Mul", "f=257 t=1000 2", "f=257 t=1000 1"),
    "add-unit-axis": _pair("Add", "m=1000 n=1000 c=1"),
    "add-one-frame": _pair("Add", "b=64 512 t=1"),
    "bias-one-frame": Cliff("y = Add (x, w)", {"x": "b=64 512 t=1"}, {"w": (512, 1)}),
    "mask-frames": _pair("Mul", "b=8 t=200 256", "b=8 t=200 1"),
    "short-rows": Cliff(
        'y = LSTM <hidden_size = 128, direction = "bidirectional"> (x, w, r, "", lengths)',
        {"x": "t=200 b=4 64"},
        {"w": (2, 512, 64), "r": (2, 512, 128)},
        lengths=10,
    ),
    "matmul": _pair("MatMul", "m=1024 k=1024", "k=1024 n=1024"),
    "gemm-transposed": _pair("Gemm <transB = 1>", "m=256 k=512", "n=512 k=512"),
    "gemm-one-row": _pair("Gemm <transB = 1>", "m=1 k=512", "n=512 k=512"),
    "reflect-pad": Cliff(
        'y = Pad <mode = "reflect"> (x, pads)',
        {"x": "b=1 c=64 t=4000"},
        {"pads": [0, 0, 8, 0, 0, 8]},
    ),
    "tanh-float64": Cliff("y = Tanh (x)", {"x": "n=100000"}, element="double"),
    "depthwise": Cliff(
        "y = Conv <group = 64, pads = [1, 1, 1, 1]> (x, w)",
        {"x": "b=1 64 h=56 v=56"},
        {"w": (64, 1, 3, 3)},
    ),
    "conv-one-frame": Cliff("y = Conv (x, w)", {"x": "b=1 256 t=3"}, {"w": (256, 256, 3)}),
    "max-pool": Cliff(
        "y = MaxPool <kernel_shape = [2, 2], strides = [2, 2]> (x)", {"x": "b=1 64 h=112 w=112"}
    ),
    "layer-norm": Cliff(
        "y = LayerNormalization (x, gain, bias)",
        {"x": "b=4 t=200 512"},
        {"gain": (512,), "bias": (512,)},
    ),
    "softmax": Cliff("y = Softmax (x)", {"x": "b=4 n=50000"}),
    "attention": Cliff(_ATTENTION, dict.fromkeys("qkv", "h=4 t=512 64")),
    "transpose": Cliff("y = Transpose (x)", {"x": "m=1024 n=1024"}),
    "lstm-2500": Cliff(
        "y = LSTM <hidden_size = 2500> (x, w, r)",
        {"x": "t=4 b=1 64"},
        {"w": (1, 10000, 64), "r": (1, 10000, 2500)},
    ),
}


def measure(cliff, rounds):
    model, inputs = cliff.model_and_inputs()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    peer = onnxruntime.InferenceSession(model.SerializeToString(), options)
    contenders = {"rnnc": rnnc.compile(model, cache=False), "peer": peer}
    calls = {name: partial(x.run, None, inputs) for name, x in contenders.items()}
    if (difference := disagreement(["y"], calls["rnnc"](), calls["peer"]())) is not None:
        raise rnnc.Error(f"rnnc differs from ONNX Runtime: {difference}")
    return best_times(calls, rounds)


def main(arguments=None):
    parser = argparse.ArgumentParser("python -m benchmarks.cliffs", description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(CLIFFS)} (default: all)")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="take the best of this many")
    args = parser.parse_args(arguments)
    if unknown := [row for row in args.rows if row not in CLIFFS]:
        parser.error(f"unknown rows: {', '.join(unknown)}")

    print_header("Row", "rnnc", "ONNX Runtime", "Speed-up")
    ratios = []
    for name in args.rows or CLIFFS:
        times = measure(CLIFFS[name], args.rounds)
        ratios.append(times["peer"] / times["rnnc"])
        print_row(name, *map(format_time, times.values()), f"{ratios[-1]:.2f}")
    print_row("Geometric mean", "", "", f"{geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    sys.exit(main())
