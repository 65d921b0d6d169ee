"""Pads that are static, merged, part of a convolution, or no pads at all."""

from dataclasses import replace

from xdsl.ir import SSAValue

from rnnc.dialects import nn
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.nn.pad import PadOp
from rnnc.dialects.shape_rules import SIZE_LIMIT, static_shape
from rnnc.dialects.symbolic import at_least
from rnnc.rewrites.folding import splat_value
from rnnc.rewrites.patterns import rule


@rule
def crop_as_slice(op: PadOp, b: Builder) -> Tensor | None:
    """pad(x) -> slice(x), if no width is positive; and so -> x, if all are 0"""
    axes = op.padded_axes(b.shapes)
    if axes is None or not all(
        at_least(0, axis.before) and at_least(0, axis.after) for axis in axes
    ):
        return None
    return b.tensor(op.input).slice([(-axis.before, axis.total, 1) for axis in axes])


@rule
def make_static(op: PadOp, b: Builder) -> list[Tensor] | None:
    """pad(x, pads, axes) -> pad(x, before, after), once the widths are known"""
    axes = op.padded_axes(b.shapes)
    if op.pads is None or axes is None:
        return None
    before, after = static_shape([a.before for a in axes]), static_shape([a.after for a in axes])
    if before is None or after is None:
        return None
    return b.rebuild(op, pads=None, axes=None, before=before, after=after)


@rule
def drop_known_axes(op: PadOp, b: Builder) -> list[Tensor] | None:
    """pad(x, pads, axes) -> pad(x, pads for every axis), which keeps its shape when decomposed"""
    axes = op.padded_axes(b.shapes)
    if op.axes is None or axes is None:
        return None
    pads = b.sizes([*(axis.before for axis in axes), *(axis.after for axis in axes)])
    return b.rebuild(op, pads=pads, axes=None)


@rule
def drop_needless_fill(op: PadOp, b: Builder) -> list[Tensor] | None:
    """pad(x, fill = 0) -> pad(x), and so for any fill that the mode does not use"""
    if op.fill is None or (op.mode.data == "constant" and not _is_zero(op.fill, b)):
        return None
    return b.rebuild(op, fill=None)


def _is_zero(value: SSAValue, b: Builder) -> bool:
    splat = splat_value(b.tensor(value))
    return splat is not None and not any(splat.tobytes())


def _static_widths(op: PadOp) -> list[tuple[int, int]] | None:
    if op.before is None or op.after is None:
        return None
    return list(zip(op.before.get_values(), op.after.get_values(), strict=True))


def _adds_up(mode: str, first: tuple[int, int], second: tuple[int, int]) -> bool:
    """Whether padding an axis twice is the same as padding it once by the sums."""
    if first == (0, 0) or second == (0, 0):
        return True
    if mode == "constant":
        # The sum would bring back what the first cropped, where the second fills.
        return all(a >= 0 or b <= 0 for a, b in zip(first, second, strict=True))
    # A second reflection or wrap has another period.
    return mode == "edge" and min(*first, *second) >= 0


@rule
def merge_pads(op: PadOp, b: Builder) -> list[Tensor] | None:
    """pad(pad(x, p), q) -> pad(x, p + q), where the result is the same"""
    inner = op.input.owner
    if not isinstance(inner, PadOp) or inner.mode != op.mode or inner.fill is not op.fill:
        return None
    first, second = _static_widths(inner), _static_widths(op)
    if first is None or second is None:
        return None
    pairs = list(zip(first, second, strict=True))
    before, after = ([p[side] + q[side] for p, q in pairs] for side in (0, 1))
    if not all(_adds_up(op.mode.data, p, q) for p, q in pairs):
        return None
    if any(abs(width) >= SIZE_LIMIT for width in before + after):
        return None
    return b.rebuild(op, input=inner.input, before=before, after=after)


@rule
def pad_in_convolution(op: nn.ConvOp, b: Builder) -> list[Tensor] | None:
    """conv(pad(x, p), pads = q) -> conv(x, pads = p + q), for zeros added to spatial axes"""
    pad = op.input.owner
    if not isinstance(pad, PadOp) or pad.mode.data != "constant" or pad.fill is not None:
        return None
    axes = pad.padded_axes(b.shapes)
    if axes is None or any((axis.before, axis.after) != (0, 0) for axis in axes[:2]):
        return None
    if not all(at_least(axis.before, 0) and at_least(axis.after, 0) for axis in axes):
        return None
    windows = [
        replace(window, before=window.before + axis.before, after=window.after + axis.after)
        for window, axis in zip(op.windows(b.shapes), axes[2:], strict=True)
    ]
    return b.rebuild(op, input=pad.input, **nn.window_fields(windows))
