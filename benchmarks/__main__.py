"""Time rnnc beside other runtimes, on single layers and on published models."""

import argparse
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import rnnc
from benchmarks import chart
from benchmarks.layers import LAYERS
from benchmarks.limits import least_seconds
from benchmarks.peers import installed_peers
from benchmarks.rows import GROUPS, model_and_inputs, print_header, print_row
from rnnc.targets import Target
from rnnc.tools.comparison import disagreement
from rnnc.tools.measuring.machine import products_per_second
from rnnc.tools.timing import ROUNDS, best_times, format_time


def measure(name, peers, args, folder):
    """The seconds to compile a row, those of a call by contender, and the least possible."""
    path, inputs = model_and_inputs(name, folder)
    start = time.perf_counter()
    shapes = {input: array.shape for input, array in inputs.items()}
    model = rnnc.compile(path, None if args.dynamic else shapes, args.threads, cache=False)
    outputs = model.run(None, inputs)
    compile_seconds = time.perf_counter() - start

    calls = {"rnnc": partial(model.run, None, inputs)}
    names = [info.name for info in model.get_outputs()]
    for title, prepare in peers.items():
        try:
            if (contender := prepare(path, inputs, LAYERS.get(name), args.threads)) is None:
                continue
            expected = contender.as_outputs(contender.call())
        except RuntimeError as error:
            print(f"{name}: {title} refuses it: {str(error).splitlines()[0]}", file=sys.stderr)
            continue
        if (difference := disagreement(names, outputs, expected)) is not None:
            raise rnnc.Error(f"rnnc differs from {title}: {difference}")
        calls[title] = contender.call
    least = least_seconds(path, shapes) if args.threads == 1 and not args.dynamic else None
    return compile_seconds, best_times(calls, args.rounds, args.threads), least


def print_table(title, names, args, folder):
    """Returns the speed-up of each row that could be measured."""
    peers = installed_peers()
    columns = [title, "Compile", "rnnc", *peers, "Of the limit", "Speed-up"]
    print_header(*columns)
    ratios = {}
    for name in names:
        try:
            compile_seconds, times, least = measure(name, peers, args, folder)
        except rnnc.Error as error:
            print(f"{name}: {error}", file=sys.stderr)
            print_row(name, "failed", *[""] * (len(columns) - 2))
            continue
        ratios[name] = min(times[peer] for peer in peers if peer in times) / times["rnnc"]
        cells = [format_time(times[who]) if who in times else "" for who in ("rnnc", *peers)]
        share = f"{least / times['rnnc']:.0%}" if least else ""
        print_row(name, f"{compile_seconds:.1f} s", *cells, share, f"{ratios[name]:.2f}")
    if len(ratios) == len(names) > 1:
        mean = geometric_mean(ratios.values())
        print_row("Geometric mean", *[""] * (len(columns) - 2), f"{mean:.2f}")
    print()
    return ratios


def main(arguments=None):
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    known = [*GROUPS, *(name for group in GROUPS.values() for name in group)]
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(known)} (default: all)")
    parser.add_argument("--dynamic", action="store_true", help="give rnnc no input_shapes")
    parser.add_argument("--threads", type=int, default=1, help="for every runtime")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="take the best of this many")
    parser.add_argument("--chart", type=Path, help="draw the speed-ups into this SVG file")
    args = parser.parse_args(arguments)
    if unknown := [row for row in args.rows if row not in known]:
        parser.error(f"unknown rows: {', '.join(unknown)}")

    chosen = {name for row in args.rows or GROUPS for name in GROUPS.get(row, [row])}
    threads = "one thread" if args.threads == 1 else f"{args.threads} threads"
    method = f"{Target.host().cpu}, {threads}, best of {args.rounds} rounds"
    print(f"{method}. One core does {products_per_second() * 2e-9:.0f} GFLOP/s.\n")
    ratios = {}
    with tempfile.TemporaryDirectory() as folder:
        for title, group in GROUPS.items():
            if names := [name for name in group if name in chosen]:
                ratios |= print_table(title.capitalize(), names, args, Path(folder))
    if args.chart is not None:
        args.chart.write_text(chart.draw(ratios, f"Speed-up over the fastest peer: {method}"))
    return 0 if len(ratios) == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
