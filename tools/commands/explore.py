"""`rnnc explore`: one page with the passes, what each changed, and what each source op became."""

import argparse
from dataclasses import replace
from pathlib import Path

from rnnc.support.files import write_atomically
from rnnc.tools.explore import Trace, page
from rnnc.tools.flags import compile_flags, model_flags


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_flags.add_model(parser)
    model_flags.add_values(parser)
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("trace.html"), help="the page (%(default)s)"
    )
    compile_flags.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    passes = compile_flags.pipeline(args)
    module = model_flags.load_module(args)
    trace = Trace(module)
    backend = replace(
        compile_flags.options(args, passes),
        watch=lambda _: [trace.observer(compile_flags.watch(args, module))],
    ).backend()
    try:
        backend.lower(module)
        trace.finish()
    # The way to a failure is what one most wants to see, so the page is written all the same.
    except Exception as error:
        trace.fail(f"Stopped by {type(error).__name__}: {error}")
        write_atomically(args.output, page(args.model.name, trace))
        error.add_note(f"{args.output} shows the passes up to there.")
        raise
    write_atomically(args.output, page(args.model.name, trace))
