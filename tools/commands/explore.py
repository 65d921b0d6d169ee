"""`rnnc explore`: one page with the passes, what each changed, and what each source op became."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from rnnc.build import Native
from rnnc.pipeline.pipeline import Observer
from rnnc.support.errors import CompileError, Error
from rnnc.support.files import write_atomically
from rnnc.survey import Survey
from rnnc.tools.explore import Trace, page
from rnnc.tools.flags import compile_flags, input_flags, model_flags
from rnnc.tools.measuring.kernels import TimedModel


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_flags.add_model(parser)
    model_flags.add_values(parser)
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("trace.html"), help="the page (%(default)s)"
    )
    input_flags.add_arguments(parser)
    parser.add_argument(
        "--calls", type=int, default=10, help="time kernels in this many calls; 0 runs nothing (10)"
    )
    compile_flags.add_arguments(parser)


def _add_kernels(args: argparse.Namespace, trace: Trace, backend: Native, module: ModuleOp) -> None:
    """They are timed in a second build. One that cannot run here leaves them without times."""
    try:
        survey = Survey.of(module, replace(backend, watch=None))
    except CompileError:
        return  # The pipeline schedules nothing.
    seconds: dict[str, float] = {}
    try:
        if args.calls > 0:
            timed = TimedModel.by_kernel(survey, {})
            interface = timed.model.interface
            inputs = input_flags.of_one_call(args, interface, interface)
            with input_flags.running(args):
                medians = timed.medians(inputs, args.calls)
            seconds = {name: row["seconds"] for name, row in medians.items()}
    except Error as error:
        print(f"note: the kernels have no times: {error}", file=sys.stderr)
    trace.add_kernels(survey.kernels.values(), seconds)


def run(args: argparse.Namespace) -> None:
    passes = compile_flags.pipeline(args)
    module = model_flags.load_module(args)
    trace, untouched = Trace(module), module.clone()

    def watch(module: ModuleOp) -> list[Observer]:
        return [trace.observer(compile_flags.watch(args, module))]

    backend = replace(compile_flags.options(args, passes), watch=watch).backend()
    try:
        backend.lower(module)
        trace.finish()
    # The way to a failure is what one most wants to see, so the page is written all the same.
    except Exception as error:
        trace.fail(f"Stopped by {type(error).__name__}: {error}")
        write_atomically(args.output, page(args.model.name, trace))
        error.add_note(f"{args.output} shows the passes up to there.")
        raise
    _add_kernels(args, trace, backend, untouched)
    write_atomically(args.output, page(args.model.name, trace))
