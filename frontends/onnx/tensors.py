"""ONNX's element types and stored tensors, as ours."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from onnx import ModelProto, SparseTensorProto, TensorProto, checker, helper, numpy_helper

from rnnc.dialects.elements import dtype_of, element_of
from rnnc.dialects.shape_rules import SIZE_LIMIT
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError

HELD = "rnnc.held"


def dtype_from_onnx(code: int, what: str) -> np.dtype[Any]:
    """The element type that a `TensorProto.DataType` stands for."""
    try:
        return dtype_of(element_of(helper.tensor_dtype_to_np_dtype(code)))
    except (KeyError, CompileError):
        known = code in TensorProto.DataType.values()
        name = TensorProto.DataType.Name(code).lower() if known else code
        raise CompileError(f"{what}: element type {name} is not supported") from None


@dataclass(frozen=True)
class StoredModel:
    """A model whose large tensors may lie beside the protobuf, which cannot share or free them."""

    proto: ModelProto
    held: Mapping[str, bytes] = field(default_factory=dict[str, bytes])
    """The data of the external tensors, by their `HELD` field."""

    def array(self, tensor: TensorProto | SparseTensorProto) -> Array:
        if isinstance(tensor, SparseTensorProto):
            return _dense(tensor, self.array(tensor.values), self.array(tensor.indices))
        what = f"tensor {tensor.name!r}" if tensor.name else "a tensor"
        dtype, shape = dtype_from_onnx(tensor.data_type, what), _checked_shape(tensor.dims, what)
        try:
            if tensor.data_location != TensorProto.EXTERNAL:
                return numpy_helper.to_array(tensor)
            if (data := self.held.get(external_fields(tensor).get(HELD, ""))) is not None:
                return np.frombuffer(data, dtype).reshape(shape)
        except ValueError:
            message = f"the data of {what} does not fit its shape {shape} of {dtype}"
            raise CompileError(message) from None
        raise CompileError(f"{what} has external data that is not loaded: pass the model's path")


def external_fields(tensor: TensorProto) -> dict[str, str]:
    return {entry.key: entry.value for entry in tensor.external_data}


def _checked_shape(shape: Sequence[int], what: str) -> list[int]:
    if min(shape, default=0) < 0 or math.prod(filter(None, shape)) >= SIZE_LIMIT:
        raise CompileError(f"{what} has the impossible shape {shape}")
    return list(shape)


def _dense(tensor: SparseTensorProto, values: Array, indices: Array) -> Array:
    what = f"sparse tensor {tensor.values.name!r}"
    shape = _checked_shape(tensor.dims, what)
    if math.prod(shape) * values.itemsize > checker.MAXIMUM_PROTOBUF:
        raise CompileError(f"{what} of shape {shape} is too large to be made dense")
    try:
        dense = np.zeros(shape, values.dtype)
        if indices.ndim == 1:
            dense.reshape(-1)[indices] = values
        else:
            dense[tuple(indices.T)] = values
    except (IndexError, TypeError, ValueError):
        raise CompileError(f"the indices of {what} do not fit its shape and values") from None
    return dense
