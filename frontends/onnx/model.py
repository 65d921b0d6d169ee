"""Turns a model into a module whose @main takes its inputs and gives its outputs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from onnx import TensorProto, ValueInfoProto
from xdsl.dialects.builtin import ModuleOp

from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import element_of, tensor_type
from rnnc.frontends.main import Main
from rnnc.frontends.onnx.graph import Scope
from rnnc.frontends.onnx.library import Library, Opsets, opsets_of
from rnnc.frontends.onnx.lists import tensors_in
from rnnc.frontends.onnx.ordering import initializers
from rnnc.frontends.onnx.table import OPSETS
from rnnc.frontends.onnx.tensors import StoredModel, dtype_from_onnx
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError


@dataclass(frozen=True)
class DeclaredPort:
    """An input or output as the file has it. A dynamic size is a name, or `None`."""

    name: str
    dtype: np.dtype[Any]
    shape: tuple[int | str | None, ...]


def declared_ports(
    model: StoredModel, input_shapes: Mapping[str, Sequence[int | None]]
) -> tuple[list[DeclaredPort], list[DeclaredPort]]:
    """The inputs and the outputs. An input that has an initializer is a constant, and left out.

    One that declares no rank takes that of its shape in `input_shapes`.
    """
    graph = model.proto.graph
    constants = initializers(graph)
    given = [value for value in graph.input if value.name not in constants]
    if problems := [*_problems("input", given), *_problems("output", graph.output)]:
        Library(model.proto.functions).check(graph.node, _opsets(model), problems)
    inputs: dict[str, DeclaredPort] = {}
    for value in given:
        if (name := value.name) in inputs:
            raise CompileError("two inputs have one name")
        inputs[name] = _port("input", value)
        if not value.type.tensor_type.HasField("shape"):
            if name not in input_shapes:
                raise CompileError(f"input {name!r} declares no rank: give it in input_shapes")
            inputs[name] = replace(inputs[name], shape=(None,) * len(input_shapes[name]))
    return list(inputs.values()), [_port("output", value) for value in graph.output]


def _opsets(model: StoredModel) -> Opsets:
    return opsets_of(model.proto.opset_import, {"": OPSETS[-1]})


def _problems(role: str, values: Iterable[ValueInfoProto]) -> Iterator[str]:
    for value in values:
        try:
            _port(role, value)
        except CompileError as error:
            yield error.message


def _port(role: str, value: ValueInfoProto) -> DeclaredPort:
    what, tensor = f"{role} {value.name!r}", value.type.tensor_type
    if type(value.name) is not str:
        raise CompileError(f"the name of {what} is no text: the model is damaged")
    if (kind := value.type.WhichOneof("value")) not in ("tensor_type", None):
        raise CompileError(f"{what} must be a tensor, found a {kind}")
    # What is said of an output is only a hint, and may be missing.
    code = tensor.elem_type or (TensorProto.FLOAT if role == "output" else TensorProto.UNDEFINED)
    shape = [
        size.dim_value
        if size.HasField("dim_value") and size.dim_value >= 0
        else str(size.dim_param) or None
        for size in tensor.shape.dim
    ]
    return DeclaredPort(value.name, dtype_from_onnx(code, what), tuple(shape))


def import_onnx(
    model: StoredModel,
    input_shapes: Mapping[str, Sequence[int | None]],
    input_values: Mapping[str, Array],
) -> ModuleOp:
    """The graph-level module of a model, with what can be computed now folded.

    `input_shapes` has each input's shape, with `None` for an open size. One in `input_values` is
    taken to hold that value, and stays an argument. `Undecided` says what more the model needs.
    """
    proto = model.proto
    if not proto.graph.output:
        raise CompileError("the model has no outputs")
    library, opsets = Library(proto.functions), _opsets(model)
    library.check(proto.graph.node, opsets)
    inputs, outputs = declared_ports(model, input_shapes)
    types = [tensor_type(element_of(p.dtype), input_shapes[p.name]) for p in inputs]
    main = Main([port.name for port in inputs], types)
    b = main.builder
    tensors: dict[str, Tensor] = {}
    for port, x in zip(inputs, main.arguments, strict=True):
        tensors[port.name] = x
        if port.name in input_values:
            tensors[port.name] = b.constant(input_values[port.name], x.element)
    results = Scope(b, model, library, opsets).import_graph(proto.graph, tensors)
    return main.finish([port.name for port in outputs], tensors_in(results, "an output"))
