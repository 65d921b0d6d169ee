"""Proves that ops are the steps of a loop.

Two values that are thought to be one step apart are traced back together, as far as the ops that
make them are alike. That gives a pattern, which is only a guess. Each step, from the last to the
first, is then held against it op by op and operand by operand.
"""

from __future__ import annotations

import heapq
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from rnnc.dialects import prim
from rnnc.dialects.elements import is_tensor
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.rewrites.patterns.merging import Signatures
from rnnc.rewrites.rolling.order import Order

Slot = tuple[int, int]
"""An op of the pattern, and one of its operands, by their positions."""


@dataclass
class Pattern:
    """The last step, as the model of all."""

    ops: list[Operation] = field(default_factory=list[Operation])
    """The latest first."""
    states: dict[SSAValue, SSAValue] = field(default_factory=dict[SSAValue, SSAValue])
    """For each value that is read from an earlier step, what the next step would read instead."""
    invariants: set[Slot] = field(default_factory=set[Slot])
    inputs: set[Slot] = field(default_factory=set[Slot])
    """The operands that come from outside, and differ from step to step."""


class Step(NamedTuple):
    ops: Sequence[Operation]
    """One for each op of the pattern."""
    values: Mapping[SSAValue, SSAValue]
    """What it has for each state and each result of the pattern."""


def may_vary(op: Operation, value: SSAValue) -> bool:
    """A constant that varies is data, such as the step's number. Layers have other weights."""
    if not isinstance(value.owner, prim.ConstantOp):
        return is_tensor(value)
    if isinstance(op, prim.GatherOp):
        return value is op.indices
    return isinstance(op, (prim.ElementwiseOp, prim.BroadcastOp, prim.ConcatOp))


class Matcher:
    """Works on the ops of one block."""

    def __init__(self, order: Order, shapes: ShapeAnalysis):
        self.order, self.shapes = order, shapes
        self.work = 0
        """How many ops have been compared."""
        self._signatures = Signatures()
        self._known: dict[Operation, Hashable | None] = {}

    def signature(self, op: Operation) -> Hashable | None:
        """What `op` does to its operands; None if it cannot be a part of a step."""
        if op not in self._known:
            is_tensor_op = bool(op.results) and all(map(is_tensor, op.results))
            self._known[op] = self._signatures.of(op) if is_tensor_op else None
        return self._known[op]

    def _alike(self, op: Operation, other: object) -> bool:
        self.work += 1
        return (
            isinstance(other, Operation)
            and other in self.order
            and self.signature(op) is not None
            and self.signature(op) == self.signature(other)
            and self._shapes(op) == self._shapes(other)
        )

    def _shapes(self, op: Operation) -> list[object]:
        return [(x.type, self.shapes.shape(x)) for x in (*op.operands, *op.results)]

    def _repeats(self, op: Operation, earlier: object) -> bool:
        if not isinstance(earlier, Operation) or earlier is op or not self._alike(op, earlier):
            return False
        # The views that bring results together may have been made after the loop, in any order.
        if not isinstance(op, prim.ViewOp) and self.order[earlier] > self.order[op]:
            return False
        pairs = zip(op.operands, earlier.operands, strict=True)
        return all(x is y or (may_vary(op, x) and may_vary(earlier, y)) for x, y in pairs)

    def pattern(self, last: SSAValue, before: SSAValue) -> Pattern:
        """The ops that lead to `last` as others lead to `before`, but for those others."""
        pattern, earlier = Pattern(), {last: before}
        later: dict[SSAValue, SSAValue] = {}
        members: dict[Operation, Operation] = {}
        # The latest first, so that a value's place in the step before is known when it is reached.
        pending = [(self.order.from_the_end(last), 0, last)]
        while pending:
            *_, value = heapq.heappop(pending)
            op, other = value.owner, earlier[value].owner
            if value in later:
                pattern.states[value], later[earlier[value]] = later[value], value
            elif isinstance(op, Operation) and op not in members and self._repeats(op, other):
                assert isinstance(other, Operation)
                members[op] = other
                later.update(zip(other.results, op.results, strict=True))
                for x, y in zip(op.operands, other.operands, strict=True):
                    if x is not y and x not in earlier and x.owner in self.order:
                        earlier[x] = y
                        heapq.heappush(pending, (self.order.from_the_end(x), len(earlier), x))
        pattern.ops = list(members)
        for position, (op, other) in enumerate(members.items()):
            for index, (x, y) in enumerate(zip(op.operands, other.operands, strict=True)):
                if x is y:
                    pattern.invariants.add((position, index))
                elif x not in pattern.states and x.owner not in members:
                    pattern.inputs.add((position, index))
        return pattern

    def steps(self, pattern: Pattern, results: Iterator[SSAValue]) -> list[Step]:
        """As many as there are, in the order in which they run.

        `results` has what the steps end in, from the last on, as far as that is known.
        """
        last = next(results)
        given = {last: last}
        steps: list[Step] = []
        taken: set[Operation] = set()
        while pattern.ops and (step := self._step(pattern, given, taken)) is not None:
            steps.append(step)
            given = {after: step.values[state] for state, after in pattern.states.items()}
            if any(given[after] is not step.values[x] for x, after in pattern.states.items()):
                break
            if (result := next(results, None)) is not None:
                given.setdefault(last, result)
        return steps[::-1]

    def _step(
        self, pattern: Pattern, values: dict[SSAValue, SSAValue], taken: set[Operation]
    ) -> Step | None:
        """The step that has `values` in place of some of the pattern's."""
        ops: list[Operation] = []
        for position, model in enumerate(pattern.ops):
            op = next((values[y].owner for y in model.results if y in values), None)
            if not isinstance(op, Operation) or op in taken or not self._alike(model, op):
                return None
            taken.add(op)
            ops.append(op)
            pairs = list[tuple[SSAValue, SSAValue]](zip(model.results, op.results, strict=True))
            for index, (x, y) in enumerate(zip(model.operands, op.operands, strict=True)):
                if (position, index) in pattern.invariants:
                    if x is not y:
                        return None
                elif (position, index) not in pattern.inputs:
                    pairs.append((x, y))
            if any(values.setdefault(x, y) is not y for x, y in pairs):
                return None
        return Step(ops, values)
