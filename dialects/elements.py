"""Element types, tensor types and constants, and their NumPy counterparts.

Signed integers are signless (`i32`), as in MLIR's tensor dialects; unsigned ones are `ui32`.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, cast

import numpy as np
from numpy.typing import DTypeLike
from xdsl.context import Context
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    BytesAttr,
    DenseIntOrFPElementsAttr,
    IntegerType,
    TensorType,
    f32,
    i1,
)
from xdsl.ir import Attribute, SSAValue
from xdsl.parser import Parser

from rnnc.dialects.symbolic import Size
from rnnc.support.arrays import Array
from rnnc.support.element_types import ELEMENT_TYPES, float_info
from rnnc.support.errors import CompileError

_ROWS = {Parser(Context(), row.mlir).parse_type(): row for row in ELEMENT_TYPES.values()}
_DTYPES: dict[Attribute, np.dtype[Any]] = {element: row.dtype for element, row in _ROWS.items()}
_ELEMENTS = {dtype: element for element, dtype in _DTYPES.items()}
_FLOATS = {type(element) for element in _ROWS} - {IntegerType}
_NARROW_FLOATS = {type(element) for element, row in _ROWS.items() if row.is_narrow}

ELEMENTS = tuple(_DTYPES)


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
    return type(element) in _FLOATS


def is_narrow_float(element: Attribute) -> bool:
    """Whether it is only stored, as float16 is."""
    return type(element) in _NARROW_FLOATS


def is_bool(element: Attribute) -> bool:
    return element == i1


def is_integer(element: Attribute) -> bool:
    """Signed or unsigned, and not bool."""
    return isinstance(element, IntegerType) and element != i1


def is_unsigned(element: Attribute) -> bool:
    return element in _DTYPES and _DTYPES[element].kind == "u"


def compute_type(element: Attribute) -> Attribute:
    """The type in which arithmetic on `element` is done before it is rounded back."""
    return f32 if is_narrow_float(element) else element


def largest_finite(element: Attribute) -> float:
    """Of a float type."""
    return float(float_info(dtype_of(element)).max)


def stored_type(element: Attribute) -> Attribute:
    """The type of `element` in a buffer, where integers are signless."""
    return IntegerType(element.bitwidth) if isinstance(element, IntegerType) else element


def tensor_type(element: Attribute, shape: Iterable[Size | None]) -> TensorType[Attribute]:
    return _tensor_type(element, *[s if isinstance(s, int) else DYNAMIC_INDEX for s in shape])


@lru_cache(maxsize=1 << 14)
def _tensor_type(element: Attribute, *shape: int) -> TensorType[Attribute]:
    """Equal types are one object, which is quick to make and to compare."""
    return TensorType(element, shape)


def as_tensor_type(type: Attribute) -> TensorType[Attribute] | None:
    return cast("TensorType[Attribute]", type) if isinstance(type, TensorType) else None


def is_tensor(value: SSAValue) -> bool:
    return isinstance(value.type, TensorType)


def element_type(value: SSAValue) -> Attribute:
    """The element type of a tensor, or the type of a scalar."""
    tensor = as_tensor_type(value.type)
    return value.type if tensor is None else tensor.element_type


def shape_of(type: Attribute) -> tuple[int | None, ...]:
    """The sizes of a tensor type, with `None` for `?`. A scalar has none."""
    tensor = as_tensor_type(type)
    sizes = () if tensor is None else tensor.shape.data
    return tuple([None if size.data == DYNAMIC_INDEX else size.data for size in sizes])


def declared_shape(value: SSAValue) -> tuple[int | None, ...]:
    return shape_of(value.type)


def to_attribute(array: Array) -> DenseIntOrFPElementsAttr:
    # xDSL stores a true `i1` as all ones.
    stored = array.astype(np.uint8) * np.uint8(0xFF) if array.dtype == np.bool_ else array
    make = _shared_attribute if array.nbytes <= _SHARED_BYTES else _attribute
    return make(array.dtype, array.shape, _bytes_of(stored))


def _attribute(dtype: DTypeLike, shape: tuple[int, ...], data: bytes) -> DenseIntOrFPElementsAttr:
    type = cast(Any, tensor_type(element_of(dtype), shape))
    return DenseIntOrFPElementsAttr(type, BytesAttr(data))


_SHARED_BYTES = 512
_shared_attribute = lru_cache(maxsize=1 << 12)(_attribute)


def _bytes_of(array: Array) -> bytes:
    """An array that is all of a `bytes` object, as a reshaped constant is, needs no copy."""
    base = _owner_of(array)
    is_whole = array.flags.c_contiguous and isinstance(base, bytes) and len(base) == array.nbytes
    return cast(bytes, base) if is_whole else array.tobytes()


def _owner_of(x: object) -> object:
    return _owner_of(cast(Array, x).base) if isinstance(x, np.ndarray) else x


def to_array(attribute: DenseIntOrFPElementsAttr) -> Array:
    """A read-only array over the attribute's own bytes."""
    dtype = dtype_of(attribute.get_element_type())
    data = attribute.data.data
    flat = np.frombuffer(data, np.uint8) != 0 if dtype == np.bool_ else np.frombuffer(data, dtype)
    return flat.reshape(attribute.get_shape())
