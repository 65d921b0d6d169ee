"""`rnnc profile`: where the time of a call goes, by source op."""

import argparse

import numpy as np

from rnnc.dialects.module import entry
from rnnc.lowering.loops.time_kernels import TIMED_OPS, TimeKernelsPass
from rnnc.runtime.executable import Executable
from rnnc.runtime.model import Model
from rnnc.tools.flags import compile_flags, input_flags, model_flags
from rnnc.tools.timing import format_time


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_flags.add_model(parser)
    input_flags.add_arguments(parser)
    parser.add_argument("--calls", type=int, default=30, help="take the median of this many (30)")
    parser.add_argument("--top", type=int, default=20, help="show this many ops (20)")
    compile_flags.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if args.calls < 1 or args.top < 1:
        args.usage_error("--calls and --top must be at least 1")
    passes = compile_flags.pipeline(args).insert_before("plan-memory", TimeKernelsPass())
    module, inputs = model_flags.load_with_inputs(args)
    compile_flags.options(args, passes).backend().lower(module)
    with input_flags.running(args):
        executable = Executable.of(module)
        model = Model(executable.interface, executable.run)
        reports = [model.run(None, inputs)[-1] for _ in range(args.calls)]

    *rows, (clock, _) = np.median(reports, axis=0).tolist()
    lines = [
        (max(elapsed - kernels * clock, 0) / 1e9, int(kernels), op)
        for (elapsed, kernels), op in zip(rows, entry.strings(module, TIMED_OPS), strict=True)
    ]
    total = sum(line[0] for line in lines), sum(line[1] for line in lines), "in all"
    print(f"{'Time':>12} {'Share':>6} {'Kernels':>8}  Source op")
    for seconds, kernels, op in [*sorted(lines, reverse=True)[: args.top], total]:
        name = op if op.isprintable() else repr(op)
        print(f"{format_time(seconds):>12} {seconds / (total[0] or 1):6.1%} {kernels:8}  {name}")
