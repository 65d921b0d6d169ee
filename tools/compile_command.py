"""`rnnc compile`: a model at any lower level."""

import argparse
import sys

from rnnc.lowering.llvm.machine import assembly, llvm_ir
from rnnc.pass_pipeline import LEVELS
from rnnc.support.files import write_atomically
from rnnc.tools import model_arguments
from rnnc.tools.import_command import add_output, write_ir


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_arguments.add_model(parser)
    model_arguments.add_values(parser)
    parser.add_argument(
        "--emit", required=True, choices=[*LEVELS, "llvm", "asm"], help="what to write"
    )
    add_output(parser)
    parser.add_argument("--target", metavar="TRIPLE", help="the system to compile for")
    parser.add_argument(
        "--optimized", action="store_true", help="with --emit llvm, the IR after LLVM's optimiser"
    )
    model_arguments.add_compilation(parser)


def run(args: argparse.Namespace) -> None:
    if args.optimized and args.emit != "llvm":
        args.usage_error("--optimized goes with --emit llvm")
    pipeline = model_arguments.pipeline(args, args.emit if args.emit in LEVELS else LEVELS[-1])
    if args.cpu is not None or args.target is not None:
        pipeline = pipeline.for_target(args.cpu, args.target)
    module = model_arguments.load_module(args)
    pipeline.run(module, model_arguments.watch(args, module))
    if args.emit in LEVELS:
        write_ir(module, args)
        return
    text = llvm_ir(module, args.optimized) if args.emit == "llvm" else assembly(module)
    if args.output is None:
        sys.stdout.write(text)
    else:
        write_atomically(args.output, text)
