"""Convolutions and pools."""

from collections.abc import Sequence
from dataclasses import replace

from rnnc.dialects import nn
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.nn import Window, window_fields
from rnnc.dialects.shape_rules import Shape, ShapeError
from rnnc.dialects.symbolic import Size, ceildiv, maximum, product
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.operands import sizes_in
from rnnc.frontends.onnx.table import onnx_op
from rnnc.frontends.operations.reductions import lp_norm
from rnnc.frontends.operations.windows import col2im
from rnnc.rewrites.decompose.normalization import mean
from rnnc.support.errors import CompileError


@onnx_op("", "Conv")
def conv(node: Node, b: Builder) -> Tensor:
    return _convolution(nn.ConvOp, node, b, convolution_windows(node, node.input(1)))


def convolution_windows(node: Node, weight: Tensor) -> list[Window]:
    return _windows(node, _kernel(node, weight))


@onnx_op("", "ConvTranspose")
def conv_transpose(node: Node, b: Builder) -> Tensor:
    counts, windows = _spatial_shape(node), _explicit_windows(node, _kernel(node, node.input(1)))
    extras = _per_axis(node, "output_padding", len(counts), default=0, least=0)
    lengths: Sequence[Size] = ()
    if node.has("output_shape"):
        lengths = node.integers("output_shape")
        if len(lengths) not in (len(counts), len(counts) + 2):
            raise ShapeError(f"output_shape must have {len(counts)} sizes, found {len(lengths)}")
        lengths = lengths[-len(counts) :]
    elif _auto_pad(node).startswith("SAME"):
        lengths = [count * window.stride for count, window in zip(counts, windows, strict=True)]
    for axis, length in enumerate(lengths):
        window = replace(windows[axis], before=0, after=0)
        windows[axis] = _centred(node, window, window.span(counts[axis]) + extras[axis] - length)
    windows = [replace(w, after=w.after - extra) for w, extra in zip(windows, extras, strict=True)]
    return _convolution(nn.ConvTransposeOp, node, b, windows)


def _convolution(
    kind: type[nn.ConvolutionOp], node: Node, b: Builder, windows: Sequence[Window]
) -> Tensor:
    operands = node.input(0), node.input(1), node.optional(2)
    return b.op(kind, *operands, groups=node.integer("group", 1), **window_fields(windows))


def _kernel(node: Node, weight: Tensor) -> Shape:
    """The kernel's sizes, which the weight has and an attribute may repeat."""
    b, sizes = weight.builder, weight.shape[2:]
    if not node.has("kernel_shape"):
        return sizes
    stated = _per_axis(node, "kernel_shape", len(sizes), default=1, least=1)
    for size, number in zip(sizes, stated, strict=True):
        b.require_equal(number, size, "kernel_shape has the size {}, but the weight has {}")
    return tuple(stated)


@onnx_op("", "AveragePool")
def average_pool(node: Node, b: Builder) -> Tensor:
    count_pads = node.flag("count_include_pad")
    return b.op(nn.AveragePoolOp, node.input(0), count_pads=count_pads, **_pool_fields(node))


@onnx_op("", "MaxPool")
def max_pool(node: Node, b: Builder) -> list[Tensor]:
    x, fields, column_major = node.input(0), _pool_fields(node), node.flag("storage_order")
    values = b.op(nn.MaxPoolOp, x, **fields)
    if not node.wants(1):
        return [values]
    (batch, channels, *spatial), places = x.shape, b.op(nn.ArgMaxPoolOp, x, **fields)
    area = product(spatial)
    if column_major:
        numbers = b.iota(area).reshape(*reversed(spatial))
        places = numbers.transpose(*reversed(range(numbers.rank))).reshape(area).take(places)
    planes = b.iota(batch * channels).reshape(batch, channels, *[1] * len(spatial))
    return [values, planes * area + places]


def _pool_fields(node: Node) -> dict[str, object]:
    kernel = node.integers("kernel_shape")
    windows = window_fields(_windows(node, kernel))
    return {"kernel": kernel, "ceil_mode": node.flag("ceil_mode"), **windows}


@onnx_op("", "GlobalAveragePool")
def global_average_pool(node: Node, b: Builder) -> Tensor:
    x = node.input(0)
    return mean(x.widened(), range(2, x.rank)).astype(x.element)


@onnx_op("", "GlobalMaxPool")
def global_max_pool(node: Node, b: Builder) -> Tensor:
    x = node.input(0)
    return x.reduce("max", range(2, x.rank), keep=True)


@onnx_op("", "LpPool", "GlobalLpPool")
def lp_pool(node: Node, b: Builder) -> Tensor:
    if (p := node.integer("p", 2)) < 1:
        raise CompileError(f"p must be positive, found {p}")

    def total(x: Tensor) -> Tensor:
        if node.op_type == "GlobalLpPool":
            return x.reduce("sum", range(2, x.rank), keep=True)
        kernel, ceil_mode = node.integers("kernel_shape"), node.flag("ceil_mode")
        # With what `ceil_mode` adds as padding too, every mean is over the whole kernel.
        axes = zip(_windows(node, kernel), x.shape[2:], strict=True)
        windows = [w.covering(length) if ceil_mode else w for w, length in axes]
        means = b.op(nn.AveragePoolOp, x, count_pads=True, kernel=kernel, **window_fields(windows))
        return means * product(kernel)

    return lp_norm(node.input(0), p, total)


@onnx_op("", "Col2Im")
def columns_to_image(node: Node, b: Builder) -> Tensor:
    image, block = sizes_in(node.input(1), "image_shape"), sizes_in(node.input(2), "block_shape")
    return col2im(node.input(0), image, _stated_windows(node, block))


def _windows(node: Node, kernel: Sequence[Size]) -> list[Window]:
    """`SAME` pads so that there is a window for every `stride` elements."""
    windows = _explicit_windows(node, kernel)
    if not _auto_pad(node).startswith("SAME"):
        return windows
    return [
        _centred(node, w, maximum(w.span(ceildiv(length, w.stride)) - length, 0))
        for w, length in zip(windows, _spatial_shape(node), strict=True)
    ]


def _centred(node: Node, window: Window, total: Size) -> Window:
    """With `total` padding in all. An odd one goes before, unless `SAME_UPPER`."""
    shared = maximum(total, 0)
    before = shared // 2 if _auto_pad(node) == "SAME_UPPER" else shared - shared // 2
    return replace(window, before=before, after=total - before)


def _explicit_windows(node: Node, kernel: Sequence[Size]) -> list[Window]:
    rank = len(_spatial_shape(node))
    if len(kernel) != rank:
        raise ShapeError(f"the input has {rank} spatial axes, but the kernel has {len(kernel)}")
    windows = _stated_windows(node, kernel)
    if _auto_pad(node) != "NOTSET" and any(w.before != 0 or w.after != 0 for w in windows):
        raise CompileError(f"pads cannot be combined with auto_pad {_auto_pad(node)}")
    return windows


def _stated_windows(node: Node, kernel: Sequence[Size]) -> list[Window]:
    rank = len(kernel)
    strides = _per_axis(node, "strides", rank, default=1, least=1)
    dilations = _per_axis(node, "dilations", rank, default=1, least=1)
    pads = _per_axis(node, "pads", 2 * rank, default=0, least=0)
    return list(map(Window, kernel, strides, dilations, pads[:rank], pads[rank:]))


def _auto_pad(node: Node) -> str:
    return node.choice("auto_pad", "NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID", "") or "NOTSET"


def _spatial_shape(node: Node) -> Shape:
    x = node.input(0)
    if x.rank < 3:
        raise ShapeError(f"the input must have a spatial axis, found rank {x.rank}")
    return x.shape[2:]


def _per_axis(node: Node, name: str, count: int, default: int, least: int) -> list[int]:
    values = node.integers(name, []) or [default] * count
    if (is_low := any(value < least for value in values)) or len(values) != count:
        # The count depends on the input's rank.
        kind = CompileError if is_low else ShapeError
        raise kind(f"{name} must be {count} numbers of at least {least}, found {values}")
    return values
