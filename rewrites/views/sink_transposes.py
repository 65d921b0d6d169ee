"""Moves views out from between computations, where each would end a kernel.

Every computation is done in the order in which its main operand is stored, without axes of size 1,
and is transposed afterwards. The next one meets that transpose and does the same, until it cancels,
vanishes into an equation or leaves the block. One sweep in program order does it all.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import islice

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, SSAValue
from xdsl.passes import ModulePass
from xdsl.traits import IsTerminator

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.prim.reshaping import long_axes, reshape_groups
from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.symbolic import Size
from rnnc.dialects.tensor_op import AxisMap, Label, TensorOp
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.loops.loop_body import LoopBody
from rnnc.rewrites.patterns import apply_patterns, erase_dead_ops, rule
from rnnc.rewrites.simplify.views import slice_before_transpose
from rnnc.rewrites.views.axes import estimate
from rnnc.rewrites.views.equations import into_equation, into_result, split_merged_axes
from rnnc.rewrites.views.rebuilding import axis_map_of, mapped_operands, rebuilt
from rnnc.rewrites.views.reordering import arrangement, reordered, unit_labels
from rnnc.rewrites.views.storage_order import (
    is_computed,
    is_constant,
    restored,
    storage_order,
    transposed,
    untransposed,
    viewed,
)

_NOT_PASSED = (prim.TransposeOp, prim.BroadcastOp, prim.SliceOp, prim.CastOp, prim.ContractOp)
"""A transpose merges with these, moves above them or stays behind them, by rules of their own."""
_FOLLOWED = 64
"""How many views and concats of a value are looked at, so that a long chain costs no more."""


class _Gain(IntEnum):
    """How much an operand gains if an op is computed in its order."""

    NONE = 0
    CONTIGUOUS_READ = 1
    STORED_HERE = 2
    FUSION = 3
    EPILOGUE = 4


def _gain(x: Tensor, block: Block | None) -> _Gain:
    source, _ = untransposed(x)
    if is_computed(source.value, block):
        return _Gain.EPILOGUE if _follows_product(source.value, depth=4) else _Gain.FUSION
    if isinstance(source.value.owner, prim.BroadcastOp) or is_constant(x):
        return _Gain.NONE
    root = viewed(x.value)
    if is_computed(root, block) or isinstance(root.owner, prim.ConcatOp):
        return _Gain.STORED_HERE
    order = storage_order(x)
    return _Gain.CONTIGUOUS_READ if order and order[-1] != max(order) else _Gain.NONE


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
def through_op(op: TensorOp, b: Builder) -> Tensors | None:
    """f(transpose(x), y) -> transpose(f(x, transpose'(y))), for any op that has an axis map"""
    if isinstance(op, _NOT_PASSED) or (axes := axis_map_of(op, b.shapes)) is None:
        return None
    operands = [b.tensor(value) for value in mapped_operands(op)]
    gains = [_gain(x, op.parent) for x in operands]
    if not gains:
        return None
    main = gains.index(max(gains))
    own = axes.operands[main]
    order = _stored_labels(operands[main], own) if gains[main] >= _least_gain(op) else []
    is_moved = order != sorted(order, key=own.index)
    units = unit_labels(op, axes, b)
    # An axis of size 1 that has to stay, such as that of a stack, goes first.
    tidy = [label for label in own if label not in order] + order if is_moved else []
    if isinstance(op, prim.ElementwiseOp):
        (kept,) = set(arrangement(axes, tidy, units))
        if (y := _before_reshape(op, operands, operands[main], kept)) is not None:
            return [restored(y, kept, len(own))]
    if not is_moved and not units:
        return None
    return reordered(op, axes, tidy, units, b) or reordered(op, axes, order, (), b)


def _least_gain(op: TensorOp) -> int:
    """How much an operand must gain for `op` to be computed in its order."""
    if isinstance(op, prim.ElementwiseOp):
        return _Gain.CONTIGUOUS_READ
    if isinstance(op, prim.ViewOp) or is_computed(op.results[0], op.parent):
        return _Gain.NONE
    # The others copy what is stored elsewhere, and may as well transpose it.
    return len(_Gain) if _only_leaves(op.results[0]) else _Gain.STORED_HERE


def _stored_labels(x: Tensor, labels: Sequence[Label]) -> list[Label]:
    """Axes that share a label, but that are stored apart, go where the longest of them is."""
    stored = storage_order(x)
    if len(set(labels)) < len(labels):
        by_size = sorted(sorted(stored), key=lambda axis: -estimate([x.shape[axis]]))
        longest = {labels[axis]: axis for axis in reversed(by_size)}
        stored = [axis for axis in stored if longest[labels[axis]] == axis]
    return [labels[axis] for axis in stored]


def _before_reshape(
    op: prim.ElementwiseOp, operands: Tensors, main: Tensor, order: Sequence[int]
) -> Tensor | None:
    """f(reshape(x), y) -> reshape(f(x, reshape'(y))), in `order`, if that needs no copy of `y`"""
    b, reshape = main.builder, untransposed(main)[0].value.owner
    if not isinstance(reshape, prim.ReshapeOp) or not is_computed(reshape.input, op.parent):
        return None
    operands, main = [transposed(x, order) for x in operands], transposed(main, order)
    if not isinstance(main.value.owner, prim.ReshapeOp):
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
    unshaped = [x.reshape(*sizes).broadcast_to(shape) for x, sizes in plans]
    return rebuilt(op, AxisMap.alike(len(shape)), unshaped, shape)[0].reshape(*main.shape)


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


def _only_leaves(value: SSAValue) -> bool:
    """Whether `value` goes into nothing but results of its block, whose order is fixed."""
    values = [value]
    for x in islice(values, _FOLLOWED):
        for user in dict.fromkeys(use.operation for use in x.uses):
            if isinstance(user, prim.ViewOp | prim.ConcatOp):
                values.append(user.result)
            elif not user.has_trait(IsTerminator):
                return False
    return True


@dataclass(frozen=True)
class SinkTransposesPass(ModulePass):
    """Move transposes down until they cancel or join a product, and drop axes of size 1."""

    name = "sink-transposes"
    contract = Contract(TENSORS)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        apply_patterns(op, [drop_unit_axes_of_scan])
        apply_patterns(
            op, [into_view, slice_before_transpose, into_equation, through_op], once=True
        )
        erase_dead_ops(op)
        apply_patterns(op, [split_merged_axes, into_result])
