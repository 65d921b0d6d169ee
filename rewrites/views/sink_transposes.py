"""Moves views out from between computations, where each would end a kernel.

Every computation is done in the order in which its main operand is stored, without axes of size 1,
and is transposed afterwards. The next one meets that transpose and does the same, until it cancels,
vanishes into an equation or leaves the block. One sweep in program order does it all.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, SSAValue
from xdsl.passes import ModulePass
from xdsl.traits import IsTerminator

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.symbolic import Size
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.loops.loop_body import LoopBody
from rnnc.rewrites.patterns import apply_patterns, rule
from rnnc.rewrites.simplify.views import slice_before_transpose
from rnnc.rewrites.views.axes import estimate, long_axes, reshape_groups
from rnnc.rewrites.views.equations import into_equation, into_result, split_merged_axes
from rnnc.rewrites.views.storage_order import (
    is_computed,
    is_constant,
    restored,
    storage_order,
    transposed,
    untransposed,
    viewed,
)


class _Claim(IntEnum):
    """How much an operand gains if an op is computed in its order."""

    NONE = 0
    CONTIGUOUS_READ = 1
    STORED_HERE = 2
    FUSION = 3
    EPILOGUE = 4


def _claim(x: Tensor, block: Block | None) -> _Claim:
    source, _ = untransposed(x)
    if is_computed(source.value, block):
        return _Claim.EPILOGUE if _follows_product(source.value, depth=4) else _Claim.FUSION
    if isinstance(source.value.owner, prim.BroadcastOp) or is_constant(x):
        return _Claim.NONE
    root = viewed(x.value)
    if is_computed(root, block) or isinstance(root.owner, prim.ConcatOp):
        return _Claim.STORED_HERE
    order = storage_order(x)
    return _Claim.CONTIGUOUS_READ if order and order[-1] != max(order) else _Claim.NONE


def _follows_product(value: SSAValue, depth: int) -> bool:
    owner = value.owner
    if isinstance(owner, prim.ElementwiseOp) and depth:
        return any(_follows_product(operand, depth - 1) for operand in owner.operands)
    return isinstance(owner, prim.ContractOp)


@rule
def drop_unit_axes_of_scan(op: prim.ScanOp, b: Builder) -> Tensors | None:
    """scan(s: 1xN, xs: Tx1xN) -> scan(s: N, xs: TxN)"""
    body = LoopBody(op)
    if not any(1 in b.shapes.shape(value) for value in (*body.block.args, *body.output_rows)):
        return None
    axes = {v: long_axes(b.shapes.shape(v)) for v in (*body.block.args, *body.output_rows)}

    def expanded(x: Tensor, like: SSAValue) -> Tensor:
        return restored(x, axes[like], len(b.shapes.shape(like)))

    def stacked_axes(row: SSAValue) -> list[int]:
        return [0, *(axis + 1 for axis in axes[row])]

    def step(states: Tensors, rows: Tensors) -> tuple[Tensors, Tensors]:
        arguments = zip(body.block.args, (*states, *rows), strict=True)
        results = body.copy(b, body.end.operands, {v: expanded(x, v) for v, x in arguments})
        likes = (*body.states, *body.output_rows)
        results = [transposed(x, axes[like]) for x, like in zip(results, likes, strict=True)]
        return results[: len(states)], results[len(states) :]

    states, outputs = b.scan(
        step,
        [transposed(b.tensor(x), axes[s]) for x, s in zip(op.states, body.states, strict=True)],
        [
            transposed(b.tensor(x), stacked_axes(r))
            for x, r in zip(op.inputs, body.rows, strict=True)
        ],
        op.step_count(b.shapes),
        bool(op.reverse.value.data),
    )
    return [
        *map(expanded, states, body.states),
        *(
            restored(y, stacked_axes(row), 1 + len(b.shapes.shape(row)))
            for y, row in zip(outputs, body.output_rows, strict=True)
        ),
    ]


@rule
def into_view(op: prim.TransposeOp, b: Builder) -> Tensor | None:
    """transpose(view(x)) -> view'(x), for a transpose, a broadcast or a reshape"""
    if not isinstance(op.input.owner, prim.TransposeOp | prim.BroadcastOp | prim.ReshapeOp):
        return None
    return transposed(b.tensor(op.input), op.axes.get_values())


@rule
def through_window(op: prim.WindowOp, b: Builder) -> Tensor | None:
    """window(transpose(x)) -> transpose(window(x))"""
    x, axes = untransposed(b.tensor(op.input))
    position = op.axis.value.data
    axis = axes[position]
    if x.value is op.input:
        return None
    if axis == prim.NEW_AXIS:
        if op.shape.data != (1, 1):
            return None
        return x.transpose(*axes[: position + 1], *axes[position:])
    shifted = [other + (other > axis) for other in axes]
    shifted.insert(position + 1, axis + 1)
    return b.rebuild(op, input=x, axis=axis)[0].transpose(*shifted)


@rule
def through_reshape(op: prim.ReshapeOp, b: Builder) -> Tensor | None:
    """reshape(transpose(x)) -> transpose(reshape(x))

    Axes that it joins, but that are stored apart, go where the longest of them is.
    """
    x, shape = b.tensor(op.input), b.shapes.shape(op.result)
    order, groups = storage_order(x), reshape_groups(x.shape, shape)
    if groups is None or b.shapes.requirements(op):
        return None
    groups.sort(key=lambda group: order.index(max(group[0], key=lambda a: estimate([x.shape[a]]))))
    old_order, new_order = ([axis for group in groups for axis in group[i]] for i in (0, 1))
    if old_order == list(range(x.rank)) and new_order == list(range(len(shape))):
        return None
    source = transposed(x, old_order)
    if isinstance(source.value.owner, prim.ReshapeOp):
        source = b.tensor(source.value.owner.input)
    return restored(source.reshape(*(shape[axis] for axis in new_order)), new_order, len(shape))


@rule
def through_elementwise(op: prim.ElementwiseOp, b: Builder) -> Tensor | None:
    """f(transpose(x), y) -> transpose(f(x, transpose'(y))), and likewise for a reshape of `x`"""
    operands, shape = [b.tensor(value) for value in op.operands], b.shapes.shape(op.result)
    main = max(operands, key=lambda x: _claim(x, op.parent))
    order = storage_order(main) if _claim(main, op.parent) else long_axes(main.shape)
    order = [axis for axis in order if shape[axis] != 1]
    arranged = [transposed(x, order) for x in operands]
    unshaped = _before_reshape(arranged, arranged[operands.index(main)], op.parent)
    if unshaped is None and order == list(range(len(shape))):
        return None
    result = b.op(type(op), *(unshaped or arranged), **op.own_properties())
    result.value.name_hint = op.result.name_hint
    if unshaped is not None:
        result = result.reshape(*(shape[axis] for axis in order))
    return restored(result, order, len(shape))


def _before_reshape(operands: Tensors, main: Tensor, block: Block | None) -> Tensors | None:
    """`operands` in the shape that `main` was computed in, if none needs a copy for that."""
    b, reshape = main.builder, main.value.owner
    if not isinstance(reshape, prim.ReshapeOp) or not is_computed(reshape.input, block):
        return None
    shape = b.shapes.shape(reshape.input)
    plans: list[tuple[Tensor, Sequence[Size]]] = []
    for x in operands:
        owner = x.value.owner
        if isinstance(owner, prim.BroadcastOp):
            sizes = _regrouped(b.shapes.shape(owner.input), x.shape, shape)
        else:
            sizes = (
                shape if isinstance(owner, prim.ReshapeOp) or viewed(x.value) is x.value else None
            )
        if sizes is None or x.shape != main.shape:
            return None
        plans.append((b.tensor(owner.input) if isinstance(owner, prim.ViewOp) else x, sizes))
    return [x.reshape(*sizes).broadcast_to(shape) for x, sizes in plans]


def _regrouped(small: Shape, full: Shape, target: Shape) -> list[Size] | None:
    """The shape that broadcasts to `target` as `small` does to `full`, which is its reshape."""
    sizes: list[Size] = [1] * len(target)
    groups = reshape_groups(full, target)
    for old, new in groups or ():
        if all(small[axis] == full[axis] for axis in old):
            for axis in new:
                sizes[axis] = target[axis]
        elif any(small[axis] != 1 for axis in old):
            return None
    return None if groups is None else sizes


@rule
def through_concat(op: prim.ConcatOp, b: Builder) -> Tensor | None:
    """concat(transpose(x), y) -> transpose(concat(x, transpose'(y)))"""
    pieces, axis = [b.tensor(value) for value in op.inputs], op.axis.value.data
    shape = b.shapes.shape(op.result)
    main = max(pieces, key=lambda x: _claim(x, op.parent))
    # A concat copies what is stored elsewhere, and may as well transpose it.
    follows = _claim(main, op.parent) >= _Claim.STORED_HERE and not _only_leaves(op.result)
    order = storage_order(main) if follows else long_axes(shape)
    order = [other for other in order if shape[other] != 1]
    if axis not in order:
        order = sorted([axis, *order]) if order == sorted(order) else [axis, *order]
    if order == list(range(len(shape))):
        return None
    joined = b.concat([transposed(x, order) for x in pieces], order.index(axis))
    return restored(joined, order, len(shape))


def _only_leaves(value: SSAValue) -> bool:
    """Whether `value` goes into nothing but results of its block, whose order is fixed."""
    return all(
        user.has_trait(IsTerminator)
        or (isinstance(user, prim.ViewOp | prim.ConcatOp) and _only_leaves(user.result))
        for user in (use.operation for use in value.uses)
    )


@rule
def through_reduce(op: prim.ReduceOp, b: Builder) -> Tensor | None:
    """sum(transpose(x), a) -> transpose(sum(x, a'))"""
    x, axes = b.tensor(op.input), op.axes.get_values()
    order = storage_order(x)
    if order == list(range(x.rank)):
        return None
    result = transposed(x, order).reduce(op.kind.data, [order.index(a) for a in axes if a in order])
    kept = [axis for axis in range(x.rank) if axis not in axes]
    return restored(result, [kept.index(axis) for axis in order if axis in kept], len(kept))


@dataclass(frozen=True)
class SinkTransposesPass(ModulePass):
    """Move transposes down until they cancel or join a product, and drop axes of size 1."""

    name = "sink-transposes"
    contract = Contract(TENSORS)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        apply_patterns(op, [drop_unit_axes_of_scan])
        views = [into_view, slice_before_transpose, through_window, through_reshape]
        computations = [through_elementwise, through_concat, through_reduce, into_equation]
        apply_patterns(op, [*views, *computations], once=True)
        apply_patterns(op, [split_merged_axes, into_result])
