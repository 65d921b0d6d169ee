"""Padding, sliding windows and their transpose in `prim`."""

from collections.abc import Sequence

from rnnc.dialects.builder import Tensor
from rnnc.dialects.nn import Window
from rnnc.dialects.symbolic import Size, ceildiv, maximum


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


def overlap_added(x: Tensor, axis: int, window: Window) -> Tensor:
    """The transpose of `windowed`: each tap, on `axis + 1`, is added to the place where it lies.

    Windows are cut into blocks of `stride` taps. Block `t` of the result is the sum of
    `blocks[t - r * dilation, r]`. Pads crop the result, or extend it if they are negative.
    """
    outer, count, inner = x.shape[:axis], x.shape[axis], x.shape[axis + 2 :]
    stride, length = window.stride, window.span(count)
    if window.dilation > 1 and stride > 1:
        # With zeros between the windows, a block is one tap.
        x = padded(x.unflatten(axis, count, 1), axis + 1, [Window(1, after=stride - 1)], 0)
        count, stride = count * stride, 1
        x = x.reshape(*outer, count, window.size, *inner)
    depth = ceildiv(window.size, stride)
    reach = (depth - 1) * window.dilation
    borders = [Window(1, before=reach, after=reach), Window(1, after=depth * stride - window.size)]
    total = (count + 2 * reach) * depth
    blocks = padded(x, axis, borders, 0).reshape(*outer, total, stride, *inner)
    # In one list of blocks, those that meet lie evenly apart.
    blocks = blocks.narrow(axis, depth - 1, total - (depth - 1))
    meeting = blocks.window(axis, count + reach, depth, depth, depth * window.dilation - 1)
    sums = meeting.reduce("sum", [axis + 1]).reshape(*outer, (count + reach) * stride, *inner)
    before = maximum(-window.before, 0)
    after = maximum(window.before + length - sums.shape[axis], 0)
    sums = padded(sums, axis, [Window(1, before=before, after=after)], 0)
    return sums.narrow(axis, window.before + before, length)
