"""Where a tensor is written: straight where its user wants it, if that can be.

A result of the function, a row of a loop's output and a piece of a concatenation each have such a
*home*, and so has whatever they are a transpose, a reshape or a flip of. A tensor that a kernel
reads for the last time, point by point, lies where that kernel writes.
"""

from itertools import islice
from typing import TypeAlias

from xdsl.dialects import func
from xdsl.ir import Operation, SSAValue

from rnnc.dialects import kernel, prim
from rnnc.dialects.elements import element_type
from rnnc.dialects.layout import Layout, LayoutError, Leaf, compose_at
from rnnc.dialects.layout.views import common_leaves, view_through
from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.symbolic import Size, at_least, product
from rnnc.lowering.bufferize.bufferizer import Bufferizer
from rnnc.lowering.launch import Access

Homes: TypeAlias = dict[SSAValue, Access]
"""The home of a value, and of the views between it and the user that wants it there."""

_REACH = 32
"""A home is sought through this many views and concatenations. A longer chain costs a copy."""
_MOST_READERS = 4
"""A tensor with more is never overwritten, which bounds the search for its last one."""


def destination(b: Bufferizer, value: SSAValue, reach: int = _REACH) -> Access:
    """The home of `value`, or else new room for it."""
    if value not in b.reserved:
        b.reserved |= _homes(b, value, reach) or {
            value: b.allocate(b.shape(value), element_type(value), value.name_hint)
        }
    return b.reserved[value]


def _homes(b: Bufferizer, value: SSAValue, reach: int) -> Homes:
    for use in value.uses if reach else ():
        user = use.operation
        if not isinstance(value.owner, Operation) or user.parent is not value.owner.parent:
            continue
        home, views = None, Homes()
        try:
            if (user, use.index) in b.wanted:
                home = b.wanted[user, use.index]()
            elif isinstance(user, prim.ConcatOp) and b.store_of(user.result) is None:
                home = _in_concat(b, user, use.index, reach - 1)
            elif isinstance(user, prim.ViewOp):
                home, views = _through_view(b, user, reach - 1)
            elif isinstance(user, kernel.FusedOp) and value is _overwritten_by(b, user):
                home = destination(b, user.outputs[0], reach - 1)
                home = home if home.layout == Layout.row_major(home.shape) else None
        except LayoutError:
            continue
        # Sizes that are equal only once a later check has passed are not equal yet.
        if home is not None and home.shape == b.shape(value):
            return views | {value: home}
    return {}


def _overwritten_by(b: Bufferizer, op: kernel.FusedOp) -> SSAValue | None:
    """An operand whose room `op` can write, so that the two take the cache of one.

    Not in a region, where the result's home may hold a state until `op` runs.
    """
    result, *others = op.outputs
    if others or not isinstance(op.parent_op(), func.FuncOp):
        return None
    for value in kernel.element_operands(op.term_kinds, op.inputs):
        is_alike = value.type == result.type and b.shape(value) == b.shape(result)
        if is_alike and isinstance(value.owner, kernel.FusedOp):
            readers = [use.operation for use in islice(value.uses, _MOST_READERS + 1)]
            kernels = (
                x for x in readers if isinstance(x, kernel.FusedOp) and x.parent is op.parent
            )
            earlier = [x for x in kernels if b.positions[x] < b.positions[op]]
            if len(earlier) + 1 == len(readers) <= _MOST_READERS:
                return value
    return None


def _in_concat(b: Bufferizer, op: prim.ConcatOp, index: int, reach: int) -> Access | None:
    axis, shape = op.axis.value.data, b.shape(op.result)
    if op not in b.concats:
        spans = op.spans(b.shapes)
        b.concats[op] = spans, list(dict.fromkeys(count for _, count in spans))
    spans, counts = b.concats[op]
    if not b.is_settled([*counts, *shape[:axis], *shape[axis + 1 :]]):
        return None
    return destination(b, op.result, reach).part(axis, *spans[index])


def _through_view(b: Bufferizer, op: prim.ViewOp, reach: int) -> tuple[Access | None, Homes]:
    shape = b.shape(op.input)
    if product(shape) != product(b.shape(op.result)) or not b.is_settled(b.shape(op.result)):
        return None, {}
    view, offset = view_through(op, Layout.row_major(shape), b.shapes)
    flipped = sum((extent - 1) * -step for extent, step in view.leaves if at_least(-1, step))
    if offset != flipped or not (views := _homes(b, op.result, reach)):
        return None, {}
    layout, start = _undo(view, views[op.result].layout, shape)
    last = next((mode for mode in reversed(layout.modes) if mode.size != 1), None)
    # Other readers would pay for the scattered elements.
    if last is not None and last.leaves[0][1] != 1 and not op.input.has_one_use():
        return None, {}
    return views[op.result].through(layout, start), views


def _undo(view: Layout, home: Layout, shape: Shape) -> tuple[Layout, Size]:
    """The layout and the offset of a tensor of `shape` whose `view` has the layout `home`."""
    leaves: dict[Size, Leaf] = {}
    start: Size = 0
    for modes in zip(view.modes, home.modes, strict=True):
        seen, placed = common_leaves(modes, modes[0].size)
        for (extent, position), leaf in zip(seen.leaves, placed.leaves, strict=True):
            if at_least(-1, position):
                start += (extent - 1) * leaf[1]
                position, leaf = -position, (extent, -leaf[1])
            if extent != 1 and leaves.setdefault(position, leaf) is not leaf:
                raise LayoutError(f"{view} repeats elements")
    in_order: list[Leaf] = []
    while leaves:
        if (leaf := leaves.pop(product(extent for extent, _ in in_order), None)) is None:
            raise LayoutError(f"{view} is no permutation")
        in_order.append(leaf)
    if not shape:
        return Layout((), ()), start
    return compose_at(Layout.of_leaves(in_order), Layout.row_major(shape), 0)[0], start
