"""An ONNX model, as a file or in memory."""

from collections.abc import Iterable
from copy import deepcopy
from functools import cached_property
from pathlib import Path

from onnx import ModelProto
from xdsl.dialects.builtin import ModuleOp

from rnnc.frontends.case import Case, Needs
from rnnc.frontends.onnx.files import external_files, read_model
from rnnc.frontends.onnx.model import declared_ports, import_onnx
from rnnc.frontends.onnx.tensors import StoredModel
from rnnc.frontends.onnx.undecided import Undecided
from rnnc.frontends.source import Source
from rnnc.runtime.interface import Interface, Shapes, TensorInfo
from rnnc.support.files import read_bytes


class OnnxSource(Source):
    def __init__(self, origin: Path | ModelProto):
        self._origin = origin
        self._is_borrowed = not isinstance(origin, Path)

    @cached_property
    def _model(self) -> StoredModel:
        origin = self._origin
        return read_model(origin) if isinstance(origin, Path) else StoredModel(origin)

    def interface(self, shapes: Shapes) -> Interface:
        inputs, outputs = (
            tuple(TensorInfo(port.name, port.dtype.name, list(port.shape)) for port in ports)
            for ports in declared_ports(self._model, shapes)
        )
        return Interface(inputs, outputs)

    def other_files(self) -> Iterable[Path]:
        # A tensor names its file under the key "location".
        if isinstance(self._origin, Path) and b"location" in read_bytes(self._origin):
            return external_files(self._origin)
        return ()

    def _import(self, case: Case) -> ModuleOp | Needs:
        shapes = {**case.shapes, **{name: value.shape for name, value in case.values.items()}}
        inputs = self.interface(shapes).with_input_shapes(shapes).inputs
        shapes = {info.name: case.with_open_time(info.name, info.static_shape) for info in inputs}
        try:
            return import_onnx(self._model, shapes, case.values)
        except Undecided as error:
            if self._is_borrowed:
                # It is imported again on first call, by when the caller may have changed it.
                self._origin, self._is_borrowed = deepcopy(self._origin), False
                del self._model
            return Needs(sorted(error.input_sizes), sorted(error.input_values), str(error))
