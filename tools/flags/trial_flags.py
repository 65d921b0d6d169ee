"""The flags of the commands that try passes in a child process."""

import argparse

from rnnc.pipeline.pipeline import Pipeline
from rnnc.tools.flags import compile_flags, pipeline_flags
from rnnc.tools.flags.number_flags import timeout
from rnnc.tools.workbench.trial import PATIENCE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    compile_flags.add_cpu(parser)
    parser.add_argument(
        "--timeout",
        type=timeout,
        default=PATIENCE,
        help="the seconds after which a pass, a run or a test counts as hung (%(default)g)",
    )
    pipeline_flags.add_arguments(parser)


def pipeline(args: argparse.Namespace, default: str) -> Pipeline:
    passes = pipeline_flags.from_arguments(args, default)
    return passes if args.cpu is None else passes.for_target(args.cpu)
