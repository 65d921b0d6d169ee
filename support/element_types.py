"""The one list of element types, in each language that has a name for them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, cast

import ml_dtypes
import numpy as np

from rnnc.support.arrays import Array


@dataclass(frozen=True)
class ElementType:
    dtype: np.dtype[Any]
    """PyTorch's has the same name."""
    mlir: str
    onnx: str
    c: str
    is_narrow: bool
    """Whether it is a float that is only stored: arithmetic on it is done in float32.

    LLVM sees its bits as an integer. They must be laid out as IEEE 754 has them.
    """


def _row(dtype: Any, mlir: str, onnx: str, c: str, is_narrow: bool = False) -> ElementType:
    return ElementType(np.dtype(dtype), mlir, onnx, c, is_narrow)


_ROWS = (
    _row(np.bool_, "i1", "bool", "uint8_t"),
    _row(np.float16, "f16", "float16", "uint16_t", is_narrow=True),
    _row(ml_dtypes.bfloat16, "bf16", "bfloat16", "uint16_t", is_narrow=True),
    _row(np.float32, "f32", "float", "float"),
    _row(np.float64, "f64", "double", "double"),
    *(_row(f"int{n}", f"i{n}", f"int{n}", f"int{n}_t") for n in (8, 16, 32, 64)),
    *(_row(f"uint{n}", f"ui{n}", f"uint{n}", f"uint{n}_t") for n in (8, 16, 32, 64)),
)
ELEMENT_TYPES = {row.dtype.name: row for row in _ROWS}
"""By NumPy's name."""


def float_info(dtype: np.dtype[Any]) -> np.finfo[Any]:
    """`np.finfo`, also of the floats that NumPy itself lacks."""
    return cast(Any, ml_dtypes).finfo(dtype)


def rounded(array: Array, dtype: np.dtype[Any]) -> Array:
    """`array.astype(dtype)`, but rounded once: ml_dtypes reaches its floats by way of float32."""
    if dtype.kind != "V" or array.dtype.itemsize < 4 or array.dtype == np.float32:
        return array.astype(dtype, copy=False)
    # Each step rounds to odd, so that the last bit tells the next whether any was lost.
    wide = array.astype(np.float64)
    if array.dtype.kind in "iu" and array.dtype.itemsize == 8:
        sticky = ((array >> 11) | (array & 0x7FF != 0)) * 2.0**11
        wide = np.where(abs(wide) < 2.0**53, wide, sticky)
    near = wide.astype(np.float32)
    bits = (near.view(np.uint32) - (abs(near) > abs(wide))) | (near != wide)
    return np.asarray(bits, np.uint32).view(np.float32).astype(dtype)
