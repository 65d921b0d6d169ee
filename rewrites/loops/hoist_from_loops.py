"""Takes out of a loop the work that does not have to wait for the previous step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint
from xdsl.traits import is_side_effect_free

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.symbolic import at_least
from rnnc.dialects.tensor_op import TensorOp
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.loops.batching import batch, can_batch
from rnnc.rewrites.loops.loop_body import LoopBody, insert_copy
from rnnc.rewrites.patterns import apply_patterns, rule
from rnnc.rewrites.views.axes import estimate

GROWTH_LIMIT = 16
"""A value is kept for every step only if it is at most this many times a step's own data."""


@rule
def hoist_invariant(op: TensorOp, b: Builder) -> Tensors | None:
    """loop { f(a) } -> f(a); loop { }, where `a` comes from outside"""
    loop = op.parent_op()
    if not isinstance(loop, prim.ScanOp | prim.WhileOp) or op.regions:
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
    ahead: list[TensorOp] = []
    known: set[SSAValue] = set(body.rows)
    for inner in _batchable(body, b):
        if all(value in known or body.is_outside(value) for value in inner.operands):
            ahead.append(inner)
            known.update(inner.results)
    moved = _products_and_epilogues(ahead)
    if not moved:
        return None
    stacked = body.inputs(b)
    leading = set(body.needed_for(moved))
    _batch_all([inner for inner in ahead if inner in leading], stacked, b)
    inputs = {value: stacked[value] for value in (*body.rows, *moved)}
    states, outputs = body.as_scan(b, op.step_count(b.shapes), inputs, body.output_rows)
    return [*states, *outputs]


@rule
def batch_behind(op: prim.ScanOp, b: Builder) -> Tensors | None:
    """scan { yield h @ w + b } -> scan { yield h } @ w + b"""
    body = LoopBody(op)
    # Backwards, to find the ops that lead to nothing but outputs.
    trailing: dict[TensorOp, None] = {}
    for inner in reversed(_batchable(body, b)):
        (result,) = inner.results
        users = [use.operation for use in result.uses]
        is_output = bool(users) and result not in body.next_states
        if is_output and all(user is body.end or user in trailing for user in users):
            trailing[inner] = None
    products = [inner.results[0] for inner in trailing if _is_product(inner)]
    later = body.dependents(products)
    moved = [inner for inner in reversed(trailing) if inner.results[0] in later]
    operands = [v for inner in moved for v in inner.operands if not body.is_outside(v)]
    kept = [v for v in dict.fromkeys((*body.output_rows, *operands)) if v not in later]
    if not moved or not all(_fits(value, body, b) for value in kept):
        return None
    states, outputs = body.as_scan(b, op.step_count(b.shapes), body.inputs(b), kept)
    stacked = dict(zip(kept, outputs, strict=True))
    # An output may repeat a value from outside, which the moved ops still read as it is.
    varying = {value: x for value, x in stacked.items() if not body.is_outside(value)}
    _batch_all(moved, varying, b)
    return [*states, *((stacked | varying)[value] for value in body.output_rows)]


def _products_and_epilogues(ahead: Sequence[TensorOp]) -> list[SSAValue]:
    """The results of the products in `ahead`, and of work on them that the loop need not see."""
    members = set(ahead)
    following: set[SSAValue] = set()
    moved: list[SSAValue] = []
    for op in ahead:
        users = (use.operation for v in op.operands if v in following for use in v.uses)
        follows = not following.isdisjoint(op.operands) and members.issuperset(users)
        # Work on a part of a product would need another pass over it.
        if _is_product(op) or (follows and not isinstance(op, prim.SliceOp)):
            following.update(op.results)
            if not isinstance(op, prim.ViewOp):
                moved += op.results
    return moved


def _is_product(op: Operation) -> bool:
    """Whether `op` sums over an axis, so that its weights are worth reading once for all steps."""
    return isinstance(op, prim.ContractOp) and not set(op.labels[0]) <= set(op.labels[2])


def _batchable(body: LoopBody, b: Builder) -> list[TensorOp]:
    """With no steps a batched gather reads no index, but a batched op still checks its sizes."""
    always_runs = _always_runs(body.loop, b)
    return [
        op
        for op in body.ops
        if can_batch(op, body)
        and (always_runs or not b.shapes.requirements(op))
        and (isinstance(op, prim.ViewOp) or _fits(op.results[0], body, b))
    ]


def _fits(value: SSAValue, body: LoopBody, b: Builder) -> bool:
    shape = b.shapes.shape(value)
    own = sum(estimate(b.shapes.shape(v)) for v in (*body.block.args, *body.output_rows))
    varies = any(b.shapes.is_local(size, body.loop) for size in shape)
    return not varies and estimate(shape) <= GROWTH_LIMIT * own


def _batch_all(ops: Sequence[TensorOp], stacked: dict[SSAValue, Tensor], b: Builder) -> None:
    location = b.location
    for op in ops:
        b.location = op.location
        stacked[op.results[0]] = batch(op, stacked, b)
        stacked[op.results[0]].value.name_hint = op.results[0].name_hint
    b.location = location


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
    contract = Contract(TENSORS)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        # A product takes its bias along, so sums are regrouped first.
        apply_patterns(op, [hoist_invariant, split_product_of_concat, group_terms])
        apply_patterns(op, [hoist_invariant, batch_in_front, batch_behind])
