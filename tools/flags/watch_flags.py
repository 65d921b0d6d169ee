"""The flags that print, time and count what each pass does."""

from __future__ import annotations

import argparse
import sys
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp
    from xdsl.passes import ModulePass

    from rnnc.pipeline.pipeline import Observer
    from rnnc.tools.workbench.observers import Effort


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


def from_arguments(args: argparse.Namespace, module: ModuleOp, verify: bool) -> list[Observer]:
    from rnnc.tools.workbench.observers import Meter, PrintAfter, verify_after

    observers: list[Observer] = []
    if args.print_between_passes or args.print_after_change:
        observers.append(PrintAfter(module, only_changes=not args.print_between_passes))
    if verify:
        observers.append(verify_after)
    metered = args.time_passes or args.count_patterns
    return [Meter(partial(_print_effort, args), observers)] if metered else observers


def _print_effort(args: argparse.Namespace, step: ModulePass, effort: Effort) -> None:
    if args.time_passes:
        print(f"{effort.seconds * 1e3:9.1f} ms {effort.ops:7} ops  {step}", file=sys.stderr)
    if args.count_patterns:
        for pattern, count in effort.patterns.most_common():
            print(f"{count:20} x    {step.name}: {pattern}", file=sys.stderr)
