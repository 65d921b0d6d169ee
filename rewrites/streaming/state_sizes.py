"""The shape of a state and the steps of a chunk, in terms of the sizes of the inputs."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from xdsl.dialects import func, scf
from xdsl.ir import Operation, OpResult, SSAValue

from rnnc.dialects import nn, prim
from rnnc.dialects.elements import is_tensor
from rnnc.dialects.module.convention import State, size_name
from rnnc.dialects.module.entry import Signature
from rnnc.dialects.rnn.layer import LayerOp
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.shape_rules import ShapeError
from rnnc.dialects.symbolic import Size, as_atom, minimum, substitute, symbol, symbols_in
from rnnc.support.regions import defined_by, read_by


def with_sizes(main: func.FuncOp, signature: Signature, states: Sequence[State]) -> list[State]:
    """`states`, with the `shape` and `steps` that they lack. Static inputs need neither."""
    if all(all(port.shape) for port in signature.inputs):
        return list(states)
    end = main.get_return_op()
    assert end is not None
    arguments = {port.name: x for port, x in zip(signature.inputs, main.args, strict=True)}
    results = {port.name: x for port, x in zip(signature.outputs, end.operands, strict=True)}
    following: dict[SSAValue, SSAValue] = {
        arguments[state.input]: results[state.output] for state in states
    }
    step = _Step(main, following)
    solution, completed = step.solution(), list[State]()
    for state in states:
        argument = arguments[state.input]
        shape = tuple(step.named(substitute(x, solution)) for x in step.shapes.shape(argument))
        if state.shape is None and symbols_in(*step.shapes.shape(argument)):
            state = replace(state, shape=shape)
        if state.steps is None:
            others = [x for name, x in results.items() if all(s.output != name for s in states)]
            state = replace(state, steps=step.named(step.steps(argument, others)))
        completed.append(state)
    return completed


class _Step:
    """The entry function, as one step from each state to its `following` value."""

    def __init__(self, main: func.FuncOp, following: dict[SSAValue, SSAValue]):
        self.shapes = ShapeAnalysis()
        self._following = following
        self._names = {
            str(size): symbol(size_name(argument.index, axis))
            for argument in main.args
            for axis, size in enumerate(self.shapes.shape(argument))
            if not isinstance(size, int)
        }
        self._unknown = symbols_in(*(size for x in following for size in self.shapes.shape(x)))
        self._ops: list[Operation] = []
        self._reads: dict[SSAValue, set[SSAValue]] = {x: {x} for x in main.args}
        """The arguments on whose elements each value depends."""
        for op in main.body.walk():
            operands = () if isinstance(op, nn.ShapeOp) else filter(is_tensor, read_by(op))
            reads = set[SSAValue]().union(*(self._reads.get(x, ()) for x in operands))
            self._reads.update(dict.fromkeys(defined_by(op), reads))
            # An op that breaks its rule lies in a branch that is meant for other inputs.
            with suppress(ShapeError):
                self.shapes.requirements(op)
                self._ops.append(op)

    def named(self, size: Size) -> Size:
        return substitute(size, self._names)

    def solution(self) -> dict[str, Size]:
        """Each dynamic size of the state that an equation tells, by elimination."""
        solved: dict[str, Size] = {}
        for equations in (self._required(), self._kept(), self._not_stretched()):
            equations = [substitute(x, solved) for x in equations if self._is_of_inputs(x)]
            for equation in (x for x in equations if not self._is_of_chunk(x)):
                rest = substitute(equation, solved)
                if isinstance(rest, int) and rest != 0:
                    # Two branches disagree, and only a call can tell which is right.
                    return {}
                for name in (name for name in symbols_in(rest) if name in self._unknown):
                    offset = substitute(rest, {name: 0})
                    scale = substitute(rest, {name: 1}) - offset
                    if isinstance(scale, int) and rest == symbol(name) * scale + offset:
                        value = {name: -offset // scale}
                        solved = {n: substitute(x, value) for n, x in solved.items()} | value
                        break
        return solved

    def _required(self) -> Iterator[Size]:
        """What the ops need to be 0."""
        for op in self._ops:
            checked = [op.requirement(self.shapes)] if isinstance(op, prim.CheckOp) else []
            for requirement in (*self.shapes.requirements(op), *checked):
                yield from (x for x in requirement.margins if -x in requirement.margins)

    def _kept(self) -> Iterator[Size]:
        """A state has the shape of its next value, and so that of what it is broadcast with."""
        for state, following in self._following.items():
            for value in _alternatives(following):
                with suppress(ShapeError):
                    for size, new in zip(*map(self.shapes.shape, (state, value)), strict=True):
                        if not isinstance(size, int):
                            yield from (size - x for x in _broadcast_from(new))

    def _not_stretched(self) -> Iterator[Size]:
        """A chunk with a batch of 1 would fit any state, but needs no larger one."""
        for op in self._ops:
            if isinstance(op, prim.BroadcastOp) and self._reads[op.input].difference(
                self._following
            ):
                for size, new in zip(*map(self.shapes.shape, (op.input, op.result)), strict=True):
                    if str(new) in self._unknown:
                        yield new - size

    def steps(self, state: SSAValue, outputs: Sequence[SSAValue]) -> Size:
        """0 for a chunk of no steps. An input that no loop over the state runs along has none."""
        if counts := self._counts([state]):
            # Padding may give steps to an empty chunk, and a stride none to a short one.
            return minimum(sum(counts), sum(map(_from_inputs, counts)))
        if counts := self._counts(self._following):
            return sum(map(_from_inputs, counts))
        # With no loop, the steps are what passes from an input of the state to an output of it.
        inputs = self._reads[self._following[state]]
        offered = {0, *(size for x in inputs for size in self.shapes.shape(x))}
        sizes = [size for x in outputs if state in self._reads[x] for size in self.shapes.shape(x)]
        passed = [
            x for x in sizes if self._is_of_chunk(x) and offered >= {*map(symbol, symbols_in(x))}
        ]
        return minimum(1, *map(_from_inputs, passed))

    def _counts(self, states: Iterable[SSAValue]) -> list[Size]:
        """The number of steps of each loop that starts from one of `states`."""
        counts: list[Size] = []
        for op in self._ops:
            if isinstance(op, LayerOp):
                starts, count = op.initial_states, self.shapes.shape(op.x)[0]
            elif isinstance(op, prim.ScanOp):
                starts, count = op.states, op.step_count(self.shapes)
            else:
                continue
            if self._is_of_chunk(count) and any(
                self._reads[x].intersection(states) for x in starts
            ):
                counts.append(count)
        return list(dict.fromkeys(counts))

    def _is_of_inputs(self, size: Size) -> bool:
        return self._names.keys() >= set(symbols_in(size))

    def _is_of_chunk(self, size: Size) -> bool:
        return self._is_of_inputs(size) and set(symbols_in(size)).isdisjoint(self._unknown)


def _from_inputs(size: Size) -> Size:
    """0 if all the input axes that `size` comes from are empty."""
    return size if isinstance(size, int) else sum(map(symbol, symbols_in(size)))


def _broadcast_from(size: Size) -> Sequence[Size]:
    atom = as_atom(size)
    return atom.arguments if atom is not None and atom.function == "broadcast" else [size]


def _alternatives(value: SSAValue) -> Iterator[SSAValue]:
    """What `value` is in each branch."""
    if not (isinstance(value, OpResult) and isinstance(value.op, scf.IfOp)):
        yield value
        return
    for region in value.op.regions:
        if (end := region.block.last_op) is not None:
            yield from _alternatives(end.operands[value.index])
