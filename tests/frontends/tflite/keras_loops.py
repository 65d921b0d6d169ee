"""Recurrent layers, written as TensorFlow's converter writes those of Keras."""

import numpy as np

from tests.frontends.tflite.agreement import normal
from tests.helpers.tflite import Graph

B, I, H = 2, 3, 4  # noqa: E741


def lstm(g, x, h, c):
    products = [
        g.op("FULLY_CONNECTED", [v, normal(4 * H, n), None], [B, 4 * H])
        for v, n in [(x, I), (h, H)]
    ]
    total = g.op("ADD", [g.op("ADD", products, [B, 4 * H]), normal(4 * H)], [B, 4 * H])
    parts = g.op("SPLIT", [1, total], *(g.tensor([B, H]) for _ in range(4)), numSplits=4)
    kinds = ("LOGISTIC", "LOGISTIC", "TANH", "LOGISTIC")
    i, f, n, o = (g.op(kind, [part], [B, H]) for kind, part in zip(kinds, parts, strict=True))
    c = g.op("ADD", [g.op("MUL", [f, c], [B, H]), g.op("MUL", [i, n], [B, H])], [B, H])
    return g.op("MUL", [o, g.op("TANH", [c], [B, H])], [B, H]), c


def written(g, how, ys, h, index, following):
    """`ys` with `h` in it."""
    row, shape = g.op("RESHAPE", [h, [1, B, H]], [1, B, H]), [(1,), B, H]

    def vector(scalar, rest):
        return g.op("CONCATENATION", [g.op("RESHAPE", [scalar, [1]], [1]), [rest] * 2], [3])

    if how == "last":
        return row
    if how == "update":
        return g.op("DYNAMIC_UPDATE_SLICE", [ys, row, vector(index, 0)], shape)
    head = g.op("SLICE", [ys, [0, 0, 0], vector(index, -1)], shape)
    tail = g.op("SLICE", [ys, vector(following, 0), [-1, -1, -1]], shape)
    return g.op(
        "CONCATENATION", [tail, row, head] if how == "rotated" else [head, row, tail], shape
    )


def states(g, make, how, time):
    """The counter, the outputs, the two states, the number of steps and the inputs."""
    shapes = [[1 if how == "last" else time, B, H], [B, H], [B, H]]
    return [make([], "int32"), *map(make, shapes), make([], "int32"), make([time, B, I])]


def keras_lstm(how, time, first=0):
    """The graph, and its outputs: `ys`, `c` and the counter."""
    g = Graph()
    test, body = g.subgraph(), g.subgraph()
    index, _, _, _, count, _ = states(test, test.input, how, time)
    test.returning(test.op("LESS", [index, count], test.tensor([], "bool")))
    index, ys, h, c, count, xs = states(body, body.input, how, time)
    following = body.op("ADD", [index, 1], [])
    h, c = lstm(body, body.op("GATHER", [xs, index], [B, I]), h, c)
    body.returning(following, written(body, how, ys, h, index, following), h, c, count, xs)

    xs = g.input([time, B, I])
    shape = g.op("SHAPE", [xs], g.tensor([3], "int32"), outType=2)
    count = g.op("STRIDED_SLICE", [shape, [0], [1], [1]], [], shrinkAxisMask=1)
    sizes = [1, B, H] if how == "last" else g.op("PACK", [count, B, H], [3], valuesCount=3)
    ys, zeros = g.op("FILL", [sizes, 0.5], g.tensor([time, B, H])), np.zeros((B, H), np.float32)
    last = states(g, g.tensor, how, time)
    operands = [first, ys, zeros, zeros, count, xs]
    g.op("WHILE", operands, *last, condSubgraphIndex=test.index, bodySubgraphIndex=body.index)
    return g, [last[1], last[3], last[0]]
