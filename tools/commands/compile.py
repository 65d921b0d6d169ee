"""`rnnc compile`: a model at any lower level, down to an object file."""

import argparse
from functools import partial

from xdsl.dialects.builtin import ModuleOp

from rnnc.build import Native
from rnnc.frontends.mlir import format_mlir, parse_mlir, write_mlir
from rnnc.lowering.llvm.machine import assembly, llvm_ir
from rnnc.pass_pipeline import LEVELS
from rnnc.registry import new_context
from rnnc.runtime.object_file import object_file
from rnnc.support.files import replacing, write_atomically
from rnnc.tools.flags import compile_flags, model_flags, output_flags

_BINARIES = ("obj", "so")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_flags.add_model(parser)
    model_flags.add_values(parser)
    parser.add_argument(
        "--emit",
        required=True,
        choices=[*LEVELS, "llvm", "asm", *_BINARIES],
        help="what to write; obj and so come with a C header",
    )
    output_flags.add_arguments(parser)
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
    compile_flags.add_arguments(parser)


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
    pipeline = compile_flags.pipeline(args, args.emit if args.emit in LEVELS else LEVELS[-1])
    if args.cpu is not None or args.target is not None:
        pipeline = pipeline.for_target(args.cpu, args.target)
    module = imported = model_flags.load_module(args)
    listing = args.output.with_suffix(".mlir") if _needs_listing(args) else None
    if listing is not None:
        # Reading its text gives each op the line that it will have in the listing.
        module = parse_mlir(new_context(), format_mlir(imported, source_names=True), str(listing))
    watch = partial(compile_flags.watch, args)
    Native(pipeline, None, watch, compile_flags.kernels(args), args.threads).lower(module)

    if args.emit in LEVELS:
        output_flags.write_ir(module, args)
    elif args.emit == "llvm":
        output_flags.write_text(llvm_ir(module, args.optimized, args.debug), args)
    elif args.emit == "asm":
        output_flags.write_text(assembly(module, args.debug), args)
    else:
        _write_binary(module, args)
    if listing is not None:
        write_mlir(imported, listing)


def _write_binary(module: ModuleOp, args: argparse.Namespace) -> None:
    compiled = object_file(module, args.name, args.debug)
    with replacing(args.output) as draft:
        draft.write_bytes(compiled.image if args.emit == "obj" else compiled.shared_library())
        write_atomically(args.output.with_suffix(".h"), compiled.header)
    print(f"code       {compiled.code_bytes:10} bytes")
    print(f"weights    {compiled.weight_bytes:10} bytes")
    print(f"workspace  {compiled.workspace_bytes:10} bytes")
