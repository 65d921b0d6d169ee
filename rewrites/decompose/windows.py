"""Padding and sliding windows in `prim`, for convolutions and pools."""

from collections.abc import Sequence

from rnnc.dialects.builder import Tensor
from rnnc.dialects.nn import Window
from rnnc.dialects.symbolic import Size


def padded(x: Tensor, first_axis: int, windows: Sequence[Window], fill: float) -> Tensor:
    """`x` with each window's padding. The spatial axes start at `first_axis`."""
    for axis, window in enumerate(windows, first_axis):
        before, after = (_border(x, axis, width, fill) for width in (window.before, window.after))
        x = x.builder.concat([*before, x, *after], axis)
    return x


def _border(x: Tensor, axis: int, width: Size, fill: float) -> list[Tensor]:
    shape = (*x.shape[:axis], width, *x.shape[axis + 1 :])
    return [] if width == 0 else [x.builder.full(shape, fill, x.element)]


def windowed(x: Tensor, first_axis: int, windows: Sequence[Window], fill: float) -> Tensor:
    """`x` padded, and with each spatial axis replaced by two: the window, and the tap in it."""
    lengths = x.shape[first_axis:]
    x = padded(x, first_axis, windows, fill)
    for i, window in enumerate(windows):
        count = window.count(lengths[i])
        x = x.window(first_axis + 2 * i, count, window.size, window.stride, window.dilation)
    return x
