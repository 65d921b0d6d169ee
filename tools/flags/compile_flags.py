"""The flags that say how to compile a model."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from rnnc.options import Options
from rnnc.targets import check_threads
from rnnc.tools.flags import pipeline_flags, watch_flags

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp

    from rnnc.build import Native
    from rnnc.pipeline.pipeline import Observer, Pipeline


def add_cpu(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cpu", help="the CPU to compile for, by LLVM's name (default: this one)")


def add_cache(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-cache", action="store_true", help="do not use the cache on disk")


def add_sanitize(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sanitize",
        action="store_true",
        help="fail if compiled code leaves a buffer, or reads what it never wrote",
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_cpu(parser)
    parser.add_argument("--threads", type=int, default=1, help="how many threads a call may use")
    parser.add_argument(
        "--allow-list", "--kernels", metavar="FILE", help="use only the ops that this file lists"
    )
    parser.add_argument("--schedule", metavar="FILE", help="run kernels as this schedule file says")
    parser.add_argument("--verify-each", action="store_true", help="verify the IR after each pass")
    add_sanitize(parser)
    pipeline_flags.add_arguments(parser)
    watch_flags.add_arguments(parser)


def pipeline(args: argparse.Namespace, until: str = "llvm-dialect") -> Pipeline:
    check_threads(args.threads)
    passes = pipeline_flags.from_arguments(args, default=f"to-{until}")
    return passes.sanitized() if args.sanitize else passes


def watch(args: argparse.Namespace, module: ModuleOp) -> list[Observer]:
    return watch_flags.from_arguments(args, module, args.verify_each)


def options(args: argparse.Namespace, passes: Pipeline | None = None) -> Options:
    """Without `passes`, those of the flags: as text where they can be, which the cache can find."""
    if passes is None and (args.sanitize or pipeline_flags.is_edited(args)):
        passes = pipeline(args)
    watched = args.verify_each or watch_flags.any_requested(args)
    return Options(
        args.passes if passes is None else passes,
        args.cpu,
        check_threads(args.threads),
        args.allow_list,
        lambda note: print(f"note: {note}", file=sys.stderr),
        partial(watch, args) if watched else None,
        schedule=args.schedule,
    )


def add_target(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--target", metavar="TRIPLE", help="the system to compile for")


def cross_backend(args: argparse.Namespace, passes: Pipeline) -> Native:
    """For a command that has `--target`, and runs nothing."""
    if args.cpu is not None or args.target is not None:
        passes = passes.for_target(args.cpu, args.target)
    return replace(options(args, passes), cpu=None).backend()
