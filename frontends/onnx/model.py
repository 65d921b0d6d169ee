"""Turns a model into a module whose @main takes its inputs and gives its outputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto, ValueInfoProto, defs
from xdsl.dialects.builtin import ModuleOp

from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import Array, dtype_of, element_of, tensor_type
from rnnc.frontends.main import Main
from rnnc.frontends.onnx.graph import Scope
from rnnc.frontends.onnx.library import Library, Opsets, opsets_of
from rnnc.frontends.onnx.tensors import element_from_onnx
from rnnc.support.errors import CompileError


@dataclass(frozen=True)
class DeclaredPort:
    """An input or output as the file has it. A dynamic size is a name, or `None`."""

    name: str
    dtype: np.dtype[Any]
    shape: tuple[int | str | None, ...]


def declared_ports(model: ModelProto) -> tuple[list[DeclaredPort], list[DeclaredPort]]:
    """The inputs and the outputs. An input that has an initializer is a constant, and left out."""
    graph = model.graph
    constants = {tensor.name for tensor in graph.initializer}
    constants.update(tensor.values.name for tensor in graph.sparse_initializer)
    inputs = [value for value in graph.input if value.name not in constants]
    if len({value.name for value in inputs}) < len(inputs):
        raise CompileError("two inputs have one name")
    return [_port("input", v) for v in inputs], [_port("output", v) for v in graph.output]


def _port(role: str, value: ValueInfoProto) -> DeclaredPort:
    what, tensor = f"{role} {value.name!r}", value.type.tensor_type
    if type(value.name) is not str:
        raise CompileError(f"the name of {what} is no text: the model is damaged")
    if (kind := value.type.WhichOneof("value")) not in ("tensor_type", None):
        raise CompileError(f"{what} must be a tensor, found a {kind}")
    if role == "input" and not tensor.HasField("shape"):
        raise CompileError(f"{what} must declare its rank")
    # What is said of an output is only a hint, and may be missing.
    code = tensor.elem_type or (TensorProto.FLOAT if role == "output" else TensorProto.UNDEFINED)
    try:
        dtype = dtype_of(element_from_onnx(code))
    except CompileError as error:
        raise CompileError(f"{what}: {error.message}") from None
    shape = [
        size.dim_value
        if size.HasField("dim_value") and size.dim_value >= 0
        else str(size.dim_param) or None
        for size in tensor.shape.dim
    ]
    return DeclaredPort(value.name, dtype, tuple(shape))


def import_onnx(
    model: ModelProto,
    input_shapes: Mapping[str, Sequence[int | None]],
    input_values: Mapping[str, Array],
) -> ModuleOp:
    """The graph-level module of a model, with what can be computed now folded.

    `input_shapes` has each input's shape, with `None` for an open size. One in `input_values` is
    taken to hold that value, and stays an argument. `Undecided` says what more the model needs.
    """
    library, opsets = Library(model), _checked_opsets(model)
    if unsupported := library.unsupported(model.graph.node, opsets):
        raise CompileError(f"unsupported ops: {', '.join(unsupported)}")
    inputs, outputs = declared_ports(model)
    types = [tensor_type(element_of(p.dtype), input_shapes[p.name]) for p in inputs]
    main = Main([port.name for port in inputs], types)
    b = main.builder
    tensors: dict[str, Tensor] = {}
    for port, x in zip(inputs, main.arguments, strict=True):
        tensors[port.name] = x
        if port.name in input_values:
            tensors[port.name] = b.constant(input_values[port.name], x.element)
    results = Scope(b, library, opsets).import_bound(model.graph, tensors)
    return main.finish([port.name for port in outputs], results)


def _checked_opsets(model: ModelProto) -> Opsets:
    opsets, newest = opsets_of(model.opset_import), defs.onnx_opset_version()
    if not model.graph.output:
        raise CompileError("the model has no outputs")
    if not 1 <= opsets.get("", newest) <= newest:
        raise CompileError(f"opset {opsets['']} is not supported: the newest is {newest}")
    return {"": newest, **opsets}
