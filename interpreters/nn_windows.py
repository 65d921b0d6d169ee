"""The meaning of convolutions and pools: a loop over the taps of the kernel."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rnnc.dialects import nn
from rnnc.dialects.elements import element_type
from rnnc.dialects.nn.windows import WindowedOp
from rnnc.dialects.prim.reductions import identity
from rnnc.dialects.shape_rules import static_shape
from rnnc.interpreters.interpreter import Interpreter, Results, meaning, widened
from rnnc.support.arrays import Array


@dataclass(frozen=True)
class _Tap:
    """One position in the kernel, and where it falls for the windows that it is inside for."""

    position: tuple[int, ...]
    windows: tuple[Any, ...]
    """Indexes a tensor that has an element for each window."""
    places: tuple[Any, ...]
    """Indexes the tensor that the windows slide over."""


def _taps(
    op: WindowedOp,
    run: Interpreter,
    counts: Sequence[int],
    lengths: Sequence[int],
    pads_are_inside: bool = False,
) -> Iterator[_Tap]:
    pads = run.integers(op, op.pads)
    for position in np.ndindex(static_shape(op.kernel_shape(run)) or ()):
        windows: list[Array] = []
        places: list[Array] = []
        for axis, tap in enumerate(position):
            stride, dilation = op.strides.get_values()[axis], op.dilations.get_values()[axis]
            before, after = pads[axis], pads[len(position) + axis]
            low, high = (-before, lengths[axis] + after) if pads_are_inside else (0, lengths[axis])
            place = np.arange(counts[axis]) * stride + tap * dilation - before
            windows.append(np.flatnonzero((low <= place) & (place < high)))
            places.append(place[windows[-1]])
        yield _Tap(position, (..., *np.ix_(*windows)), (..., *np.ix_(*places)))


def _result_shape(op: WindowedOp, run: Interpreter) -> tuple[int, ...]:
    return static_shape(op.infer(run)[0].shape) or ()


def _grouped(array: Array, axis: int, groups: int) -> Array:
    shape = array.shape
    return array.reshape(*shape[:axis], groups, shape[axis] // groups, *shape[axis + 1 :])


@meaning.register
def convolution(op: nn.ConvolutionOp, run: Interpreter) -> Results:
    groups, shape = op.groups.value.data, _result_shape(op, run)
    x = _grouped(widened(run[op.input]), 1, groups)
    weight = _grouped(widened(run[op.weight]), 0, groups)
    y = _grouped(np.zeros(shape), 1, groups)
    if isinstance(op, nn.ConvOp):
        for tap in _taps(op, run, shape[2:], x.shape[3:]):
            # The zeros of the padding are multiplied too, which shows with an infinite weight.
            read = np.zeros((*x.shape[:3], *shape[2:]))
            read[tap.windows] = x[tap.places]
            y += _mix(weight[..., *tap.position], read)
    else:
        for tap in _taps(op, run, x.shape[3:], shape[2:]):
            y[tap.places] += _mix(weight[..., *tap.position].swapaxes(1, 2), x[tap.windows])
    y = y.reshape(shape)
    if op.bias is not None:
        y += widened(run[op.bias]).reshape(shape[1], *[1] * (y.ndim - 2))
    return [y]


def _mix(matrices: Array, x: Array) -> Array:
    """Each group's matrix times its channels."""
    return np.einsum("gmc,ngc...->ngm...", matrices, x, optimize=x.size > 1 << 12)


@meaning.register
def max_pool(op: nn.MaxPoolOp | nn.ArgMaxPoolOp, run: Interpreter) -> Results:
    x, shape = widened(run[op.input]), _result_shape(op, run)
    numbers = np.arange(np.prod(x.shape[2:])).reshape(x.shape[2:])
    best = np.full(shape, identity("max", element_type(op.input)), x.dtype)
    found = np.full(shape, -1)
    for tap in _taps(op, run, shape[2:], x.shape[2:]):
        value, so_far, place = x[tap.places], best[tap.windows], found[tap.windows]
        wins = (place < 0) | (value > so_far) | (np.isnan(value) & ~np.isnan(so_far))
        best[tap.windows] = np.where(wins, value, so_far)
        found[tap.windows] = np.where(wins, numbers[tap.places], place)
    return [best if isinstance(op, nn.MaxPoolOp) else found]


@meaning.register
def average_pool(op: nn.AveragePoolOp, run: Interpreter) -> Results:
    x, shape = widened(run[op.input]), _result_shape(op, run)
    total, count = np.zeros(shape), np.zeros(shape[2:])
    for tap in _taps(op, run, shape[2:], x.shape[2:]):
        total[tap.windows] += x[tap.places]
    for tap in _taps(op, run, shape[2:], x.shape[2:], bool(op.count_pads.value.data)):
        count[tap.windows] += 1
    return [total / count]
