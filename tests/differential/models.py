"""Random models: sequences of steps, some of which nest in `If`, `Loop` and `Scan`."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import onnx
from onnx import helper

from tests.differential import (
    fourier_steps,
    fused_steps,
    layer_steps,
    quantized_steps,
    tensor_steps,
)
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


def random_case(seed, steps=None):
    g = Graph(seed)
    if g.opset >= 13 and g.floats is np.float32 and g.chance(0.3):
        g.stored_weights = quantized_steps.dequantized
    _grow(g, steps or (g.randint(1, 4) if g.chance(0.7) else g.randint(5, 12)))
    made = [g.values[name] for node in g.nodes for name in node.output if name in g.values]
    results = list(dict.fromkeys([made[-1], *g.choices(made, k=g.randint(0, 2 + len(made) // 6))]))
    graph, narrowing = g.proto(results), Narrowing(g.floats)
    narrowing.rewrite(graph)
    inputs = [g.values[port.name] for port in graph.input]
    feeds = [{value.name: narrowing.array(value.arrays[i]) for value in inputs} for i in FEEDS]
    expected = [[narrowing.array(value.arrays[i]) for value in results] for i in FEEDS]
    return Case(g.model(graph), feeds, expected, [value.is_trusted for value in results])


def _grow(g, count):
    steps = tensor_steps.STEPS | layer_steps.STEPS | fourier_steps.STEPS | fused_steps.STEPS
    steps |= {_sequence: 1.5} | (quantized_steps.STEPS if g.stored_weights else {})
    if g.depth < 2:
        steps |= {_branch: 1.5, _loop: 2, _counting_loop: 3, _scan: 2}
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
    if len(results) == 3 and g.opset >= 13 and g.chance(0.4):
        _append_rows(g, proto, trips, initial, output)
        return
    g.add(
        "Loop", trips, g.constant(True), initial, body=proto, outputs=len(results) - 1, rounds=True
    )


def _counting_loop(g):
    """A `while` that has a counter of its own, and reads a table and fills a tensor at it."""
    require(g.opset >= 13)
    table, body = g.pick("f", range(1, 4), lambda value: not value.is_empty), g.subgraph()
    dtype, stride = g.choice([np.int64, np.int32]), g.choice([1, 1, 1, -1, -1, 2])

    def number(graph, value):
        return graph.constant(value, dtype)

    size = g.add("Gather", g.add("Shape", table), g.constant(0))
    size = g.add("Cast", size, to=helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))
    last, low = g.add("Sub", size, number(g, 1)), g.integers(lambda: g.randint(0, 1), dtype=dtype)
    first, (test, bound) = low, g.choice([("Less", size), ("Less", last), ("LessOrEqual", last)])
    if stride < 0:
        first, test, bound = last, g.choice(["Greater", "GreaterOrEqual"]), low
    trip, going = body.value([0, 0]), body.value([True, True])
    counter = body.value([np.zeros((), dtype)] * len(FEEDS))

    def index():
        forms = [("Identity", counter)] * 3 + [("Sub", last, counter), ("Sub", counter, size)]
        return body.add(*g.choice([*forms, ("Sub", counter, number(body, 1))]), pooled=False)

    row = body.add("Gather", table, index())
    if g.chance(0.3):
        start = body.add("Unsqueeze", counter, body.constant([0]), pooled=False)
        end = body.add("Add", start, number(body, 1), pooled=False)
        row = body.add("Squeeze", body.add("Slice", table, start, end), body.constant([0]))
    initial = g.operand(row.shapes, row.dtype)
    state, following, _ = _step(body, initial, row)
    blank = g.operand(table.shapes, table.dtype)
    filled = body.value(blank.arrays, is_exact=False)
    place = body.add("Cast", index(), to=onnx.TensorProto.INT64, pooled=False)
    place = body.add("Unsqueeze", place, body.constant([0]), pooled=False)
    written = body.add("ScatterND", filled, place, following)
    moved = body.add("Add", counter, number(body, stride))
    results = [body.add(test, moved, bound), moved, following, written]
    ports = [trip.port([]), going.port([]), counter.port([]), state.port(), filled.port()]
    operands = None, g.add(test, first, bound), first, initial, blank
    g.add("Loop", *operands, body=body.proto(results, ports), outputs=3, rounds=True)


def _append_rows(g, body, trips, initial, row):
    """A loop whose rows go into a list, as in a scripted PyTorch loop."""
    before, after, empty, last, full = (g.name() for _ in range(5))
    element = helper.np_dtype_to_tensor_dtype(row.dtype)
    body.node.append(helper.make_node("SequenceInsert", [before, row.name], [after]))
    body.input.append(helper.make_tensor_sequence_value_info(before, element, None))
    body.output[2].CopyFrom(helper.make_tensor_sequence_value_info(after, element, None))
    operands = [trips.name, g.constant(True).name, initial.name, empty]
    g.through_sequence(
        helper.make_node("SequenceEmpty", [], [empty], dtype=element),
        helper.make_node("Loop", operands, [last, full], body=body),
        _joining(g, full, row.rank),
        rounds=True,
    )


def _joining(g, name, rank):
    is_new = int(rank == 0 or g.chance())
    attributes = {"axis": g.axis(rank + is_new), "new_axis": is_new}
    return helper.make_node("ConcatFromSequence", [name], [g.name()], **attributes)


def _sequence(g):
    x = g.pick(ranks=range(1, 5), where=lambda value: not value.is_empty)
    axis, nodes = g.axis(x.rank), []

    def add(op, *inputs, **attributes):
        nodes.append(helper.make_node(op, inputs, [g.name()], **attributes))
        return nodes[-1].output[0]

    def position():
        return g.integers(lambda: g.randint(-2, 1)).name

    if g.chance(0.7):
        chunk = [g.integers(lambda: g.randint(1, 3)).name] * g.chance()
        name = add("SplitToSequence", x.name, *chunk, axis=axis)
    else:
        name = add("SequenceConstruct", x.name, x.name)
    for _ in range(g.randint(0, 2)):
        op, operands = g.choice([("SequenceInsert", [x.name]), ("SequenceErase", [])])
        name = add(op, name, *operands, *[position()] * g.chance())
    if g.chance(0.3):
        add("SequenceAt", name, position())
    elif g.chance(0.2):
        add("SequenceLength", name)
    else:
        nodes.append(_joining(g, name, x.rank))
    g.through_sequence(*nodes)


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
