"""A convolution is one contraction over windows, and its transpose is one convolution."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import TypeAlias

from rnnc.dialects import nn
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import compute_type
from rnnc.dialects.nn import Window
from rnnc.dialects.symbolic import Size, ceildiv, maximum
from rnnc.rewrites.decompose.registry import decomposition
from rnnc.rewrites.decompose.windows import padded, windowed

Convolve: TypeAlias = Callable[[Tensor, Tensor, Tensor | None, Sequence[Window], int], Tensor]
"""Builds a convolution from its input, weight, bias, windows and groups."""


@decomposition
def conv(op: nn.ConvOp, b: Builder) -> Tensor:
    return convolve(*operands_of(op, b))


@decomposition
def conv_transpose(op: nn.ConvTransposeOp, b: Builder) -> Tensor:
    return convolve_transposed(*operands_of(op, b))


def operands_of(
    op: nn.ConvolutionOp, b: Builder
) -> tuple[Tensor, Tensor, Tensor | None, Sequence[Window], int]:
    """The arguments of a `Convolve`."""
    bias = None if op.bias is None else b.tensor(op.bias)
    return b.tensor(op.input), b.tensor(op.weight), bias, op.windows(b.shapes), op.groups.value.data


def convolve(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    windows: Sequence[Window],
    groups: int,
    channels_last: bool = False,
) -> Tensor:
    """`nn.conv` in `prim`. With `channels_last`, `x` and the result are (batch, ..., channels)."""
    element, wide = x.element, compute_type(x.element)
    channel_axis, first_axis = (x.rank - 1, 1) if channels_last else (1, 2)
    x, weight, filters = x.astype(wide), weight.astype(wide), weight.shape[0]

    x = windowed(x, first_axis, windows, 0)
    if groups > 1:
        x = _split(x, x.rank - 1 if channels_last else 1, groups, weight.shape[1])
        weight = _split(weight, 0, groups, filters // groups)
    y = x.builder.contract(_equation(len(windows), groups > 1, channels_last), x, weight)
    if groups > 1:
        y = y.reshape(*y.shape[:channel_axis], filters, *y.shape[channel_axis + 2 :])

    if bias is not None:
        y = y + bias.astype(wide).transpose(0, *[-1] * (y.rank - 1 - channel_axis))
    return y.astype(element)


def _split(x: Tensor, axis: int, *sizes: Size) -> Tensor:
    return x.reshape(*x.shape[:axis], *sizes, *x.shape[axis + 1 :])


def _equation(rank: int, grouped: bool, channels_last: bool) -> str:
    """`nciIjJ,mcIJ->nmij`: batch n, group g, channels c and m, windows i, j, their taps I, J."""
    free = [letter for letter in ascii_lowercase[8:] + ascii_lowercase[:8] if letter not in "ngcm"]
    places = "".join(free[:rank])
    taps = places.upper()
    pairs = "".join(place + tap for place, tap in zip(places, taps, strict=True))
    g = "g" if grouped else ""
    if channels_last:
        return f"n{pairs}{g}c,{g}mc{taps}->n{places}{g}m"
    return f"n{g}c{pairs},{g}mc{taps}->n{g}m{places}"


@dataclass(frozen=True)
class _Phases:
    """One axis of a transposed convolution, as a plain one with a stride of 1.

    Outputs `r`, `r + stride`, `r + 2 * stride`... meet only every `stride`-th tap, so each of
    these phases is an output channel with a shorter kernel. No zero is put between the inputs.
    """

    window: Window
    start: Size
    """Where the result starts, once the phases are interleaved."""
    length: Size

    @staticmethod
    def of(window: Window, count: Size) -> "_Phases":
        stride, length = window.stride, window.span(count)
        if stride == 1:
            plain = Window(window.size, dilation=window.dilation)
        else:
            plain = Window(ceildiv(window.extent, stride))
        reach = plain.extent - 1
        before = maximum(reach - window.before // stride, 0)
        after = maximum(ceildiv(window.before + length, stride) - count, 0)
        start = window.before - (reach - before) * stride
        return _Phases(Window(plain.size, 1, plain.dilation, before, after), start, length)


def convolve_transposed(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    windows: Sequence[Window],
    groups: int,
    convolve: Convolve = convolve,
) -> Tensor:
    """`nn.conv_transpose`, as a call of `convolve` and views of its result.

    A kernel that does not fill its phases is padded with zeros, so an input that is not finite
    also spoils the outputs under those.
    """
    axes = list(map(_Phases.of, windows, x.shape[2:]))
    strides = [window.stride for window in windows]
    phases, filters = math.prod(strides), weight.shape[1] * groups
    if bias is not None and phases > 1:
        bias = bias.broadcast_to((phases, filters)).transpose(1, 0).reshape(filters * phases)
    y = convolve(x, _phase_kernels(weight, windows, groups), bias, [a.window for a in axes], groups)

    batch, _, *counts = y.shape
    if phases > 1:
        rank = len(windows)
        interleaved = [axis for i in range(2, 2 + rank) for axis in (i + rank, i)]
        y = _split(y, 1, filters, *strides).transpose(0, 1, *interleaved)
        y = y.reshape(batch, filters, *(n * s for n, s in zip(counts, strides, strict=True)))
    return y.slice([(0, batch, 1), (0, filters, 1), *((a.start, a.length, 1) for a in axes)])


def _phase_kernels(weight: Tensor, windows: Sequence[Window], groups: int) -> Tensor:
    """(channels, filters, kernel...) -> (groups * filters * phases, channels / groups, taps...)"""
    channels, filters, *_ = weight.shape
    for i, window in enumerate(windows):
        weight = _taps_by_phase(weight, 2 + 2 * i, window)
    weight = _split(weight, 0, groups, channels // groups)
    taps, phases = range(3, weight.rank, 2), range(4, weight.rank, 2)
    weight = weight.transpose(0, 2, *phases, 1, *taps)
    count = groups * filters * math.prod(window.stride for window in windows)
    return weight.reshape(count, *weight.shape[2 + len(windows) :])


def _taps_by_phase(weight: Tensor, axis: int, window: Window) -> Tensor:
    """Replace a kernel's `axis` by two: the taps of a phase, last first, and the phase."""
    size, stride = window.size, window.stride
    if stride > 1 and window.dilation > 1:
        gaps = Window(1, after=window.dilation - 1)
        weight = padded(_split(weight, axis, size, 1), axis + 1, [gaps], 0)
        spread = (*weight.shape[:axis], size * window.dilation, *weight.shape[axis + 2 :])
        weight, size = weight.reshape(*spread).narrow(axis, 0, window.extent), window.extent
    taps = ceildiv(size, stride)
    weight = padded(weight, axis, [Window(1, after=taps * stride - size)], 0)
    return _split(weight, axis, taps, stride).flip(axis)
