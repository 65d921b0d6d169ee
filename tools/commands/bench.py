"""`rnnc bench`: the time of one call, beside variants, and ONNX Runtime where it is installed."""

import argparse
import math
import shlex
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import partial
from typing import Any

import numpy as np

from rnnc.cache import built
from rnnc.runtime.model import Model
from rnnc.sources import format_of
from rnnc.support.arrays import Array
from rnnc.support.errors import Error
from rnnc.tools import streams
from rnnc.tools.comparison import disagreement, relative_error
from rnnc.tools.flags import compile_flags, input_flags, model_flags, report_flags
from rnnc.tools.flags.number_flags import add_tolerance, count
from rnnc.tools.peers import Call, is_installed, onnxruntime_call
from rnnc.tools.timing import ROUNDS, format_time, round_times

_OWN, _PEER = "rnnc", "ONNX Runtime"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_flags.add_model(parser)
    input_flags.add_arguments(parser)
    parser.add_argument(
        "--rounds", type=count, default=ROUNDS, help="take the best of this many (%(default)s)"
    )
    parser.add_argument(
        "--variant",
        metavar="NAME=FLAGS",
        action="append",
        default=[],
        help="also time the model with further flags, as in 'tuned=--schedule tuned.mlir'",
    )
    add_tolerance(parser)
    report_flags.add_arguments(parser)
    compile_flags.add_arguments(parser)
    compile_flags.add_cache(parser)


def _variants(args: argparse.Namespace) -> dict[str, argparse.Namespace]:
    """The flags of each: those of the command, and then its own."""
    variants = {_OWN: args}
    if args.variant:
        args.loaded = {}  # A pass that was loaded need not be in all of them.
    for text in args.variant:
        name, equals, flags = text.partition("=")
        if not (name and equals) or name in (*variants, _PEER):
            args.usage_error(f"--variant needs a new name, = and flags, found {text!r}")
        parser = argparse.ArgumentParser(f"rnnc bench --variant {name}", add_help=False)
        compile_flags.add_arguments(parser)
        try:
            variants[name] = parser.parse_args(shlex.split(flags), copy(args))
        except ValueError as error:
            parser.error(str(error))
    return variants


def run(args: argparse.Namespace) -> None:
    variants, case, start = _variants(args), model_flags.case(args), time.perf_counter()
    options = {name: compile_flags.options(flags) for name, flags in variants.items()}
    builds = {name: built(args.model, x, case, not args.no_cache) for name, x in options.items()}
    own, declared = builds[_OWN]
    inputs = input_flags.of_one_call(args, declared, own.interface)
    print(streams.report(own.interface), end="", file=sys.stderr)
    is_derived = own.interface.timing is not None

    def call_of(model: Model) -> Call:
        return partial(model.stream(), **inputs) if is_derived else partial(model.run, None, inputs)

    with input_flags.running(args):
        calls = {name: call_of(model) for name, (model, _) in builds.items()}
        # Declared state has moved behind the other outputs.
        names = None if is_derived else [info.name for info in declared.outputs]
        outputs = {name: model.run(names, inputs) for name, (model, _) in builds.items()}
        print(f"Ready in {time.perf_counter() - start:.2f} s.", file=sys.stderr)

        if names is not None and (peer := _peer(args, inputs)) is not None:
            calls[_PEER], outputs[_PEER] = peer, peer()
            difference = disagreement(names, outputs[_OWN], outputs[_PEER], args.tolerance)
            if difference is not None and args.quantize is None:
                raise Error(f"rnnc differs from ONNX Runtime: {difference}")
        times = round_times(calls, args.rounds, max(x.threads for x in variants.values()))

    reference = outputs.get(_PEER, outputs[_OWN])
    rows = [_row(name, times, relative_error(outputs[name], reference)) for name in times]
    is_plain = len(variants) == 1 and args.quantize is None
    report_flags.write(args, rows, [*(_plain_lines(times) if is_plain else _table_lines(rows))])


def _row(name: str, times: Mapping[str, Sequence[float]], error: float) -> dict[str, Any]:
    low, middle, high = np.percentile(times[name], [25, 50, 75]).tolist()
    return {
        "variant": name,
        "seconds": min(times[name]),
        "median_seconds": middle,
        "spread": (high - low) / middle,
        "speedup": min(times[_OWN]) / min(times[name]),
        "error": error if math.isfinite(error) else None,
        "rounds": list(times[name]),
    }


def _plain_lines(times: Mapping[str, Sequence[float]]) -> Iterator[str]:
    for name, seconds in times.items():
        yield f"{name:13}{format_time(min(seconds)):>12}"
    if _PEER in times:
        yield f"{'Speed-up':13}{min(times[_PEER]) / min(times[_OWN]):>9.2f}"


def _table_lines(rows: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    width = max(len(row["variant"]) for row in rows)
    yield f"{'':{width}} {'Best':>12} {'Median':>12} {'Spread':>7} {'Speed-up':>9} {'Error':>9}"
    for row in rows:
        times = f"{format_time(row['seconds']):>12} {format_time(row['median_seconds']):>12}"
        error = "inf" if row["error"] is None else f"{row['error']:.1e}"
        ratios = f"{row['spread']:7.1%} {row['speedup']:9.2f}"
        yield f"{row['variant']:{width}} {times} {ratios} {error:>9}"


def _peer(args: argparse.Namespace, inputs: Mapping[str, Array]) -> Call | None:
    if format_of(args.model) != ".onnx" or not is_installed("onnxruntime"):
        return None
    try:
        call = onnxruntime_call(args.model, inputs, args.threads)
        call()
    # Its exceptions have no common base.
    except Exception as error:
        print(f"ONNX Runtime refuses the model: {error}", file=sys.stderr)
        return None
    return call
