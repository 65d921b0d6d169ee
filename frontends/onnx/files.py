"""Reads a model's file, and the files of external data in its folder."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from google.protobuf.message import DecodeError
from onnx import GraphProto, ModelProto, NodeProto, TensorProto

from rnnc.support.errors import CompileError
from rnnc.support.files import read_bytes


def read_model(path: Path) -> ModelProto:
    """The model in a file, with its external data loaded."""
    model = _parse(path)
    for tensor in _external_tensors(model):
        tensor.raw_data = _read_external(path, tensor)
        tensor.data_location = TensorProto.DEFAULT
        del tensor.external_data[:]
    return model


def external_files(path: Path) -> list[Path]:
    """The other files that `read_model` reads."""
    return sorted({_external_file(path, tensor) for tensor in _external_tensors(_parse(path))})


def _parse(path: Path) -> ModelProto:
    content = read_bytes(path)
    if not content:
        raise CompileError(f"{path} is not a valid ONNX model: it is empty")
    try:
        model = ModelProto.FromString(content)
    except DecodeError:
        model = ModelProto()
    # A file that is cut between two fields parses. The opsets come after the graph.
    if not (model.HasField("graph") and model.opset_import):
        raise CompileError(
            f"{path} is not a valid ONNX model: it is truncated, damaged or of another kind"
        )
    return model


def _external_tensors(model: ModelProto) -> list[TensorProto]:
    tensors = list(_tensors_of_graph(model.graph))
    for function in model.functions:
        tensors += _tensors_of_nodes(function.node)
    return [tensor for tensor in tensors if tensor.data_location == TensorProto.EXTERNAL]


def _tensors_of_graph(graph: GraphProto) -> Iterator[TensorProto]:
    yield from graph.initializer
    for sparse in graph.sparse_initializer:
        yield from (sparse.values, sparse.indices)
    yield from _tensors_of_nodes(graph.node)


def _tensors_of_nodes(nodes: Iterable[NodeProto]) -> Iterator[TensorProto]:
    for node in nodes:
        for attribute in node.attribute:
            if attribute.HasField("t"):
                yield attribute.t
            if attribute.HasField("g"):
                yield from _tensors_of_graph(attribute.g)


def _fields(tensor: TensorProto) -> dict[str, str]:
    return {field.key: field.value for field in tensor.external_data}


def _external_file(model: Path, tensor: TensorProto) -> Path:
    """Where the tensor's data is. A model may not read other files by naming them, or by links."""
    location = str(_fields(tensor).get("location", ""))
    where = f"{model}: the external data of {tensor.name!r}, {location!r},"
    if "\0" in location:
        raise CompileError(f"{where} is no file name")
    file = Path(os.path.realpath(model.parent / location))
    # A download cache links the model and its data into a second folder.
    folders = (os.path.realpath(model.parent), os.path.dirname(os.path.realpath(model)))
    if not any(map(file.is_relative_to, folders)):
        raise CompileError(f"{where} lies outside the model's folder")
    if not os.path.isfile(file):
        raise CompileError(f"{where} is missing")
    return file


def _read_external(model: Path, tensor: TensorProto) -> bytes:
    file, fields = _external_file(model, tensor), _fields(tensor)
    try:
        size = file.stat().st_size
        offset = int(fields.get("offset", 0))
        length = int(fields.get("length", size - offset))
        if min(offset, length) >= 0 and offset + length <= size:
            with file.open("rb") as stream:
                stream.seek(offset)
                return stream.read(length)
        problem = f"it has {size} bytes, not {length} from offset {offset}"
    except ValueError:
        problem = "its offset or length is no number"
    except OSError as error:
        problem = error.strerror
    raise CompileError(f"cannot read the external data of {tensor.name!r} in {file}: {problem}")
