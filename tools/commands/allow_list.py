"""`rnnc allow-list`: every op, or the smallest list that builds some models."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from rnnc.allowlist.hold import smallest_list
from rnnc.allowlist.names import all_names, listed_composites
from rnnc.allowlist.onert import registration
from rnnc.dialects.module.entry import OPERATORS, strings
from rnnc.frontends.case import Case
from rnnc.pipeline.pipeline import Pipeline
from rnnc.sources import source_of
from rnnc.support.errors import CompileError
from rnnc.support.names import identifier
from rnnc.tools.flags import model_flags, output_flags


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", metavar="MODEL", type=Path, nargs="*", help="models to build")
    model_flags.add_shapes(parser)
    model_flags.add_values(parser)
    model_flags.add_time(parser)
    parser.add_argument(
        "--onert",
        action="store_true",
        help="print the operators of TFLite or Circle models, as onert-micro's KernelsToBuild.lst",
    )
    parser.add_argument("-o", "--output", type=Path, help="the file to write, for --allow-list")


def run(args: argparse.Namespace) -> None:
    lines = _registrations(args) if args.onert else _names(args)
    output_flags.write_text("".join(f"{line}\n" for line in lines), args)


def _names(args: argparse.Namespace) -> list[str]:
    allowed = smallest_list(_modules(args), Pipeline.default()) if args.models else all_names()
    groups = {
        "Composites": allowed & listed_composites(),
        "Primitives": allowed - listed_composites(),
    }
    return [
        line for title, names in groups.items() if names for line in (f"# {title}", *sorted(names))
    ]


def _registrations(args: argparse.Namespace) -> list[str]:
    modules = list(_modules(args))
    if not modules or not all(OPERATORS in module.attributes for module in modules):
        raise CompileError("--onert takes TFLite or Circle models")
    operators = sorted({name for module in modules for name in strings(module, OPERATORS)})
    # onert-micro has a second list for custom ops.
    return [
        registration(name) if name.isidentifier() else f"/* {identifier(name)} */"
        for name in operators
    ]


def _modules(args: argparse.Namespace) -> Iterator[ModuleOp]:
    """Each model takes the shapes, values and time axes for the inputs that it has."""
    unused = {name for name, _ in args.shape + args.value + args.time_axis}
    for path in args.models:
        source = source_of(path)
        inputs = {info.name for info in source.interface(dict(args.shape)).inputs}
        unused -= inputs
        shapes, values, axes = (
            {k: v for k, v in flag if k in inputs}
            for flag in (args.shape, args.value, args.time_axis)
        )
        case = Case(shapes, time_axes=axes, chunk=args.chunk if axes else None)
        yield model_flags.load_case(source, case, values)
    if unused:
        raise CompileError(f"no model has an input {min(unused)!r}")
