"""The meaning of `nn.pad` and `nn.shape`."""

import numpy as np

from rnnc.dialects.nn.pad import PaddedAxis, PadOp
from rnnc.dialects.nn.shape import ShapeOp
from rnnc.dialects.shape_rules import static_shape
from rnnc.interpreters.interpreter import Interpreter, Results, meaning
from rnnc.support.arrays import Array


def _numbers(axis: PaddedAxis) -> tuple[int, ...]:
    numbers = static_shape((axis.total, axis.head, axis.start, axis.kept))
    assert numbers is not None
    return numbers


def _folded_back(mode: str, positions: Array, count: int) -> Array:
    """Which of `count` elements is found at each position, counted from the first of them."""
    if mode == "wrap":
        return positions % count
    if mode == "edge" or count == 1:
        return np.clip(positions, 0, count - 1)
    return abs((positions + count - 1) % (2 * count - 2) - (count - 1))


@meaning.register
def pad(op: PadOp, run: Interpreter) -> Results:
    x, mode = run[op.input], op.mode.data
    axes = list(map(_numbers, op.padded_axes(run) or ()))
    kept = x[(..., *(slice(start, start + count) for _, _, start, count in axes))]
    shape = [total for total, *_ in axes]
    if mode == "constant" or 0 in shape:
        result = np.full(shape, 0 if op.fill is None else run[op.fill].reshape(()), x.dtype)
        result[(..., *(slice(head, head + count) for _, head, _, count in axes))] = kept
        return [result]
    for axis, (total, head, _, count) in enumerate(axes):
        kept = np.take(kept, _folded_back(mode, np.arange(total) - head, count), axis)
    return [kept]


@meaning.register
def shape(op: ShapeOp, run: Interpreter) -> Results:
    return [op.known_elements(run)]
