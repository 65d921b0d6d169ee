"""Inputs for a model that was given none."""

from collections.abc import Sequence

import numpy as np

from rnnc.dialects.module.convention import format_shape
from rnnc.runtime.interface import TensorInfo
from rnnc.support.arrays import Array
from rnnc.support.errors import RunError

_OPEN_SIZE = 4
"""What a seeded input has for a size that nothing fixes."""


def seeded_inputs(inputs: Sequence[TensorInfo], seed: int) -> dict[str, Array]:
    """Floats are normal. Integers are 1, which suits indices, lengths and divisors alike."""
    random = np.random.default_rng(abs(seed))
    arrays: dict[str, Array] = {}
    for info in inputs:
        shape = [_OPEN_SIZE if size is None else size for size in info.static_shape]
        try:
            values = np.ones(shape) if info.dtype.kind in "iu" else random.standard_normal(shape)
            arrays[info.name] = np.asarray(
                values > 0 if info.element == "bool" else values, info.dtype
            )
        except (MemoryError, ValueError):
            raise RunError(f"input {info.name!r} is too large: {format_shape(shape)}") from None
    return arrays


def with_named_sizes(
    inputs: Sequence[TensorInfo], declared: Sequence[TensorInfo]
) -> list[TensorInfo]:
    """`inputs`, in which a dimension that one of them fixes has that size wherever it is named."""
    sizes: dict[object, int] = {
        name: size
        for info, original in zip(inputs, declared, strict=True)
        for name, size in zip(original.shape, info.shape, strict=True)
        if isinstance(name, str) and isinstance(size, int)
    }
    return [info.narrowed([sizes.get(size) for size in info.shape]) for info in inputs]
