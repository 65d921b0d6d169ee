"""`nn.pad` as a crop with a border on each side, and `nn.shape`."""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import i64

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.nn.pad import PaddedAxis, PadOp, require_paddable
from rnnc.dialects.nn.shape import ShapeOp
from rnnc.dialects.symbolic import Size, maximum, minimum
from rnnc.rewrites.decompose.registry import decomposition


class _Parts(NamedTuple):
    """As in `PaddedAxis`."""

    start: Size
    head: Size
    kept: Size
    tail: Size


@decomposition
def pad(op: PadOp, b: Builder) -> Tensor:
    """Only the borders are gathered, and `simplify` makes slices of those that are static."""
    axes = op.padded_axes(b.shapes)
    pairs = None if op.pads is None else _pairs(op, b.tensor(op.pads), b)
    if axes is None:
        items = () if pairs is None else pairs.items()
        axes = list(map(PaddedAxis, b.shapes.shape(op.input), items[::2], items[1::2]))

    def require(margins: Size | Sequence[Size], message: str, *details: Size) -> None:
        b.require(margins, f"{op.name}: {message}", *details)

    # Where the op's own checks came first, these are implied and go away.
    require_paddable(require, axes, op.mode.data)
    if pairs is not None and op.mode.data != "constant":
        return _gathered(b.tensor(op.input), op.mode.data, axes, pairs)
    parts = (
        [_Parts(axis.start, axis.head, axis.kept, axis.tail) for axis in axes]
        if pairs is None
        else _run_time_parts(axes, pairs, b)
    )
    x = b.tensor(op.input).slice([(part.start, part.kept, 1) for part in parts])

    def border(x: Tensor, axis: int, first: Size, count: Size) -> Tensor:
        """What lies at `count` positions from `first` on, if `x` starts at 0."""
        shape = (*x.shape[:axis], count, *x.shape[axis + 1 :])
        if op.mode.data == "constant":
            fill = b.constant(0, x.element) if op.fill is None else b.tensor(op.fill).transpose()
            return fill.broadcast_to(shape)
        # With nothing to read the result is empty, and no index would be in range.
        positions = b.iota(count * minimum(x.shape[axis], 1)) + first
        indices = _folded_back(b, op.mode.data, positions, x.shape[axis])
        return x.take(indices, axis).reshape(*shape)

    for axis, part in enumerate(parts):
        head = [border(x, axis, -part.head, part.head)] if part.head != 0 else []
        tail = [border(x, axis, part.kept, part.tail)] if part.tail != 0 else []
        x = b.concat([*head, x, *tail], axis)
    return x


def _pairs(op: PadOp, pads: Tensor, b: Builder) -> Tensor:
    """The widths before and after, as a row for each axis."""
    pairs = pads if pads.rank == 2 else pads.reshape(2, pads.shape[0] // 2).transpose(1, 0)
    if op.axes is None:
        return pairs
    zeros = b.full([b.tensor(op.input).rank, 2], 0, pads.element)
    return b.op(prim.ScatterOp, zeros, b.tensor(op.axes), pairs)


def _run_time_parts(axes: Sequence[PaddedAxis], pairs: Tensor, b: Builder) -> list[_Parts]:
    """The arithmetic of `PaddedAxis` on tensors, so that each unknown part is one short symbol."""
    before, after = (pairs[:, side].astype(i64) for side in (0, 1))
    total = b.sizes([axis.size for axis in axes]) + before + after
    starts, heads, tails = (
        b.maximum(amounts, 0).items()
        for amounts in (-before, b.minimum(before, total), b.minimum(after, total))
    )
    return [
        _Parts(start, head, axis.total - head - tail, tail)
        for axis, start, head, tail in zip(axes, starts, heads, tails, strict=True)
    ]


def _gathered(x: Tensor, mode: str, axes: Sequence[PaddedAxis], pairs: Tensor) -> Tensor:
    """One gather for each axis. A crop and two borders of unknown widths take far more code."""
    b, sizes = x.builder, x.builder.sizes(x.shape)
    before, after = (pairs[:, side].astype(i64) for side in (0, 1))
    kept = sizes + b.minimum(before, 0) + b.minimum(after, 0)
    # With nothing to read the result is empty, and no index would be in range.
    counts = b.where(kept > 0, sizes + before + after, 0)
    for position, (axis, count) in enumerate(zip(axes, counts.items(), strict=True)):
        if (axis.before, axis.after) != (0, 0):
            places = b.iota(count) - maximum(axis.before, 0)
            x = x.take(_folded_back(b, mode, places, kept.items()[position]) + axis.start, position)
    return x.reshape(*(axis.total for axis in axes))


def _folded_back(b: Builder, mode: str, positions: Tensor, count: Size) -> Tensor:
    """Which of `count` elements is found at each position, counted from the first of them."""

    def modulo(x: Tensor, period: Size) -> Tensor:
        return b.elementwise(prim.RemOp, b.elementwise(prim.RemOp, x, period) + period, period)

    last = count - 1
    if mode == "edge":
        return b.clip(positions, 0, last)
    if mode == "wrap":
        return modulo(positions, count)
    return abs(modulo(positions + last, maximum(2 * last, 1)) - last)


@decomposition
def shape(op: ShapeOp, b: Builder) -> Tensor:
    return b.sizes(op.selected_sizes(b.shapes))
