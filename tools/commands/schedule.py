"""`rnnc schedule`: the schedules that rnnc chooses, as a file to edit and replay."""

import argparse

from rnnc.survey import Survey
from rnnc.tools.flags import compile_flags, model_flags, output_flags


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_flags.add_model(parser)
    model_flags.add_values(parser)
    output_flags.add_output(parser, "the file to write, which --schedule reads")
    compile_flags.add_target(parser)
    compile_flags.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    backend = compile_flags.cross_backend(args, compile_flags.pipeline(args))
    survey = Survey.of(model_flags.load_module(args), backend)
    output_flags.write_text(str(survey.schedules()), args)
