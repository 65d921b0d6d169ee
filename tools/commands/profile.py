"""`rnnc profile`: where the time of a call goes, by source op or by kernel."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from rnnc.dialects.schedule import format_fields
from rnnc.lowering.loops.time_kernels import TimeKernelsPass
from rnnc.support.files import write_atomically
from rnnc.support.names import printable
from rnnc.survey import Survey
from rnnc.tools.flags import compile_flags, input_flags, model_flags, report_flags
from rnnc.tools.flags.number_flags import count
from rnnc.tools.measuring.kernels import KernelProfile, TimedModel, profile_kernels
from rnnc.tools.measuring.roofline import roofline
from rnnc.tools.timing import format_time


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_flags.add_model(parser)
    input_flags.add_arguments(parser)
    parser.add_argument(
        "--by", choices=("op", "kernel"), help="a row for each source op (the default), or kernel"
    )
    parser.add_argument("--calls", type=count, default=30, help="take the median of this many (30)")
    parser.add_argument("--top", type=count, default=20, help="print this many rows (20)")
    parser.add_argument(
        "--roofline", metavar="OUT.svg", type=Path, help="draw the kernels under the core's limits"
    )
    report_flags.add_arguments(parser)
    compile_flags.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if args.roofline is not None and args.by == "op":
        args.usage_error("--roofline goes with --by kernel")
    (_by_kernel if args.by == "kernel" or args.roofline else _by_op)(args)


def _by_op(args: argparse.Namespace) -> None:
    passes = compile_flags.pipeline(args).insert_before("plan-memory", TimeKernelsPass())
    module, inputs = model_flags.load_with_inputs(args)
    compile_flags.options(args, passes).backend().lower(module)
    with input_flags.running(args):
        medians = TimedModel.of(module).medians(inputs, args.calls)

    rows = sorted(((x["seconds"], int(x["runs"]), op) for op, x in medians.items()), reverse=True)
    total = sum(row[0] for row in rows), sum(row[1] for row in rows), "in all"
    lines = [f"{'Time':>12} {'Share':>6} {'Kernels':>8}  Source op"] + [
        f"{format_time(seconds):>12} {seconds / (total[0] or 1):6.1%} {runs:8}  {printable(op)}"
        for seconds, runs, op in [*rows[: args.top], total]
    ]
    records = [{"op": op, "seconds": seconds, "runs": runs} for seconds, runs, op in rows]
    report_flags.write(args, records, lines)


def _by_kernel(args: argparse.Namespace) -> None:
    backend = compile_flags.options(args).backend()
    module, inputs = model_flags.load_with_inputs(args)
    survey = Survey.of(module, backend)
    with input_flags.running(args):
        kernels = profile_kernels(survey, inputs, args.calls)
    if args.roofline is not None:
        write_atomically(args.roofline, roofline(kernels, args.model.name))
    report_flags.write(args, [*map(asdict, kernels)], [*_kernel_lines(kernels, args.top)])


def _kernel_lines(kernels: Sequence[KernelProfile], top: int) -> Iterator[str]:
    total = KernelProfile(
        "in all",
        sum(x.seconds for x in kernels),
        sum(x.predicted_seconds or 0 for x in kernels),
        *(sum(getattr(x, name) for x in kernels) for name in ("runs", "flops", "bytes")),
        computes="",
        schedule={},
    )
    heads = f"{'Time':>12} {'Share':>6} {'Predicted':>12} {'Runs':>6}"
    yield f"{heads} {'FLOPs':>9} {'Bytes':>9} {'GFLOP/s':>8}  Kernel"
    for x in (*kernels[:top], total):
        predicted = "" if x.predicted_seconds is None else format_time(x.predicted_seconds)
        times = f"{format_time(x.seconds):>12} {x.seconds / (total.seconds or 1):6.1%}"
        speed = f"{x.flops / x.seconds / 1e9:.1f}" if x.seconds else ""
        work = f"{x.runs:6} {x.flops:9.3g} {x.bytes:9.3g} {speed:>8}"
        yield f"{times} {predicted:>12} {work}  {printable(x.kernel)}"
        if x.schedule:
            yield f"{'':20}{x.computes} {format_fields(x.schedule)}"
