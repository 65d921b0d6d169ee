"""Finds the ops by which a loop's body updates a state, as in `out[i] = h` or `out = [*out, h]`.

They lie on the way from the body's argument to its next value, along which each tensor is mostly
the one before it. `stores.py` carries them out in place.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import cast

from xdsl.dialects import scf
from xdsl.ir import Block, BlockArgument, Operation, OpResult, SSAValue, Use
from xdsl.rewriter import InsertPoint, Rewriter

from rnnc.dialects import prim
from rnnc.dialects.layout import Layout
from rnnc.dialects.layout.views import view_through
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.symbolic import differ
from rnnc.rewrites.views.storage_order import viewed
from rnnc.support.regions import read_by

Loop = prim.ScanOp | prim.WhileOp


def updates_of(state: BlockArgument, shapes: ShapeAnalysis) -> list[OpResult]:
    """The results of the updates of `state`, and of the branches and loops that it passes.

    Moves the ops that read a tensor in front of its update, where they can go.
    """
    steps = list(_steps(state))
    writes = [x for x, _ in steps if isinstance(x.op, prim.ScatterOp | prim.ConcatOp)]
    if not writes or not shapes.shape(state) or any(_slides(x, state, shapes) for x in writes):
        return []
    for result, source in reversed(steps):
        _read_first(viewed(source), result.op)
    return [result for result, _ in steps]


def with_views(value: SSAValue) -> Iterator[SSAValue]:
    """`value`, and all that are views of it."""
    pending = [value]
    while pending:
        yield (value := pending.pop())
        users = (use.operation for use in value.uses)
        pending += [user.result for user in users if isinstance(user, prim.ViewOp)]


def readers(value: SSAValue, block: Block) -> list[Operation]:
    """The ops of `block` that read the elements of `value`, themselves or in their regions."""
    users = (use.operation for use in value.uses if not isinstance(use.operation, prim.DimOp))
    return [op for op in map(block.find_ancestor_op_in_block, users) if op is not None]


def _next_value(state: BlockArgument) -> SSAValue:
    first = isinstance(state.block.parent_op(), prim.WhileOp)
    return cast(Operation, state.block.last_op).operands[first + state.index]


def _successor(use: Use) -> SSAValue | None:
    """The tensor that carries on the one that is used."""
    match op := use.operation:
        case prim.ViewOp() | prim.ConcatOp():
            return op.result
        case prim.ScatterOp() if use.index == 0:
            return op.result
        case scf.YieldOp():
            return cast(Operation, op.parent_op()).results[use.index]
        case prim.ScanOp() | prim.WhileOp():
            position = use.index - isinstance(op, prim.WhileOp)
            return op.outputs[position] if 0 <= position < len(op.states) else None
        case _:
            return None


def _steps(state: BlockArgument) -> Iterator[tuple[OpResult, SSAValue]]:
    """Each tensor on the way that is no view, and what it is made from; the last first."""
    sources = defaultdict[SSAValue, list[SSAValue]](list)
    pending: list[SSAValue] = [state]
    while pending:
        value = pending.pop()
        for successor in filter(None, map(_successor, value.uses)):
            pending += [] if successor in sources else [successor]
            sources[successor].append(value)
    pending = [_next_value(state)]
    while pending:
        result = viewed(pending.pop())
        if not isinstance(result, OpResult) or not (found := sources.pop(result, None)):
            continue
        if isinstance(result.op, prim.ConcatOp):
            # The tensor that gives the most pieces, or else a whole one.
            roots = [viewed(piece) for piece in found]
            found = [max(found, key=lambda x: (roots.count(viewed(x)), x in roots))]
        yield from ((result, source) for source in found)
        if isinstance(result.op, Loop):
            yield from _steps(result.op.body.block.args[result.index])
        pending += found


def _slides(result: OpResult, state: SSAValue, shapes: ShapeAnalysis) -> bool:
    """Whether `result` moves on a window of fixed length, which plain copies serve better."""
    op, shape = result.op, shapes.shape(state)
    if not isinstance(op, prim.ConcatOp) or len(shapes.shape(result)) != len(shape):
        return False
    axis, dense = op.axis.value.data, Layout.row_major(shape)
    if shape != shapes.shape(_next_value(cast(BlockArgument, state))):
        return False
    moves = [
        differ(view_through(piece.owner, dense, shapes)[1], start * dense[axis].leaves[0][1])
        for piece, (start, _) in zip(op.inputs, op.spans(shapes), strict=True)
        if isinstance(piece.owner, prim.ViewOp) and piece.owner.input is state
    ]
    return differ(shapes.shape(result)[axis], shape[axis]) or (bool(moves) and all(moves))


def _read_first(value: SSAValue, update: Operation) -> None:
    """Move the readers of `value` in front of `update`, and of the branches round it."""
    home = value.owner if isinstance(value.owner, Block) else value.owner.parent
    while (block := update.parent) is not None and home is not None and home.is_ancestor(block):
        for reader in [op for view in with_views(value) for op in readers(view, block)]:
            for op in _needed_for(reader, update):
                op.detach()
                Rewriter.insert_op(op, InsertPoint.before(update))
        update = cast(Operation, block.parent_op())


def _needed_for(reader: Operation, update: Operation) -> list[Operation]:
    """`reader` and the ops since `update` that it needs; nothing if it needs `update` too."""
    between, op = list[Operation](), update
    while op is not reader:
        following = op.next_op
        if following is None or following.next_op is None:
            return []
        op = following
        between.append(op)
    needed: set[Operation | Block] = {reader}
    for op in reversed(between):
        if op in needed or isinstance(op, prim.CheckOp):
            needed |= {op, *(value.owner for value in read_by(op))}
    return [] if update in needed else [op for op in between if op in needed]
