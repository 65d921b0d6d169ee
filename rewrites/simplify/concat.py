"""Concatenations with fewer pieces, and slices that reach past them."""

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.builder.builder import needs_groups
from rnnc.dialects.shape_rules import Shape, static_shape
from rnnc.dialects.symbolic import Size, at_least, ceildiv, clamp
from rnnc.rewrites.patterns import rule


@rule
def flatten_pieces(op: prim.ConcatOp, b: Builder) -> Tensor | None:
    """concat(x, concat(y, z), empty) -> concat(x, y, z), and concat(x) -> x"""
    axis, pieces = op.axis.value.data, list[Tensor]()

    def is_static(concat: prim.ConcatOp) -> bool:
        return isinstance(b.shapes.shape(concat.result)[axis], int)

    # The last of a static chain takes all its pieces at once. One by one would be quadratic.
    if (outer := _taken_by(op)) is not None and is_static(outer):
        return None
    pending, takes_all = [*reversed(op.inputs)], is_static(op)
    while pending:
        inner = (value := pending.pop()).owner
        if isinstance(inner, prim.ConcatOp) and (x := _taken_by(inner)) and (takes_all or x is op):
            pending += reversed(inner.inputs)
        elif b.shapes.shape(value)[axis] != 0:
            pieces.append(b.tensor(value))
    is_flat = len(pieces) > 1 and [piece.value for piece in pieces] == list(op.inputs)
    if is_flat or needs_groups(pieces, axis):
        return None
    return b.concat(pieces or [b.tensor(op.inputs[0])], axis)


def _taken_by(op: prim.ConcatOp) -> prim.ConcatOp | None:
    """The concat along the same axis that is the only use of `op`."""
    user = op.result.get_user_of_unique_use()
    return user if isinstance(user, prim.ConcatOp) and user.axis == op.axis else None


@rule
def join_adjacent_slices(op: prim.ConcatOp, b: Builder) -> Tensor | None:
    """concat(.., x[i:j], x[j:k], ..) -> concat(.., x[i:k], ..)"""
    axis, pieces = op.axis.value.data, list[Tensor]()
    for x in map(b.tensor, op.inputs):
        if pieces and (joined := _joined(pieces[-1], x, axis)) is not None:
            pieces[-1] = joined
        else:
            pieces.append(x)
    return b.concat(pieces, axis) if len(pieces) < len(op.inputs) else None


def _joined(first: Tensor, second: Tensor, axis: int) -> Tensor | None:
    b, left, right = first.builder, first.value.owner, second.value.owner
    if not (isinstance(left, prim.SliceOp) and isinstance(right, prim.SliceOp)):
        return None
    ranges, following = left.ranges(b.shapes), right.ranges(b.shapes)
    (start, count, step), more = ranges[axis], following[axis][1]
    adjacent = following == _with(ranges, axis, (start + count * step, more, step))
    if left.input is not right.input or not adjacent:
        return None
    return b.tensor(left.input).slice(_with(ranges, axis, (start, count + more, step)))


@rule
def slice_of_one_piece(op: prim.SliceOp, b: Builder) -> Tensor | None:
    """slice(concat(.., x, ..)) -> slice(x), if it reads no other piece"""
    concat = op.input.owner
    if not isinstance(concat, prim.ConcatOp):
        return None
    axis, ranges = concat.axis.value.data, op.ranges(b.shapes)
    start, count, step = ranges[axis]
    ends = (start, start + (count - 1) * step)
    for piece, low, high in _spans(concat, b):
        if all(at_least(end, low) and at_least(high - 1, end) for end in ends):
            return piece.slice(_with(ranges, axis, (start - low, count, step)))
    return None


@rule
def slice_each_piece(op: prim.SliceOp, b: Builder) -> Tensor | None:
    """slice(concat(x, y)) -> concat(slice(x), slice(y))

    If nothing else reads the whole, or if the slice would be copied into a concat anyway.
    """
    concat = op.input.owner
    if not isinstance(concat, prim.ConcatOp):
        return None
    is_copied = all(isinstance(use.operation, prim.ConcatOp) for use in op.result.uses)
    if not (op.input.has_one_use() or is_copied):
        return None
    axis, ranges, spans = concat.axis.value.data, op.ranges(b.shapes), _spans(concat, b)
    start, count, step = ranges[axis]
    sizes = static_shape([start, count, step, *(high for _, _, high in spans)])
    if sizes is None or not at_least(step, 1):
        return None
    pieces: list[Tensor] = []
    for piece, low, high in spans:
        first, stop = (clamp(ceildiv(end - start, step), 0, count) for end in (low, high))
        taken = (start + first * step - low, stop - first, step)
        pieces.append(piece.slice(_with(ranges, axis, taken if stop != first else (0, 0, 1))))
    return b.concat(pieces, axis)


def _spans(op: prim.ConcatOp, b: Builder) -> list[tuple[Tensor, Size, Size]]:
    """Each piece, with the index at which it starts and the one at which the next does."""
    spans = zip(op.inputs, op.spans(b.shapes), strict=True)
    return [(b.tensor(value), start, start + count) for value, (start, count) in spans]


def _with(ranges: list[Shape], axis: int, changed: Shape) -> list[Shape]:
    return [*ranges[:axis], changed, *ranges[axis + 1 :]]
