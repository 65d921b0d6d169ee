"""What makes bytes more accurate, from the weights alone and without a sample of the inputs."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rnnc.rewrites.narrow.products import Side
from rnnc.rewrites.narrow.windows import Windows
from rnnc.support.arrays import Array

_WEAK = 1 / 2
"""Unless some channel's weights are below this share of the median, `x * r` is not worth a pass."""
_LEAST_SHARE = 1 / 16


def channel_energies(w: Side, letter: str) -> Array:
    """The part that each entry of a summed axis has in a sum's squared weights, on average.

    Each sum has its own scale, so one with large weights counts no more than another.
    """
    assert w.tensor.array is not None
    squares = np.square(w.tensor.array, dtype=np.float64)
    totals = squares.sum(tuple(w.summed), keepdims=True)
    squares /= np.where(totals == 0, 1, totals)
    return np.einsum(f"{w.letters}->{letter}", squares) / totals.size


def equalized(x: Side, w: Side, letter: str, energies: Array) -> tuple[Side, Side]:
    """x @ w -> (x * r) @ (w / r), where `r` raises the weak channels of `w` to the median.

    Training makes up for a large input with small weights. Left so, that input takes most of its
    row's steps, and its weights get few. `r` is at most 1, so no row's range grows.
    """
    b, windows, median = x.tensor.builder, Windows.of(x.tensor), np.median(energies)
    along = windows.source_axis(x.letters.index(letter))
    if along is None or energies.min() >= median * _WEAK**2:
        return x, w
    shares = np.sqrt(energies / median).clip(_LEAST_SHARE, 1).astype(np.float32)

    def lying_along(axis: int, rank: int) -> Array:
        return shares.reshape(*[1] * axis, -1, *[1] * (rank - 1 - axis))

    rows = windows.source * b.constant(lying_along(along, windows.source.rank))
    weights = w.tensor.array / lying_along(w.letters.index(letter), w.tensor.rank)
    return replace(x, tensor=windows.again(rows)), replace(w, tensor=b.constant(weights))


def rounded_without_bias(values: Array, axes: Sequence[int]) -> Array:
    """Integers near `values`, whose sum along `axes` is the integer nearest to that of `values`.

    Those that were nearest to a half go the other way. What the inputs along `axes` have in common,
    such as the mean after a ReLU or the level of a patch of an image, then meets almost no error.
    """
    last = range(-len(axes), 0)
    moved = np.moveaxis(values, axes, last)
    runs = moved.reshape(-1, math.prod(values.shape[axis] for axis in axes))
    steps = np.rint(runs)
    owed = np.rint((runs - steps).sum(1, np.float64, keepdims=True))
    direction = np.sign(owed).astype(runs.dtype)
    # Short integers are sorted in linear time, and their ties in one way on every machine.
    order = np.argsort(((steps - runs) * direction * 2**15).astype(np.int16), kind="stable")
    rows, ranks = np.nonzero(np.arange(runs.shape[1]) < abs(owed))
    steps[rows, order[rows, ranks]] += direction[rows, 0]
    return np.moveaxis(steps.reshape(moved.shape), last, axes)
