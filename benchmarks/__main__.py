"""Time rnnc beside other runtimes, on single layers and on published models."""

import argparse
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import onnx

import rnnc
from benchmarks.layers import LAYERS
from benchmarks.peers import installed_peers
from rnnc.support.target import Target
from rnnc.tools.comparison import disagreement
from rnnc.tools.timing import ROUNDS, best_times, format_time
from tests.models import MODELS, model_path, reference

GROUPS = {"layers": list(LAYERS), "models": list(MODELS)}


def measure(name, peers, args, folder):
    """The seconds to compile the row `name`, and those of one call by contender."""
    if (layer := LAYERS.get(name)) is not None:
        path, inputs = folder / f"{name}.onnx", layer.inputs()
        onnx.save(layer.onnx_model(), path)
    else:
        path, (inputs, _) = model_path(name), reference(name)

    start = time.perf_counter()
    shapes = None if args.dynamic else {input: array.shape for input, array in inputs.items()}
    model = rnnc.compile(path, shapes, args.threads, cache=False)
    outputs = model.run(None, inputs)
    compile_seconds = time.perf_counter() - start

    calls = {"rnnc": partial(model.run, None, inputs)}
    names = [info.name for info in model.get_outputs()]
    for title, prepare in peers.items():
        try:
            if (contender := prepare(path, inputs, layer, args.threads)) is None:
                continue
            expected = contender.as_outputs(contender.call())
        except RuntimeError as error:
            print(f"{name}: {title} refuses it: {str(error).splitlines()[0]}", file=sys.stderr)
            continue
        if (difference := disagreement(names, outputs, expected)) is not None:
            raise rnnc.Error(f"rnnc differs from {title}: {difference}")
        calls[title] = contender.call
    return compile_seconds, best_times(calls, args.rounds)


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def print_table(title, names, args, folder):
    """Returns whether every row could be measured."""
    peers = installed_peers()
    columns = [title, "Compile", "rnnc", *peers, "Speed-up over the fastest"]
    print_row(*columns)
    print_row("---", *["---:"] * (len(columns) - 1))
    ratios = []
    for name in names:
        try:
            compile_seconds, times = measure(name, peers, args, folder)
        except rnnc.Error as error:
            print(f"{name}: {error}", file=sys.stderr)
            print_row(name, "failed", *[""] * (len(columns) - 2))
            continue
        ratios.append(min(times[peer] for peer in peers if peer in times) / times["rnnc"])
        cells = [format_time(times[who]) if who in times else "" for who in ("rnnc", *peers)]
        print_row(name, f"{compile_seconds:.1f} s", *cells, f"{ratios[-1]:.2f}")
    if len(ratios) == len(names) > 1:
        print_row("Geometric mean", *[""] * (len(columns) - 2), f"{geometric_mean(ratios):.2f}")
    print()
    return len(ratios) == len(names)


def main(arguments=None):
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    known = [*GROUPS, *LAYERS, *MODELS]
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(known)} (default: all)")
    parser.add_argument("--dynamic", action="store_true", help="give rnnc no input_shapes")
    parser.add_argument("--threads", type=int, default=1, help="for every runtime")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="take the best of this many")
    args = parser.parse_args(arguments)
    if unknown := [row for row in args.rows if row not in known]:
        parser.error(f"unknown rows: {', '.join(unknown)}")

    chosen = {name for row in args.rows or GROUPS for name in GROUPS.get(row, [row])}
    threads = "one thread" if args.threads == 1 else f"{args.threads} threads"
    print(f"{Target.host().cpu}, {threads}, best of {args.rounds} rounds\n")
    complete = True
    with tempfile.TemporaryDirectory() as folder:
        for title, group in GROUPS.items():
            if names := [name for name in group if name in chosen]:
                complete &= print_table(title.capitalize(), names, args, Path(folder))
    return 0 if complete else 1


if __name__ == "__main__":
    sys.exit(main())
