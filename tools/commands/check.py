"""`rnnc check`: hold a file to the numbers that it states, interpreted and compiled."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from rnnc.dialects.module.entry import Signature
from rnnc.dialects.module.levels import level_of
from rnnc.dialects.module.verification import verify_module
from rnnc.frontends.mlir import parse_mlir, split_parts
from rnnc.pipeline.pipeline import Pipeline
from rnnc.plugins.tables import new_context
from rnnc.rewrites.contract import Form, contract_of
from rnnc.runtime.interface import Interface
from rnnc.support.errors import CompileError, Error, RunError
from rnnc.support.files import read_text
from rnnc.tools.axis_check import check_axis_maps
from rnnc.tools.comparison import disagreement
from rnnc.tools.exit_status import interruptible
from rnnc.tools.flags import compile_flags, pipeline_flags, watch_flags
from rnnc.tools.flags.number_flags import add_tolerance
from rnnc.tools.stated_numbers import StatedCase, stated_cases
from rnnc.tools.workbench.execution import Inputs, Run, compiled, execute


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="an .mlir file with INPUT and EXPECT comments")
    parser.add_argument(
        "--split-input-file", action="store_true", help="check the parts between // ----- apart"
    )
    add_tolerance(parser)
    compile_flags.add_sanitize(parser)
    pipeline_flags.add_arguments(parser)
    watch_flags.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    # Naming the passes is enough here: a loaded file may be there for its dialect.
    passes = pipeline_flags.from_arguments(args, "" if args.passes else "to-llvm-dialect")
    name = str(args.file)
    text = read_text(args.file)
    parts = split_parts(text) if args.split_input_file else [text]
    stating = [part for part in parts if "EXPECT" in part or "INPUT" in part]
    count = sum(_check_part(args, part, passes) for part in stating)
    if not count:
        raise CompileError(f"{name} states no numbers: add // INPUT: and // EXPECT: comments")
    print(f"{count} {'case' if count == 1 else 'cases'} passed.")


def _check_part(args: argparse.Namespace, text: str, passes: Pipeline) -> int:
    module = parse_mlir(new_context(), text, str(args.file))
    verify_module(module)
    cases = stated_cases(text, str(args.file), Interface.of(Signature.of(module)))
    for case in cases:
        if not case.expects_something:
            raise CompileError("these inputs have no EXPECT or EXPECT-ERROR", case.location)

    def check(engine: Callable[[ModuleOp, Inputs], Run], when: str) -> None:
        for case in cases:
            if (problem := _problem(engine, module, case, args.tolerance)) is not None:
                raise Error(f"{when}, {problem}", case.location)

    if level_of(module).has_tensors:
        check(execute, "in the interpreter")
        for case in cases:
            if case.error is None:
                check_axis_maps(module, case.inputs)
    if args.sanitize and any(Form.LLVM in contract_of(step).leaves for step in passes):
        passes = passes.sanitized()
    passes.run(module, watch_flags.from_arguments(args, module, verify=True))
    if level_of(module).has_tensors:
        check(execute, "in the interpreter after the passes")
    check(partial(compiled, sanitize=args.sanitize), "in compiled code")
    return len(cases)


def _problem(
    engine: Callable[[ModuleOp, Inputs], Run], module: ModuleOp, case: StatedCase, tolerance: float
) -> str | None:
    try:
        with interruptible():
            arrays = engine(module, case.inputs).outputs
    except RunError as error:
        expected = case.error is not None and case.error in error.message
        return None if expected else f"the inputs are refused: {error}"
    if case.error is not None:
        return f"the inputs are accepted, expected the error {case.error!r}"
    outputs = {port.name: x for port, x in zip(Signature.of(module).outputs, arrays, strict=True)}
    actual = [outputs[name] for name in case.outputs]
    return disagreement(list(case.outputs), actual, list(case.outputs.values()), tolerance)
