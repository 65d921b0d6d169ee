"""A stream of a random causal graph gives what the interpreter gives on the whole sequence.

`make fuzz-streams` tries many more seeds.
"""

import os

import numpy as np
import pytest
from xdsl.dialects.builtin import f32

import rnnc
from rnnc.dialects import nn, prim, rnn
from rnnc.dialects.module.timing import timing_of
from rnnc.dialects.symbolic import maximum, minimum
from rnnc.interpreters import run_module
from tests.helpers.functions import function_of
from tests.rewrites.streaming.streams import derived, fed, interpreted_stream, joined

SEEDS = range(*map(int, os.environ.get("RNNC_STREAM_SEEDS", "0,24").split(",")))


class CausalGraph:
    """Each layer makes (batch, channels, time) from the same."""

    def __init__(self, b, seed):
        self.b, self.random, self.strides = b, np.random.default_rng(seed), 0

    def layers(self, x, count, keeps_rate=False):
        steady = [self.conv, self.conv, self.pool, self.conv_transpose, self.pad, self.pad]
        steady += [self.crop, self.recurrent, self.cumulative, self.position, self.border]
        steady += [self.branches, self.branches, self.dual_path, self.across, self.lookup]
        steady += [self.from_start, self.overlap]
        for _ in range(count):
            self.keeps_rate = keeps_rate or self.strides >= 2
            others = [] if self.keeps_rate else [self.fold, self.unfold, self.conv, self.crop]
            x = self.choice(steady + others)(x)
        return x

    def choice(self, items):
        return items[self.number(0, len(items) - 1)]

    def number(self, low, high):
        return int(self.random.integers(low, high + 1))

    def stride(self):
        stride = 1 if self.keeps_rate else self.number(1, 3)
        self.strides += stride > 1
        return stride

    def weights(self, *shape):
        return self.b.constant(self.random.uniform(-1, 1, shape), f32)

    def window(self, widest_pad=4):
        pads = [self.number(0, widest_pad) for _ in range(2)]
        return {"strides": [self.stride()], "dilations": [self.number(1, 2)], "pads": pads}

    def conv(self, x):
        weight = self.weights(2, x.shape[1], self.number(1, 3))
        return self.b.tanh(self.b.op(nn.ConvOp, x, weight, bias=self.weights(2), **self.window()))

    def conv_transpose(self, x):
        weight, window = self.weights(x.shape[1], 2, self.number(1, 4)), self.window()
        window["pads"][1] -= self.number(0, 1)
        return self.b.op(nn.ConvTransposeOp, x, weight, bias=self.weights(2), **window)

    def pool(self, x):
        kind, named = self.choice([(nn.MaxPoolOp, {}), (nn.AveragePoolOp, {"count_pads": False})])
        window = self.window(1) | {"dilations": [1]}
        return self.b.op(kind, x, kernel=[3], ceil_mode=bool(self.number(0, 1)), **window, **named)

    def pad(self, x):
        mode = self.choice(["constant", "reflect", "edge"])
        before, after = ([0, self.choice([0, 0, 0, 1]), self.number(-1, 4)] for _ in range(2))
        return self.b.op(nn.PadOp, x, before=before, after=after, mode=mode, fill=self.weights())

    def crop(self, x):
        start, stride = minimum(self.number(0, 3), x.shape[2]), self.stride()
        count = maximum(x.shape[2] - start - self.number(0, 2) + stride - 1, 0) // stride
        return x.narrow(2, start, count, stride)

    def border(self, x):
        head, tail = (self.weights(1, x.shape[1], self.number(1, 3)) for _ in range(2))
        head, tail = (y.broadcast_to((*x.shape[:2], y.shape[2])) for y in (head, tail))
        return self.b.concat(self.choice([[head, x], [x, tail], [head, head, x, tail]]), 2)

    def layer(self, x, direction="forward"):
        """On (steps, batch, inputs)."""
        kind, gates = self.choice([(rnn.LstmOp, 4), (rnn.GruOp, 3)])
        sides = ["", "_back"][: 1 + (direction == "bidirectional")]
        states = [self.weights(1, 2 * len(sides)) for _ in range(gates - 2)]
        states = [h.broadcast_to((x.shape[1], h.shape[1])) for h in states]
        shapes = {"weight_ih": (2 * gates, x.shape[2]), "weight_hh": (2 * gates, 2)}
        shapes |= dict.fromkeys(["bias"] if gates == 4 else ["bias_ih", "bias_hh"], (2 * gates,))
        named = {name + side: self.weights(*n) for name, n in shapes.items() for side in sides}
        return self.b.ops(kind, x, *states, direction=direction, **named)[0]

    def recurrent(self, x):
        return self.layer(x.transpose(2, 0, 1)).transpose(1, 2, 0)

    def summed(self, x, axis, reverse=False):
        def add(sums, terms):
            return [total := sums[0] * 0.5 + terms[0]], [total]

        rows = x.move_axis(axis, 0)
        _, (sums,) = self.b.scan(add, [self.b.full(rows.shape[1:], 1, f32)], [rows], None, reverse)
        return sums.move_axis(0, axis)

    def cumulative(self, x):
        return self.summed(x, 2)

    def across(self, x):
        return self.summed(x, 1, reverse=True)

    def position(self, x):
        return x / (self.b.iota(x.shape[2]).astype(f32) + 1) + 0.5

    def lookup(self, x):
        return x + self.weights(3).take(self.b.elementwise(prim.RemOp, self.b.iota(x.shape[2]), 3))

    def from_start(self, x):
        first = x.narrow(2, self.number(0, 2), 1)
        return self.b.concat([first, x], 2) if self.number(0, 1) else x - self.b.tanh(first)

    def overlap(self, x):
        size, stride = self.number(3, 5), self.stride()
        frames = x.window(2, maximum(x.shape[2] - size + stride, 0) // stride, size, stride)
        return self.b.op(nn.OverlapAddOp, frames * self.weights(size), axis=2, stride=stride)

    def branches(self, x):
        y = self.layers(x, self.number(1, 2), keeps_rate=True)
        length = minimum(x.shape[2], y.shape[2])
        return self.b.concat([x[:, :1, :length], y[:, :, :length]], 1)

    def dual_path(self, x):
        batch, channels, length = x.shape
        order = self.choice([(0, 2, 1), (2, 0, 1)])
        rows = x.transpose(*order)
        y = self.layer(
            rows.reshape(batch * length, channels, 1).transpose(1, 0, 2), "bidirectional"
        )
        y = y.reduce("sum", [0]).reshape(*rows.shape[:2], 4)
        return y.transpose(*np.argsort(order).tolist())

    def fold(self, x):
        (batch, channels, length), size = x.shape, self.stride()
        frames = x[:, :, : length // size * size].unflatten(2, length // size, size)
        return frames.transpose(0, 1, 3, 2).reshape(batch, channels * size, length // size)

    def unfold(self, x):
        (batch, channels, length), size = x.shape, self.stride()
        return (x[..., None] * self.weights(size)).reshape(batch, channels, length * size)


def random_graph(seed):
    def build(b, x):
        graph = CausalGraph(b, seed)
        y = graph.layers(x, graph.number(1, 3))
        return [y, graph.layers(y, graph.number(1, 3))]

    return function_of(build, (f32, [[1, 2, None][seed % 3], 2, None]))


def check(seed, open_stream):
    module, random = random_graph(seed), np.random.default_rng(seed)
    step = derived(module, {"input0": 2})
    if seed % 2:
        step = derived(
            module, {"input0": 2}, int(timing_of(step).inputs[0].frames * random.integers(2, 5))
        )
    stream, compared = open_stream(step), 0
    for length in (0, *random.integers([1, 3, 40], [3, 12, 50])):
        x = random.normal(size=([1, 2, 3][seed % 3], 2, length)).astype(np.float32)
        actual = joined(fed(stream, {"input0": x}, {"input0": 2}, random), [2, 2])
        try:
            expected = run_module(module, [x])
        except rnnc.RunError:
            continue  # The sequence is too short for the whole model.
        for y, whole in zip(actual, expected, strict=True):
            np.testing.assert_allclose(y, whole, rtol=1e-4, atol=1e-4, strict=True)
        compared += 1
    assert compared


@pytest.mark.parametrize("seed", SEEDS)
def test_interpreted(seed):
    check(seed, interpreted_stream)


@pytest.mark.parametrize("seed", SEEDS[::13])
def test_compiled(seed):
    check(seed, lambda step: rnnc.compile(step).stream())
