"""The formats of model that a user can hand over. Each is imported when a model needs it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Protocol, TypeAlias, TypeVar

from xdsl.dialects.builtin import ModuleOp

from rnnc.dialects.module.verification import verify_module
from rnnc.frontends.file_kinds import has_flatbuffer_identifier
from rnnc.frontends.mlir import read_mlir, side_files
from rnnc.frontends.source import ModuleSource, Source
from rnnc.plugins.tables import new_context
from rnnc.support.errors import CompileError
from rnnc.support.files import read_bytes
from rnnc.support.registry import Table

if TYPE_CHECKING:
    from onnx import ModelProto


class ExportedProgram(Protocol):
    """`torch.export.ExportedProgram`, which cannot be named where PyTorch is not installed."""

    @property
    def graph_signature(self) -> object: ...


ModelLike: TypeAlias = "str | os.PathLike[str] | ModelProto | ExportedProgram | ModuleOp"
_STABLEHLO = re.compile(
    rb'\AML\xefR|^module @\S+ attributes \{[^"\n]*mhlo\.|^[ \t]*(%[^=\n]+= )?"?(stablehlo|chlo)\.',
    re.MULTILINE,
)
"""Bytecode, or a line of text that JAX would write."""
_Reader = TypeVar("_Reader", bound=Callable[[Path], ModuleOp])


def _source(place: str, origin: object) -> Source:
    return resolve_name(f"rnnc.frontends.{place}")(origin)


_onnx = partial(_source, "onnx.source:OnnxSource")
_torch = partial(_source, "torch.source:torch_source")
_stablehlo = partial(_source, "stablehlo.source:stablehlo_source")
_tflite = partial(_source, "tflite.source:tflite_source")


def _mlir(path: Path) -> Source:
    if _STABLEHLO.search(read_bytes(path)):
        return _stablehlo(path)
    return ModuleSource(partial(read_mlir, new_context(), path), partial(side_files, path))


FORMATS = Table[str, Callable[[Path], Source]](
    own={
        ".onnx": _onnx,
        ".pt2": _torch,
        ".mlir": _mlir,
        ".mlirbc": _stablehlo,
        ".stablehlo": _stablehlo,
        ".tflite": _tflite,
        ".circle": _tflite,
    }
)


def model_format(
    suffix: str, other_files: Callable[[Path], Iterable[Path]] = lambda _: ()
) -> Callable[[_Reader], _Reader]:
    """Registers `read(path) -> ModuleOp` for the files whose names end with `suffix`.

    `other_files(path)` must list any others that it reads, or the cache would miss their changes.
    """
    if not re.fullmatch(r"(\.[^./]+)+", str(suffix)):
        raise CompileError(f"model_format takes a suffix such as '.net', found {suffix!r}")

    def register(read: _Reader) -> _Reader:
        def checked(path: Path) -> ModuleOp:
            read_bytes(path)  # Refuses a missing file as for our own formats.
            return _verified(read(path))

        def source(path: Path) -> Source:
            return ModuleSource(partial(checked, path), partial(other_files, path))

        FORMATS.add(suffix.lower(), source)
        return read

    return register


def _verified(module: object) -> ModuleOp:
    if not isinstance(module, ModuleOp):
        raise CompileError(
            f"a format's reader must return a ModuleOp, found {type(module).__name__}"
        )
    verify_module(module)
    return module


def format_of(path: Path) -> str:
    """The longest suffix of the file that has a format. Any other is ONNX, or TFLite inside."""
    suffix = max(filter(path.name.lower().endswith, FORMATS), key=len, default=".onnx")
    return ".tflite" if suffix == ".onnx" and has_flatbuffer_identifier(path) else suffix


def source_of(model: ModelLike) -> Source:
    if isinstance(model, ModuleOp):
        return ModuleSource(partial(_verified, model))
    if isinstance(model, str | os.PathLike):
        return FORMATS[format_of(Path(model))](Path(model))
    classes = {f"{cls.__module__}.{cls.__name__}" for cls in type(model).__mro__}
    if "torch.export.exported_program.ExportedProgram" in classes:
        return _torch(model)
    if "jax._src.export._export.Exported" in classes:
        return _stablehlo(model)
    if "torch.nn.modules.module.Module" in classes:
        raise CompileError("a PyTorch module needs example inputs: pass it to rnnc.from_torch")
    if not isinstance(model, resolve_name("onnx:ModelProto")):
        raise CompileError(
            f"expected the path of a file ({', '.join(FORMATS)}), an onnx.ModelProto, "
            f"an ExportedProgram or a ModuleOp, found {type(model).__name__}"
        )
    return _onnx(model)
