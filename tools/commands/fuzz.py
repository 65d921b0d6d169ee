"""`rnnc fuzz`: try passes on random programs, and reduce the first failure to a lit test."""

import argparse
import sys
from pathlib import Path

from rnnc.dialects.elements import dtype_of
from rnnc.dialects.module.entry import Signature
from rnnc.tools.exit_status import REFUSED
from rnnc.tools.flags import trial_flags
from rnnc.tools.flags.number_flags import bound, count, natural
from rnnc.tools.fuzz import TOLERANCES, Finding, fuzz
from rnnc.tools.reduce import write_pass_test
from rnnc.tools.workbench.changes import Changes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--count", type=count, default=100, help="how many programs (%(default)s)")
    parser.add_argument("--seed", type=natural, default=0, help="that of the first (%(default)s)")
    parser.add_argument("--length", type=count, default=12, help="the steps of each (%(default)s)")
    parser.add_argument("--static", action="store_true", help="make no dynamic sizes")
    parser.add_argument("--no-control-flow", action="store_true", help="make no loops or branches")
    parser.add_argument(
        "--tolerance", type=bound, default=0.0, help="the error allowed, if more than rounding"
    )
    parser.add_argument(
        "--keep-going", action="store_true", help="list every seed that fails, and reduce none"
    )
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("reduced.mlir"), help="the test (%(default)s)"
    )
    trial_flags.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    passes = trial_flags.pipeline(args, "to-llvm-dialect")
    tally = Changes()
    findings = fuzz(
        passes,
        args.count,
        args.seed,
        length=args.length,
        dynamic=not args.static,
        control_flow=not args.no_control_flow,
        tolerance=args.tolerance,
        patience=args.timeout,
        tally=tally,
    )
    failures = 0
    for finding in findings:
        failures += 1
        print(f"seed {finding.seed}: {finding.failure.message}", flush=True)
        if not args.keep_going:
            _write_test(args, finding)
            return REFUSED
    print(*tally.lines(), f"{args.count - failures} of {args.count} programs passed.", sep="\n")
    return REFUSED if failures else 0


def _write_test(args: argparse.Namespace, finding: Finding) -> None:
    reduced = finding.reduced()
    types = [dtype_of(port.element) for port in Signature.of(reduced.example.module).outputs]
    tolerance = max([args.tolerance, *(TOLERANCES.get(type.name, 0.0) for type in types)])
    write_pass_test(args.output, reduced, tolerance)
    print(f"{args.output}: {reduced.example.op_count} ops", file=sys.stderr)
