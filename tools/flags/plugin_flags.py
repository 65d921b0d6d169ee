"""`--load`, which every command takes."""

import argparse
from pathlib import Path

from rnnc.support.registry import users_additions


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
    """Load the files. `args.loaded` gets the passes of each file that adds nothing else."""
    args.loaded = loaded = dict[Path, list[str]]()
    for path in args.load:
        from rnnc.plugins.loading import load_plugin

        before = users_additions()
        names = load_plugin(path)
        if users_additions() - before == len(names):
            loaded[path] = names
