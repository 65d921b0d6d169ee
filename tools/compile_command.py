"""`rnnc compile`: a model at any lower level, down to an object file."""

import argparse
import sys
from functools import partial

from xdsl.dialects.builtin import ModuleOp

from rnnc.build import Native
from rnnc.frontends.mlir import format_mlir, parse_mlir, write_mlir
from rnnc.lowering.llvm.machine import assembly, llvm_ir
from rnnc.pass_pipeline import LEVELS
from rnnc.registry import new_context
from rnnc.runtime.object_file import object_file
from rnnc.support.files import replacing, write_atomically
from rnnc.tools import model_arguments
from rnnc.tools.import_command import add_output, write_ir

_TEXTS = ("llvm", "asm")
_BINARIES = ("obj", "so")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_arguments.add_model(parser)
    model_arguments.add_values(parser)
    parser.add_argument(
        "--emit",
        required=True,
        choices=[*LEVELS, *_TEXTS, *_BINARIES],
        help="what to write; obj and so come with a C header",
    )
    add_output(parser)
    parser.add_argument("--name", default="net", help="the prefix of the C names (%(default)s)")
    parser.add_argument("--target", metavar="TRIPLE", help="the system to compile for")
    parser.add_argument(
        "--optimized", action="store_true", help="with --emit llvm, the IR after LLVM's optimiser"
    )
    parser.add_argument(
        "-g",
        dest="debug",
        action="store_true",
        help="add debug lines, which lead to the .mlir file or to one written beside the output",
    )
    model_arguments.add_compilation(parser)


def _needs_listing(args: argparse.Namespace) -> bool:
    return args.debug and args.model.suffix.lower() != ".mlir"


def _check_usage(args: argparse.Namespace) -> None:
    if args.optimized and args.emit != "llvm":
        args.usage_error("--optimized goes with --emit llvm")
    if args.debug and args.emit in LEVELS:
        args.usage_error("-g goes with --emit llvm, asm, obj or so")
    if args.emit in _BINARIES or _needs_listing(args):
        if args.output is None:
            args.usage_error("this writes more than one file, and needs -o")
        elif args.output.suffix in (".h", ".mlir") or not args.output.name:
            args.usage_error("-o names the code; a .h or .mlir file is written beside it")


def run(args: argparse.Namespace) -> None:
    _check_usage(args)
    pipeline = model_arguments.pipeline(args, args.emit if args.emit in LEVELS else LEVELS[-1])
    if args.cpu is not None or args.target is not None:
        pipeline = pipeline.for_target(args.cpu, args.target)
    module = imported = model_arguments.load_module(args)
    listing = args.output.with_suffix(".mlir") if _needs_listing(args) else None
    if listing is not None:
        # Reading its text gives each op the line that it will have in the listing.
        module = parse_mlir(new_context(), format_mlir(imported, source_names=True), str(listing))
    watch = partial(model_arguments.watch, args)
    Native(pipeline, None, watch, model_arguments.kernels(args), args.threads).lower(module)

    if args.emit in LEVELS:
        write_ir(module, args)
    elif args.emit in _TEXTS:
        _write_text(module, args)
    else:
        _write_binary(module, args)
    if listing is not None:
        write_mlir(imported, listing)


def _write_text(module: ModuleOp, args: argparse.Namespace) -> None:
    if args.emit == "llvm":
        text = llvm_ir(module, args.optimized, args.debug)
    else:
        text = assembly(module, args.debug)
    if args.output is None:
        sys.stdout.write(text)
    else:
        write_atomically(args.output, text)


def _write_binary(module: ModuleOp, args: argparse.Namespace) -> None:
    compiled = object_file(module, args.name, args.debug)
    with replacing(args.output) as draft:
        draft.write_bytes(compiled.image if args.emit == "obj" else compiled.shared_library())
        write_atomically(args.output.with_suffix(".h"), compiled.header)
    print(f"code       {compiled.code_bytes:10} bytes")
    print(f"weights    {compiled.weight_bytes:10} bytes")
    print(f"workspace  {compiled.workspace_bytes:10} bytes")
