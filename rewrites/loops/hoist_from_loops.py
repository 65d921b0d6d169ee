"""Takes out of a loop the work that does not have to wait for the previous step."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, UnitAttr
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint
from xdsl.traits import is_side_effect_free

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.symbolic import at_least
from rnnc.dialects.tensor_op import AxisMap, Label, Relation, TensorOp
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.loops.batching import Batch
from rnnc.rewrites.loops.loop_body import LoopBody, insert_copy
from rnnc.rewrites.loops.splitting import split_scan
from rnnc.rewrites.patterns import apply_patterns, rule
from rnnc.rewrites.requests import held_back
from rnnc.rewrites.views.axes import estimate
from rnnc.rewrites.views.rebuilding import is_named

GROWTH_LIMIT = 16
"""A value is kept for every step only if it is at most this many times a step's own data."""

_PINNED = "schedule.pinned"
"""Marks an op that a schedule keeps in its loop, through the copies that the rules make."""


@rule
def hoist_invariant(op: TensorOp, b: Builder) -> Tensors | None:
    """loop { f(a) } -> f(a); loop { }, where `a` comes from outside"""
    loop = op.parent_op()
    if not isinstance(loop, prim.ScanOp | prim.WhileOp) or op.regions or _PINNED in op.attributes:
        return None
    if any(loop.body.is_ancestor(value.owner) for value in op.operands):
        return None
    if not is_side_effect_free(op) or (_may_fail(op, b) and not _always_runs(loop, b)):
        return None
    with b.at(InsertPoint.before(loop)):
        return [b.tensor(result) for result in insert_copy(b, op, {}).results]


@rule
def split_product_of_concat(op: prim.ContractOp, b: Builder) -> Tensor | None:
    """concat(x, h) @ w -> x @ w[:n] + h @ w[n:], where only `h` depends on the states"""
    scan = op.parent_op()
    side = 0 if isinstance(op.lhs.owner, prim.ConcatOp) else 1
    concat, weights = op.operands[side].owner, b.tensor(op.operands[1 - side])
    if not isinstance(scan, prim.ScanOp) or not isinstance(concat, prim.ConcatOp):
        return None
    if _PINNED in op.attributes:
        return None
    body, axis = LoopBody(scan), concat.axis.value.data
    letter = op.labels[side][axis]
    if letter in op.labels[2] or not body.is_outside(weights.value) or _may_fail(op, b):
        return None
    recurrent = body.dependents(body.states)
    if len({value in recurrent for value in concat.inputs}) == 1:
        return None
    products: list[Tensor] = []
    for piece, span in zip(map(b.tensor, concat.inputs), concat.spans(b.shapes), strict=True):
        part = weights.narrow(op.labels[1 - side].index(letter), *span)
        operands = (part, piece) if side else (piece, part)
        products.append(b.contract(op.equation.data, *operands))
    return _total(products)


@rule
def group_terms(op: prim.AddOp, b: Builder) -> Tensor | None:
    """(x @ w + h @ r) + b -> (x @ w + b) + h @ r, where only `h` depends on the states"""
    scan = op.parent_op()
    if not isinstance(scan, prim.ScanOp) or not any(map(_is_partial_sum, op.operands)):
        return None
    body = LoopBody(scan)
    recurrent = body.dependents(body.states)

    def terms(add: Operation) -> Iterator[SSAValue]:
        for value in add.operands:
            if value in recurrent and _is_partial_sum(value) and isinstance(value.owner, Operation):
                yield from terms(value.owner)
            else:
                yield value

    early = [b.tensor(value) for value in terms(op) if value not in recurrent]
    late = [b.tensor(value) for value in terms(op) if value in recurrent]
    products = body.dependents(x.result for x in body.ops if isinstance(x, prim.ContractOp))
    if len(early) < 2 or not late or not any(term.value in products for term in early):
        return None
    return _total([_total(early), *late])


@rule
def batch_in_front(op: prim.ScanOp, b: Builder) -> Tensors | None:
    """scan(xs) { x @ w + b } -> scan(xs @ w + b) { }"""
    body = LoopBody(op)
    ahead: dict[Operation, Batch] = {}
    known: set[SSAValue] = set(body.rows)
    for inner in body.ops:
        is_ready = all(value in known or body.is_outside(value) for value in inner.operands)
        if is_ready and (batch := _batch(inner, body, b)):
            ahead[inner] = batch
            known.update(inner.results)
    moved = _products_and_epilogues(ahead)
    if not moved:
        return None
    stacked = body.inputs(b)
    _build_all([ahead[inner] for inner in body.needed_for(moved) if inner in ahead], stacked, b)
    inputs = {value: stacked[value] for value in (*body.rows, *moved)}
    states, outputs = body.as_scan(b, op.step_count(b.shapes), inputs, body.output_rows)
    return [*states, *outputs]


@rule
def batch_behind(op: prim.ScanOp, b: Builder) -> Tensors | None:
    """scan { yield h @ w + b } -> scan { yield h } @ w + b"""
    body = LoopBody(op)
    # Backwards, to find the ops that lead to nothing but outputs.
    trailing: dict[Operation, Batch] = {}
    for inner in reversed(body.ops):
        users = [use.operation for result in inner.results for use in result.uses]
        is_output = bool(users) and not any(y in body.next_states for y in inner.results)
        is_last = is_output and all(user is body.end or user in trailing for user in users)
        if is_last and (batch := _batch(inner, body, b)):
            trailing[inner] = batch
    later = body.dependents(y for x in trailing.values() if _gains(x) for y in x.op.results)
    moved = [batch for batch in reversed(trailing.values()) if batch.op.results[0] in later]
    operands = [v for batch in moved for v in batch.op.operands if not body.is_outside(v)]
    kept = [v for v in dict.fromkeys((*body.output_rows, *operands)) if v not in later]
    if not moved or not all(_fits(value, body, b) for value in kept):
        return None
    states, outputs = body.as_scan(b, op.step_count(b.shapes), body.inputs(b), kept)
    stacked = dict(zip(kept, outputs, strict=True))
    _build_all(moved, stacked, b)
    return [*states, *(stacked[value] for value in body.output_rows)]


def _products_and_epilogues(ahead: Mapping[Operation, Batch]) -> list[SSAValue]:
    """The results of the products in `ahead`, and of work on them that the loop need not see."""
    following: set[SSAValue] = set()
    moved: list[SSAValue] = []
    for op, batch in ahead.items():
        users = (use.operation for v in op.operands if v in following for use in v.uses)
        follows = not following.isdisjoint(op.operands) and all(user in ahead for user in users)
        # Work on a part of a product would need another pass over it.
        if _gains(batch) or (follows and not isinstance(op, prim.SliceOp)):
            following.update(op.results)
            if not isinstance(op, prim.ViewOp):
                moved += op.results
    return moved


def _gains(batch: Batch) -> bool:
    """Whether the op is a product, whose weights are worth reading once for all the steps.

    A named op counts as one unless it is elementwise, since it will be kernels of its own.
    """
    axes = batch.axes
    if is_named(batch.op):
        return not all(map(axes.carries, axes.labels))
    return isinstance(batch.op, prim.Computation) and _sum_together(axes.operands, axes)


def _sum_together(operands: Sequence[Sequence[Label]], axes: AxisMap) -> bool:
    shared = (label for x, y in combinations(operands, 2) for label in x if label in y)
    return any(axes.relation(label) is Relation.REDUCED for label in shared)


def _batch(op: Operation, body: LoopBody, b: Builder) -> Batch | None:
    """The way to batch `op`, if that is safe and takes little memory."""
    assert isinstance(body.loop, prim.ScanOp)
    if _PINNED in op.attributes:
        return None
    varying = [value for value in op.operands if not body.is_outside(value)]
    if (batch := Batch.of(op, varying, body.loop.step_count(b.shapes), b)) is None:
        return None
    # Even with no steps, the batched op checks its sizes, and indices that never change.
    reads = isinstance(op, prim.GatherOp | prim.ScatterOp) and op.indices not in varying
    if (reads or b.shapes.requirements(op)) and not _always_runs(body.loop, b):
        return None
    # A product of two values that change has no weights, and would have both kept for every step.
    changing = [x for x, v in zip(batch.axes.operands, op.operands, strict=False) if v in varying]
    if _sum_together(changing, batch.axes):
        return None
    fits = isinstance(op, prim.ViewOp) or all(_fits(y, body, b) for y in op.results)
    return batch if fits else None


def _fits(value: SSAValue, body: LoopBody, b: Builder) -> bool:
    own = sum(estimate(b.shapes.shape(v)) for v in (*body.block.args, *body.output_rows))
    return body.keeps_shapes([value], b) and estimate(b.shapes.shape(value)) <= GROWTH_LIMIT * own


def _build_all(batches: Sequence[Batch], stacked: dict[SSAValue, Tensor], b: Builder) -> None:
    for batch in batches:
        with b.located(batch.op.location):
            batch.build(stacked, b)


def _may_fail(op: TensorOp, b: Builder) -> bool:
    return isinstance(op, prim.GatherOp | prim.ScatterOp) or bool(b.shapes.requirements(op))


def _always_runs(loop: prim.ScanOp | prim.WhileOp, b: Builder) -> bool:
    if isinstance(loop, prim.ScanOp):
        return at_least(loop.step_count(b.shapes), 1)
    return b.shapes.items(loop.condition) == (1,)


def _is_partial_sum(value: SSAValue) -> bool:
    return isinstance(value.owner, prim.AddOp) and value.has_one_use()


def _total(terms: Sequence[Tensor]) -> Tensor:
    return sum(terms[1:], terms[0])


@dataclass(frozen=True)
class HoistFromLoopsPass(ModulePass):
    """Move invariant ops out of loops, and batch over time the products that need no state."""

    name = "hoist-from-loops"
    contract = Contract(TENSORS, acts_on=(prim.ScanOp, prim.WhileOp))

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        pinned = held_back(op, "hoist")
        for inner in pinned:
            inner.attributes[_PINNED] = UnitAttr()
        # A product takes its bias along, so sums are regrouped first.
        apply_patterns(op, [hoist_invariant, split_scan, split_product_of_concat, group_terms])
        apply_patterns(op, [hoist_invariant, batch_in_front, batch_behind])
        for inner in op.walk() if pinned else ():
            inner.attributes.pop(_PINNED, None)
