"""Loop and Scan. A loop whose number of steps is known before it starts becomes `prim.scan`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from onnx import GraphProto, TensorProto, ValueInfoProto
from xdsl.dialects.builtin import i64

from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.elements import element_of
from rnnc.dialects.shape_rules import SIZE_LIMIT, ShapeError
from rnnc.dialects.symbolic import Size, at_least, maximum
from rnnc.frontends.onnx.carrying import Rebuild, State, may_vary
from rnnc.frontends.onnx.lists import Value, tensors_in
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.operands import condition_in, size_in
from rnnc.frontends.onnx.ordering import initializers, names_used
from rnnc.frontends.onnx.table import onnx_op
from rnnc.frontends.onnx.tensors import dtype_from_onnx
from rnnc.frontends.operations.checks import truth
from rnnc.support.errors import CompileError


class _Body:
    """A loop's graph as a function of the states that change. The others are not carried."""

    def __init__(self, node: Node, initial: Sequence[Value], skipped: tuple[int, int], inputs: int):
        """`skipped` counts the graph's inputs, and its outputs, that come before the states."""
        self.graph = graph = node.graph("body")
        self._node, self._initial, self._skipped = node, initial, skipped
        # Up to IR version 3, the initializers are listed as inputs too.
        stored = initializers(graph) if len(graph.input) > inputs else ()
        self.arguments = [value for value in graph.input if value.name not in stored]
        if len(self.arguments) != inputs or len(graph.output) < skipped[1] + len(initial):
            raise CompileError(f"the body does not fit {inputs} inputs and {len(initial)} states")
        pairs = zip(self.arguments[skipped[0] :], _sources(graph)[skipped[1] :], strict=False)
        changes = [argument.name != source for argument, source in pairs]
        self.states = {i: State(node.scope.b, x) for i, x in enumerate(initial) if changes[i]}
        self.declared_rows = graph.output[skipped[1] + len(initial) :]

    def first(self) -> list[Tensor]:
        return [x for state in self.states.values() for x in state.first()]

    def results(self, carried: Tensors, outputs: Tensors | None) -> tuple[list[Value], Tensors]:
        """All last states, and the outputs that the graph declares."""
        count, tensors = len(self.declared_rows), iter(carried)
        added = None if outputs is None else iter(outputs[count:])
        last = self._with({i: state.last(tensors, added) for i, state in self.states.items()})
        if outputs is None:
            return last, [_no_rows(self._node.scope.b, row) for row in self.declared_rows]
        return last, outputs[:count]

    def _with(self, changed: Mapping[int, Value]) -> list[Value]:
        return [changed.get(position, state) for position, state in enumerate(self._initial)]

    def __call__(
        self, before: Tensors, carried: Tensors, after: Tensors = ()
    ) -> tuple[Tensors, Tensors, Tensors]:
        """The outputs before the states, the next states, and the rows."""
        tensors = iter(carried)
        states = {i: state.argument(tensors) for i, state in self.states.items()}
        values = [*before, *self._with(states), *after]
        inputs = {value.name: x for value, x in zip(self.arguments, values, strict=True)}
        outputs = self._node.scope.import_graph(self.graph, inputs)
        first, end = self._skipped[1], self._skipped[1] + len(self._initial)
        following, rows = list[Tensor](), tensors_in(outputs[end:], "a row of a loop's output")
        for i, state in self.states.items():
            kept, added = state.step(states[i], outputs[first + i])
            following, rows = [*following, *kept], [*rows, *added]
        return tensors_in(outputs[:first], "a condition"), following, rows


def _sources(graph: GraphProto) -> list[str]:
    """The name of each output, from before any Identity."""
    sources: dict[str, str] = {}
    for node in graph.node:
        if node.op_type == "Identity" and node.input and node.output:
            sources[node.output[0]] = sources.get(node.input[0], node.input[0])
    return [sources.get(output.name, output.name) for output in graph.output]


class _NotAScan(Exception):
    """The body may end the loop, or has shapes that depend on the step."""


class _RankChanges(ShapeError):
    """As when a sum starts as a scalar, and the first step broadcasts it."""


@onnx_op("", "Loop")
def loop(node: Node, b: Builder) -> Sequence[Value]:
    limit, start = node.optional(0), node.optional(1)
    initial = [node.value(position) for position in range(2, len(node.inputs))]
    body = _Body(node, initial, skipped=(2, 1), inputs=2 + len(initial))
    starts = b.constant(True) if start is None else condition_in(start)
    # Exporters write the greatest integer for "no limit".
    is_limited = limit is not None and size_in(limit, "the trip count") != SIZE_LIMIT
    while True:
        try:
            steps = _Steps(b, body, body.first(), starts, limit if is_limited else None)
            last, outputs = body.results(*steps.run())
        except Rebuild as request:
            if request.state not in body.states.values():
                raise
        else:
            return [*last, *outputs]


def _no_rows(b: Builder, row: ValueInfoProto) -> Tensor:
    """Of a body that cannot be built, only the declared types are known."""
    declared = row.type.tensor_type
    shape = [0, *(max(size.dim_value, 0) for size in declared.shape.dim)]
    dtype = dtype_from_onnx(declared.elem_type or TensorProto.FLOAT, f"output {row.name!r}")
    return b.full(shape, 0, element_of(dtype))


@dataclass(frozen=True)
class _Steps:
    """Those of a Loop, from step `first` on."""

    b: Builder
    body: _Body
    states: Tensors
    starts: Tensor
    limit: Tensor | None
    first: int = 0

    def run(self) -> tuple[Tensors, Tensors | None]:
        """The last states, and the rows. There are none if the body does not fit the states."""
        most = 1 if self.limit is None else size_in(self.limit, "the trip count") - self.first
        count = maximum(most, 0) * truth(self.starts)
        try:
            if self.limit is not None:
                with suppress(_NotAScan):
                    return self._as_scan(count)
            return self._as_while()
        except ShapeError as error:
            if isinstance(error, _RankChanges) and count != 0:
                # One step may hand a new rank from one state to the next.
                if self.first == len(self.states):
                    raise
                self.b.require(count - 1, f"{error.message}, so the Loop must take that step")
                return self._peeled()
            if at_least(count, 1):
                raise
            self.b.require(-count, str(error))
            return self.states, None

    def _peeled(self) -> tuple[Tensors, Tensors]:
        """With the first step in front of the loop."""
        again, states, heads = self._call(self.b.constant(self.first, i64), self.states)
        last, tails = replace(self, states=states, starts=again, first=self.first + 1).run()
        rows = [head[None] for head in heads]
        for position, tail in enumerate(tails or ()):
            tail = tail.reshape(tail.shape[0], *heads[position].shape)
            rows[position] = self.b.concat([rows[position], tail], 0)
        return last, rows

    def _call(self, index: Tensor, states: Tensors) -> tuple[Tensor, Tensors, Tensors]:
        """Whether to go on, the next states and the rows."""
        ranks = [len(value.type.tensor_type.shape.dim) for value in self.body.arguments[:2]]
        # The body runs only while the condition holds.
        before = [index.with_rank(ranks[0]), self.b.constant(True).with_rank(ranks[1])]
        (again,), following, rows = self.body(before, states)
        return condition_in(again), following, rows

    def _carried(self, needs_counter: bool) -> list[Tensor]:
        """The states, and then one that counts the steps, if anything reads it."""
        counts = needs_counter or self.body.arguments[0].name in names_used(self.body.graph)
        return [*self.states, self.b.constant(self.first, i64)] if counts else [*self.states]

    def _step(self, carried: Tensors) -> tuple[Tensor, Tensors, Tensors]:
        states, counter = carried[: len(self.states)], carried[len(self.states) :]
        index = counter[0] if counter else self.b.constant(0, i64)
        again, following, rows = self._call(index, states)
        for old, new in zip(states, following, strict=True):
            if old.rank != new.rank:
                change = f"from rank {old.rank} to {new.rank}"
                raise _RankChanges(f"a state goes {change} in step {self.first + 1}")
        return again, [*following, *(index + 1 for index in counter)], rows

    def _as_scan(self, count: Size) -> tuple[Tensors, Tensors]:
        def step(states: Tensors, _: Tensors) -> tuple[Tensors, Tensors]:
            again, following, rows = self._step(states)
            if (
                truth(again) != 1
                or [x.shape for x in following] != [x.shape for x in states]
                or may_vary(rows)
            ):
                raise _NotAScan
            return following, rows

        return self.b.scan(step, self._carried(not self.states), steps=count)

    def _as_while(self) -> tuple[Tensors, Tensors]:
        limit = None if self.limit is None else self.limit.transpose()

        def step(states: Tensors) -> tuple[Tensor, Tensors, Tensors]:
            again, following, rows = self._step(states)
            return again if limit is None else again & (following[-1] < limit), following, rows

        starts = self.starts if limit is None else self.starts & (limit > self.first)
        return self.b.while_loop(starts, step, self._carried(limit is not None))


@onnx_op("", "Scan")
def scan(node: Node, b: Builder) -> Tensors:
    if node.opset >= 9:
        return _scan(node, b, node.variadic(), "scan_input_directions")
    if node.optional(0) is not None:
        raise CompileError("sequence_lens is not supported")
    # In opset 8 every input and output has a batch axis in front.
    return b.scan(lambda _, rows: ([], _scan(node, b, rows, "directions")), [], node.variadic(1))[1]


def _scan(node: Node, b: Builder, operands: Tensors, directions: str) -> Tensors:
    count = node.integer("num_scan_inputs")
    if not 1 <= count <= len(operands):
        raise CompileError(f"num_scan_inputs must be from 1 to {len(operands)}, found {count}")
    initial, inputs = operands[:-count], operands[-count:]
    body = _Body(node, initial, skipped=(0, 0), inputs=len(operands))
    scanned = len(body.graph.output) - len(initial)
    input_axes, input_flips = (_each(node, n, count) for n in ("scan_input_axes", directions))
    output_axes = _each(node, "scan_output_axes", scanned)
    output_flips = _each(node, "scan_output_directions", scanned)
    reverse = all(input_flips)

    def oriented(x: Tensor, flip: int) -> Tensor:
        return x if bool(flip) == reverse else x.flip(0)

    inputs = [
        oriented(x.move_axis(axis, 0), flip)
        for x, axis, flip in zip(inputs, input_axes, input_flips, strict=True)
    ]

    def step(states: Tensors, rows: Tensors) -> tuple[Tensors, Tensors]:
        _, following, results = body([], states, rows)
        if may_vary(results):
            raise _NotAScan
        return following, results

    try:
        last, outputs = b.scan(step, body.first(), inputs, reverse=reverse)
    except _NotAScan:
        last, outputs = _scan_as_while(b, body, [x.flip(0) if reverse else x for x in inputs])
        outputs = [y.flip(0) if reverse else y for y in outputs]
    return tensors_in(body.results(last, outputs)[0], "a state") + [
        oriented(y, flip).move_axis(0, axis)
        for y, axis, flip in zip(outputs, output_axes, output_flips, strict=True)
    ]


def _scan_as_while(b: Builder, body: _Body, inputs: Tensors) -> tuple[Tensors, Tensors]:
    """A `prim.while` learns the shapes of its rows as it runs."""
    steps = inputs[0].shape[0]
    for x in inputs:
        b.require_equal(x.shape[0], steps, "an input has {} rows, not {}")

    def step(carried: Tensors) -> tuple[Tensor, Tensors, Tensors]:
        *states, index = carried
        _, following, rows = body([], states, [x.take(index) for x in inputs])
        return index + 1 < steps, [*following, index + 1], rows

    first = b.constant(0, i64)
    return b.while_loop(first < steps, step, [*body.first(), first])


def _each(node: Node, name: str, count: int) -> Sequence[int]:
    values = node.integers(name, [0] * count)
    if len(values) != count:
        raise CompileError(f"{name} must have {count} elements, found {len(values)}")
    return values
