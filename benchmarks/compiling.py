"""The cost of a cold compilation: beside another release's, and as a graph grows."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from benchmarks.rows import GROUPS, print_row
from tests.helpers.models import input_shapes, model_path

NODES = (200, 2_000, 20_000)
_WIDTH = 16


def cold(python, path, shapes):
    """Seconds and bytes, in a process of its own."""
    script = Path(__file__).with_name("cold_compile.py")
    command = [python, "-P", script, path, json.dumps(shapes)]
    return [*map(float, subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.split())]


def deep_network(nodes):
    """Residual layers of four nodes, in no repeating order, so that they cannot be a loop."""
    random = np.random.default_rng(0)
    body, weights = [], []
    for n in range(nodes // 4):
        for name, shape in ((f"w{n}", (_WIDTH, _WIDTH)), (f"b{n}", (_WIDTH,))):
            weights.append(numpy_helper.from_array(random.random(shape, np.float32), name))
        body += [
            helper.make_node("MatMul", [f"x{n}", f"w{n}"], [f"p{n}"]),
            helper.make_node("Add", [f"p{n}", f"b{n}"], [f"s{n}"]),
            helper.make_node(random.choice(["Tanh", "Sigmoid", "Relu"]), [f"s{n}"], [f"a{n}"]),
            helper.make_node(random.choice(["Add", "Mul"]), [f"a{n}", f"x{n}"], [f"x{n + 1}"]),
        ]
    first, last = (
        helper.make_tensor_value_info(f"x{n}", TensorProto.FLOAT, [1, _WIDTH])
        for n in (0, nodes // 4)
    )
    graph = helper.make_graph(body, "deep", [first], [last], weights)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)])


def print_models(names, pythons, rounds):
    others = ["The other release", "Speed-up"] * (len(pythons) - 1)
    print_row("Model", "Weights, MB", "Peak memory, MB", "Seconds", *others)
    print_row("---", *["---:"] * (3 + len(others)))
    for name in names:
        path, shapes = model_path(name), input_shapes(name)
        costs = [[cold(python, path, shapes) for python in pythons] for _ in range(rounds)]
        (seconds, peak), *rest = np.min(costs, axis=0)
        cells = [seconds, *(cell for other, _ in rest for cell in (other, other / seconds))]
        sizes = (f"{size / 1e6:.1f}" for size in (path.stat().st_size, peak))
        print_row(name, *sizes, *(f"{cell:.2f}" for cell in cells))


def print_growth(rounds):
    print_row("Nodes", "Seconds", "Times the row above")
    print_row("---:", "---:", "---:")
    before = None
    with tempfile.TemporaryDirectory() as folder:
        for nodes in NODES:
            onnx.save(deep_network(nodes), path := Path(folder, "deep.onnx"))
            best = min(cold(sys.executable, path, None)[0] for _ in range(rounds))
            print_row(f"{nodes:,}", f"{best:.2f}", f"{best / before:.1f}" if before else "")
            before = best


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.compiling", description=__doc__)
    parser.add_argument("rows", nargs="*", help="published models, or growth (default: all)")
    parser.add_argument("--against", metavar="PYTHON", help="one that has another release of rnnc")
    parser.add_argument("--rounds", type=int, default=3, help="take the best of this many")
    args = parser.parse_args()
    rows = args.rows or [*GROUPS["models"], "growth"]
    if models := [row for row in rows if row != "growth"]:
        print_models(models, [sys.executable, *filter(None, [args.against])], args.rounds)
        print()
    if "growth" in rows:
        print_growth(args.rounds)


if __name__ == "__main__":
    main()
