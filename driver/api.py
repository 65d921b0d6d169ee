"""The functions of the package `rnnc`. The compiler is imported once it is needed."""

from __future__ import annotations

import operator
import os
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING

from rnnc.cache import built
from rnnc.frontends.case import Case
from rnnc.options import Options
from rnnc.support.arrays import Array
from rnnc.support.collector import collector_paused
from rnnc.support.errors import CompileError
from rnnc.targets import check_threads

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp

    from rnnc.pipeline.pipeline import Pipeline
    from rnnc.runtime.interface import Shapes
    from rnnc.runtime.model import Model
    from rnnc.schedules import Schedules
    from rnnc.sources import ModelLike

_MAX_SIZE = 2**63 - 1


def compile(
    source: ModelLike,
    input_shapes: Shapes | None = None,
    threads: int = 1,
    cpu: str | None = None,
    pipeline: Pipeline | str | None = None,
    kernels: str | os.PathLike[str] | None = None,
    cache: bool = True,
    *,
    state: Mapping[str, str] | None = None,
    time_axes: Mapping[str, int] | None = None,
    chunk: int | None = None,
    allow_list: str | os.PathLike[str] | None = None,
    quantize: str | None = None,
    schedule: Schedules | str | os.PathLike[str] | None = None,
) -> Model:
    """Compile a model to native code in this process.

    `source` is the path of an .onnx, .pt2, .tflite or .mlir file, an `onnx.ModelProto`, a PyTorch
    `ExportedProgram` or a `ModuleOp`, and is not changed.

    `input_shapes` fixes sizes that the model leaves open. `pipeline` takes the place of
    `Pipeline.default()`. `allow_list`, or `kernels`, is the path of a list of the ops to allow.
    With `cache`, machine code is kept on disk for the next time. `state` declares that each
    output that it names feeds the input that it maps to, for `Model.stream`.

    `time_axes` derives a stream from a model of whole sequences, and has the time axis of each
    input that has one. A step takes `chunk` frames of the first, by default as few as it can.

    `quantize` stores weights as "float16" or "bfloat16"; with "int8" it computes in that too.
    `schedule` is the path of a schedule file, or a `Schedules`.
    """
    if kernels is not None and allow_list is not None:
        raise CompileError("give allow_list or its other name kernels, not both")
    notes: list[str] = []
    listed = kernels if allow_list is None else allow_list
    threads = check_threads(threads)
    options = Options(pipeline, cpu, threads, listed, notes.append, None, quantize, schedule)
    try:
        return built(source, options, _case(input_shapes, state, time_axes, chunk), cache)[0]
    finally:
        for note in notes:
            warnings.warn(note, stacklevel=2)


def load(
    source: ModelLike,
    input_shapes: Shapes | None = None,
    *,
    state: Mapping[str, str] | None = None,
    time_axes: Mapping[str, int] | None = None,
    chunk: int | None = None,
) -> ModuleOp:
    """A model as a new module: at the graph level, unless it is IR already."""
    from rnnc import build

    return build.load(source, _case(input_shapes, state, time_axes, chunk))


def schedule(
    source: ModelLike,
    input_shapes: Shapes | None = None,
    threads: int = 1,
    cpu: str | None = None,
    pipeline: Pipeline | str | None = None,
    *,
    state: Mapping[str, str] | None = None,
    time_axes: Mapping[str, int] | None = None,
    chunk: int | None = None,
    quantize: str | None = None,
    schedule: Schedules | str | os.PathLike[str] | None = None,
) -> Schedules:
    """The schedule of each kernel, as `compile` chooses it with the same arguments."""
    from rnnc.survey import Survey

    options = Options(pipeline, cpu, check_threads(threads), None, print, None, quantize, schedule)
    module = load(source, input_shapes, state=state, time_axes=time_axes, chunk=chunk)
    return Survey.of(module, options.backend()).schedules()


def from_torch(
    module: object,
    example_args: object,
    dynamic_shapes: object = None,
    example_kwargs: Mapping[str, object] | None = None,
) -> ModuleOp:
    """A `torch.nn.Module` as a graph-level module. The PyTorch module is not changed.

    The other arguments are those of `torch.export.export`, but the steps and the batch of a
    recurrent layer may be dynamic too. What the module keeps between calls becomes declared state.
    """
    from rnnc.frontends.torch import casts, export, import_program

    arguments = module, example_args, example_kwargs, dynamic_shapes
    with collector_paused():
        programs = casts.with_traced_casts(module, lambda: export.export_programs(*arguments))
        return import_program(*programs)


def from_jax(function: object, example_args: object) -> ModuleOp:
    """A JAX function as a graph-level module. What it closes over, such as weights, is constant.

    An argument may be a `jax.ShapeDtypeStruct`, whose symbolic sizes stay dynamic.
    """
    from rnnc.frontends.stablehlo import bridge, source

    return source.read_stablehlo(bridge.export_function(function, example_args))


def interpret(source: ModelLike, inputs: Mapping[str, object]) -> list[Array]:
    """The outputs of a tensor-level model as NumPy computes them, with no compilation."""
    from rnnc.build import Interpreted, build

    return build(source, Interpreted, Case())[0].run(None, inputs)


def _case(
    shapes: Shapes | None,
    state: Mapping[str, str] | None,
    time_axes: Mapping[str, int] | None,
    chunk: int | None,
) -> Case:
    state = {} if state is None else state
    if not hasattr(state, "items") or {type(x) for pair in state.items() for x in pair} - {str}:
        raise CompileError(
            f"state must map the names of outputs to those of inputs, found {state!r}"
        )
    try:
        checked = {
            name: [None if size is None else operator.index(size) for size in shape]
            for name, shape in (shapes or {}).items()
        }
    except (TypeError, AttributeError):
        raise CompileError(
            f"input_shapes must map names to tuples of sizes, found {shapes!r}"
        ) from None
    for name, shape in checked.items():
        if not all(size is None or 0 <= size <= _MAX_SIZE for size in shape):
            raise CompileError(f"the shape of input {name!r} has a size out of range: {shape}")
    try:
        axes = {name: operator.index(axis) for name, axis in (time_axes or {}).items()}
        frames = None if chunk is None else operator.index(chunk)
    except (TypeError, AttributeError):
        raise CompileError(
            "time_axes must map the names of inputs to integers, and chunk must be an integer, "
            f"found {time_axes!r} and {chunk!r}"
        ) from None
    return Case(checked, state=dict(state), time_axes=axes, chunk=frames)
