"""Finds the loops that count, so that their inputs can be scanned and their products batched."""

from collections.abc import Iterator
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, i64
from xdsl.ir import SSAValue
from xdsl.passes import ModulePass

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.symbolic import Size, at_least, ceildiv, clamp, maximum, minimum
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.loops.counters import UNLIMITED, Counters, Progression
from rnnc.rewrites.loops.loop_body import LoopBody
from rnnc.rewrites.patterns import apply_patterns, rule


@dataclass(frozen=True)
class _Limit:
    """A test that first fails at the end of step number `steps`, counted from 1."""

    steps: Size
    exact_steps: int
    """For how many steps the counter neither wraps nor, as a float, is rounded."""
    is_narrow: bool
    """Whether a loop could really run for longer than that."""


@rule
def while_to_scan(op: prim.WhileOp, b: Builder) -> Tensors | None:
    """while (c, i = a) { i += k; yield i < n } -> scan (steps = c * max(ceil((n - a) / k), 1))"""
    body = LoopBody(op)
    counters = Counters(body, b)
    tests = [_limit(term, counters) for term in _conjuncts(body.end.operands[0], b)]
    limits = [test for test in tests if test is not None]
    if not limits or len(limits) < len(tests) or not _keeps_shapes(body, b):
        return None
    # Exporters give a huge trip count to a loop that has none.
    exact = min(limit.exact_steps for limit in limits)
    reached = [limit.steps for limit in limits if not at_least(limit.steps, exact + 1)]
    if not reached:
        return None
    steps = minimum(*reached)
    starts = minimum(1, *(_truth(term, counters, b) for term in _conjuncts(op.condition, b)))
    steps = maximum(steps, 0) if starts == clamp(steps, 0, 1) else starts * maximum(steps, 1)
    if any(limit.is_narrow for limit in limits):
        b.require(exact - steps, "a loop of {} steps is too long for its counter's type", steps)
    states, outputs = body.as_scan(b, steps, {}, body.output_rows)
    return [*states, *outputs]


def _conjuncts(condition: SSAValue, b: Builder) -> Iterator[SSAValue]:
    """The terms of `a & b & ...` that are not known to be true."""
    op = condition.owner
    if isinstance(op, prim.AndOp):
        yield from _conjuncts(op.lhs, b)
        yield from _conjuncts(op.rhs, b)
    elif isinstance(op, prim.TransposeOp | prim.ReshapeOp) and not b.shapes.requirements(op):
        yield from _conjuncts(op.input, b)
    elif b.shapes.items(condition) != (1,):
        yield condition


def _limit(test: SSAValue, counters: Counters) -> _Limit | None:
    op = test.owner
    if not isinstance(op, prim.CompareOp) or op.predicate.data in ("eq", "ne"):
        return None
    low, high = counters.of(op.lhs), counters.of(op.rhs)
    if op.predicate.data in ("gt", "ge"):
        low, high = high, low
    if low is None or high is None or (low.step == 0) == (high.step == 0):
        return None
    counter, speed = low if low.step else high, low.step - high.step
    if speed < 0 or not isinstance(counter.first, int):
        return None
    distance = high.first - low.first + (op.predicate.data in ("le", "ge"))
    exact_steps = (counter.exact_below - 1 - abs(counter.first)) // speed + 1
    if exact_steps < 1:
        return None
    return _Limit(ceildiv(distance, speed) + 1, exact_steps, counter.exact_below < UNLIMITED)


def _truth(test: SSAValue, counters: Counters, b: Builder) -> Size:
    """1 if a condition from outside the loop holds, else 0."""
    op = test.owner
    if isinstance(op, prim.CompareOp):
        lhs, rhs = counters.of(op.lhs), counters.of(op.rhs)
        # Rounding a large integer to a float does not change how it compares with a small one.
        if lhs and rhs and any(map(_is_exact_constant, (lhs, rhs))):
            truth = op.on_sizes(lhs.first, rhs.first)
            if truth is not None:
                return truth
    return clamp(b.tensor(test).astype(i64).items()[0], 0, 1)


def _is_exact_constant(x: Progression) -> bool:
    return isinstance(x.first, int) and abs(x.first) < x.exact_below


def _keeps_shapes(body: LoopBody, b: Builder) -> bool:
    shapes = [b.shapes.shape(value) for value in (*body.states, *body.output_rows)]
    return not any(b.shapes.is_local(size, body.loop) for shape in shapes for size in shape)


@rule
def scan_counted_reads(op: prim.ScanOp, b: Builder) -> Tensors | None:
    """scan (i = a) { xs[i]; i += k } -> scan (xs[a::k]) { }

    Every step makes the read, so one that fails in front of the loop would have failed inside.
    """
    body = LoopBody(op)
    counters, steps, inputs = Counters(body, b), op.step_count(b.shapes), body.inputs(b)
    for read in body.needed_for(body.end.operands):
        if isinstance(read, prim.GatherOp | prim.SliceOp) and body.is_outside(read.input):
            if isinstance(read, prim.GatherOp):
                rows = _gathered_rows(read, counters, steps, b)
            else:
                rows = _sliced_rows(read, counters, steps, b)
            if rows is not None:
                inputs[read.result] = rows
    if len(inputs) == len(op.inputs):
        return None
    states, outputs = body.as_scan(b, steps, inputs, body.output_rows)
    return [*states, *outputs]


def _gathered_rows(op: prim.GatherOp, counters: Counters, steps: Size, b: Builder) -> Tensor | None:
    x, axis, index = b.tensor(op.input), op.axis.value.data, counters.of(op.indices)
    if index is None or not index.step or _is_sure_to_leave(index, steps, x.shape[axis]):
        return None
    # A negative index counts from the end, which a slice cannot do.
    if not at_least(index.first if index.step > 0 else index.at(steps - 1), 0):
        return None
    units = [prim.NEW_AXIS] * len(b.shapes.shape(op.indices))
    rows = x.narrow(axis, index.first, steps, index.step)
    return rows.transpose(axis, *range(axis), *units, *range(axis + 1, x.rank))


def _sliced_rows(op: prim.SliceOp, counters: Counters, steps: Size, b: Builder) -> Tensor | None:
    x = b.tensor(op.input)
    ranges = zip(op.ranges(b.shapes), x.shape, strict=True)
    cut = [(axis, taken) for axis, (taken, size) in enumerate(ranges) if taken != (0, size, 1)]
    if len(cut) != 1:
        return None
    ((axis, (start, count, _)),) = cut
    index = counters.of_size(start)
    if count != 1 or not index or not index.step or _is_sure_to_leave(index, steps, x.shape[axis]):
        return None
    rows = x.narrow(axis, index.first, steps, index.step)
    return rows.transpose(axis, *(prim.NEW_AXIS if a == axis else a for a in range(x.rank)))


def _is_sure_to_leave(index: Progression, steps: Size, size: Size) -> bool:
    """Such a read is left to fail when it is run, since a slice would be refused now."""
    ends = (index.first, index.at(steps - 1))
    return any(at_least(-1, end) or at_least(end, size) for end in ends)


@dataclass(frozen=True)
class CountLoopsPass(ModulePass):
    """Turn a `prim.while` that counts into a `prim.scan`, and reads at a counter into inputs."""

    name = "count-loops"
    contract = Contract(TENSORS, acts_on=(prim.ScanOp, prim.WhileOp))

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        apply_patterns(op, [while_to_scan, scan_counted_reads])
