"""How many steps a `prim.while` takes, if its condition only compares counters with bounds.

while (c, i = a) { i += k; yield i < n }  ->  c * max(ceil((n - a) / k), 1)
"""

from collections.abc import Iterator
from dataclasses import dataclass

from xdsl.dialects.builtin import i32, i64
from xdsl.ir import SSAValue

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder
from rnnc.dialects.elements import element_type
from rnnc.dialects.symbolic import Size, at_least, ceildiv, clamp, maximum, minimum
from rnnc.rewrites.loops.counters import UNLIMITED, Counters, Progression
from rnnc.rewrites.loops.loop_body import LoopBody


@dataclass(frozen=True)
class _Limit:
    """A test that first fails at the end of step number `steps`, counted from 1."""

    steps: Size
    exact_steps: int
    """For how many steps the counter is known neither to wrap nor, as a float, to be rounded."""
    is_narrow: bool
    """Whether a loop could really run for longer than that."""
    meets_bound: bool
    """Whether a state goes one by one to a bound of its type. From below it, that cannot wrap."""


def step_count(op: prim.WhileOp, b: Builder) -> tuple[Size, int | None] | None:
    """The number of steps, and the most for which that is right if a loop could take more.

    It builds an op only for a loop that keeps all its shapes.
    """
    body = LoopBody(op)
    counters = Counters(body, b)
    tests = [_limit(term, body, counters) for term in _conjuncts(body.end.operands[0], b)]
    limits = [test for test in tests if test is not None]
    if not limits or len(limits) < len(tests):
        return None
    truths = {term: _truth(term, counters) for term in _conjuncts(op.condition, b)}
    known = [truth for truth in truths.values() if truth is not None]
    unknown = [b.tensor(term) for term, truth in truths.items() if truth is None]
    starts_alike = not unknown and minimum(1, *known) == minimum(
        1, *(clamp(limit.steps, 0, 1) for limit in limits)
    )
    doubtful = [limit for limit in limits if not (starts_alike and limit.meets_bound)]
    exact = min((limit.exact_steps for limit in doubtful), default=UNLIMITED)
    # Exporters give a huge trip count to a loop that has none.
    reached = [limit.steps for limit in limits if not at_least(limit.steps, exact + 1)]
    if exact < 1 or not reached:
        return None
    if unknown and not body.keeps_shapes([*body.states, *body.output_rows], b):
        return None
    starts = minimum(1, *known, *(clamp(x.astype(i64).items()[0], 0, 1) for x in unknown))
    steps = minimum(*reached)
    steps = maximum(steps, 0) if starts_alike else starts * maximum(steps, 1)
    return steps, exact if any(limit.is_narrow for limit in doubtful) else None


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


def _limit(test: SSAValue, body: LoopBody, counters: Counters) -> _Limit | None:
    op = test.owner
    if not isinstance(op, prim.CompareOp) or op.predicate.data in ("eq", "ne"):
        return None
    sides = (op.lhs, op.rhs) if op.predicate.data in ("lt", "le") else (op.rhs, op.lhs)
    low, high = map(counters.of, sides)
    if low is None or high is None or (low.step == 0) == (high.step == 0):
        return None
    counter, speed = low if low.step else high, low.step - high.step
    if speed < 0:
        return None
    is_strict, exact_steps = op.predicate.data in ("lt", "gt"), 0
    if isinstance(counter.first, int):
        exact_steps = (counter.exact_below - 1 - abs(counter.first)) // speed + 1
    tested = sides[counter is high]
    is_narrow = counter.exact_below < UNLIMITED
    is_own = any(
        y is tested and x in counters.states
        for x, y in zip(body.states, body.next_states, strict=True)
    )
    return _Limit(
        ceildiv(high.first - low.first + (not is_strict), speed) + 1,
        exact_steps,
        is_narrow,
        is_own and is_strict and speed == 1 and element_type(tested) == i32,
    )


def _truth(test: SSAValue, counters: Counters) -> Size | None:
    """1 if a condition from outside the loop holds, else 0."""
    op, known = test.owner, counters.elements(test)
    if known is not None and known.item() is not None:
        return known.item()
    if not isinstance(op, prim.CompareOp):
        return None
    lhs, rhs = counters.of(op.lhs), counters.of(op.rhs)
    if lhs is None or rhs is None:
        return None
    # Rounding a large integer does not change how it compares with a small one.
    is_exact = element_type(op.lhs) == i32 or any(map(_is_exact_constant, (lhs, rhs)))
    return op.on_sizes(lhs.first, rhs.first) if is_exact else None


def _is_exact_constant(x: Progression) -> bool:
    return isinstance(x.first, int) and abs(x.first) < x.exact_below
