"""ONNX's element types and stored tensors, as ours."""

import math

import numpy as np
from onnx import SparseTensorProto, TensorProto, checker, helper, numpy_helper
from xdsl.ir import Attribute

from rnnc.dialects.elements import Array, dtype_of, element_of
from rnnc.dialects.shape_rules import SIZE_LIMIT
from rnnc.support.errors import CompileError


def element_from_onnx(code: int) -> Attribute:
    """The element type that a `TensorProto.DataType` stands for."""
    try:
        return element_of(helper.tensor_dtype_to_np_dtype(code))
    except (KeyError, CompileError):
        known = code in TensorProto.DataType.values()
        name = TensorProto.DataType.Name(code).lower() if known else code
        raise CompileError(f"element type {name} is not supported") from None


def array_from_onnx(tensor: TensorProto | SparseTensorProto) -> Array:
    if isinstance(tensor, SparseTensorProto):
        return _dense(tensor)
    what = f"tensor {tensor.name!r}" if tensor.name else "a tensor"
    try:
        dtype = dtype_of(element_from_onnx(tensor.data_type))
    except CompileError as error:
        raise CompileError(f"{what}: {error.message}") from None
    if tensor.data_location == TensorProto.EXTERNAL:
        raise CompileError(f"{what} has external data that is not loaded: pass the model's path")
    shape = _checked_shape(list(tensor.dims), what)
    try:
        return numpy_helper.to_array(tensor)
    except ValueError:
        raise CompileError(
            f"the data of {what} does not fit its shape {shape} of {dtype}"
        ) from None


def _checked_shape(shape: list[int], what: str) -> list[int]:
    if min(shape, default=0) < 0 or math.prod(filter(None, shape)) >= SIZE_LIMIT:
        raise CompileError(f"{what} has the impossible shape {shape}")
    return shape


def _dense(tensor: SparseTensorProto) -> Array:
    what = f"sparse tensor {tensor.values.name!r}"
    values, indices = array_from_onnx(tensor.values), array_from_onnx(tensor.indices)
    shape = _checked_shape(list(tensor.dims), what)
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
