"""An op that cannot be streamed whole, as ops that can. Each rewrite holds for any sequence."""

from dataclasses import replace

from xdsl.ir import Operation

from rnnc.dialects import nn, prim
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.nn.pad import PaddedAxis
from rnnc.dialects.rnn.layer import LayerOp
from rnnc.dialects.shape_rules import static_shape
from rnnc.dialects.symbolic import Size, at_least, ceildiv, maximum, minimum
from rnnc.dialects.tensor_op import TensorOp
from rnnc.rewrites.decompose.registry import DECOMPOSITIONS
from rnnc.rewrites.streaming.gathered_windows import as_windows
from rnnc.rewrites.views.storage_order import viewed


def parts_of(op: Operation, axis: int, b: Builder) -> Tensors | None:
    """`axis` is where the first operand has time. The last resort is the op's decomposition."""
    match op:
        case nn.ConvOp():
            return _padded_conv(op, axis, b)
        case nn.ConvTransposeOp():
            return _padded_conv_transpose(op, axis, b)
        case nn.PadOp():
            return _pad_by_axes(op, axis, b)
        case prim.GatherOp() if axis == op.axis.value.data:
            return as_windows(op, b)
        case LayerOp() if _has_full_lengths(op, b):
            return b.rebuild(op, lengths=None)
        case TensorOp() if meaning := DECOMPOSITIONS.get(type(op)):
            return meaning.build(op, b)
        case _:
            return None


def _padded(x: Tensor, axis: int, before: Size, after: Size, **fields: object) -> Tensor:
    b = x.builder
    widths = [width if a == axis else 0 for width in (before, after) for a in range(x.rank)]
    if (static := static_shape(widths)) is None:
        fields["pads"] = b.sizes(widths)
    else:
        fields |= {"before": static[: x.rank], "after": static[x.rank :]}
    return b.op(nn.PadOp, x, **fields).named(f"{x.value.name_hint or 'frames'}.padded")


def _padded_conv(op: nn.ConvOp, axis: int, b: Builder) -> Tensors | None:
    """conv(x, pads = p) -> conv(pad(x, p))"""
    windows = op.windows(b.shapes)
    if axis < 2 or (window := windows[axis - 2]).before == window.after == 0:
        return None
    windows[axis - 2] = replace(window, before=0, after=0)
    x = _padded(b.tensor(op.input), axis, window.before, window.after)
    return b.rebuild(op, input=x, **nn.window_fields(windows))


def missing_frames(window: nn.Window) -> tuple[Size, Size]:
    """How many frames before and after the input of a transposed convolution reach its result."""
    reach = maximum(window.extent - 1, window.stride - 1)
    before = maximum((reach - window.before) // window.stride, 0)
    return before, maximum(ceildiv(window.extent - window.after, window.stride) - 1, 0)


def _padded_conv_transpose(op: nn.ConvTransposeOp, axis: int, b: Builder) -> Tensors | None:
    """conv_transpose(x, pads = p) -> conv_transpose(pad(x, q), pads = p + q * stride)"""
    windows = op.windows(b.shapes)
    if axis < 2 or static_shape(widths := missing_frames(w := windows[axis - 2])) in (None, (0, 0)):
        return None
    before, after = (w.before + widths[0] * w.stride, w.after + widths[1] * w.stride)
    windows[axis - 2] = replace(w, before=before, after=after)
    x = _padded(b.tensor(op.input), axis, *widths)
    return b.rebuild(op, input=x, **nn.window_fields(windows))


def _pad_by_axes(op: nn.PadOp, axis: int, b: Builder) -> Tensors | None:
    """pad(x) -> pad(pad(crop(x), time), the other axes)"""
    if (axes := op.padded_axes(b.shapes)) is None or is_plain_pad(op, axis, b):
        return None
    x, own, fields = b.tensor(op.input), axes[axis], {"mode": op.mode, "fill": op.fill}
    if _crops(op, own):
        x = x.narrow(axis, own.start, own.size + minimum(own.before, 0) + minimum(own.after, 0))
        own = replace(own, before=maximum(own.before, 0), after=maximum(own.after, 0))
    for position, widths in [(axis, own), *(pair for pair in enumerate(axes) if pair[0] != axis)]:
        if (widths.before, widths.after) != (0, 0):
            x = _padded(x, position, widths.before, widths.after, **fields)
    return [x]


def is_plain_pad(op: nn.PadOp, axis: int, b: Builder) -> bool:
    """Whether it pads only `axis`, and repeats no frames that it also crops."""
    axes = op.padded_axes(b.shapes) or []
    padded = [i for i, widths in enumerate(axes) if (widths.before, widths.after) != (0, 0)]
    return padded == [axis] and not _crops(op, axes[axis])


def _crops(op: nn.PadOp, widths: PaddedAxis) -> bool:
    return op.mode.data != "constant" and any(
        at_least(-1, n) for n in (widths.before, widths.after)
    )


def _has_full_lengths(op: LayerOp, b: Builder) -> bool:
    """Exporters give a layer the number of steps as the length of each row."""
    if op.lengths is None:
        return False
    source = viewed(op.lengths)
    while isinstance(source.owner, prim.ConvertOp):
        source = viewed(source.owner.input)
    known = b.shapes.elements(source)
    return known is not None and set(known.flat) == {b.shapes.shape(op.x)[0]}
