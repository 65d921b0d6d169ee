"""`rnnc import`: a model as graph-level IR."""

import argparse

from rnnc.tools.flags import model_flags, output_flags


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_flags.add_model(parser)
    model_flags.add_values(parser)
    output_flags.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    output_flags.write_ir(model_flags.load_module(args), args)
