"""The flags that name a model and say how to compile it, the same in every command."""

import argparse
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from xdsl.dialects.builtin import ModuleOp

from rnnc.api import native_model, refuse_unsupported
from rnnc.build import Native
from rnnc.dialects.elements import Array
from rnnc.pass_pipeline import LEVELS, Observer, Pipeline
from rnnc.runtime.interface import Shapes, quoted
from rnnc.runtime.model import Model
from rnnc.sources import Case, Needs, Source
from rnnc.support.errors import CompileError
from rnnc.tools import observers, pipeline_arguments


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
    parser.add_argument("model", type=Path, help="an .onnx or .mlir file")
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


def add_compilation(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cpu", help="the CPU to compile for, by LLVM's name (default: this one)")
    parser.add_argument("--threads", type=int, default=1, help="only 1 is supported")
    parser.add_argument("--kernels", metavar="FILE", help="not supported")
    parser.add_argument("--verify-each", action="store_true", help="verify the IR after each pass")
    pipeline_arguments.add_arguments(parser)
    observers.add_arguments(parser)


def shapes(args: argparse.Namespace) -> Shapes:
    return dict(args.shape)


def load_module(args: argparse.Namespace) -> ModuleOp:
    """The model as one module, for which the flags must decide every rank and axis."""
    source = Source.of(args.model)
    module = source.load(Case(shapes(args), _values(args, source)))
    if isinstance(module, Needs):
        flags = [f"--shape {name}=..." for name in dict(module.sizes)]
        flags += [f"--value {name}=..." for name in module.values]
        raise CompileError(f"{module.reason}\nGive {' '.join(flags)}")
    return module


def _values(args: argparse.Namespace, source: Source) -> dict[str, Array]:
    values: dict[str, Array] = {}
    for name, numbers in args.value:
        inputs = {info.name: info for info in source.interface().inputs}
        if (info := inputs.get(name)) is None:
            raise CompileError(f"unknown input {name!r}; the inputs are {quoted(inputs)}")
        elements = np.array(numbers, bool).tolist() if info.element == "bool" else numbers
        values[name] = info.accept(
            elements[0] if len(elements) == 1 and not info.shape else elements
        )
    return values


def pipeline(args: argparse.Namespace, until: str = LEVELS[-1]) -> Pipeline:
    refuse_unsupported(args.threads, args.kernels)
    return pipeline_arguments.from_arguments(args, default=f"to-{until}")


def watch(args: argparse.Namespace, module: ModuleOp) -> list[Observer]:
    return observers.from_arguments(args, module, args.verify_each)


def compiled_model(
    args: argparse.Namespace,
    source: Source,
    passes: Pipeline,
    other_watch: Callable[[ModuleOp], Sequence[Observer]] | None = None,
) -> Model:
    watched = args.verify_each or observers.any_requested(args)
    backend = Native(passes, args.cpu, other_watch or (partial(watch, args) if watched else None))
    return native_model(source, backend, shapes(args), cache=not args.no_cache)
