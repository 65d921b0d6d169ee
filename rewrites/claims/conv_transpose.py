"""A transposed convolution as a few plain ones, whose results are interleaved."""

from collections.abc import Sequence
from math import gcd, prod
from typing import NamedTuple, cast

from rnnc.dialects import composite, nn, prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.nn import Window
from rnnc.dialects.symbolic import Size, ceildiv, maximum
from rnnc.rewrites.claims import Claim, register_claim
from rnnc.rewrites.claims.conv import Convolution, constant_convolution
from rnnc.rewrites.decompose.windows import padded


class _Phases(NamedTuple):
    """Neighbouring phases that read the same inputs, and so are the filters of one convolution.

    Phase `p` of an axis is the outputs `p + t * stride`. It meets only some of the taps, so no
    zero is put between the inputs. Nor is one put into the kernel, where it would spread a NaN.
    """

    number: int
    first_tap: int
    taps: int
    delay: int
    """Output `t` of a phase reads input `t - delay` with its last tap, and later ones after it."""


def _phases(window: Window) -> list[_Phases]:
    """All phases of an axis, in order. Those that no tap meets have only the bias."""
    size, stride, dilation = cast(int, window.size), window.stride, window.dilation
    period = stride // gcd(stride, dilation)
    groups, done = list[_Phases](), 0
    for phase, first in sorted((tap * dilation % stride, tap) for tap in range(min(size, period))):
        taps = range(first, size, period)
        own = _Phases(1, first, len(taps), taps[-1] * dilation // stride)
        if phase > done:
            groups.append(_Phases(phase - done, 0, 0, 0))
        if dilation == 1 and groups and groups[-1].taps == own.taps:
            before = groups.pop()
            own = before._replace(number=before.number + 1)
        groups.append(own)
        done = phase + 1
    return groups + [_Phases(stride - done, 0, 0, 0)] * (done < stride)


def _conv_transpose(call: composite.CallOp, b: Builder) -> Tensor | None:
    if (op := constant_convolution(nn.ConvTransposeOp, call, b)) is None:
        return None
    (batch, _, *lengths), filters = op.x.shape, op.weight.shape[1] * op.groups
    borders = list(map(_border, op.windows, lengths))
    x = padded(op.x, 2, borders, 0)
    counts = [border.count(length) for border, length in zip(borders, lengths, strict=True)]

    def of_phases(chosen: Sequence[_Phases]) -> Tensor:
        """(batch, filters, phases..., steps...), for the phases chosen along the first axes."""
        if (axis := len(chosen)) < len(op.windows):
            return b.concat([of_phases([*chosen, p]) for p in _phases(op.windows[axis])], 2 + axis)
        numbers = [phases.number for phases in chosen]
        if all(phases.taps for phases in chosen):
            y = _plain(op._replace(x=x), chosen, counts).with_channels_last()
            return y.unflatten(1, filters, *numbers)
        bias = b.full([1], 0, x.element) if op.bias is None else op.bias
        bias = bias.transpose(0, *[prim.NEW_AXIS] * (2 * axis))
        return bias.broadcast_to([batch, filters, *numbers, *counts])

    rank = len(op.windows)
    y = of_phases([]).transpose(0, 1, *(a for i in range(2, 2 + rank) for a in (i + rank, i)))
    y = y.reshape(batch, filters, *(n * w.stride for n, w in zip(counts, op.windows, strict=True)))
    for axis, (window, border, length) in enumerate(zip(op.windows, borders, lengths, strict=True)):
        start = window.before - (border.size - 1 - border.before) * window.stride
        y = y.narrow(2 + axis, start, window.span(length))
    return y


def _border(window: Window, length: Size) -> Window:
    """The inputs that all phases of one step read, and the padding for the steps that are kept."""
    size = ceildiv(window.extent, window.stride)
    before = maximum(size - 1 - window.before // window.stride, 0)
    after = maximum(ceildiv(window.before + window.span(length), window.stride) - length, 0)
    return Window(size, before=before, after=after)


def _plain(op: Convolution, chosen: Sequence[_Phases], counts: Sequence[Size]) -> Convolution:
    """The convolution of the padded `op.x` that has a filter for each filter and phase."""
    x, weight, bias, windows = op.x, op.weight, op.bias, list[Window]()
    channels, filters = weight.shape[0] // op.groups, weight.shape[1] * op.groups
    for i, (window, phases, count) in enumerate(zip(op.windows, chosen, counts, strict=True)):
        common, axis = gcd(window.stride, window.dilation), 2 + 2 * i
        windows.append(Window(phases.taps, dilation=window.dilation // common))
        x = x.narrow(2 + i, x.shape[2 + i] - count - phases.delay, windows[i].span(count))
        weight = weight.narrow(axis, phases.first_tap, window.size - phases.first_tap)
        weight = weight.window(axis, phases.number, phases.taps, 1, window.stride // common)
        weight = weight.flip(axis + 1)

    number = prod(phases.number for phases in chosen)
    weight = weight.unflatten(0, op.groups, channels)
    weight = weight.transpose(0, 2, *range(3, weight.rank, 2), 1, *range(4, weight.rank, 2))
    weight = weight.reshape(filters * number, channels, *(phases.taps for phases in chosen))
    if bias is not None:
        bias = bias[:, None].broadcast_to([filters, number]).reshape(filters * number)
    return Convolution(x, weight, bias, windows, op.groups)


register_claim(Claim("conv", "conv_transpose", _conv_transpose))
