"""`compile`, `load`, `from_torch` and `interpret`."""

from __future__ import annotations

import operator
import os
import warnings
from collections.abc import Mapping
from functools import partial

from xdsl.dialects.builtin import ModuleOp

from rnnc.build import CaseBuild, Interpreted, Native, build
from rnnc.cache import CachedBuild
from rnnc.dialects.elements import Array
from rnnc.pipeline.pipeline import Pipeline
from rnnc.runtime.interface import Interface, Shapes
from rnnc.runtime.memory import return_free_pages
from rnnc.runtime.model import Model
from rnnc.sources import Case, ModelLike, Needs, Source
from rnnc.specializer import Specializer
from rnnc.support.errors import CompileError
from rnnc.targets import check_threads

_MAX_SIZE = 2**63 - 1


def compile(
    source: ModelLike,
    input_shapes: Shapes | None = None,
    threads: int = 1,
    cpu: str | None = None,
    pipeline: Pipeline | str | None = None,
    kernels: str | os.PathLike[str] | None = None,
    cache: bool = True,
) -> Model:
    """Compile a model to native code in this process.

    `source` is the path of an .onnx, .pt2 or .mlir file, an `onnx.ModelProto`, a PyTorch
    `ExportedProgram` or a `ModuleOp`, and is not changed.

    `input_shapes` fixes sizes that the model leaves open. `pipeline` takes the place of
    `Pipeline.default()`. `kernels` is the path of a list of the kernels that the build may use.
    With `cache`, machine code is kept on disk for the next time.
    """
    threads = check_threads(threads)
    listed = None
    if kernels is not None:
        from rnnc.allowlist.reader import KernelList

        listed = KernelList.read(kernels)
        if listed.note is not None:
            warnings.warn(listed.note, stacklevel=2)
    backend = Native(
        None if pipeline is None else Pipeline.of(pipeline), cpu, kernels=listed, threads=threads
    )
    model = native_model(Source.of(source), backend, input_shapes, cache)
    # The source's copy of the weights has only now been freed.
    return_free_pages()
    return model


def load(source: ModelLike, input_shapes: Shapes | None = None) -> ModuleOp:
    """A model as a new module: at the graph level, unless it is IR already."""
    module = Source.of(source).load(Case(_checked(input_shapes)))
    if isinstance(module, Needs):
        raise CompileError(module.reason)
    return module


def from_torch(
    module: object,
    example_args: object,
    dynamic_shapes: object = None,
    example_kwargs: Mapping[str, object] | None = None,
) -> ModuleOp:
    """A `torch.nn.Module` as a graph-level module. The PyTorch module is not changed.

    The other arguments are those of `torch.export.export`, but the steps and the batch of a
    recurrent layer may be dynamic too.
    """
    from rnnc.frontends.torch import export, import_program

    program = export.export_program(module, example_args, example_kwargs, dynamic_shapes)
    return import_program(program)


def interpret(source: ModelLike, inputs: Mapping[str, object]) -> list[Array]:
    """The outputs of a tensor-level model as NumPy computes them, with no compilation."""
    return interpreted_model(Source.of(source)).run(None, inputs)


def native_model(source: Source, backend: Native, shapes: Shapes | None, cache: bool) -> Model:
    build_case = CachedBuild(source, backend) if cache else partial(build, source, backend)
    return _model(build_case, shapes)


def interpreted_model(source: Source, shapes: Shapes | None = None) -> Model:
    return _model(partial(build, source, Interpreted), shapes)


def _model(build_case: CaseBuild, shapes: Shapes | None) -> Model:
    built = build_case(Case(_checked(shapes)))
    declared, program = built.declared, built.result
    if isinstance(program, Needs):
        return Model(declared, Specializer(build_case, declared, program).run)

    # The program's sizes are the true ones. The declared add names, and what the caller fixed.
    actual = program.interface
    inputs = declared.with_input_shapes({i.name: i.static_shape for i in actual.inputs}).inputs
    hints = {info.name: info for info in declared.outputs}
    outputs = tuple(info.named_like(hints.get(info.name, info)) for info in actual.outputs)
    return Model(Interface(inputs, outputs), program.run)


def _checked(shapes: Shapes | None) -> Shapes:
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
    return checked
