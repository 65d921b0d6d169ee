"""Reads a model's file, and the files of external data in its folder."""

import math
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from google.protobuf.message import DecodeError
from onnx import AttributeProto, GraphProto, ModelProto, NodeProto, TensorProto

from rnnc.frontends.file_kinds import refusal
from rnnc.frontends.onnx.tensors import HELD, StoredModel, dtype_from_onnx, external_fields
from rnnc.support.errors import CompileError
from rnnc.support.files import read_bytes

_LARGE = 1 << 12
"""Bytes, from which a tensor is worth taking out of the protobuf."""


def read_model(path: Path) -> StoredModel:
    """The model in a file. Its constants will share the one copy of the weights that is left."""
    model, held = _parse(path), dict[str, bytes]()
    for position, tensor in enumerate(_tensors(model)):
        if tensor.data_location == TensorProto.EXTERNAL:
            data = _read_external(path, tensor)
        elif len(data := tensor.raw_data) < _LARGE:
            continue
        held[str(position)] = data
        tensor.ClearField("raw_data")
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key=HELD, value=str(position))
    # A message frees its memory only as a whole.
    return StoredModel(ModelProto.FromString(model.SerializeToString()), held)


def external_files(path: Path) -> list[Path]:
    """The other files that `read_model` reads. Links are not followed, since they may change."""
    tensors = (t for t in _tensors(_parse(path)) if t.data_location == TensorProto.EXTERNAL)
    return sorted({_external_file(path, tensor) for tensor in tensors})


def _parse(path: Path) -> ModelProto:
    content = read_bytes(path)
    try:
        model = ModelProto.FromString(content)
    except DecodeError:
        model = ModelProto()
    # A file that is cut between two fields parses. The opsets come after the graph.
    if not (model.HasField("graph") and model.opset_import):
        raise refusal(path, content, "ONNX")
    return model


def _tensors(model: ModelProto) -> Iterator[TensorProto]:
    yield from _tensors_of_graph(model.graph)
    for function in model.functions:
        yield from _tensors_of_attributes(function.node, function.attribute_proto)


def _tensors_of_graph(graph: GraphProto) -> Iterator[TensorProto]:
    yield from graph.initializer
    for sparse in graph.sparse_initializer:
        yield from (sparse.values, sparse.indices)
    yield from _tensors_of_attributes(graph.node)


def _tensors_of_attributes(
    nodes: Iterable[NodeProto], defaults: Iterable[AttributeProto] = ()
) -> Iterator[TensorProto]:
    for attribute in (*defaults, *(a for node in nodes for a in node.attribute)):
        if attribute.HasField("t"):
            yield attribute.t
        if attribute.HasField("sparse_tensor"):
            yield from (attribute.sparse_tensor.values, attribute.sparse_tensor.indices)
        if attribute.HasField("g"):
            yield from _tensors_of_graph(attribute.g)


def _external_file(model: Path, tensor: TensorProto) -> Path:
    """Where the tensor's data is. A model may not read other files by naming them, or by links."""
    location = str(external_fields(tensor).get("location", ""))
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
    return model.parent / location


def _read_external(model: Path, tensor: TensorProto) -> bytes:
    file, fields = _external_file(model, tensor), external_fields(tensor)
    try:
        size = file.stat().st_size
        offset = int(fields.get("offset", 0))
        # As in ONNX Runtime, a length of 0 is one that is not given.
        if not (length := int(fields.get("length", 0))):
            dtype = dtype_from_onnx(tensor.data_type, f"tensor {tensor.name!r}")
            length = math.prod(tensor.dims) * dtype.itemsize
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
