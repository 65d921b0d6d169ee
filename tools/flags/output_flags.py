"""Where a command writes IR or text: to a file, or else to standard output."""

import argparse
import sys
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from rnnc.frontends.mlir import format_mlir, write_mlir
from rnnc.support.files import write_atomically

STANDARD_OUTPUT = ("-", "/dev/stdout")
"""Opening the second anew would empty the file that the shell appends to."""


def add_output(parser: argparse.ArgumentParser, help: str) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=lambda text: None if text in STANDARD_OUTPUT else Path(text),
        help=help,
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_output(
        parser, "the file to write; large constants of IR go in a .weights.npz file beside it"
    )
    parser.add_argument(
        "--elide-constants",
        action="store_true",
        help="on standard output, print large constants without their elements",
    )


def elides(args: argparse.Namespace) -> bool:
    if args.elide_constants and args.output is not None:
        args.usage_error("--elide-constants is for standard output: a file must be whole")
    return args.elide_constants


def write_ir(module: ModuleOp, args: argparse.Namespace) -> None:
    if elides(args) or args.output is None:
        sys.stdout.write(format_mlir(module, elide=args.elide_constants, source_names=True))
    else:
        write_mlir(module, args.output)


def write_text(text: str, args: argparse.Namespace) -> None:
    if args.output is None:
        sys.stdout.write(text)
    else:
        write_atomically(args.output, text)
