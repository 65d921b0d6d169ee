"""`nn.pad` as a crop with a border on each side, and `nn.shape`."""

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.nn.pad import PadOp
from rnnc.dialects.nn.shape import ShapeOp
from rnnc.dialects.symbolic import Size, maximum, minimum
from rnnc.rewrites.decompose.registry import decomposition


@decomposition
def pad(op: PadOp, b: Builder) -> Tensor:
    """Only the borders are gathered, and `simplify` makes slices of those that are static."""
    x, axes = b.tensor(op.input), op.padded_axes(b.shapes)
    x = x.slice([(axis.start, axis.kept, 1) for axis in axes])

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

    for position, axis in enumerate(axes):
        head = [border(x, position, -axis.head, axis.head)] if axis.head != 0 else []
        tail = [border(x, position, axis.kept, axis.tail)] if axis.tail != 0 else []
        x = b.concat([*head, x, *tail], position)
    # The three parts add up to the total, but only the total is a size that others can work with.
    return x.slice([(0, axis.total, 1) for axis in axes])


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
