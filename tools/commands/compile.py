"""`rnnc compile`: a model at any lower level, down to an object file or WebAssembly."""

import argparse
import sys
from contextlib import ExitStack
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from rnnc.backend.c_header import HEADER_MARK
from rnnc.backend.c_stream import open_ports
from rnnc.backend.machine import assembly, llvm_ir
from rnnc.backend.object_file import ObjectFile, object_file
from rnnc.backend.wasm import module as wasm
from rnnc.backend.wasm.script import declarations, script
from rnnc.dialects.module.entry import Signature
from rnnc.frontends.mlir import format_mlir, parse_mlir, write_mlir
from rnnc.frontends.mlir.writer import format_for_upstream
from rnnc.pipeline.default import EXPORTS
from rnnc.pipeline.pipeline import LEVELS
from rnnc.plugins.tables import new_context
from rnnc.runtime.interface import Interface
from rnnc.sources import format_of
from rnnc.support.errors import Error
from rnnc.support.files import read_bytes, replacing
from rnnc.tools import streams
from rnnc.tools.flags import compile_flags, model_flags, output_flags

_IR = (*LEVELS, *EXPORTS)
_BINARIES = {"obj": [".h"], "so": [".h"], "wasm": [".js", ".d.ts"]}
"""With the suffixes of the files that are written beside each."""
_Written = tuple[dict[Path, bytes], str]
"""The content of each file, and the text for standard output."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_flags.add_model(parser)
    model_flags.add_values(parser)
    parser.add_argument(
        "--emit",
        required=True,
        choices=[*LEVELS, *EXPORTS, "llvm", "asm", *_BINARIES],
        help="what to write; obj and so come with a C header, and wasm with an ES module",
    )
    output_flags.add_arguments(parser)
    parser.add_argument("--name", default="net", help="the prefix of the C names (%(default)s)")
    compile_flags.add_target(parser)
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
    return args.debug and format_of(args.model) != ".mlir"


def _check_usage(args: argparse.Namespace) -> None:
    if args.optimized and args.emit != "llvm":
        args.usage_error("--optimized goes with --emit llvm")
    if args.debug and args.emit in _IR:
        args.usage_error("-g goes with --emit llvm, asm, obj, so or wasm")
    if args.emit in _BINARIES or _needs_listing(args):
        beside = (*_BINARIES.get(args.emit, [".h"]), ".mlir")
        if args.output is None:
            args.usage_error("this writes more than one file, and needs -o")
        # Many disks ignore the case of a name.
        elif args.output.name.lower().endswith(beside) or not args.output.name:
            args.usage_error(
                f"-o names the code; a {' or '.join(beside)} file is written beside it"
            )
        elif args.output.exists() and not args.output.is_file():
            args.usage_error("this writes more than one file, so -o must name a plain one")


def _check_beside(path: Path) -> None:
    """The user has not named this file, and may have one of their own there."""
    if path.is_file() and not read_bytes(path).startswith(HEADER_MARK.encode()):
        role = "header" if path.suffix == ".h" else "ES module"
        raise Error(f"{path} was not written by rnnc, and the {role} would replace it")


def run(args: argparse.Namespace) -> None:
    _check_usage(args)
    for suffix in _BINARIES.get(args.emit, ()):
        _check_beside(args.output.with_suffix(suffix))
    if args.emit == "wasm" and args.target is None:
        args.target = wasm.TRIPLE
    pipeline = compile_flags.pipeline(args, args.emit if args.emit in _IR else LEVELS[-1])
    backend = compile_flags.cross_backend(args, pipeline)
    module = imported = model_flags.load_module(args)
    listing = args.output.with_suffix(".listing.mlir") if _needs_listing(args) else None
    if listing is not None:
        # Reading its text gives each op the line that it will have in the listing.
        module = parse_mlir(new_context(), format_mlir(imported, source_names=True), str(listing))
    backend.lower(module)

    if args.emit in EXPORTS:
        output_flags.write_text(format_for_upstream(module, elide=output_flags.elides(args)), args)
        return
    if args.emit in LEVELS:
        output_flags.write_ir(module, args)
        return
    write = {"obj": _binary, "so": _binary, "wasm": _wasm}.get(args.emit, _text)
    files, report = write(module, args)
    print(report, end="", flush=True)
    # No draft takes the place of its file until all are written.
    with ExitStack() as drafts:
        for path, content in files.items():
            drafts.enter_context(replacing(path)).write_bytes(content)
        if listing is not None:
            write_mlir(imported, listing)


def _text(module: ModuleOp, args: argparse.Namespace) -> _Written:
    if args.emit == "llvm":
        text = llvm_ir(module, args.optimized, args.debug)
    else:
        text = assembly(module, args.debug)
    return ({}, text) if args.output is None else ({args.output: text.encode()}, "")


def _binary(module: ModuleOp, args: argparse.Namespace) -> _Written:
    compiled = object_file(module, args.name, args.debug)
    image = compiled.image if args.emit == "obj" else compiled.shared_library(args.output.name)
    files = {args.output: image, args.output.with_suffix(".h"): compiled.header.encode()}
    signature = Signature.of(module)
    if names := open_ports(signature):
        note = f"the header has no {args.name}_step, since {names[0]!r} has a dynamic size"
        print(f"note: {note}; --shape can fix the sizes of the inputs", file=sys.stderr)
    return files, _report(compiled, signature)


def _wasm(module: ModuleOp, args: argparse.Namespace) -> _Written:
    compiled, signature = wasm.wasm_module(module, args.name, args.debug), Signature.of(module)
    files = {
        args.output: compiled.image,
        args.output.with_suffix(".js"): script(args.output.name).encode(),
        args.output.with_suffix(".d.ts"): declarations(signature).encode(),
    }
    return files, _report(compiled, signature)


def _report(compiled: ObjectFile, signature: Signature) -> str:
    return (
        f"code       {compiled.code_bytes:10} bytes\n"
        f"weights    {compiled.weight_bytes:10} bytes\n"
        f"workspace  {compiled.workspace_bytes:10} bytes\n"
        f"{streams.report(Interface.of(signature))}"
    )
