"""A convolution is one contraction over windows. Its transpose adds its windows back up."""

from collections.abc import Sequence
from string import ascii_lowercase

from rnnc.dialects import nn
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.nn import Window
from rnnc.rewrites.decompose.registry import decomposition
from rnnc.rewrites.decompose.windows import overlap_added, windowed


@decomposition
def conv(op: nn.ConvOp, b: Builder) -> Tensor:
    bias = None if op.bias is None else b.tensor(op.bias)
    x, weight = b.tensor(op.input), b.tensor(op.weight)
    return convolve(x, weight, bias, op.windows(b.shapes), op.groups.value.data)


@decomposition
def conv_transpose(op: nn.ConvTransposeOp, b: Builder) -> Tensor:
    element = b.tensor(op.input).element
    x, weight = (b.tensor(value).widened() for value in (op.input, op.weight))
    windows = op.windows(b.shapes)
    y = convolve_transposed(x, weight, windows, op.groups.value.data)
    if op.bias is not None:
        y = y + b.tensor(op.bias).astype(y.element).transpose(0, *[-1] * len(windows))
    return y.astype(element)


def convolve_transposed(
    x: Tensor, weight: Tensor, windows: Sequence[Window], groups: int
) -> Tensor:
    """No product has a factor of padding, so what is not finite spoils only what it reaches."""
    b, channels, filters = x.builder, weight.shape[0] // groups, weight.shape[1] * groups
    places, taps, pairs = _letters(len(windows))
    x, weight = x.unflatten(1, groups, channels), weight.unflatten(0, groups, channels)
    y = b.contract(f"ngc{places},gcm{taps}->n{pairs}gm", x, weight)
    y = y.reshape(*y.shape[:-2], filters)
    for axis, window in enumerate(windows, 1):
        y = overlap_added(y, axis, window)
    return y.move_axis(-1, 1)


def convolve(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    windows: Sequence[Window],
    groups: int,
    channels_last: bool = False,
) -> Tensor:
    """`nn.conv` in `prim`. With `channels_last`, `x` and the result are (batch, ..., channels)."""
    element = x.element
    channel_axis, first_axis = (x.rank - 1, 1) if channels_last else (1, 2)
    x, weight, filters = x.widened(), weight.widened(), weight.shape[0]

    x = windowed(x, first_axis, windows, 0)
    if groups > 1:
        x = x.unflatten(x.rank - 1 if channels_last else 1, groups, weight.shape[1])
        weight = weight.unflatten(0, groups, filters // groups)
    y = x.builder.contract(_equation(len(windows), groups > 1, channels_last), x, weight)
    if groups > 1:
        y = y.reshape(*y.shape[:channel_axis], filters, *y.shape[channel_axis + 2 :])

    if bias is not None:
        y = y + bias.widened().transpose(0, *[-1] * (y.rank - 1 - channel_axis))
    return y.astype(element)


def _letters(rank: int) -> tuple[str, str, str]:
    """For two axes: the windows `ij`, their taps `IJ`, and both in pairs, `iIjJ`."""
    free = [letter for letter in ascii_lowercase[8:] + ascii_lowercase[:8] if letter not in "ngcm"]
    places = "".join(free[:rank])
    return places, places.upper(), "".join(place + place.upper() for place in places)


def _equation(rank: int, grouped: bool, channels_last: bool) -> str:
    """`nciIjJ,mcIJ->nmij`, with the batch n, the group g, and the channels c and m."""
    places, taps, pairs = _letters(rank)
    g = "g" if grouped else ""
    if channels_last:
        return f"n{pairs}{g}c,{g}mc{taps}->n{places}{g}m"
    return f"n{g}c{pairs},{g}mc{taps}->n{g}m{places}"
