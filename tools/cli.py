"""The `rnnc` command, whose subcommands are in `commands/`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from keyword import iskeyword
from pathlib import Path

from rnnc import __version__
from rnnc.tools.exit_status import exit_status
from rnnc.tools.flags import plugin_flags

_COMMANDS = {
    "import": "write a model as graph-level IR",
    "run": "compile a model and run it",
    "compile": "write a model at a lower level, down to machine code",
    "schedule": "write how each kernel would run, as a file to edit",
    "tune": "find faster schedules by measuring them",
    "bench": "time a model, beside ONNX Runtime where it is installed",
    "profile": "time each source op or kernel of a model",
    "quantize": "measure each layer in narrow formats, and write a model that meets a bound",
    "allow-list": "list every op, or the fewest that build some models",
    "check": "hold a .mlir file to the numbers in its comments",
    "reduce": "cut a failing model down to a small test",
    "fuzz": "try passes on random programs",
    "explore": "write a page that shows what each pass did",
    "layout": "print or draw a layout's offsets",
}
_ALIASES = {"allow-list": ["kernels"]}
_WRITE_MODELS = ("import", "compile", "quantize", "reduce")
"""These may rewrite a .mlir file in place."""


def _would_lose_model(args: argparse.Namespace) -> bool:
    model, output = getattr(args, "model", None), getattr(args, "output", None)
    if model is None or output is None or not (os.path.isfile(model) and os.path.isfile(output)):
        return False
    is_rewritten = args.command in _WRITE_MODELS and Path(model).suffix == ".mlir"
    return not is_rewritten and os.path.samefile(model, output)


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = argparse.ArgumentParser("rnnc", description="Compile recurrent neural networks.")
    parser.add_argument("--version", action="version", version=f"rnnc {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        aliases = _ALIASES.get(name, [])
        subparser = subparsers.add_parser(name, aliases=aliases, help=summary, description=summary)
        # Import only the command that runs.
        if {name, *aliases} & set(arguments[:1]):
            module = name.replace("-", "_") + "_" * iskeyword(name)
            command = import_module(f"rnnc.tools.commands.{module}")
            command.add_arguments(subparser)
            plugin_flags.add_arguments(subparser)
            subparser.set_defaults(command=name, run=command.run, usage_error=subparser.error)
    args = parser.parse_args(arguments)
    if _would_lose_model(args):
        args.usage_error("-o names the model itself, which would be lost")

    def run() -> int | None:
        plugin_flags.load(args)
        return args.run(args)

    return exit_status(run)


if __name__ == "__main__":
    sys.exit(main())
