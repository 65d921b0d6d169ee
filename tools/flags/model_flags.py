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


def _time_axis(text: str) -> tuple[str, int]:
    name, _, axis = text.rpartition("=")
    if not name or not re.fullmatch(r"-?[0-9]{1,9}", axis):
        raise argparse.ArgumentTypeError(f"expected an axis such as audio=1, found {text!r}")
    return name, int(axis)


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, help="an .onnx, .pt2, .tflite, .circle or .mlir file")
    add_shapes(parser)
    parser.add_argument(
        "--state",
        metavar="OUTPUT=INPUT",
        type=_pair,
        action="append",
        default=[],
        help="declare that a stream feeds this output back into this input",
    )
    add_time(parser)


def add_time(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--time-axis",
        metavar="NAME=1",
        type=_time_axis,
        action="append",
        default=[],
        help="derive a stream, in which this axis of this input is time",
    )
    parser.add_argument(
        "--chunk",
        metavar="FRAMES",
        type=int,
        help="the frames of the first such input in one step (default: as few as can be)",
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
    if len(time_axes := dict(args.time_axis)) < len(set(args.time_axis)):
        args.usage_error("--time-axis names an input twice")
    return Case(dict(args.shape), state=state, time_axes=time_axes, chunk=args.chunk)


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
    """All inputs of the flags, and one module, in which they decide the open ranks and axes.

    Of a derived stream, those are its first step and that step's inputs.
    """
    from rnnc.dialects.module.entry import Signature
    from rnnc.dialects.module.timing import TIMING
    from rnnc.sources import source_of

    source, known = source_of(args.model), case(args)
    declared = source.interface(known.shapes)
    if known.time_axes or declared.timing is not None:
        module = load_case(source, known, {})
        step = Interface.of(Signature.of(module))
        del module.attributes[TIMING]
        return module, with_initial_state(step, input_flags.of_one_call(args, declared, step))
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
