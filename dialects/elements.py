"""Element types, tensor types and constants, and their NumPy counterparts.

Signed integers are signless (`i32`), as in MLIR's tensor dialects; unsigned ones are `ui32`.
"""

from collections.abc import Iterable
from typing import Any, TypeAlias, cast

import ml_dtypes
import numpy as np
from numpy.typing import DTypeLike, NDArray
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    BytesAttr,
    DenseIntOrFPElementsAttr,
    IntegerType,
    Signedness,
    TensorType,
    bf16,
    f16,
    f32,
    f64,
    i1,
)
from xdsl.ir import Attribute, SSAValue

from rnnc.dialects.symbolic import Size
from rnnc.support.errors import CompileError

Array: TypeAlias = NDArray[Any]

_DTYPES: dict[Attribute, np.dtype[Any]] = {
    i1: np.dtype(np.bool_),
    f16: np.dtype(np.float16),
    bf16: np.dtype(ml_dtypes.bfloat16),
    f32: np.dtype(np.float32),
    f64: np.dtype(np.float64),
    **{IntegerType(bits): np.dtype(f"int{bits}") for bits in (8, 16, 32, 64)},
    **{IntegerType(bits, Signedness.UNSIGNED): np.dtype(f"uint{bits}") for bits in (8, 16, 32, 64)},
}
_ELEMENTS = {dtype: element for element, dtype in _DTYPES.items()}


def is_element(type: Attribute) -> bool:
    return type in _DTYPES


def dtype_of(element: Attribute) -> np.dtype[Any]:
    if element not in _DTYPES:
        raise CompileError(f"element type {element} is not supported")
    return _DTYPES[element]


def element_of(dtype: DTypeLike) -> Attribute:
    if np.dtype(dtype) not in _ELEMENTS:
        raise CompileError(f"element type {np.dtype(dtype)} is not supported")
    return _ELEMENTS[np.dtype(dtype)]


def is_float(element: Attribute) -> bool:
    return element in (f32, f64, f16, bf16)


def is_bool(element: Attribute) -> bool:
    return element == i1


def is_integer(element: Attribute) -> bool:
    """Signed or unsigned, and not bool."""
    return isinstance(element, IntegerType) and element != i1


def is_unsigned(element: Attribute) -> bool:
    return element in _DTYPES and _DTYPES[element].kind == "u"


def compute_type(element: Attribute) -> Attribute:
    """The type in which arithmetic on `element` is done before it is rounded back."""
    return f32 if element in (f16, bf16) else element


def largest_finite(element: Attribute) -> float:
    """Of a float type."""
    return float(np.nextafter(*np.array([np.inf, 0], dtype_of(element))))


def stored_type(element: Attribute) -> Attribute:
    """The type of `element` in a buffer, where integers are signless."""
    return IntegerType(element.bitwidth) if isinstance(element, IntegerType) else element


def tensor_type(element: Attribute, shape: Iterable[Size | None]) -> TensorType[Attribute]:
    return TensorType(element, [s if isinstance(s, int) else DYNAMIC_INDEX for s in shape])


def as_tensor_type(type: Attribute) -> TensorType[Attribute] | None:
    return cast(TensorType[Attribute], type) if isinstance(type, TensorType) else None


def is_tensor(value: SSAValue) -> bool:
    return isinstance(value.type, TensorType)


def element_type(value: SSAValue) -> Attribute:
    """The element type of a tensor, or the type of a scalar."""
    tensor = as_tensor_type(value.type)
    return value.type if tensor is None else tensor.element_type


def shape_of(type: Attribute) -> tuple[int | None, ...]:
    """The sizes of a tensor type, with `None` for `?`. A scalar has none."""
    tensor = as_tensor_type(type)
    sizes = () if tensor is None else tensor.get_shape()
    return tuple(None if size == DYNAMIC_INDEX else size for size in sizes)


def declared_shape(value: SSAValue) -> tuple[int | None, ...]:
    return shape_of(value.type)


def to_attribute(array: Array) -> DenseIntOrFPElementsAttr:
    type = cast(Any, tensor_type(element_of(array.dtype), array.shape))
    # xDSL stores a true `i1` as all ones.
    data = array.astype(np.uint8) * np.uint8(0xFF) if array.dtype == np.bool_ else array
    return DenseIntOrFPElementsAttr(type, BytesAttr(data.tobytes()))


def to_array(attribute: DenseIntOrFPElementsAttr) -> Array:
    """A read-only array over the attribute's own bytes."""
    dtype = dtype_of(attribute.get_element_type())
    data = attribute.data.data
    flat = np.frombuffer(data, np.uint8) != 0 if dtype == np.bool_ else np.frombuffer(data, dtype)
    return flat.reshape(attribute.get_shape())
