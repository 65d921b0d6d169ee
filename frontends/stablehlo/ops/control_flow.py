"""Branches, loops and composites."""

from collections import ChainMap

from xdsl.dialects.builtin import DictionaryAttr

from rnnc.dialects import composite
from rnnc.dialects.builder import Tensor, Tensors
from rnnc.dialects.elements import tensor_type
from rnnc.frontends.main import Main
from rnnc.frontends.operations.loops import while_loop
from rnnc.frontends.stablehlo.program import Node
from rnnc.frontends.stablehlo.table import ENTRIES, Scope, entry


@entry("if", "case")
def branch(scope: Scope, node: Node, index: Tensor) -> Tensors:
    """An index that is out of range takes the last branch."""
    b, (*earlier, last) = scope.b, node.regions

    def among(first: int) -> Tensors:
        if first == len(earlier):
            return scope.call(last)
        is_taken = index if node.op == "if" else b.compare("eq", index, first)
        taken = b.branch(lambda: scope.call(earlier[first]))
        return b.choose(is_taken, taken, b.branch(lambda: among(first + 1)))

    return among(0)


@entry("while")
def loop(scope: Scope, node: Node, *initial: Tensor) -> Tensors:
    test, body = node.regions
    # JAX carries all that a body reads, weights included.
    changing = [i for i, x in enumerate(body.results) if x is not body.parameters[i]]
    fixed = {
        r.parameters[i]: x for r in node.regions for i, x in enumerate(initial) if i not in changing
    }
    scope = scope.inner(fixed)
    # What never changes goes in front of the loop, which can then take rows of it.
    for inner in (*test.nodes, *body.nodes):
        if inner.results and all(x in scope.values for x in inner.reads()):
            scope.run([inner])

    def at(states: Tensors) -> Scope:
        pairs = list(zip(changing, states, strict=True))
        return scope.inner({r.parameters[i]: x for r in node.regions for i, x in pairs})

    def step(states: Tensors) -> tuple[Tensor, Tensors]:
        following = at(states).compute(body, [body.results[i] for i in changing])
        return at(following).compute(test, test.results)[0], following

    first = [initial[i] for i in changing]
    last = while_loop(at(first).compute(test, test.results)[0], step, first)
    results = dict(zip(changing, last, strict=True))
    return [results.get(i, x) for i, x in enumerate(initial)]


@entry("composite")
def call(scope: Scope, node: Node, *operands: Tensor) -> Tensor | Tensors:
    """A user's keeps its name, for claims to find. JAX's own for `chlo` are plain ops."""
    name, (region,) = node.attributes["name"], node.regions
    if name.startswith("chlo."):
        return (
            ENTRIES[name](scope, node, *operands)
            if name in ENTRIES
            else scope.call(region, operands)
        )
    inputs = [f"input{position}" for position in range(len(operands))]
    outputs = [f"output{position}" for position in range(len(node.results))]
    inner = Main(inputs, [tensor_type(x.element, x.shape) for x in region.parameters])
    results = Scope(inner.builder, ChainMap(), inner.add_function).call(region, inner.arguments)
    op = composite.CallOp.of(
        name,
        max(node.attributes.get("version", 0), 1),
        [(key, x.value) for key, x in zip(inputs, operands, strict=True)],
        node.attributes.get("composite_attributes", DictionaryAttr({})).data,
        outputs,
        scope.add_function(name, inner.finish(outputs, results)),
        [x.value.type for x in results],
    )
    return [scope.b.tensor(result) for result in scope.b.insert(op).results]
