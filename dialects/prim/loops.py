"""Loops over tensors. A body may use any value from outside."""

from collections.abc import Sequence

from xdsl.dialects.builtin import BoolAttr, IndexType, TensorType, i1
from xdsl.dialects.utils import AbstractYieldOperation
from xdsl.ir import Attribute, Region, SSAValue
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    region_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.traits import IsTerminator, Pure, RecursiveMemoryEffect

from rnnc.dialects.elements import as_tensor_type, declared_shape, element_type, tensor_type
from rnnc.dialects.properties import Integer
from rnnc.dialects.shape_rules import Inferred, ShapeContext
from rnnc.dialects.size_syntax import SizesAttr
from rnnc.dialects.symbolic import Size
from rnnc.dialects.tensor_op import TensorOp, segments

NEGATIVE_OUTPUT = "an output has the negative size {}"


@irdl_op_definition
class YieldOp(AbstractYieldOperation[Attribute]):
    """Ends the body of a loop or a kernel."""

    name = "prim.yield"

    traits = traits_def(IsTerminator(), Pure())


def yielded(context: ShapeContext, body: Region, label: str) -> Sequence[SSAValue]:
    last = body.block.last_op
    values = last.operands if isinstance(last, YieldOp) else None
    context.expect(
        values is not None and all(as_tensor_type(v.type) for v in (*values, *body.block.args)),
        f"{label} the body must take tensors, and end with a prim.yield of tensors",
    )
    return values or ()


def _yields_unchanged(op: "ScanOp | WhileOp", at: int, state: int) -> bool:
    """Whether the value yielded `at` a position is the argument for `state`, or its start."""
    end = op.body.block.last_op
    return end is not None and end.operands[at] in (op.body.block.args[state], op.states[state])


def _require_natural(context: ShapeContext, shape: Sequence[Size | None]) -> None:
    """The body sees to this too, but only if it runs."""
    for size in shape:
        if size is not None:
            context.require(size, NEGATIVE_OUTPUT, size)


def _kinds(values: Sequence[SSAValue], dropped_axes: int = 0) -> list[tuple[Attribute, int]]:
    return [(element_type(value), len(declared_shape(value)) - dropped_axes) for value in values]


@irdl_op_definition
class ScanOp(TensorOp):
    """Run `body` once for each of `steps` rows of `inputs`, from the last if `reverse`.

    `body(states..., rows...)` yields the next states, then a row of each output. The results are
    the last states, then the outputs, whose rows lie where those of the inputs do.

    A scan with `parts` goes over the tiles of another. Its steps are shared among so many threads.
    With `prefetch`, a step asks the cache for the rows of the step that is so far ahead.

    (C1) `steps` has one size, which is not negative, and is the first size of each input.
    (C2) `body` takes the states and a row of each input, and first yields the states.
    (C3) A state keeps its shape.
    (C4) The shape of an output's row does not depend on the step.
    (C5) `parts` has one size, and only a scan without states has it.
    """

    name = "prim.scan"

    states = var_operand_def(TensorType)
    inputs = var_operand_def(TensorType)
    sizes = var_operand_def(IndexType)
    steps = prop_def(SizesAttr)
    reverse = prop_def(BoolAttr, default_value=BoolAttr.from_bool(False))
    prefetch = opt_prop_def(Integer)
    parts = opt_prop_def(SizesAttr)
    outputs = var_result_def(TensorType)
    body = region_def("single_block")

    irdl_options = segments()
    traits = traits_def(RecursiveMemoryEffect())

    def keeps_state(self, position: int) -> bool:
        """Whether a state is the same at every step."""
        return _yields_unchanged(self, position, position)

    def is_in_tile(self) -> bool:
        """Whether a scan with `parts` stands round this one."""
        parent = self.parent_op()
        return isinstance(parent, ScanOp) and (parent.parts is not None or parent.is_in_tile())

    def step_count(self, context: ShapeContext) -> Size:
        return self.resolve(context, self.steps).data[0]

    def infer_arguments(self, context: ShapeContext) -> None:
        shapes = [context.shape(state) for state in self.states]
        context.assume(self.body.block, shapes + [context.shape(x)[1:] for x in self.inputs])

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        steps = self.resolve(context, self.steps).data
        context.expect(len(steps) == 1, f"(C1) steps must have one size, got {len(steps)}")
        context.require(steps, "(C1) the number of steps, {}, is negative", *steps)
        context.expect(
            self.parts is None or (len(self.parts.data) == 1 and not self.states),
            "(C5) parts must have one size, and the scan no state",
        )
        count, arguments = len(self.states), self.body.block.args
        values = yielded(context, self.body, "(C2)")
        context.expect(
            _kinds(arguments) == _kinds(self.states) + _kinds(self.inputs, 1)
            and _kinds(values[:count]) == _kinds(self.states),
            "(C2) the body must take the states and a row of each input, and yield the states",
        )
        for value in self.inputs:
            context.same(context.shape(value)[0], steps[0], "(C1) an input has {} rows, not {}")
        shapes = [context.shape(state) for state in self.states]
        for shape, argument in zip(
            shapes + [context.shape(x)[1:] for x in self.inputs], arguments, strict=True
        ):
            context.same_shape(shape, context.shape(argument), "(C2) an operand and its argument")
        for shape, value in zip(shapes, values, strict=False):
            context.same_shape(shape, context.shape(value), "(C3) a state and its next value")
        for value in values[count:]:
            row = tuple(context.spelled_out(size, self) for size in context.shape(value))
            context.expect(
                not any(context.is_local(size, self) for size in row),
                "(C4) the shape of an output must not depend on the step",
            )
            _require_natural(context, row)
            shapes.append(steps + row)
        return [Inferred(element_type(v), s) for v, s in zip(values, shapes, strict=True)]


@irdl_op_definition
class WhileOp(TensorOp):
    """Run `body` while a condition holds, starting from `condition`.

    `body(states...)` yields the next condition, the next states, then a row of each output. The
    results are the last states, then the outputs. A state may change the sizes that are `?` in
    its argument. An output's rows must all have one shape; with no rows, a size that depends on
    the step is 0.

    (C1) Both conditions are `tensor<i1>`.
    (C2) `body` takes the states, and yields them after the condition.
    (C3) A state keeps the sizes that are static in its argument.
    """

    name = "prim.while"

    condition = operand_def(TensorType)
    states = var_operand_def(TensorType)
    outputs = var_result_def(TensorType)
    body = region_def("single_block")

    # Removing a loop that is not used also removes the chance that it never ends.
    traits = traits_def(RecursiveMemoryEffect())

    def keeps_state(self, position: int) -> bool:
        """Whether a state is the same at every step."""
        return _yields_unchanged(self, position + 1, position)

    def infer_arguments(self, context: ShapeContext) -> None:
        """Assume that every size is kept, then give up those that the body changes."""
        block = self.body.block
        values = yielded(context, self.body, "(C2)")[1:]
        shapes: list[list[Size | None]] = [list(context.shape(state)) for state in self.states]
        while True:
            context.assume(block, shapes)
            kept = [
                [a if a == b else None for a, b in zip(shape, context.shape(value), strict=False)]
                for shape, value in zip(shapes, values, strict=False)
            ]
            if kept == shapes:
                return
            shapes = kept

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        values, arguments = yielded(context, self.body, "(C2)"), self.body.block.args
        context.expect(
            [value.type for value in (self.condition, *values[:1])] == [tensor_type(i1, ())] * 2,
            "(C1) the condition, and the first value yielded, must be tensor<i1>",
        )
        following, rows = values[1 : 1 + len(self.states)], values[1 + len(self.states) :]
        context.expect(
            _kinds(arguments) == _kinds(self.states) == _kinds(following),
            "(C2) the body must take the states, and yield them after the condition",
        )
        for argument, *sources in zip(arguments, self.states, following, strict=True):
            for source in sources:
                for size, static in zip(
                    context.shape(source), declared_shape(argument), strict=True
                ):
                    if static is not None:
                        context.same(size, static, "(C3) a state has size {}, not {}")

        def outside(value: SSAValue) -> list[Size | None]:
            return [None if context.is_local(s, self) else s for s in context.shape(value)]

        for row in rows:
            _require_natural(context, outside(row))
        return [
            *(Inferred(element_type(argument), outside(argument)) for argument in arguments),
            *(Inferred(element_type(row), [None, *outside(row)]) for row in rows),
        ]
