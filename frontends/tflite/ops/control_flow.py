"""Calls, branches and loops. The variables go through them as further results or states."""

from collections.abc import Sequence

from xdsl.dialects.builtin import i1, i64

from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.shape_rules import ShapeError
from rnnc.frontends.tflite.counted_loops import as_scan
from rnnc.frontends.tflite.loops import Loop
from rnnc.frontends.tflite.model import Slot, Subgraph
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.scope import Scope, Value, tensors_in
from rnnc.frontends.tflite.table import entry


@entry("STABLEHLO_COMPOSITE", moves=True)
def composite(node: Node, b: Builder) -> Sequence[Value]:
    """It means what its decomposition computes."""
    node.ignore(*node.operator.options)
    return node.scope.call(node.subgraph("decomposition_subgraph_index"), node.arguments())


def _condition(values: Sequence[Value]) -> Tensor:
    tensors = tensors_in(values, "conditions")
    if len(tensors) != 1 or tensors[0].element != i1:
        raise ShapeError("a condition must be one bool")
    return tensors[0].reshape()


@entry("IF", moves=True)
def if_(node: Node, b: Builder) -> Sequence[Value]:
    condition, scope, arguments = _condition([node.input(0)]), node.scope, node.arguments(1)
    graphs = node.subgraph("then_subgraph_index"), node.subgraph("else_subgraph_index")
    if any(len(graph.outputs) != len(node.operator.outputs) for graph in graphs):
        raise ShapeError(f"each branch must have {len(node.operator.outputs)} outputs")
    if isinstance(holds := condition.astype(i64).items()[0], int):
        return scope.call(graphs[0 if holds else 1], arguments)
    variables = list(scope.variables) if any(map(scope.model.effects, graphs)) else []

    def taken(graph: Subgraph) -> Tensors:
        inner = scope.holding({})
        results = tensors_in(inner.call(graph, arguments), "the outputs of a branch")
        return [*(inner.variables[variable] for variable in variables), *results]

    chosen = b.choose(condition, *(b.branch(lambda graph=graph: taken(graph)) for graph in graphs))
    scope.variables.update(zip(variables, chosen, strict=False))
    return chosen[len(variables) :]


@entry("WHILE", moves=True)
def while_(node: Node, b: Builder) -> Sequence[Value]:
    loop = Loop.of(node)
    last = as_scan(loop) or _as_while(loop)
    return [last.get(position, x) for position, x in enumerate(loop.initial)]


def _as_while(loop: Loop) -> dict[int, Value]:
    def holds(scope: Scope, values: dict[Slot, Value]) -> Tensor:
        given = dict(zip(loop.test.inputs, values.values(), strict=True))
        return _condition(scope.compute(loop.test, given, loop.test.outputs))

    def step(states: Tensors) -> tuple[Tensor, Tensors, Tensors]:
        scope, given = loop.entered(loop.changing, states)
        results = scope.compute(loop.body, given, [loop.body.outputs[i] for i in loop.changing])
        given.update(zip((loop.body.inputs[i] for i in loop.changing), results, strict=True))
        return holds(scope, given), loop.carried(scope, results), []

    starts = holds(loop.scope, dict(zip(loop.body.inputs, loop.initial, strict=True)))
    first = loop.carried(loop.scope, [loop.initial[i] for i in loop.changing])
    return loop.left(loop.changing, loop.scope.b.while_loop(starts, step, first)[0])
