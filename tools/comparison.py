"""Whether two runs of a model agree."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from rnnc.dialects.module.convention import format_shape
from rnnc.support.arrays import Array
from rnnc.support.element_types import float_info

TOLERANCE = 1e-4
"""The error allowed, as a share of the largest finite expected value of that output."""

SNR = 15.0
"""The decibels by which an output must exceed its error, after a pass that loses precision."""

Comparison = Callable[[Sequence[str], Sequence[Array], Sequence[Array]], str | None]
"""Given names, actual arrays and expected ones, describes a difference if there is one."""


def within(tolerance: float) -> Comparison:
    return partial(disagreement, tolerance=tolerance)


def disagreement(
    names: Sequence[str],
    actual: Sequence[Array],
    expected: Sequence[Array],
    tolerance: float = TOLERANCE,
    least_scale: float = 0.0,
) -> str | None:
    """Describes the first element of `actual` that is not close to `expected`, if there is one.

    Integers, infinities and the places of NaNs must be the same. A 16-bit float may also be
    one step away, which is more than any useful tolerance. An output counts as having a value of
    at least `least_scale`.
    """
    if len(actual) != len(expected):
        return f"there are {len(actual)} outputs, expected {len(expected)}"
    for name, found, wanted in zip(names, actual, expected, strict=True):
        if found.dtype != wanted.dtype or found.shape != wanted.shape:
            return f"output {name!r} is {_type(found)}, expected {_type(wanted)}"
        exact = wanted.dtype.kind in "biu"
        wrong = found != wanted if exact else ~_close(found, wanted, tolerance, least_scale)
        if wrong.any():
            index = tuple(int(i) for i in np.argwhere(wrong)[0])
            return (
                f"output {name!r} at {list(index)} is {found[index]}, expected {wanted[index]} "
                f"({np.count_nonzero(wrong)} of {wrong.size} elements differ)"
            )
    return None


def decibels(found: Array, wanted: Array) -> float:
    """The ratio of signal to noise. There is no signal if `found` hides what is not finite."""
    found, wanted = found.astype(np.float64), wanted.astype(np.float64)
    is_finite = np.isfinite(wanted)
    if (np.isfinite(found) != is_finite).any():
        return -np.inf
    signal, noise = (
        np.sum(x**2) for x in (wanted[is_finite], found[is_finite] - wanted[is_finite])
    )
    with np.errstate(divide="ignore"):
        return float(10 * np.log10(signal / noise)) if noise else np.inf


def too_noisy(
    names: Sequence[str], actual: Sequence[Array], expected: Sequence[Array], least: float = SNR
) -> str | None:
    """As `disagreement`, after a loss of precision. Integers, such as classes, may then change."""
    if len(actual) != len(expected):
        return disagreement(names, actual, expected)
    for name, found, wanted in zip(names, actual, expected, strict=True):
        if _type(found) != _type(wanted):
            return disagreement([name], [found], [wanted])
        if wanted.dtype.kind not in "biu" and (ratio := decibels(found, wanted)) < least:
            return f"output {name!r} is {ratio:.1f} dB above its noise, expected {least:g}"
    return None


def relative_error(actual: Sequence[Array], expected: Sequence[Array]) -> float:
    """The largest error of any output, as a share of that output's largest finite value."""
    worst = 0.0
    for found, wanted in zip(actual, expected, strict=True):
        if found.shape != wanted.shape:
            return math.inf
        found, wanted = found.astype(np.float64), wanted.astype(np.float64)
        differs = (found != wanted) & ~(np.isnan(found) & np.isnan(wanted))
        errors = np.nan_to_num(np.abs(found[differs] - wanted[differs]), nan=np.inf, posinf=np.inf)
        largest = np.abs(wanted[np.isfinite(wanted)]).max(initial=0) or 1
        worst = max(worst, float(errors.max(initial=0) / largest))
    return worst


def _type(array: Array) -> str:
    return f"{array.dtype.name} {format_shape(array.shape)}"


def _close(found: Array, wanted: Array, tolerance: float, least_scale: float) -> Array:
    step = float(float_info(wanted.dtype).eps) if wanted.dtype.itemsize < 4 else 0.0
    found, wanted = found.astype(np.float64), wanted.astype(np.float64)
    largest = np.abs(wanted[np.isfinite(wanted)]).max(initial=least_scale)
    return np.asarray(np.isclose(found, wanted, step, tolerance * largest, equal_nan=True))
