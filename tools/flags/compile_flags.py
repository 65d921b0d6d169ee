"""The flags that say how to compile a model."""

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import partial

from xdsl.dialects.builtin import ModuleOp

from rnnc.allowlist.reader import KernelList
from rnnc.api import native_model
from rnnc.build import Native
from rnnc.pipeline.pipeline import LEVELS, Observer, Pipeline
from rnnc.runtime.model import Model
from rnnc.sources import Source
from rnnc.targets import check_threads
from rnnc.tools.flags import model_flags, pipeline_flags, watch_flags

Watch = Callable[[ModuleOp], Sequence[Observer]]


def add_cpu(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cpu", help="the CPU to compile for, by LLVM's name (default: this one)")


def add_cache(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-cache", action="store_true", help="do not use the cache on disk")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_cpu(parser)
    parser.add_argument("--threads", type=int, default=1, help="how many threads a call may use")
    parser.add_argument(
        "--kernels", metavar="FILE", help="use only the kernels that this file lists"
    )
    parser.add_argument("--verify-each", action="store_true", help="verify the IR after each pass")
    pipeline_flags.add_arguments(parser)
    watch_flags.add_arguments(parser)


def pipeline(args: argparse.Namespace, until: str = LEVELS[-1]) -> Pipeline:
    check_threads(args.threads)
    return pipeline_flags.from_arguments(args, default=f"to-{until}")


def kernels(args: argparse.Namespace) -> KernelList | None:
    listed = None if args.kernels is None else KernelList.read(args.kernels)
    if listed is not None and listed.note is not None:
        print(f"note: {listed.note}", file=sys.stderr)
    return listed


def watch(args: argparse.Namespace, module: ModuleOp, *others: Observer) -> list[Observer]:
    return watch_flags.from_arguments(args, module, args.verify_each, others)


def backend(args: argparse.Namespace, passes: Pipeline, other_watch: Watch | None = None) -> Native:
    watched = args.verify_each or watch_flags.any_requested(args)
    watcher = other_watch or (partial(watch, args) if watched else None)
    return Native(passes, args.cpu, watcher, kernels(args), args.threads)


def compiled_model(
    args: argparse.Namespace, source: Source, passes: Pipeline, other_watch: Watch | None = None
) -> Model:
    native = backend(args, passes, other_watch)
    return native_model(source, native, model_flags.shapes(args), cache=not args.no_cache)
