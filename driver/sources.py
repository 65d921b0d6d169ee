"""The kinds of model that a user can hand over, behind one interface.

Importing `onnx` or `torch` takes longer than loading a compiled model, so it waits until it is
needed.
"""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias

from xdsl.dialects.builtin import FunctionType, ModuleOp
from xdsl.rewriter import InsertPoint, Rewriter

from rnnc.dialects.elements import Array, element_type, tensor_type
from rnnc.dialects.module.entry import Signature, entry_function
from rnnc.dialects.module.levels import level_of
from rnnc.dialects.module.verification import verify_module
from rnnc.dialects.prim import CastOp
from rnnc.extent import check_extent
from rnnc.frontends.mlir import read_mlir, side_files
from rnnc.plugins.loading import new_context
from rnnc.runtime.interface import Interface, Shapes, TensorInfo
from rnnc.support.errors import CompileError
from rnnc.support.files import read_bytes

if TYPE_CHECKING:
    from onnx import ModelProto

    from rnnc.frontends.onnx.tensors import StoredModel


class ExportedProgram(Protocol):
    """`torch.export.ExportedProgram`, which cannot be named where PyTorch is not installed."""

    @property
    def graph_signature(self) -> object: ...


ModelLike: TypeAlias = "str | os.PathLike[str] | ModelProto | ExportedProgram | ModuleOp"


@dataclass(frozen=True)
class Case:
    """What is known of the inputs, by name, beyond what the model declares."""

    shapes: Shapes = field(default_factory=dict[str, list[int | None]])
    values: Mapping[str, Array] = field(default_factory=dict[str, Array])

    def meeting(self, needs: Needs, inputs: Mapping[str, Array]) -> Case | None:
        """This case, and what `needs` asks for as `inputs` have it. None if that is nothing new."""
        shapes = {name: list(shape) for name, shape in self.shapes.items()}
        for name, axis in needs.sizes:
            unknown: list[int | None] = [None] * inputs[name].ndim
            shapes.setdefault(name, unknown)[axis] = inputs[name].shape[axis]
        values = {**{name: inputs[name].copy() for name in needs.values}, **self.values}
        same_shapes = all(
            shape == list(self.shapes.get(name, ())) for name, shape in shapes.items()
        )
        return None if same_shapes and len(values) == len(self.values) else Case(shapes, values)


@dataclass(frozen=True)
class Needs:
    """What a case must also fix, because a rank or an axis depends on it."""

    sizes: list[tuple[str, int]]
    values: list[str]
    reason: str


def format_of(path: Path) -> Literal["onnx", "pt2", "mlir"]:
    """By the file's suffix. One that has neither of the others' is taken for ONNX."""
    suffix = path.suffix.lower()
    return "pt2" if suffix == ".pt2" else "mlir" if suffix == ".mlir" else "onnx"


class Source(ABC):
    @staticmethod
    def of(model: ModelLike) -> Source:
        if isinstance(model, ModuleOp):
            return _Ir(model)
        if isinstance(model, str | os.PathLike):
            path = Path(model)
            return {"onnx": _Onnx, "pt2": _Torch, "mlir": _Ir}[format_of(path)](path)
        classes = {f"{cls.__module__}.{cls.__name__}" for cls in type(model).__mro__}
        if "torch.export.exported_program.ExportedProgram" in classes:
            from rnnc.frontends.torch import bridge, import_program

            return _Ir(import_program(bridge.read_program(model)))
        if "torch.nn.modules.module.Module" in classes:
            raise CompileError("a PyTorch module needs example inputs: pass it to rnnc.from_torch")

        from onnx import ModelProto

        if not isinstance(model, ModelProto):
            raise CompileError(
                "expected the path of an .onnx, .pt2 or .mlir file, an onnx.ModelProto, "
                f"an ExportedProgram or a ModuleOp, found {type(model).__name__}"
            )
        # It may be compiled on first call, by when the caller may have changed it.
        return _Onnx(deepcopy(model))

    @abstractmethod
    def interface(self) -> Interface:
        """The inputs and outputs as declared. The sizes of the outputs may be wrong."""

    @abstractmethod
    def load(self, case: Case) -> ModuleOp | Needs:
        """A module of the caller's own, to be rewritten."""

    @abstractmethod
    def contents(self) -> list[bytes] | None:
        """All that `load` depends on, as it is now; `None` if that cannot be told."""


class _Onnx(Source):
    def __init__(self, origin: Path | ModelProto):
        self._origin = origin

    @cached_property
    def _model(self) -> StoredModel:
        from rnnc.frontends.onnx.files import read_model
        from rnnc.frontends.onnx.tensors import StoredModel

        origin = self._origin
        return read_model(origin) if isinstance(origin, Path) else StoredModel(origin)

    def interface(self) -> Interface:
        from rnnc.frontends.onnx.model import declared_ports

        inputs, outputs = (
            tuple(TensorInfo(port.name, port.dtype.name, list(port.shape)) for port in ports)
            for ports in declared_ports(self._model, {})
        )
        return Interface(inputs, outputs)

    def load(self, case: Case) -> ModuleOp | Needs:
        from rnnc.frontends.onnx.model import import_onnx
        from rnnc.frontends.onnx.undecided import Undecided

        shapes = {**case.shapes, **{name: value.shape for name, value in case.values.items()}}
        inputs = self.interface().with_input_shapes(shapes).inputs
        try:
            return import_onnx(self._model, {i.name: i.static_shape for i in inputs}, case.values)
        except Undecided as error:
            return Needs(sorted(error.input_sizes), sorted(error.input_values), str(error))

    def contents(self) -> list[bytes] | None:
        if not isinstance(self._origin, Path):
            return [self._origin.SerializeToString(deterministic=True)]
        content = read_bytes(self._origin)
        # A tensor names its file under the key "location".
        if b"location" not in content:
            return [content]

        from rnnc.frontends.onnx.files import external_files

        return [content, *map(read_bytes, external_files(self._origin))]


class _Ir(Source):
    def __init__(self, origin: Path | ModuleOp):
        self._origin = origin

    @cached_property
    def _module(self) -> ModuleOp:
        if isinstance(module := self._origin, Path):
            module = read_mlir(new_context(), module)
        else:
            verify_module(module)
        check_extent(module)
        return module

    def interface(self) -> Interface:
        return Interface.of(Signature.of(self._module))

    def load(self, case: Case) -> ModuleOp:
        if case.values:
            raise CompileError("the values of inputs can be fixed only for an ONNX model")
        module = self._module.clone()
        if case.shapes:
            inputs = self.interface().with_input_shapes(case.shapes).inputs
            # Once a function works on buffers its sizes are set, and only the caller checks these.
            if level_of(module).has_tensors:
                _refine_arguments(module, inputs)
        return module

    def contents(self) -> list[bytes] | None:
        if not isinstance(self._origin, Path):
            return None
        # The path is part of each location, and so of the messages in compiled code.
        files = [self._origin, *side_files(self._origin)]
        return [os.fsencode(self._origin), *map(read_bytes, files)]


class _Torch(Source):
    def __init__(self, path: Path):
        self._path = path

    @cached_property
    def _imported(self) -> _Ir:
        from rnnc.frontends.torch import bridge, import_program

        return _Ir(import_program(bridge.load_program(self._path)))

    def interface(self) -> Interface:
        return self._imported.interface()

    def load(self, case: Case) -> ModuleOp:
        return self._imported.load(case)

    def contents(self) -> list[bytes] | None:
        return [read_bytes(self._path)]


def _refine_arguments(module: ModuleOp, inputs: tuple[TensorInfo, ...]) -> None:
    """Retype the arguments, and cast each back for its users until shape inference has run."""
    function = entry_function(module)
    block = function.body.blocks[0]
    for argument, info in zip(block.args, inputs, strict=True):
        refined = tensor_type(element_type(argument), info.static_shape)
        if refined != argument.type:
            cast_op = CastOp.create(result_types=[argument.type], location=function.location)
            argument.replace_all_uses_with(cast_op.results[0])
            cast_op.operands = [Rewriter.replace_value_with_new_type(argument, refined)]
            Rewriter.insert_op(cast_op, InsertPoint.at_start(block))
    results = function.function_type.outputs.data
    function.function_type = FunctionType.from_lists(block.arg_types, results)
