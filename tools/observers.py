"""What the commands can do after each pass. All reports go to standard error."""

import argparse
import sys
import time

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects.verification import verify_module
from rnnc.frontends.mlir import format_mlir
from rnnc.pass_pipeline import Observer
from rnnc.support.errors import CompileError


def verify_after(step: ModulePass, module: ModuleOp) -> None:
    try:
        verify_module(module)
    except CompileError as error:
        message = f"{error.message} (after the pass {step.name})"
        raise CompileError(message, error.location) from None


class PrintAfter:
    """Prints the IR after every pass, or only after those that changed it."""

    def __init__(self, module: ModuleOp, only_changes: bool):
        self._only_changes = only_changes
        self._previous = format_mlir(module, elide=True)

    def __call__(self, step: ModulePass, module: ModuleOp) -> None:
        text = format_mlir(module, elide=True)
        if text != self._previous or not self._only_changes:
            print(f"// IR after {step}\n{text}", file=sys.stderr)
        self._previous = text


class Timer:
    """Prints each pass's time, less that of the `inner` observers, and the ops that it left."""

    def __init__(self, inner: list[Observer]):
        self._inner = inner
        self._start = time.perf_counter()

    def __call__(self, step: ModulePass, module: ModuleOp) -> None:
        seconds = time.perf_counter() - self._start
        ops = sum(1 for _ in module.walk())
        print(f"{seconds * 1e3:9.1f} ms {ops:7} ops  {step}", file=sys.stderr)
        for observer in self._inner:
            observer(step, module)
        self._start = time.perf_counter()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # rnnc-opt inherits some of these flags, with other descriptions.
    group = parser.add_argument_group("watching passes")
    group.conflict_handler = "resolve"

    def flag(*names: str, help: str) -> None:
        group.add_argument(*names, action="store_true", help=help)

    flag("--print-between-passes", "--print-after-all", help="print the IR after each pass")
    flag("--print-after-change", help="print the IR after each pass that changed it")
    flag("--time-passes", help="print each pass's time and the number of ops that it left")


def any_requested(args: argparse.Namespace) -> bool:
    return args.print_between_passes or args.print_after_change or args.time_passes


def from_arguments(args: argparse.Namespace, module: ModuleOp, verify: bool) -> list[Observer]:
    observers: list[Observer] = []
    if args.print_between_passes or args.print_after_change:
        observers.append(PrintAfter(module, only_changes=not args.print_between_passes))
    if verify:
        observers.append(verify_after)
    return [Timer(observers)] if args.time_passes else observers
