"""Inputs for a model that was given none."""

from collections.abc import Sequence

import numpy as np

from rnnc.dialects.module.convention import Timing, format_shape
from rnnc.runtime.interface import TensorInfo
from rnnc.support.arrays import Array
from rnnc.support.errors import RunError

_OPEN_SIZE = 4
"""What a seeded input has for a size that nothing fixes."""
_STEPS = 16
"""Those of a seeded sequence, beyond the ones that the delays take."""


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


def with_lengths(inputs: Sequence[TensorInfo], timing: Timing) -> list[TensorInfo]:
    """`inputs`, in which a time axis that is open is long enough to show a stream at work."""
    steps = _STEPS + max((timed.delay // timed.frames for timed in timing.outputs), default=0)
    lengths = {(timed.name, timed.axis): steps * timed.frames for timed in timing.inputs}
    return [
        x.narrowed(
            [lengths.get((x.name, a)) if n is None else n for a, n in enumerate(x.static_shape)]
        )
        for x in inputs
    ]
