"""Cells written out in many ways are raised, and neither they nor near misses change in value.

The reference is the same arithmetic in NumPy: each cell is written once, against either backend.
"""

import itertools
import random
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
import pytest
from xdsl.dialects.builtin import f32

import rnnc
from rnnc.dialects import nn, prim, rnn
from rnnc.dialects.builder import Builder
from tests.helpers.functions import by_position, function_of
from tests.helpers.models import model_path, reference
from tests.rewrites.optimised import ops_of, optimised

H = 4


class InNumpy:
    tanh, concat = staticmethod(np.tanh), staticmethod(np.concatenate)

    def constant(self, array):
        return array.astype(np.float64)

    def sigmoid(self, x):
        return 1 / (1 + np.exp(-x))

    def hard_sigmoid(self, x):
        return np.clip(0.2 * x + 0.5, 0, 1)

    def add(self, a, b):
        return a + b

    def mul(self, a, b):
        return a * b

    def scan(self, body, states, inputs, reverse=False):
        rows = {}
        for t in range(len(inputs[0]))[:: -1 if reverse else 1]:
            states, rows[t] = body(states, [x[t] for x in inputs])
        return states, [np.stack(y) for y in zip(*(rows[t] for t in sorted(rows)), strict=True)]


class InIR(Builder):
    """Broadcasts at run time, as ONNX does."""

    def hard_sigmoid(self, x):
        return self.op(nn.ActivationOp, x, kind="hard_sigmoid", alpha=0.2, beta=0.5)

    def add(self, a, b):
        return add(*self.align(a, b, at_run_time=True))

    def mul(self, a, b):
        return self.op(prim.MulOp, *self.align(a, b, at_run_time=True))


@dataclass
class Style:
    """How an exporter might spell a cell. One seed always gives one spelling and its weights."""

    b: object
    seed: int

    def __post_init__(self):
        self.choices, self.numbers = random.Random(self.seed), np.random.default_rng(self.seed)
        self.gate = self.choices.choice([self.b.sigmoid, self.b.sigmoid, self.b.hard_sigmoid])

    def weights(self, *shape):
        return self.b.constant(self.numbers.uniform(-1, 1, shape).astype(np.float32))

    def shuffled(self, *items):
        return self.choices.sample(items, len(items))

    def add(self, *terms):
        return reduce(self.b.add, self.shuffled(*terms))

    def mul(self, *factors):
        return self.b.mul(*self.shuffled(*factors))

    def product(self, x, width):
        if self.choices.random() < 0.5:
            return x @ self.weights(x.shape[-1], width)
        return x @ self.weights(width, x.shape[-1]).transpose(1, 0)

    def affine(self, sources, width):
        if len({x.shape[:-1] for x in sources}) == 1 and self.seed % 4 == 0:
            sources = [self.b.concat(sources, -1)]
        biases = [self.weights(width) for _ in range(self.choices.randint(0, 2))]
        return self.add(*(self.product(x, width) for x in sources), *biases)

    def affines(self, sources, count):
        if self.choices.random() < 0.3:
            return [self.affine(sources, H) for _ in range(count)]
        whole = self.affine(sources, count * H)
        return self.shuffled(*(whole[..., k * H : (k + 1) * H] for k in range(count)))


def lstm(s, x, h, c, miss=None):
    i, f, o, g = s.affines([x, h], 4)
    f = f + 1.0 if s.choices.random() < 0.3 else f
    i, f, g = s.gate(i), s.gate(f), s.b.tanh(g)
    if miss == "swapped gates":
        f, g = g, f
    c_next = s.add(s.mul(f, c), s.mul(i, g))
    early = c_next * 2.0
    if miss == "masked":
        c_next = c_next * x[..., :1] + c * (1 - x[..., :1])
    if miss == "peephole":
        o = s.add(o, c_next * s.weights(H))
    if miss == "bias from the new state":
        o = o + c_next[:1]
    h_next = s.mul(s.gate(o), s.b.tanh(c_next))
    return [h_next, c_next, f if miss == "gate used elsewhere" else early]


def gru(s, x, h, miss=None):
    if s.choices.random() < 0.5:
        (xr, xz, xn), (hr, hz, hn) = s.affines([x], 3), s.affines([h], 3)
        r, z = s.gate(s.add(xr, hr)), s.gate(s.add(xz, hz))
        n = s.add(xn, s.mul(r, hn))
    else:
        both = s.gate(s.affine([x, h], 2 * H))
        r, z = s.shuffled(both[..., :H], both[..., H:])
        n = s.affine([x, s.mul(r, h)], H)
    n = s.b.tanh(n)
    h = s.b.mul(h, n * 0 + 1) if miss == "other state" else h
    kept, new = s.shuffled(h, n) if s.gate == s.b.sigmoid else (h, n)
    rest = {"two gates": 1 - r, "not one": 2 - z}.get(miss, 1 - z)
    if miss is None and h.shape == n.shape and s.choices.random() < 0.5:
        return [s.add(new, s.mul(z, kept - new))]
    return [s.add(s.mul(z, kept), s.mul(rest, new))]


def raised(program, shapes, *runs):
    """Check `program` after the pass, on inputs of each list of shapes. Gives the module."""
    written = function_of(program, *((f32, shape) for shape in shapes), builder=InIR)
    module = optimised(written, "infer-shapes,simplify,raise-cells")
    rng = np.random.default_rng(0)
    for run in runs or [shapes]:
        arrays = [rng.uniform(-1, 1, shape).astype(np.float32) for shape in run]
        outputs = rnnc.interpret(module, by_position(*arrays))
        for actual, expected in zip(outputs, program(InNumpy(), *arrays), strict=True):
            np.testing.assert_allclose(actual, expected, 1e-4, 2e-5)
            assert actual.shape == expected.shape
    return module


CELLS = {lstm: (rnn.LstmOp, [3, H, H]), gru: (rnn.GruOp, [3, H])}


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("cell", CELLS)
def test_any_spelling_is_raised(cell, seed):
    kind, widths = CELLS[cell]
    leading = [(2,), (1,), (), (2, 3), (1, 1)][seed % 5]
    module = raised(lambda b, *xs: cell(Style(b, seed), *xs), [(*leading, n) for n in widths])
    assert len(ops_of(module, kind)) == 1
    assert not ops_of(module, prim.ContractOp)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_run_time_broadcasting_is_kept(seed):
    runs = [
        list(zip(batches, [3, H, H], strict=True))
        for batches in itertools.product([1, 3], repeat=3)
    ]
    module = raised(
        lambda b, *xs: lstm(Style(b, seed), *xs), [(None, 3), (None, H), (None, H)], *runs
    )
    assert len(ops_of(module, rnn.LstmOp)) == 1


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("cell", "miss"),
    [
        (lstm, "swapped gates"),
        (lstm, "gate used elsewhere"),
        (lstm, "masked"),
        (lstm, "peephole"),
        (lstm, "bias from the new state"),
        (gru, "two gates"),
        (gru, "not one"),
        (gru, "other state"),
    ],
)
def test_near_miss_keeps_its_meaning(cell, miss, seed):
    shapes = [(1 + seed % 2, n) for n in CELLS[cell][1]]
    module = raised(lambda b, *xs: cell(Style(b, seed), *xs, miss=miss), shapes)
    assert not ops_of(module, rnn.LayerOp)


def test_unrolled_steps_share_their_weights():
    def program(b, xs, h, c):
        for t in range(3):
            h, c, _ = lstm(Style(b, 1), xs[t], h, c)
        return [h, c]

    module = raised(program, [(3, 2, H), (2, H), (2, H)])
    first, second, third = ops_of(module, rnn.LstmOp)
    assert first.weight_hh is second.weight_hh is third.weight_hh
    assert (third.initial_h, third.initial_c) == (second.h_n, second.c_n)


@pytest.mark.parametrize("seed", range(3, 8))
@pytest.mark.parametrize("cell", CELLS)
def test_loop_over_one_cell_is_raised(cell, seed):
    kind, (_, *widths) = CELLS[cell]

    def program(b, xs, *states):
        def body(states, rows):
            following = cell(Style(b, seed), b.tanh(rows[0]), *states[::-1])[: len(states)]
            return following[::-1], following[:1]

        last, outputs = b.scan(body, states, [xs], reverse=seed % 2 == 1)
        return [*last, *outputs]

    def shapes(steps, batch):
        return [(steps, batch, H), *((batch, n) for n in widths)]

    module = raised(program, shapes(None, 2 if seed < 5 else None), shapes(5, 2), shapes(1, 2))
    assert len(ops_of(module, kind)) == 1
    assert not ops_of(module, prim.ScanOp)


def test_counting_loop_over_one_cell_is_raised():
    def program(b, xs, h):
        if isinstance(b, InNumpy):
            return b.scan(lambda hs, x: (gru(Style(b, 1), *x, *hs),) * 2, [h], [xs])[1]

        def body(states):
            t, h = states
            (h,) = gru(Style(b, 1), xs.take(t), h)
            return t + 1 < 5, [t + 1, h], [h]

        return b.while_loop(b.constant(True), body, [b.constant(0), h])[1]

    module = raised(program, [(5, 2, 3), (2, H)])
    assert len(ops_of(module, rnn.GruOp)) == 1
    assert not ops_of(module, prim.WhileOp | prim.ScanOp)


@pytest.mark.parametrize("miss", ["outputs c", "swaps the states", "feeds the state back"])
def test_loop_that_does_more_stays(miss):
    def program(b, xs, *states):
        def body(states, rows):
            x = rows[0] * states[1] if miss == "feeds the state back" else rows[0]
            h, c, _ = lstm(Style(b, 1), x, *states)
            following = [c, h] if miss == "swaps the states" else [h, c]
            return following, [c if miss == "outputs c" else h]

        last, outputs = b.scan(body, states, [xs])
        return [*last, *outputs]

    module = raised(program, [(5, 2, H), (2, H), (2, H)])
    assert len(ops_of(module, prim.ScanOp)) == 1


@pytest.mark.full
@pytest.mark.parametrize("name", ["silero_stream", "dtln_2"])
def test_published_model_has_two_lstms(name):
    module = rnnc.load(model_path(name))
    rnnc.Pipeline.parse("to-composite").run(module)
    calls = [op.composite.data for op in module.walk() if op.name == "composite.call"]
    assert calls.count("lstm") == 2
    inputs, outputs = reference(name)
    for actual, expected in zip(rnnc.interpret(module, inputs), outputs.values(), strict=True):
        np.testing.assert_allclose(actual, expected, 1e-4, 1e-4)
