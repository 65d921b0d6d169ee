"""The flags that name a model, and fix what it leaves open."""

import argparse
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from xdsl.dialects.builtin import ModuleOp

from rnnc.dialects.elements import Array
from rnnc.runtime.interface import Shapes, quoted
from rnnc.sources import Case, Needs, Source
from rnnc.support.errors import CompileError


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


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, help="an .onnx, .pt2 or .mlir file")
    add_shapes(parser)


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


def shapes(args: argparse.Namespace) -> Shapes:
    return dict(args.shape)


def load_module(args: argparse.Namespace) -> ModuleOp:
    return load_case(Source.of(args.model), shapes(args), dict(args.value))


def load_case(source: Source, sizes: Shapes, values: Mapping[str, list[int]]) -> ModuleOp:
    """The model as one module, for which the flags must decide every rank and axis."""
    module = source.load(Case(sizes, _arrays(source, values)))
    if isinstance(module, Needs):
        flags = [f"--shape {name}=..." for name in dict(module.sizes)]
        flags += [f"--value {name}=..." for name in module.values]
        raise CompileError(f"{module.reason}\nGive {' '.join(flags)}")
    return module


def load_for(source: Source, sizes: Shapes, inputs: Mapping[str, Array]) -> ModuleOp:
    """The model as one module, in which `inputs` decide the ranks and axes that are open."""
    case, inputs = Case(sizes), source.interface().with_input_shapes(sizes).accept(inputs)
    while isinstance(module := source.load(case), Needs):
        if (case := case.meeting(module, inputs)) is None:
            raise CompileError(module.reason)
    return module


def _arrays(source: Source, given: Mapping[str, list[int]]) -> dict[str, Array]:
    values: dict[str, Array] = {}
    for name, numbers in given.items():
        inputs = {info.name: info for info in source.interface().inputs}
        if (info := inputs.get(name)) is None:
            raise CompileError(f"unknown input {name!r}; the inputs are {quoted(inputs)}")
        elements = np.array(numbers, bool).tolist() if info.element == "bool" else numbers
        values[name] = info.accept(
            elements[0] if len(elements) == 1 and not info.shape else elements
        )
    return values
