"""Random models: sequences of steps, some of which nest in `If`, `Loop` and `Scan`."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import onnx

from tests.differential import layer_steps, tensor_steps
from tests.differential.graph import FEEDS, Graph, Unfit, require
from tests.differential.narrowing import Narrowing


@dataclass
class Case:
    model: onnx.ModelProto
    feeds: list
    expected: list
    """ONNX Runtime's outputs for each feed."""
    trusted: list
    """For each output, whether ONNX Runtime's numbers are the right ones."""


def random_case(seed):
    g = Graph(seed)
    _grow(g, g.randint(1, 4))
    made = [g.values[name] for node in g.nodes for name in node.output]
    results = list(dict.fromkeys([made[-1], *g.choices(made, k=g.randint(0, 2))]))
    graph, narrowing = g.proto(results), Narrowing(g.floats)
    narrowing.rewrite(graph)
    inputs = [g.values[port.name] for port in graph.input]
    feeds = [{value.name: narrowing.array(value.arrays[i]) for value in inputs} for i in FEEDS]
    expected = [[narrowing.array(value.arrays[i]) for value in results] for i in FEEDS]
    return Case(g.model(graph), feeds, expected, [value.is_trusted for value in results])


def _grow(g, count):
    steps = tensor_steps.STEPS | layer_steps.STEPS
    if g.depth < 2:
        steps |= {_branch: 1.5, _loop: 2, _scan: 2}
    while count:
        with suppress(Unfit):
            g.choices(list(steps), list(steps.values()))[0](g)
            count -= 1


def _branch(g):
    x = g.pick()
    branches = []
    for _ in range(2):
        body = g.subgraph()
        body.pool.append(x)
        _grow(body, g.randint(1, 2))
        fitting = [v for v in body.pool if (v.dtype, v.rank) == (x.dtype, x.rank)]
        branches.append(body.proto([body.add("Identity", fitting[-1])], []))
    if x.rank and g.chance(0.4):
        size = g.add("Gather", g.add("Shape", x), g.constant(g.axis(x.rank)))
        condition = g.add("Greater", size, g.constant(2))
    else:
        condition = g.input(g.sample([True, False], 2))
    g.add("If", condition, then_branch=branches[0], else_branch=branches[1], rounds=True)


def _step(body, initial, *others):
    """A loop's state, its next state and an output. The state stays small."""
    state = body.value(initial.arrays, is_exact=False)
    body.pool += body.sample([state, *others], 1 + len(others))
    _grow(body, body.randint(1, 2))
    output = body.pool[-1]
    alike = [v for v in body.pool if (v.dtype, v.shapes) == (state.dtype, state.shapes)]
    halved = body.add("Mul", alike[-1], body.constant(0.25, state.dtype), rounds=True)
    return state, body.add("Tanh", body.add("Sub", halved, state)), body.add("Identity", output)


def _loop(g):
    initial, body = g.pick("f"), g.subgraph()
    counter, going = body.value([0, 0]), body.value([True, True])
    trips, rows = g.integers(lambda: g.randint(0, 4)), []
    if g.chance():
        table = g.pick(ranks=range(1, 5), where=lambda value: not value.is_empty)
        trips = g.add("Gather", g.add("Shape", table), g.constant(0))
        rows.append(body.add("Gather", table, counter))
    state, following, output = _step(body, initial, *rows)
    goes_on = body.add("Less", counter, body.constant(2)) if g.chance(0.3) else going
    # With no trips, ONNX Runtime guesses the shape of a stacked output.
    results = [body.add("Identity", goes_on), following, output][: 2 + all(trips.arrays)]
    proto = body.proto(results, [counter.port([]), going.port([]), state.port()])
    g.add(
        "Loop", trips, g.constant(True), initial, body=proto, outputs=len(results) - 1, rounds=True
    )


def _scan(g):
    sequence = g.pick(ranks=range(1, 5), where=lambda value: not value.is_empty)
    axis, body = g.axis(sequence.rank), g.subgraph()
    row = body.value([np.take(array, 0, axis) for array in sequence.arrays], sequence.is_exact)
    initial = g.operand(row.shapes, np.float32) if g.chance() else g.pick("f")
    state, following, output = _step(body, initial, row)
    require(not output.is_empty)
    attributes = g.maybe(
        scan_input_directions=[1],
        scan_output_directions=[1],
        scan_output_axes=[g.axis(output.rank + 1)],
    )
    attributes |= {"num_scan_inputs": 1, "scan_input_axes": [axis]}
    proto = body.proto([following, output], [state.port(), row.port()])
    g.add("Scan", initial, sequence, body=proto, outputs=2, rounds=True, **attributes)
