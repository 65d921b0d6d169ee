"""`rnnc reduce`: cut a failing model down to a few small ops, and write them as a lit test."""

import argparse
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from rnnc.dialects.module.levels import expect_tensors
from rnnc.support.errors import Error, RunError
from rnnc.tools.comparison import within
from rnnc.tools.flags import input_flags, model_flags, trial_flags
from rnnc.tools.flags.number_flags import add_tolerance
from rnnc.tools.reduce import reduce, reduce_failure, write_command_test, write_pass_test
from rnnc.tools.workbench.execution import execute
from rnnc.tools.workbench.trial import Example, Trial


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_flags.add_model(parser)
    input_flags.add_arguments(parser)
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("reduced.mlir"), help="the test (%(default)s)"
    )
    parser.add_argument(
        "--test",
        metavar="COMMAND",
        help="is given an .mlir file as its last argument, and succeeds if that shows the fault",
    )
    trial_flags.add_arguments(parser)
    add_tolerance(parser)


def run(args: argparse.Namespace) -> None:
    passes = trial_flags.pipeline(args, "" if args.test else "to-llvm-dialect")
    example = _example(args)
    if args.test is not None:
        smallest = _reduce_by_command(args, example)
    else:
        trial, refusal = Trial(passes, None, args.timeout), None
        try:
            execute(example.module, example.inputs, args.timeout)
            trial = Trial(passes, within(args.tolerance), args.timeout)
        except RunError as error:
            refusal = error
        if (failure := trial.failure(example)) is None:
            with input_flags.running(args):
                raise refusal or Error("nothing to reduce: no pass fails or changes a result")
        print(failure.message, file=sys.stderr)
        reduced = reduce_failure(example, trial, failure)
        write_pass_test(args.output, reduced, args.tolerance)
        smallest = reduced.example
    print(f"{args.output}: {smallest.op_count} ops, from {example.op_count}", file=sys.stderr)


def _example(args: argparse.Namespace) -> Example:
    module, inputs = model_flags.load_with_inputs(args)
    expect_tensors(module, "reducing")
    return Example(module, list(inputs.values()))


def _reduce_by_command(args: argparse.Namespace, example: Example) -> Example:
    try:
        command = shlex.split(args.test)
    except ValueError as error:
        raise Error(f"--test: {error}") from None
    with tempfile.TemporaryDirectory() as folder:
        shows_fault = partial(_succeeds, command, Path(folder) / "candidate.mlir", args.timeout)
        if not shows_fault(example):
            raise Error("nothing to reduce: the test must succeed on the whole model, but fails")
        smallest = reduce(example, shows_fault, args.timeout)
    write_command_test(args.output, smallest, command)
    return smallest


def _succeeds(command: Sequence[str], path: Path, timeout: float, example: Example) -> bool:
    write_command_test(path, example, command)
    try:
        done = subprocess.run(
            [*command, path], stdin=subprocess.DEVNULL, capture_output=True, timeout=timeout
        )
    except subprocess.TimeoutExpired:
        return False
    except OSError as error:
        raise Error(f"cannot run {shlex.join(command)}: {error.strerror}") from None
    return done.returncode == 0
