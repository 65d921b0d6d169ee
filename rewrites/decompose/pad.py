"""`nn.pad` as a crop with a border on each side, and `nn.shape`."""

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
    if op.pads is None:
        parts = [_Parts(a.start, a.head, a.kept, a.tail) for a in op.padded_axes(b.shapes) or ()]
    else:
        parts = _run_time_parts(op, b.tensor(op.pads), b)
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


def _run_time_parts(op: PadOp, pads: Tensor, b: Builder) -> list[_Parts]:
    """The arithmetic of `PaddedAxis` on tensors, so that each unknown part is one short symbol."""
    shape = b.shapes.shape(op.input)
    pairs = pads if pads.rank == 2 else pads.reshape(2, pads.shape[0] // 2).transpose(1, 0)
    widths = op.padded_axes(b.shapes)
    if op.axes is not None:
        zeros = b.full([len(shape), 2], 0, pads.element)
        pairs = b.op(prim.ScatterOp, zeros, b.tensor(op.axes), pairs)
    if widths is None:
        items = pairs.items()
        widths = list(map(PaddedAxis, shape, items[::2], items[1::2]))

        def require(margins: Size, message: str, *details: Size) -> None:
            b.require(margins, f"{op.name}: {message}", *details)

        # The op's rule could not tell these widths.
        require_paddable(require, widths, op.mode.data)
    before, after = (pairs[:, side].astype(i64) for side in (0, 1))
    total = b.sizes(shape) + before + after
    starts, heads, tails = (
        b.maximum(amounts, 0).items()
        for amounts in (-before, b.minimum(before, total), b.minimum(after, total))
    )
    return [
        _Parts(start, head, axis.total - head - tail, tail)
        for axis, start, head, tail in zip(widths, starts, heads, tails, strict=True)
    ]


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
