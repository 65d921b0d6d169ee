"""`rnnc profile`: where the time of a call goes, by source op."""

import argparse

import numpy as np

from rnnc.api import native_model
from rnnc.build import Native
from rnnc.dialects import entry
from rnnc.lowering.kernels.time_kernels import TIMED_OPS, TimeKernelsPass
from rnnc.pass_pipeline import Pipeline
from rnnc.sources import Source
from rnnc.tools import input_arguments, model_arguments
from rnnc.tools.timing import format_time


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_arguments.add_model(parser)
    model_arguments.add_values(parser)
    input_arguments.add_arguments(parser)
    parser.add_argument("--calls", type=int, default=30, help="take the median of this many (30)")
    parser.add_argument("--top", type=int, default=20, help="show this many ops (20)")
    model_arguments.add_compilation(parser)


def run(args: argparse.Namespace) -> None:
    if args.calls < 1 or args.top < 1:
        args.usage_error("--calls and --top must be at least 1")
    passes = model_arguments.pipeline(args).insert_before("plan-memory", TimeKernelsPass())
    module = model_arguments.load_module(args)
    model_arguments.backend(args, passes).lower(module)
    with input_arguments.running(args):
        model = native_model(Source.of(module), Native(Pipeline(())), None, cache=False)
        inputs = input_arguments.from_arguments(args, model.get_inputs())
        reports = [model.run(None, inputs)[-1] for _ in range(args.calls)]

    *rows, (clock, _) = np.median(reports, axis=0).tolist()
    lines = [
        (max(elapsed - kernels * clock, 0) / 1e9, int(kernels), source)
        for (elapsed, kernels), source in zip(rows, entry.strings(module, TIMED_OPS), strict=True)
    ]
    total = sum(line[0] for line in lines), sum(line[1] for line in lines), "in all"
    print(f"{'Time':>12} {'Share':>6} {'Kernels':>8}  Source op")
    for seconds, kernels, source in [*sorted(lines, reverse=True)[: args.top], total]:
        name = source if source.isprintable() else repr(source)
        print(f"{format_time(seconds):>12} {seconds / (total[0] or 1):6.1%} {kernels:8}  {name}")
