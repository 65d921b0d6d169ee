"""Sizes do not wrap round, so they may stand only for integers that do not."""

import numpy as np
from xdsl.dialects.builtin import IndexType, i1, i32, i64
from xdsl.ir import Attribute

from rnnc.dialects.elements import dtype_of, is_bool
from rnnc.dialects.shape_rules import MAX_ATOMS
from rnnc.dialects.symbolic import (
    Size,
    atom_count,
    bounds,
    clamp,
    substitute,
    symbol,
    symbol_atoms,
    terms_of,
)

OVERFLOW = "the size {} overflows int32"

_ORDINARY_LENGTH = 2**24
"""Of an axis. If any length counted, not even `T + 1` would fit an int32."""


def as_element(size: Size | None, element: Attribute) -> Size | None:
    """`size`, if it is short and can stand for an integer of the type `element`."""
    is_fit = size is not None and atom_count(size) <= MAX_ATOMS and fits(size, element)
    return size if is_fit else None


def fits(size: Size, element: Attribute) -> bool:
    """Whether an integer of the type `element` holds `size`, for axes of ordinary length."""
    if isinstance(element, IndexType):
        return True
    if isinstance(size, int):
        if is_bool(element):
            return True
        limits = np.iinfo(dtype_of(element))
        return limits.min <= size <= limits.max
    if element == i32:
        return _ordinary_magnitude(size) < 2**31
    # The product of a tensor's sizes fits an int64, however many they are.
    return element in (i1, i64) and _largest_number(size) * _ORDINARY_LENGTH < 2**63


def margins(size: Size, element: Attribute) -> list[Size]:
    """What must be at least 0 for a size that `fits` to do so on axes of any length."""
    return [size + 2**31, 2**31 - 1 - size] if element == i32 else []


def _ordinary_magnitude(size: Size) -> float:
    symbols = {a.text: symbol(a.text, signed=a.range[0] < 0) for a in symbol_atoms(size)}
    ordinary = {name: clamp(s, -_ORDINARY_LENGTH, _ORDINARY_LENGTH) for name, s in symbols.items()}
    return max(map(abs, bounds(substitute(size, ordinary))))


def _largest_number(size: Size) -> int:
    """The largest magnitude that is written in `size`."""
    terms = terms_of(size)
    arguments = (argument for monomial, _ in terms for a in monomial for argument in a.arguments)
    return max([0, *(abs(number) for _, number in terms), *map(_largest_number, arguments)])
