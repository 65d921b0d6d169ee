"""The meaning of branches, loops and calls."""

import time
from collections.abc import Sequence

import numpy as np
from xdsl.dialects import arith, func, scf
from xdsl.dialects.builtin import IntegerAttr
from xdsl.ir import Operation
from xdsl.traits import SymbolTable

from rnnc.dialects import prim
from rnnc.dialects.prim.loops import NEGATIVE_OUTPUT
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.symbolic import Size
from rnnc.interpreters.interpreter import Interpreter, Results, meaning
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError
from rnnc.support.regions import read_by


class _WithoutSteps(ShapeAnalysis):
    """Shapes inside a loop that does not run, from the arrays around it."""

    def __init__(self, run: Interpreter, loop: Operation):
        super().__init__()
        for value in read_by(loop):
            self.know(value, run.fact(value))

    def require(self, margins: Size | Sequence[Size], message: str, *details: Size) -> None:
        """What does not run cannot fail."""


def _stacked(
    op: Operation, run: Interpreter, steps: Sequence[Sequence[Array]], first: int
) -> Results:
    """The results of a loop from `first` on, given the rows that each step made."""
    if not steps:
        shapes = _WithoutSteps(run, op)
        outputs = map(shapes.shape, op.results[first:])
        sizes = [[s if isinstance(s, int) else 0 for s in shape] for shape in outputs]
        for size in (size for shape in sizes for size in shape):
            run.require(size, NEGATIVE_OUTPUT, size)
        return [np.empty(shape) for shape in sizes]
    columns = list(zip(*steps, strict=True))
    for rows in columns:
        for row in rows:
            run.same_shape(rows[0].shape, row.shape, "the rows of an output")
    return [np.stack(rows) for rows in columns]


@meaning.register
def scan(op: prim.ScanOp, run: Interpreter) -> Results:
    (count,) = run.integers(op, op.steps)
    run.require(count, "(C1) the number of steps, {}, is negative", count)
    states, inputs = [run[value] for value in op.states], [run[value] for value in op.inputs]
    for array in inputs:
        run.same(len(array), count, "(C1) an input has {} rows, not {}")
    order = -1 if op.reverse.value.data else 1
    steps: list[Sequence[Array]] = []
    for step in range(count)[::order]:
        values = run.block(op.body.block, [*states, *(array[step, ...] for array in inputs)])
        for state, value in zip(states, values, strict=False):
            run.same_shape(state.shape, value.shape, "(C3) a state and its next value")
        states = values[: len(states)]
        steps.append(values[len(states) :])
    return [*states, *_stacked(op, run, steps[::order], len(states))]


@meaning.register
def while_loop(op: prim.WhileOp, run: Interpreter) -> Results:
    again, states = run[op.condition], [run[value] for value in op.states]
    steps: list[Sequence[Array]] = []
    while again:
        run.expect(time.monotonic() < run.deadline, "the loop has not ended in the time allowed")
        again, *values = run.block(op.body.block, states)
        states = values[: len(states)]
        steps.append(values[len(states) :])
    return [*states, *_stacked(op, run, steps, len(states))]


@meaning.register
def branch(op: scf.IfOp, run: Interpreter) -> Results:
    region = op.true_region if run[op.cond] else op.false_region
    return run.block(region.block, []) if region.blocks else []


def call_function(op: Operation, callee: Operation | None, run: Interpreter) -> Results:
    """The results of `callee` on the operands of `op`."""
    if not isinstance(callee, func.FuncOp) or len(callee.body.blocks) != 1:
        raise CompileError(f"{op.name}: the function must have a body of one block", op.location)
    return Interpreter(deadline=run.deadline).block(
        callee.body.block, [run[value] for value in op.operands]
    )


@meaning.register
def call(op: func.CallOp, run: Interpreter) -> Results:
    return call_function(op, SymbolTable.lookup_symbol(op, op.callee), run)


@meaning.register
def integer(op: arith.ConstantOp, run: Interpreter) -> Results:
    if not isinstance(op.value, IntegerAttr):
        raise CompileError("arith.constant: only integers have a meaning here", op.location)
    return [op.value.value.data]
