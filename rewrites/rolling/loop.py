"""Puts one `prim.scan` in the place of steps that have been proved the same."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from xdsl.ir import Operation, SSAValue, Use
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import is_side_effect_free

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.rewrites.rolling.stacks import Row, are_constant, joined, runs_of, stacked
from rnnc.rewrites.rolling.steps import Matcher, Pattern, Slot, Step

_OPS_FOR_A_COPY = 4
"""How many ops a step must have for each input that has to be copied into a row."""


class Loop:
    """Ops of the kind `shared` that need no state are copied into the loop, and stay for others."""

    def __init__(self, pattern: Pattern, steps: Sequence[Step], matcher: Matcher, shared: type):
        self.pattern, self.steps, self.matcher = pattern, steps, matcher
        self.order, self.shapes = matcher.order, matcher.shapes
        own = {pattern.ops[0]}
        for op in reversed(pattern.ops):
            follows = any(x in pattern.states or x.owner in own for x in op.operands)
            if follows or not isinstance(op, shared):
                own.add(op)
        positions = [position for position, op in enumerate(pattern.ops) if op in own]
        self.members = {step.ops[position] for step in steps for position in positions}
        self.end = max(self.members, key=self.order.__getitem__)
        self.inputs: dict[Slot, tuple[SSAValue, ...]] = {
            (position, index): tuple(step.ops[position].operands[index] for step in steps)
            for position, index in sorted(pattern.inputs)
        }

    @cached_property
    def _runs(self) -> list[tuple[int, int]]:
        """The length and the stride of each run of the inputs that are not constant."""
        inputs = [x for x in dict.fromkeys(self.inputs.values()) if not are_constant(x)]
        return [(run.count, run.stride) for x in inputs for run in runs_of(x, self.shapes)]

    @cached_property
    def _outputs(self) -> list[SSAValue]:
        """The results of the pattern of which more is read outside than a last state."""
        last, final = self.steps[-1], set(self.pattern.states.values())
        return [
            result
            for op in reversed(self.pattern.ops)
            for result in (op.results if op in self.members else ())
            if any(
                self._is_read_outside(step.values[result])
                for step in self.steps
                if step is not last or result not in final
            )
        ]

    def _is_read_outside(self, value: SSAValue) -> bool:
        return any(map(self._is_outside, value.uses))

    def _is_alone(self, use: Use) -> bool:
        """Whether it is outside, and not beside the results of other steps."""
        is_joined = isinstance(use.operation, prim.ConcatOp) and use.operation in self.order
        return self._is_outside(use) and not is_joined

    def _is_outside(self, use: Use) -> bool:
        return use.operation not in self.members

    @cached_property
    def _readers(self) -> list[Operation]:
        """The other ops that need a step's result before the last step has ended, in order."""
        found: set[Operation] = set()
        pending, end = list(self.members), self.order[self.end]
        while pending:
            for user in self.order.users(pending.pop()):
                self.matcher.work += 1
                if user not in self.members and user not in found and self.order[user] < end:
                    found.add(user)
                    pending.append(user)
        return sorted(found, key=self.order.__getitem__)

    def is_a_gain(self) -> bool:
        """A chain of elementwise ops on whole tensors is better left to become one kernel."""
        ops = self.pattern.ops
        copies = sum(count == 1 for count, _ in self._runs)
        if _OPS_FOR_A_COPY * copies > len(self.steps) * len(ops):
            return False
        is_fusible = all(isinstance(op, (prim.ElementwiseOp, prim.ViewOp)) for op in ops)
        reads_rows = any(count > 1 for count, _ in self._runs)
        return not is_fusible or reads_rows or any(map(self._is_collected, self._outputs))

    def _is_collected(self, result: SSAValue) -> bool:
        return self._is_read_outside(self.steps[len(self.steps) // 2].values[result])

    def can_be_one_op(self) -> bool:
        """Whether all that the loop needs can come before it, and all that needs it after it."""
        late = self.members.union(self._readers)
        return all(map(is_side_effect_free, self._readers)) and not any(
            value.owner in late for value in self._operands()
        )

    def _operands(self) -> Iterator[SSAValue]:
        yield from (self.steps[0].values[state] for state in self.pattern.states)
        yield from (self.pattern.ops[op].operands[index] for op, index in self.pattern.invariants)
        yield from (value for values in self.inputs.values() for value in values)

    def roll(self) -> None:
        readers, following = self._readers, self.end.next_op
        assert following is not None
        b = Builder(InsertPoint.before(following), self.shapes, self.pattern.ops[0].location)
        rows = self._scan(b)
        uses = [use for value in rows for use in value.uses if self._is_outside(use)]
        concats = dict.fromkeys(use.operation for use in uses if not self._is_alone(use))
        for value, (x, row) in rows.items():
            if any(map(self._is_alone, value.uses)):
                value.replace_uses_with_if(b.cast(x[row], value.type).value, self._is_alone)
        for op in readers:
            op.detach()
            Rewriter.insert_op(op, InsertPoint.before(following))
        members = sorted(self.members, key=self.order.__getitem__, reverse=True)
        self.order.put_at(self.end, _between(self.end, following))
        for op in concats:
            assert isinstance(op, prim.ConcatOp)
            self._join(op, rows)
        for op in members:
            self._erase(op)

    def _scan(self, b: Builder) -> dict[SSAValue, Row]:
        """Builds it, and hands the last states to their users. Gives the rows of the outputs."""
        pattern, strides = self.pattern, [stride for _, stride in self._runs if stride]
        reverse = bool(strides) and max(strides) < 0
        direction = slice(None, None, -1 if reverse else 1)
        inputs, outputs = list(dict.fromkeys(self.inputs.values())), self._outputs

        def body(states: Tensors, rows: Tensors) -> tuple[Tensors, Tensors]:
            values = {x: _like(y, x) for x, y in zip(pattern.states, states, strict=True)}
            given = {x: _like(y, x[-1]) for x, y in zip(inputs, rows, strict=True)}
            for position, op in reversed(list(enumerate(pattern.ops))):
                copy = op.clone()
                for index, x in enumerate(op.operands):
                    if (position, index) in self.inputs:
                        copy.operands[index] = given[self.inputs[position, index]]
                    elif (position, index) not in pattern.invariants:
                        copy.operands[index] = values[x]
                b.insert(copy).location = op.location
                values.update(zip(op.results, copy.results, strict=True))
            following = [b.tensor(values[x]) for x in pattern.states.values()]
            return following, [b.tensor(values[x]) for x in outputs]

        starts = [b.tensor(self.steps[0].values[state]) for state in pattern.states]
        sequences = [stacked(values[direction], b) for values in inputs]
        last, results = b.scan(body, starts, sequences, len(self.steps), reverse)
        for value, x in zip(pattern.states.values(), last, strict=True):
            if value.owner in self.members:
                takes_state = self._is_alone if value in outputs else self._is_outside
                value.replace_uses_with_if(_like(x, value), takes_state)
        return {
            step.values[output]: (x, row)
            for output, x in zip(outputs, results, strict=True)
            for row, step in enumerate(self.steps[direction])
        }

    def _join(self, op: prim.ConcatOp, rows: dict[SSAValue, Row]) -> None:
        previous, b = op.prev_op, Builder(InsertPoint.before(op), self.shapes, op.location)
        assert previous is not None
        own = {x: (b.tensor(rows[x][0].value), rows[x][1]) for x in op.inputs if x in rows}
        op.result.replace_all_uses_with(_like(joined(op, own, b), op.result))
        self.order.put_at(op, _between(previous, op))
        self._erase(op)

    def _erase(self, op: Operation) -> None:
        self.order.pop(op, None)
        self.shapes.forget(op)
        Rewriter.erase_op(op)


def _like(x: Tensor, old: SSAValue) -> SSAValue:
    value = x.builder.cast(x, old.type).value
    value.name_hint = value.name_hint or old.name_hint
    return value


def _between(first: Operation, last: Operation) -> Iterator[Operation]:
    op = first.next_op
    while op is not None and op is not last:
        yield op
        op = op.next_op
