"""Bufferization of `prim.argsort`: a heap sort, which needs no room but its result.

If only the first entries of each row are read, as by a top-k, the heap holds only those.
"""

from functools import partial

from xdsl.dialects.builtin import i64
from xdsl.ir import Operation

from rnnc.dialects import prim
from rnnc.dialects.layout import Layout, LayoutError
from rnnc.dialects.layout.views import view_through
from rnnc.dialects.symbolic import Size, at_least, clamp, exact_quotient, maximum, product
from rnnc.lowering.bufferize.bufferizer import Bufferizer, lower
from rnnc.lowering.elementwise.expansions import emit_sorts_before
from rnnc.lowering.emitter import INDEX, Emitter, Value

_SKIPPED = 32
"""How many keys are tested at once for one that belongs in the heap."""


def _sort_row(
    e: Emitter, op: prim.ArgsortOp, keys: Value, order: Value, count: Value, kept: Value | None
) -> None:
    """With `kept`, only so many entries of `order` are written, and at least one."""

    before = partial(emit_sorts_before, e, op)

    def index_at(place: Value | int) -> Value:
        return e.convert("index_cast", e.load(order, place), INDEX)

    def precedes(first: Value, second: Value) -> Value:
        """Of two places in `order`. Ties go by position, which makes the sort stable."""
        i, j = index_at(first), index_at(second)
        a, b = e.load(keys, i), e.load(keys, j)
        return before(a, b) | (~before(b, a) & (i < j))

    def swap(first: Value, second: Value) -> None:
        a, b = e.load(order, first), e.load(order, second)
        e.store(b, order, first)
        e.store(a, order, second)

    def sift_down(root: Value, end: Value) -> None:
        def step(parent: Value) -> list[Value]:
            left = parent * 2 + 1
            right = e.min(left + 1, end - 1)
            child = e.select(precedes(left, right), right, left)
            sinks = precedes(parent, child)
            with e.when(sinks):
                swap(parent, child)
            return [e.select(sinks, child, end)]

        def has_child(parent: Value) -> Value:
            return parent * 2 + 1 < end

        e.loop_while(has_child, step, [root])

    def admit_the_others(kept: Value) -> None:
        """The root is the last of those that are kept, and a later key must beat it."""
        with e.each(count, start=kept, step=_SKIPPED, name="block") as block:
            stop = e.min(block + _SKIPPED, count)

            def has_candidate() -> list[Value]:
                found = before(
                    e.load(keys, block, _SKIPPED), e.load(keys, index_at(0), _SKIPPED, 0)
                )
                return [e.reduce("or", found)]

            (is_worth,) = e.branch(stop - block < _SKIPPED, lambda: [block < stop], has_candidate)
            with (
                e.when(is_worth),
                e.each(stop, start=block, name="position") as position,
                e.when(before(e.load(keys, position), e.load(keys, index_at(0)))),
            ):
                e.store(e.convert("index_cast", position, i64), order, 0)
                sift_down(e.constant(0), kept)

    size = count if kept is None else kept
    with e.each(size, name="position") as position:
        e.store(e.convert("index_cast", position, i64), order, position)
    with e.each(size, name="built") as built:
        sift_down(size - 1 - built, size)
    if kept is not None:
        admit_the_others(kept)
    with e.each(size, start=1, name="taken") as taken:
        swap(e.constant(0), size - taken)
        sift_down(e.constant(0), size - taken)


def _entries_read(user: Operation, b: Bufferizer, shape: tuple[Size, ...]) -> Size | None:
    """How many entries of each row `user` needs, if it is a view that takes the first few."""
    if not isinstance(user, prim.ViewOp):
        return None
    try:
        layout, offset = view_through(user, Layout.row_major(shape), b.shapes)
    except LayoutError:
        return None
    along = [leaf for leaf in layout.leaves if exact_quotient(leaf[1], shape[-1]) is None]
    if not at_least(offset, 0) or not all(at_least(stride, 0) for _, stride in along):
        return None
    return offset + 1 + sum((extent - 1) * stride for extent, stride in along)


@lower.register
def argsort(op: prim.ArgsortOp, b: Bufferizer) -> None:
    e, shape = b.e, b.shape(op.input)
    keys, count = b.dense_buffer(b.places[op.input]), b.sizes(shape[-1])
    result = b.places[op.result] = b.allocate(shape, i64, op.result.name_hint)
    read = [_entries_read(use.operation, b, shape) for use in op.result.uses]
    kept = None
    if None not in read and shape[-1] != 0:
        most = clamp(maximum(1, *filter(None, read)), 0, shape[-1])
        kept = b.sizes(most) if b.is_settled([most]) and not at_least(most, shape[-1]) else None
    with e.each(b.sizes(product(shape[:-1])), name="row") as row:
        start = row * count
        _sort_row(e, op, e.advance(keys, start), e.advance(result.buffer, start), count, kept)
