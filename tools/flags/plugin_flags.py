"""`--load`, which every command takes."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--load",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="run a Python file that extends rnnc, or take a file of PDL as one pass",
    )


def load(args: argparse.Namespace) -> None:
    """Load the files, and note the names of each one's passes in `args.loaded`."""
    args.loaded = loaded = dict[Path, list[str]]()
    for path in args.load:
        from rnnc.plugins.loading import load_plugin

        loaded[path] = load_plugin(path)
