"""Calls, branches and loops. The variables go through them as further results or states."""

from collections.abc import Sequence

from xdsl.dialects.builtin import i1

from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.shape_rules import ShapeError
from rnnc.frontends.operations.checks import truth
from rnnc.frontends.operations.loops import while_loop
from rnnc.frontends.tflite.model import Subgraph
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.scope import Scope, Value, Variable, tensors_in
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
    if isinstance(holds := truth(condition), int):
        return scope.call(graphs[0 if holds else 1], arguments)
    variables = _variables(scope, *graphs)

    def taken(graph: Subgraph) -> Tensors:
        inner = scope.holding({})
        results = tensors_in(inner.call(graph, arguments), "the outputs of a branch")
        return [*(inner.variables[variable] for variable in variables), *results]

    chosen = b.choose(condition, *(b.branch(lambda graph=graph: taken(graph)) for graph in graphs))
    scope.variables.update(zip(variables, chosen, strict=False))
    return chosen[len(variables) :]


@entry("WHILE", moves=True)
def while_(node: Node, b: Builder) -> Sequence[Value]:
    test, body = node.subgraph("cond_subgraph_index"), node.subgraph("body_subgraph_index")
    scope, initial = node.scope, node.arguments()
    lists = (test.inputs, body.inputs, body.outputs, node.operator.outputs)
    if set(map(len, lists)) != {len(initial)}:
        raise ShapeError(f"its subgraphs and outputs do not fit its {len(initial)} inputs")
    changing, variables = _changing(node, test, body), _variables(scope, test, body)

    def with_changes(changed: Sequence[Value]) -> list[Value]:
        changes = dict(zip(changing, changed, strict=False))
        return [changes.get(position, x) for position, x in enumerate(initial)]

    def reached(inner: Scope, changed: Sequence[Value]) -> tuple[Tensor, Tensors]:
        """Whether the loop goes on from these values, and its states."""
        holds = _condition(inner.call(test, with_changes(changed)))
        states = tensors_in(changed, "the values that a loop changes")
        return holds, [*states, *(inner.variables[variable] for variable in variables)]

    def step(states: Tensors) -> tuple[Tensor, Tensors]:
        inner = scope.holding(dict(zip(variables, states[len(changing) :], strict=True)))
        following = [body.outputs[position] for position in changing]
        return reached(inner, inner.compute(body, with_changes(states), following))

    holds, first = reached(scope, [initial[position] for position in changing])
    last = while_loop(holds, step, first)
    for variable, x in zip(variables, last[len(changing) :], strict=True):
        scope.assign(variable, x)
    return with_changes(last)


def _changing(node: Node, test: Subgraph, body: Subgraph) -> list[int]:
    """The positions of the values that change and are needed. A file carries weights too."""
    effects = [*node.scope.model.effects(test), *node.scope.model.effects(body)]
    written = [slot for operator in effects for slot in operator.reads]
    tested = test.needed_for([*test.outputs, *written])
    rows = zip(body.inputs, test.inputs, node.operator.outputs, strict=True)
    roots = [own for own, other, last in rows if other in tested or last in node.wanted]
    following = dict(zip(body.inputs, body.outputs, strict=True))
    needed = body.needed_for([*roots, *written], following)
    return [i for i, x in enumerate(body.inputs) if x in needed and following[x] is not x]


def _variables(scope: Scope, *graphs: Subgraph) -> list[Variable]:
    """Those that have to go through a branch or a loop."""
    return list(scope.variables) if any(map(scope.model.effects, graphs)) else []
