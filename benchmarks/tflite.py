"""Time the TFLite files against LiteRT, and count what the integer ones cost on a Cortex-M4."""

import argparse
import tempfile
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from ai_edge_litert.interpreter import Interpreter

import rnnc
from benchmarks.rows import print_header, print_row
from rnnc.targets import Target
from rnnc.tools.timing import ROUNDS, best_times, format_time
from tests.backend.cortex_m4_stream import CPU, streamed
from tests.helpers.models import FLATBUFFERS, model_path, seeded_calls
from tests.helpers.tflite import LiteRT

FILES = [name for name, model in FLATBUFFERS.items() if model["format"] == "tflite"]
INTEGER = ["tflm_lstm_int8", "mww_okay_nabu_v2", "tflm_keyword"]
CALLS = 60


def litert_call(path, inputs):
    """With the default delegate, XNNPACK. Like rnnc's, a call sets inputs and gives new arrays."""
    interpreter = Interpreter(str(path), num_threads=1)
    interpreter.allocate_tensors()
    given = [
        (port["index"], x) for port, x in zip(interpreter.get_input_details(), inputs, strict=True)
    ]
    wanted = [port["index"] for port in interpreter.get_output_details()]

    def call():
        for index, x in given:
            interpreter.set_tensor(index, x)
        interpreter.invoke()
        return [interpreter.get_tensor(index) for index in wanted]

    return call


def print_times(names, rounds):
    print(f"{Target.host().cpu}, one thread, best of {rounds} rounds.\n")
    print_header("File", "rnnc", "LiteRT", "Speed-up", "Largest difference")
    speedups = []
    for name in names:
        path, (inputs,) = model_path(name), seeded_calls(name, 1)
        ours = partial(rnnc.compile(path).stream(), *inputs)
        pairs = zip(ours(), LiteRT(path)(*inputs), strict=True)
        error = max(abs(x.astype(float) - y).max() for x, y in pairs)
        own, other = best_times(
            {"rnnc": ours, "LiteRT": litert_call(path, inputs)}, rounds
        ).values()
        speedups.append(other / own)
        print_row(name, format_time(own), format_time(other), f"{other / own:.2f}", f"{error:.2g}")
    print(f"\nThe geometric mean is {geometric_mean(speedups):.2f}.")


def print_counts(names):
    print(f"\n{CPU} under QEMU, over {CALLS} calls. Sizes are in bytes.\n")
    sizes = ["Code", "Weights", "State", "Workspace", "Stack"]
    print_header("File", "Instructions a call", *sizes, "Largest difference")
    for name in names:
        path, inputs = model_path(name), np.array(seeded_calls(name, CALLS))[:, 0]
        oracle = LiteRT(path)
        expected = np.array([oracle(x)[0] for x in inputs])
        with tempfile.TemporaryDirectory() as folder:
            outputs, *counts, _ = streamed(path, inputs, expected[0], Path(folder))
        print_row(name, *(f"{n:,}" for n in (*counts, abs(outputs.astype(int) - expected).max())))


def main(arguments=None):
    parser = argparse.ArgumentParser("python -m benchmarks.tflite", description=__doc__)
    parser.add_argument("rows", nargs="*", help="files (default: all)")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="take the best of this many")
    args = parser.parse_args(arguments)
    if unknown := [row for row in args.rows if row not in FILES]:
        parser.error(f"unknown rows: {', '.join(unknown)}")
    names = args.rows or FILES
    print_times(names, args.rounds)
    if integer := [name for name in names if name in INTEGER]:
        print_counts(integer)


if __name__ == "__main__":
    main()
