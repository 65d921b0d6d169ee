"""`rnnc bench`: the time of one call, beside ONNX Runtime's where it is installed."""

import argparse
import sys
import time
from collections.abc import Mapping
from functools import partial

from rnnc.cache import built
from rnnc.dialects.elements import Array
from rnnc.sources import format_of
from rnnc.support.errors import Error
from rnnc.tools import streams
from rnnc.tools.comparison import add_tolerance, disagreement
from rnnc.tools.flags import compile_flags, input_flags, model_flags
from rnnc.tools.peers import Call, is_installed, onnxruntime_call
from rnnc.tools.timing import ROUNDS, best_times, format_time


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_flags.add_model(parser)
    input_flags.add_arguments(parser)
    parser.add_argument(
        "--rounds", type=int, default=ROUNDS, help="take the best of this many (%(default)s)"
    )
    add_tolerance(parser)
    compile_flags.add_arguments(parser)
    compile_flags.add_cache(parser)


def run(args: argparse.Namespace) -> None:
    if args.rounds < 1:
        args.usage_error("--rounds must be at least 1")
    options, start = compile_flags.options(args), time.perf_counter()
    model, declared = built(args.model, options, model_flags.case(args), not args.no_cache)
    inputs = input_flags.of_one_call(args, declared, model.interface)
    print(streams.report(model.interface), end="", file=sys.stderr)
    is_derived = model.interface.timing is not None
    with input_flags.running(args):
        call = partial(model.stream(), **inputs) if is_derived else partial(model.run, None, inputs)
        calls: dict[str, Call] = {"rnnc": call}
        calls["rnnc"]()
        print(f"Ready in {time.perf_counter() - start:.2f} s.", file=sys.stderr)

        if (peer := None if is_derived else _peer(args, inputs)) is not None:
            # Declared state has moved behind the other outputs.
            names = [info.name for info in declared.outputs]
            outputs = model.run(names, inputs)
            if (difference := disagreement(names, outputs, peer(), args.tolerance)) is not None:
                raise Error(f"rnnc differs from ONNX Runtime: {difference}")
            calls["ONNX Runtime"] = peer
        times = best_times(calls, args.rounds, args.threads)

    for name, seconds in times.items():
        print(f"{name:13}{format_time(seconds):>12}")
    if peer is not None:
        print(f"{'Speed-up':13}{times['ONNX Runtime'] / times['rnnc']:>9.2f}")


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
