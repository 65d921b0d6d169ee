"""`rnnc run`: compile a model, run it, and on request hold it to the interpreter."""

import argparse
import sys
from pathlib import Path

import numpy as np
from xdsl.dialects.builtin import ModuleOp

from rnnc.api import interpreted_model
from rnnc.pipeline.pipeline import Observer
from rnnc.runtime.interface import format_shape
from rnnc.sources import Source
from rnnc.support.archives import write_arrays
from rnnc.support.errors import Error
from rnnc.tools.comparison import add_tolerance, disagreement, within
from rnnc.tools.flags import compile_flags, input_flags, model_flags
from rnnc.tools.workbench.check_each import CheckEach
from rnnc.tools.workbench.dump import expose


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_flags.add_model(parser)
    input_flags.add_arguments(parser)
    parser.add_argument(
        "-o", "--output", metavar="OUT.npz", type=Path, help="write the outputs, by name"
    )
    parser.add_argument("--check", action="store_true", help="compare with the interpreter")
    parser.add_argument(
        "--check-each",
        action="store_true",
        help="run the program after every pass, and name the first that changes a result",
    )
    add_tolerance(parser)
    parser.add_argument("--interpret", action="store_true", help="run in NumPy; compile nothing")
    parser.add_argument(
        "--dump",
        metavar="NAME",
        action="append",
        default=[],
        help="also output the values of this name, or the results of this node",
    )
    compile_flags.add_arguments(parser)
    compile_flags.add_cache(parser)


def run(args: argparse.Namespace) -> None:
    passes = compile_flags.pipeline(args)
    source, shapes = Source.of(args.model), model_flags.shapes(args)
    if args.interpret and (args.check or args.check_each):
        args.usage_error("--interpret leaves nothing to check")
    inputs = input_flags.from_arguments(args, source)

    def check_each(module: ModuleOp) -> list[Observer]:
        check = CheckEach(module, inputs, within(args.tolerance))
        return compile_flags.watch(args, module, check)

    if args.dump:
        module = model_flags.load_for(source, shapes, inputs)
        passes = expose(module, args.dump, passes)
        source = Source.of(module)

    args.verify_each |= args.check_each
    with input_flags.running(args):
        watch = check_each if args.check_each else None
        if args.interpret:
            model = interpreted_model(source, shapes)
        else:
            model = compile_flags.compiled_model(args, source, passes, watch)
        outputs = model.run(None, inputs)
        expected = interpreted_model(source, shapes).run(None, inputs) if args.check else None

    names = [info.name for info in model.get_outputs()]
    if expected is not None:
        if (difference := disagreement(names, outputs, expected, args.tolerance)) is not None:
            raise Error(f"compiled code differs from the interpreter: {difference}")
        print("The outputs match the interpreter's.", file=sys.stderr)
    if args.check_each:
        print("No pass changed the outputs.", file=sys.stderr)

    if args.output is not None:
        write_arrays(args.output, dict(zip(names, outputs, strict=True)))
        return
    for name, output in zip(names, outputs, strict=True):
        print(f"{name}: {output.dtype.name} {format_shape(output.shape)}")
        print(np.array2string(output, max_line_width=100, precision=6, threshold=100))
