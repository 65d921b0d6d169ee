"""Whether two runs of a model agree."""

from collections.abc import Sequence

import numpy as np

from rnnc.dialects.elements import Array
from rnnc.runtime.interface import format_shape

TOLERANCE = 1e-4
"""The error allowed, as a share of the largest finite expected value of that output."""


def disagreement(
    names: Sequence[str],
    actual: Sequence[Array],
    expected: Sequence[Array],
    tolerance: float = TOLERANCE,
) -> str | None:
    """Describes the first element of `actual` that is not close to `expected`, if there is one.

    Integers, infinities and the places of NaNs must be the same. A 16-bit float may also be
    one step away, which is more than any useful tolerance.
    """
    if len(actual) != len(expected):
        return f"there are {len(actual)} outputs, expected {len(expected)}"
    for name, found, wanted in zip(names, actual, expected, strict=True):
        if found.dtype != wanted.dtype or found.shape != wanted.shape:
            return f"output {name!r} is {_type(found)}, expected {_type(wanted)}"
        wrong = found != wanted if wanted.dtype.kind in "biu" else ~_close(found, wanted, tolerance)
        if wrong.any():
            index = tuple(int(i) for i in np.argwhere(wrong)[0])
            return (
                f"output {name!r} at {list(index)} is {found[index]}, expected {wanted[index]} "
                f"({np.count_nonzero(wrong)} of {wrong.size} elements differ)"
            )
    return None


def _type(array: Array) -> str:
    return f"{array.dtype.name} {format_shape(array.shape)}"


def _close(found: Array, wanted: Array, tolerance: float) -> Array:
    step = {"float16": 2.0**-10, "bfloat16": 2.0**-7}.get(wanted.dtype.name, 0.0)
    found, wanted = found.astype(np.float64), wanted.astype(np.float64)
    largest = np.abs(wanted[np.isfinite(wanted)]).max(initial=0.0)
    return np.asarray(np.isclose(found, wanted, step, tolerance * largest, equal_nan=True))
