"""The cost of compiling, beside another release's: cold, as a graph grows, and from the cache."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from benchmarks.rows import GROUPS, print_header, print_row
from tests.helpers.models import input_shapes, model_path, seeded_inputs

TABLES = ("cold", "warm", "growth")
ROWS = [*(name for name in GROUPS["models"] if name != "dfn3_stream"), "hama_g2p_fp16"]
"""Release 0.1 compiles these too."""
NODES = (200, 2_000, 20_000)
_WIDTH = 16
_FIRST_RESULT = """
import json, sys, numpy, {package}
path, shapes, inputs = sys.argv[1], json.loads(sys.argv[2]), dict(numpy.load(sys.argv[3]))
{package}.{load}.run(None, inputs)
"""
_RNNC = _FIRST_RESULT.format(package="rnnc", load="compile(path, shapes)")
_ONNXRUNTIME = _FIRST_RESULT.format(package="onnxruntime", load="InferenceSession(path)")


def python(release, *words, **variables):
    """What a new process prints. It has the rnnc in the folder `release`, or else this one."""
    variables |= {} if release is None else {"PYTHONPATH": release}
    command, environment = [sys.executable, "-P", *words], os.environ | variables
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, env=environment).stdout


def cold(release, path, shapes):
    """Seconds and bytes."""
    script = Path(__file__).with_name("cold_compile.py")
    return [*map(float, python(release, script, path, json.dumps(shapes)).split())]


def first_result(release, program, name, folder):
    """Seconds from the start of Python to its exit, with one call between."""
    np.savez(inputs := Path(folder, "inputs.npz"), **seeded_inputs(name))
    words = "-c", program, model_path(name), json.dumps(input_shapes(name)), inputs
    # An installed package has its bytecode, whatever the environment says of writing it.
    bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
    start = time.perf_counter()
    python(release, *words, RNNC_CACHE_DIR=folder, **bytecode)
    return time.perf_counter() - start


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


def print_models(names, releases, rounds):
    others = ["The other release", "Speed-up"] * (len(releases) - 1)
    print_header("Model", "Weights, MB", "Peak memory, MB", "Seconds", *others)
    for name in names:
        path, shapes = model_path(name), input_shapes(name)
        costs = [[cold(release, path, shapes) for release in releases] for _ in range(rounds)]
        (seconds, peak), *rest = np.min(costs, axis=0)
        cells = [seconds, *(cell for other, _ in rest for cell in (other, other / seconds))]
        sizes = (f"{size / 1e6:.1f}" for size in (path.stat().st_size, peak))
        print_row(name, *sizes, *(f"{cell:.2f}" for cell in cells))


def print_growth(rounds):
    print_header("Nodes", "Seconds", "Times the row above", labels=0)
    before = None
    with tempfile.TemporaryDirectory() as folder:
        for nodes in NODES:
            onnx.save(deep_network(nodes), path := Path(folder, "deep.onnx"))
            best = min(cold(None, path, None)[0] for _ in range(rounds))
            print_row(f"{nodes:,}", f"{best:.2f}", f"{best / before:.1f}" if before else "")
            before = best


def print_warm(names, releases, rounds):
    others = ["The other release"] * (len(releases) - 1)
    print_header("Model", "ONNX Runtime, s", "Warm start, s", "Times ONNX Runtime's", *others)
    starts = [partial(first_result, None, _ONNXRUNTIME)]
    starts += (partial(first_result, release, _RNNC) for release in releases)
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            # The first round fills the cache.
            times = [[start(name, folder) for start in starts] for _ in range(1 + rounds)]
            peer, own, *rest = np.min(times[1:], axis=0)
            cells = [peer, own, own / peer, *(other / peer for other in rest)]
            print_row(name, *(f"{cell:.2f}" for cell in cells))


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.compiling", description=__doc__)
    parser.add_argument(
        "rows", nargs="*", help=f"published models, and tables: {', '.join(TABLES)} (default: all)"
    )
    parser.add_argument("--against", metavar="FOLDER", help="where another release is installed")
    parser.add_argument("--rounds", type=int, default=3, help="take the best of this many")
    args = parser.parse_intermixed_args()
    models = [row for row in args.rows if row not in TABLES]
    tables = [row for row in args.rows if row in TABLES] or (["cold", "warm"] if models else TABLES)
    beside = models or ROWS, [None, *filter(None, [args.against])], args.rounds
    if "cold" in tables:
        print_models(*beside)
        print()
    if "warm" in tables:
        print_warm(*beside)
        print()
    if "growth" in tables:
        print_growth(args.rounds)


if __name__ == "__main__":
    main()
