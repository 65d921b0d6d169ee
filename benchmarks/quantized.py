"""Time rnnc's narrow formats beside its float32, and beside the int8 of other runtimes."""

import argparse
import logging
import tempfile
import warnings
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import onnx
from onnxruntime.quantization import quantize_dynamic

import rnnc
from benchmarks.cells import CELLS
from benchmarks.layers import LAYERS
from benchmarks.rows import model_and_inputs, print_header, print_row
from rnnc.backend.object_file import object_file
from rnnc.targets import Target
from rnnc.tools.comparison import decibels
from rnnc.tools.peers import is_installed, onnxruntime_call
from rnnc.tools.timing import ROUNDS, best_times, format_time
from tests.helpers.models import MODELS

ROWS = [
    *(name for name, layer in LAYERS.items() if layer.hidden_size >= 128),
    *(name for name in CELLS if name != "trivial"),
    *("silero_seq", "dtln_1", "dtln_2", "plcmos", "ddddocr", "thai2rom_enc", "nakdimon"),
]
FILES = [name for name, model in MODELS.items() if model.get("quantized")]
PEERS = ["ONNX Runtime", "PyTorch"]
SHIFTS = 12


def onnxruntime_int8(path, inputs, quantized):
    """A call of the model after `quantize_dynamic`, if that changes it and can run.

    Convolutions stay in float32, since its `ConvInteger` is slower than that.
    """
    kinds = ["LSTM", "MatMul", "Gather"]
    try:
        quantize_dynamic(path, quantized, op_types_to_quantize=kinds, per_channel=True)
        call = onnxruntime_call(quantized, inputs, 1)
        call()
    except Exception:
        return None
    return call if "Quantize" in str({x.op_type for x in onnx.load(quantized).graph.node}) else None


def weight_bytes(path, shapes, pipeline):
    module = rnnc.load(path, shapes)
    pipeline.run(module)
    return object_file(module).weight_bytes


def first_outputs(call, inputs):
    """For shifts of the first of the `inputs` that `call` holds: one call's error is luck."""
    name, x = next(iter(inputs.items()))
    outputs = []
    for shift in reversed(range(SHIFTS)):
        inputs[name] = np.roll(x, shift, np.argmax(x.shape))
        outputs.append(call()[0])
    return np.array(outputs)


def measure(name, rounds, folder):
    """The seconds and the decibels by contender, and the share of the weights' bytes in int8."""
    path, inputs = model_and_inputs(name, folder)
    shapes = {input: array.shape for input, array in inputs.items()}
    calls = {
        format or "float32": partial(rnnc.compile(path, shapes, quantize=format).run, None, inputs)
        for format in (None, "float16", "int8")
    }
    checked, theirs = dict(calls), folder / "int8.onnx"
    if call := onnxruntime_int8(path, inputs, theirs):
        calls["ONNX Runtime"] = checked["ONNX Runtime"] = call
        # Without VNNI its sums saturate. Its own model, run by rnnc, shows its error elsewhere.
        checked["exact"] = partial(rnnc.compile(theirs, shapes).run, None, inputs)
    expected = first_outputs(calls["float32"], inputs)
    errors = {who: decibels(first_outputs(x, inputs), expected) for who, x in checked.items()}
    if name in LAYERS and LAYERS[name].op != "RNN" and is_installed("torch"):
        calls["PyTorch"] = LAYERS[name].torch_call(inputs, int8=True)[0]
    default = rnnc.Pipeline.default()
    narrow, wide = (weight_bytes(path, shapes, x) for x in (default.quantizing("int8"), default))
    times = best_times(calls, rounds)
    return times, errors, narrow / wide


def print_rows(names, rounds, folder):
    over = ["float16 over float32", "int8 over float32", "int8 over the peers"]
    errors = ["dB", "Peer's dB", "With exact sums"]
    print_header("Row", "float32", "float16", "int8", *PEERS, *over, *errors, "Bytes")
    speedups = []
    for name in names:
        times, errors, share = measure(name, rounds, folder)
        ratios = [times["float32"] / times[format] for format in ("float16", "int8")]
        if peers := [times[peer] for peer in PEERS if peer in times]:
            speedups.append(min(peers) / times["int8"])
        print_row(
            name,
            *(
                format_time(times[x]) if x in times else ""
                for x in ("float32", "float16", "int8", *PEERS)
            ),
            *(f"{ratio:.2f}" for ratio in ratios),
            f"{speedups[-1]:.2f}" if peers else "",
            *(f"{errors[x]:.1f}" if x in errors else "" for x in ("int8", PEERS[0], "exact")),
            f"{share:.2f}",
        )
    if speedups:
        print(f"\nThe geometric mean over the peers is {geometric_mean(speedups):.2f}.\n")


def print_files(names, rounds, folder):
    print_header("Published in int8", "rnnc", "ONNX Runtime", "Speed-up", "dB")
    for name in names:
        path, inputs = model_and_inputs(name, folder)
        model = rnnc.compile(path, {input: array.shape for input, array in inputs.items()})
        ours, theirs = partial(model.run, None, inputs), onnxruntime_call(path, inputs, 1)
        own, other = best_times({"rnnc": ours, "peer": theirs}, rounds).values()
        error = decibels(ours()[0], theirs()[0])
        print_row(name, format_time(own), format_time(other), f"{other / own:.2f}", f"{error:.1f}")


def main(arguments=None):
    parser = argparse.ArgumentParser("python -m benchmarks.quantized", description=__doc__)
    parser.add_argument("rows", nargs="*", help="layers, cells or models (default: a set of each)")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="take the best of this many")
    args = parser.parse_args(arguments)
    if unknown := [row for row in args.rows if row not in LAYERS | CELLS | MODELS]:
        parser.error(f"unknown rows: {', '.join(unknown)}")
    names = args.rows or [*ROWS, *FILES]
    print(f"{Target.host().cpu}, one thread, best of {args.rounds} rounds.\n")
    with tempfile.TemporaryDirectory() as folder:
        if rows := [name for name in names if name not in FILES]:
            print_rows(rows, args.rounds, Path(folder))
        if files := [name for name in names if name in FILES]:
            print_files(files, args.rounds, Path(folder))


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    main()
