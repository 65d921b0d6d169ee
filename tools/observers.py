"""What the commands can do after each pass. All reports go to standard error."""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects.verification import verify_module
from rnnc.frontends.mlir import format_mlir
from rnnc.pass_pipeline import Observer
from rnnc.rewrites.firings import total_firings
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


@dataclass(frozen=True)
class Effort:
    """What one pass did."""

    seconds: float
    ops: int
    """The number that it left."""
    patterns: Counter[str]
    """How often each fired."""


class Meter:
    """Reports the effort of each pass, less that of the `inner` observers, which it then calls."""

    def __init__(self, report: Callable[[ModulePass, Effort], None], inner: Sequence[Observer]):
        self._report = report
        self._inner = inner
        self._restart()

    def _restart(self) -> None:
        self._firings = total_firings()
        self._start = time.perf_counter()

    def __call__(self, step: ModulePass, module: ModuleOp) -> None:
        seconds = time.perf_counter() - self._start
        ops = sum(1 for _ in module.walk())
        self._report(step, Effort(seconds, ops, total_firings() - self._firings))
        for observer in self._inner:
            observer(step, module)
        self._restart()


def _print_effort(args: argparse.Namespace, step: ModulePass, effort: Effort) -> None:
    if args.time_passes:
        print(f"{effort.seconds * 1e3:9.1f} ms {effort.ops:7} ops  {step}", file=sys.stderr)
    if args.count_patterns:
        for pattern, count in effort.patterns.most_common():
            print(f"{count:20} x    {step.name}: {pattern}", file=sys.stderr)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # rnnc-opt inherits some of these flags, with other descriptions.
    group = parser.add_argument_group("watching passes")
    group.conflict_handler = "resolve"

    def flag(*names: str, help: str) -> None:
        group.add_argument(*names, action="store_true", help=help)

    flag("--print-between-passes", "--print-after-all", help="print the IR after each pass")
    flag("--print-after-change", help="print the IR after each pass that changed it")
    flag("--time-passes", help="print each pass's time and the number of ops that it left")
    flag("--count-patterns", help="print how often each pattern fired in each pass")


def any_requested(args: argparse.Namespace) -> bool:
    printing = args.print_between_passes or args.print_after_change
    return printing or args.time_passes or args.count_patterns


def from_arguments(
    args: argparse.Namespace, module: ModuleOp, verify: bool, others: Sequence[Observer] = ()
) -> list[Observer]:
    observers: list[Observer] = []
    if args.print_between_passes or args.print_after_change:
        observers.append(PrintAfter(module, only_changes=not args.print_between_passes))
    if verify:
        observers.append(verify_after)
    observers += others
    metered = args.time_passes or args.count_patterns
    return [Meter(partial(_print_effort, args), observers)] if metered else observers
