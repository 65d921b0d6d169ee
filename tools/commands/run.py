"""`rnnc run`: compile a model, run it, and on request hold it to the interpreter."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np

from rnnc.cache import built
from rnnc.dialects.module.convention import format_shape
from rnnc.frontends.case import Case, Needs
from rnnc.support.archives import write_arrays
from rnnc.support.arrays import Array
from rnnc.support.errors import Error
from rnnc.tools import streams
from rnnc.tools.comparison import SNR, disagreement, too_noisy, within
from rnnc.tools.flags import compile_flags, input_flags, model_flags
from rnnc.tools.flags.number_flags import add_tolerance, bound, timeout

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp

    from rnnc.build import Built
    from rnnc.options import Options
    from rnnc.sources import ModelLike


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_flags.add_model(parser)
    input_flags.add_arguments(parser)
    parser.add_argument(
        "-o", "--output", metavar="OUT.npz", type=Path, help="write the outputs, by name"
    )
    parser.add_argument(
        "--check",
        action="store_true",
        help="compare with the interpreter, and a derived stream with the whole sequence",
    )
    parser.add_argument(
        "--check-each",
        action="store_true",
        help="run the program after every pass, and name the first that changes a result",
    )
    parser.add_argument(
        "--timeout", type=timeout, help="with --check-each, the seconds after which a step has hung"
    )
    add_tolerance(parser)
    parser.add_argument(
        "--snr",
        metavar="DB",
        type=bound,
        default=SNR,
        help="what checks ask instead of a quantized model: signal over error (%(default)g dB)",
    )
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


def _check_each(
    args: argparse.Namespace, module: ModuleOp, inputs: dict[str, Array], options: Options
) -> None:
    from rnnc.tools.workbench.trial import Example, check_each

    backend = options.backend()
    module = module if backend.schedules is None else backend.schedules.attach(module.clone())
    example = Example(module, list(inputs.values()))
    passes = backend.passes_for(module)
    tally = check_each(example, passes, within(args.tolerance), args.timeout, args.snr)
    print(*tally.lines(), "No pass changed the outputs.", sep="\n", file=sys.stderr)


def _is_noisy(source: ModelLike, case: Case, options: Options) -> bool:
    from rnnc.rewrites.contract import contract_of
    from rnnc.rewrites.narrow.quantize import rounds_at_run_time
    from rnnc.sources import source_of

    if any(contract_of(step).loses_precision for step in options.backend().pipeline or ()):
        return True
    module = source_of(source).load(case)
    return not isinstance(module, Needs) and rounds_at_run_time(module)


def run(args: argparse.Namespace) -> None:
    """Only what a flag asks for imports the compiler, so that a cached model starts quickly."""
    if args.interpret and (args.check_each or (args.check and not args.time_axis)):
        args.usage_error("--interpret leaves nothing to check")
    source: ModelLike = args.model
    case, passes, inputs = model_flags.case(args), None, dict[str, Array]()
    if args.dump or args.check_each:
        from rnnc.tools.workbench.dump import expose

        source, inputs = model_flags.load_with_inputs(args)
        case = Case() if case.time_axes else case
        passes = compile_flags.pipeline(args)
        passes = expose(source, args.dump, passes) if args.dump else passes

    def interpreted(case: Case) -> Built:
        from rnnc.build import Interpreted, build

        return build(source, Interpreted, case)

    options = compile_flags.options(args, passes)
    with input_flags.running(args):
        if args.check_each:
            _check_each(args, cast("ModuleOp", source), inputs, options)
        model, declared = (
            interpreted(case) if args.interpret else built(source, options, case, not args.no_cache)
        )
    print(streams.report(model.interface), end="", file=sys.stderr)
    inputs = inputs or input_flags.from_arguments(args, declared, model.interface)
    with input_flags.running(args):
        outputs = streams.whole_outputs(model, inputs)
        whole = replace(case, time_axes={}, chunk=None)
        expected = streams.whole_outputs(interpreted(whole)[0], inputs) if args.check else None

    if expected is not None:
        found, wanted = list(outputs.values()), [expected[name] for name in outputs]
        difference, scope = disagreement(list(outputs), found, wanted, args.tolerance), ""
        if difference is not None and _is_noisy(source, whole, options):
            difference = too_noisy(list(outputs), found, wanted, args.snr)
            scope = f" to {args.snr:g} dB or better"
        if difference is not None:
            subject = "the stream" if case.time_axes else "compiled code"
            raise Error(f"{subject} differs from the interpreter: {difference}")
        scope += " for the whole sequence" if case.time_axes else ""
        print(f"The outputs match the interpreter's{scope}.", file=sys.stderr)

    if args.output is not None:
        write_arrays(args.output, outputs)
        return
    for name, output in outputs.items():
        print(f"{name}: {output.dtype.name} {format_shape(output.shape)}")
        print(np.array2string(output, max_line_width=100, precision=6, threshold=100))
