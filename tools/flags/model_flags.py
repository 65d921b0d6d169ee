"""The flags that name a model, and fix what it leaves open."""

from __future__ import annotations

import argparse
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from rnnc.frontends.case import Case, Needs
from rnnc.runtime.interface import Interface, quoted
from rnnc.runtime.state import with_initial_state
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError
from rnnc.tools.flags import input_flags

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp

    from rnnc.frontends.source import Source


def _shape(text: str) -> tuple[str, list[int | None]]:
    name, _, sizes = text.rpartition("=")
    if not name or not re.fullmatch(r"((\?|[0-9]{1,18})(x(\?|[0-9]{1,18}))*)?", sizes):
        raise argparse.ArgumentTypeError(f"expected a shape such as input=1x576, found {text!r}")
    return name, [None if size == "?" else int(size) for size in sizes.split("x") if size]


def _value(text: str) -> tuple[str, list[int]]:
    name, _, numbers = text.rpartition("=")
    if not name or not re.fullmatch(r"-?[0-9]+(,-?[0-9]+)*", numbers):
        raise argparse.ArgumentTypeError(f"expected integers such as axes=0,2, found {text!r}")
    return name, [int(number) for number in numbers.split(",")]


def _pair(text: str) -> tuple[str, str]:
    output, _, input = text.partition("=")
    if not (output and input):
        raise argparse.ArgumentTypeError(f"expected a pair such as stateN=state, found {text!r}")
    return output, input


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, help="an .onnx, .pt2 or .mlir file")
    add_shapes(parser)
    parser.add_argument(
        "--state",
        metavar="OUTPUT=INPUT",
        type=_pair,
        action="append",
        default=[],
        help="declare that a stream feeds this output back into this input",
    )


def add_shapes(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--shape",
        metavar="NAME=1x576",
        type=_shape,
        action="append",
        default=[],
        help="fix the sizes of an input; ? leaves one open",
    )


def add_values(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--value",
        metavar="NAME=0,2",
        type=_value,
        action="append",
        default=[],
        help="assume these elements for an integer input that decides a rank or an axis",
    )


def case(args: argparse.Namespace) -> Case:
    if len(state := dict(args.state)) < len(set(args.state)):
        args.usage_error("--state names an output twice")
    return Case(dict(args.shape), state=state)


def load_module(args: argparse.Namespace) -> ModuleOp:
    from rnnc.sources import source_of

    return load_case(source_of(args.model), case(args), dict(args.value))


def load_case(source: Source, case: Case, values: Mapping[str, list[int]]) -> ModuleOp:
    """The model as one module, for which the flags must decide every rank and axis."""
    module = source.load(replace(case, values=_arrays(source, case, values)))
    if isinstance(module, Needs):
        flags = [f"--shape {name}=..." for name in dict(module.sizes)]
        flags += [f"--value {name}=..." for name in module.values]
        raise CompileError(f"{module.reason}\nGive {' '.join(flags)}")
    return module


def load_with_inputs(args: argparse.Namespace) -> tuple[ModuleOp, dict[str, Array]]:
    """All inputs of the flags, and one module, in which they decide the open ranks and axes."""
    from rnnc.dialects.module.entry import Signature
    from rnnc.sources import source_of

    source, known = source_of(args.model), case(args)
    declared = source.interface(known.shapes)
    inputs = input_flags.from_arguments(args, declared)
    narrowed = declared.with_input_shapes(known.shapes)
    inputs = (narrowed.with_state(known.state) if known.state else narrowed).accept(inputs)
    while isinstance(module := source.load(known), Needs):
        if (known := known.meeting(module, inputs)) is None:
            raise CompileError(module.reason)
    return module, with_initial_state(Interface.of(Signature.of(module)), inputs)


def _arrays(source: Source, case: Case, given: Mapping[str, list[int]]) -> dict[str, Array]:
    values: dict[str, Array] = {}
    for name, numbers in given.items():
        inputs = {info.name: info for info in source.interface(case.shapes).inputs}
        if (info := inputs.get(name)) is None:
            raise CompileError(f"unknown input {name!r}; the inputs are {quoted(inputs)}")
        elements = np.array(numbers, bool).tolist() if info.element == "bool" else numbers
        values[name] = info.accept(
            elements[0] if len(elements) == 1 and not info.shape else elements
        )
    return values
