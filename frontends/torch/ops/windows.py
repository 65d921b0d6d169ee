"""Padding, convolutions and pools. An input may lack its batch axis."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

from xdsl.dialects.builtin import i32

from rnnc.dialects import nn
from rnnc.dialects.builder import Tensor
from rnnc.dialects.builder.tensor import Operand
from rnnc.dialects.nn import Window, window_fields
from rnnc.dialects.prim.reductions import identity
from rnnc.dialects.shape_rules import static_shape
from rnnc.dialects.symbolic import Size, at_least, maximum, minimum, product
from rnnc.frontends.operations.windows import col2im
from rnnc.frontends.torch.table import Call, torch_op
from rnnc.support.errors import CompileError

_PerAxis: TypeAlias = int | Sequence[Size]
_MODES = {"constant": "constant", "reflect": "reflect", "replicate": "edge", "circular": "wrap"}


def _at_each_rank(*forms: str) -> list[str]:
    return [form.format(rank) for form in forms for rank in (1, 2, 3)]


def _spatial_rank(call: Call) -> int:
    return int(re.findall(r"\d", call.name)[0])


def _each(value: _PerAxis, rank: int) -> list[Size]:
    values: list[Size] = [value] if isinstance(value, int) else list(value)
    return values * rank if len(values) == 1 else values


def _windows(
    kernel: Sequence[Size], stride: _PerAxis, dilation: _PerAxis, padding: _PerAxis
) -> list[Window]:
    rank = len(kernel)
    strides, dilations = static_shape(_each(stride, rank)), static_shape(_each(dilation, rank))
    if strides is None or dilations is None:
        raise CompileError("stride and dilation must not depend on a dynamic size")
    return list(map(Window, kernel, strides, dilations, _each(padding, rank), _each(padding, rank)))


def _like(y: Tensor, x: Tensor) -> Tensor:
    """`y` without its batch axis, if `x` has none."""
    return y if y.rank == x.rank else y[0]


@torch_op("aten", "pad", "constant_pad_nd")
def pad(
    call: Call, x: Tensor, pad: Sequence[Size], value: "Operand | None", mode: str = "constant"
) -> Tensor:
    """`pad` holds a pair for each of the last axes, the very last first."""
    before, after = ([*[0] * (x.rank - len(pad) // 2), *pad[end::2][::-1]] for end in (0, 1))
    if mode in ("reflect", "replicate") and not all(at_least(width, 0) for width in pad):
        # PyTorch reads the borders from the whole input, where `nn.pad` would crop it first.
        for part, how in ((maximum, mode), (minimum, "constant")):
            x = _padded(x, [part(w, 0) for w in before], [part(w, 0) for w in after], how)
        return x
    return _padded(x, before, after, mode, None if value is None else call.tensor(value, x.element))


def _padded(
    x: Tensor, before: list[Size], after: list[Size], mode: str, fill: Tensor | None = None
) -> Tensor:
    b = x.builder
    if static_shape(before + after) is None:
        return b.op(nn.PadOp, x, b.sizes(before + after), fill=fill, mode=_MODES[mode])
    return b.op(nn.PadOp, x, before=before, after=after, fill=fill, mode=_MODES[mode])


@torch_op("aten", *_at_each_rank("reflection_pad{}d", "replication_pad{}d"))
def pad_from_input(call: Call, x: Tensor, padding: Sequence[Size]) -> Tensor:
    return pad(call, x, padding, None, "reflect" if "reflection" in call.name else "replicate")


@torch_op("aten", "convolution", *_at_each_rank("conv{}d", "conv_transpose{}d"))
def convolution(
    call: Call,
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: _PerAxis,
    padding: _PerAxis | str,
    dilation: _PerAxis,
    groups: int,
    output_padding: _PerAxis = 0,
    transposed: bool = False,
) -> Tensor:
    windows = _windows(
        weight.shape[2:], stride, dilation, 0 if isinstance(padding, str) else padding
    )
    if padding == "same":
        windows = [replace(w, before=(w.extent - 1) // 2, after=w.extent // 2) for w in windows]
    kind = nn.ConvTransposeOp if transposed or "transpose" in call.name else nn.ConvOp
    if kind is nn.ConvTransposeOp:
        extras = zip(windows, _each(output_padding, len(windows)), strict=True)
        windows = [replace(window, after=window.after - extra) for window, extra in extras]
    batched = x.with_rank(weight.rank)
    return _like(call.b.op(kind, batched, weight, bias, groups=groups, **window_fields(windows)), x)


@torch_op("aten", "im2col")
def im2col(
    call: Call,
    x: Tensor,
    kernel_size: _PerAxis,
    dilation: _PerAxis,
    padding: _PerAxis,
    stride: _PerAxis,
) -> Tensor:
    windows = _windows(_each(kernel_size, 2), stride, dilation, padding)
    widths = [*[0] * (x.rank - 2), *_each(padding, 2)]
    y = _padded(x, widths, widths, "constant")
    for axis, w, size in zip((-2, -1), windows, x.shape[-2:], strict=True):
        call.b.require(w.count(size) - 1, "a block of {} does not fit an axis of {}", w.size, size)
        y = y.window(axis, w.count(size), w.size, w.stride, w.dilation)
    *batch, channels, rows, height, columns, width = y.shape
    y = y.move_axis(-4, -3).move_axis(-1, -3)
    return y.reshape(*batch, channels * height * width, rows * columns)


@torch_op("aten", "col2im")
def fold(
    call: Call,
    x: Tensor,
    output_size: _PerAxis,
    kernel_size: _PerAxis,
    dilation: _PerAxis,
    padding: _PerAxis,
    stride: _PerAxis,
) -> Tensor:
    windows = _windows(_each(kernel_size, 2), stride, dilation, padding)
    y = col2im(call.tensor(x).with_rank(3), _each(output_size, 2), windows)
    return y if x.rank == 3 else y[0]


def _pool(kind: type[nn.PoolOp], x: Tensor, windows: Sequence[Window], **flags: bool) -> Tensor:
    batched, kernel = x.with_rank(len(windows) + 2), [window.size for window in windows]
    return _like(x.builder.op(kind, batched, kernel=kernel, **window_fields(windows), **flags), x)


@torch_op("aten", *_at_each_rank("max_pool{}d", "max_pool{}d_with_indices"))
def max_pool(
    call: Call,
    x: Tensor,
    kernel_size: _PerAxis,
    stride: _PerAxis,
    padding: _PerAxis,
    dilation: _PerAxis,
    ceil_mode: bool,
) -> Tensor | list[Tensor]:
    kernel = _each(kernel_size, _spatial_rank(call))
    windows = _windows(kernel, stride or kernel, dilation, padding)
    values = _pool(nn.MaxPoolOp, x, windows, ceil_mode=ceil_mode)
    if not call.name.endswith("with_indices"):
        return values
    return [values, _pool(nn.ArgMaxPoolOp, x, windows, ceil_mode=ceil_mode)]


@torch_op("aten", *_at_each_rank("avg_pool{}d"))
def avg_pool(
    call: Call,
    x: Tensor,
    kernel_size: _PerAxis,
    stride: _PerAxis,
    padding: _PerAxis,
    ceil_mode: bool,
    count_include_pad: bool,
    divisor_override: int | None = None,
) -> Tensor:
    kernel = _each(kernel_size, _spatial_rank(call))
    windows = _windows(kernel, stride or kernel, 1, padding)
    if divisor_override is None:
        return _pool(
            nn.AveragePoolOp, x, windows, ceil_mode=ceil_mode, count_pads=count_include_pad
        )
    for axis, (window, size) in enumerate(zip(windows, x.shape[-len(windows) :], strict=True)):
        end = (window.count(size, ceil_mode) - 1) * window.stride + window.size
        windows[axis] = replace(window, after=maximum(end - size - window.before, 0))
    y = _pool(nn.AveragePoolOp, call.tensor(x), windows, count_pads=True)
    return y * product(kernel) / divisor_override


@torch_op(
    "aten",
    *_at_each_rank("adaptive_avg_pool{}d", "adaptive_max_pool{}d"),
    "_adaptive_avg_pool2d",
    "_adaptive_avg_pool3d",
)
def adaptive_pool(call: Call, x: Tensor, output_size: _PerAxis) -> Tensor | list[Tensor]:
    """The indices of the maxima are left off."""
    y, kind, rank = call.tensor(x), "sum" if "avg" in call.name else "max", _spatial_rank(call)
    for axis, count in enumerate(_each(output_size, rank), x.rank - rank):
        y = _pool_adaptively(y.move_axis(axis, -1), kind, count).move_axis(-1, axis)
    return y if kind == "sum" else [y]


def _pool_adaptively(x: Tensor, kind: str, count: Size) -> Tensor:
    """Of `n` elements, window `i` has those that overlap `[i * n / count, (i + 1) * n / count)`."""
    b, (*others, length) = x.builder, x.shape
    if count != 0 and length % count == 0:
        y = x.reshape(*others, count, length // count).reduce(kind, [-1])
        return y / (length // count) if kind == "sum" else y
    starts, divisor = b.iota(count)[:, None] * length, maximum(count, 1)
    places = starts / divisor + b.iota(length // divisor + 2)
    inside = places * count < starts + length
    taps = x.take(b.minimum(places, length - 1), x.rank - 1)
    y = b.where(inside, taps, identity(kind, x.element)).reduce(kind, [-1])
    return y / inside.astype(i32).reduce("sum", [1]).astype(y.element) if kind == "sum" else y
