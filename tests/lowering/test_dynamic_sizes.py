"""Code that has other versions for some sizes, at sizes on both sides of each test."""

import gc
from itertools import product

import numpy as np
import pytest
from xdsl.dialects.builtin import f16, f32, i1

import rnnc
from rnnc.dialects import prim
from rnnc.dialects.elements import dtype_of, element_of
from tests.helpers.arrays import normal
from tests.helpers.functions import function_of
from tests.helpers.small_models import parse
from tests.lowering.test_kernels import DEFAULT, check


def test_operands_that_may_broadcast():
    model = rnnc.compile(
        parse("g (float[a, b, c] x, float[d, e, f] z) => (float[] y) { y = Sub(x, z) }")
    )
    shapes = list(product((1, 3), (1, 9), (1, 11)))
    for x, z in product([*shapes, (0, 9, 1)], [x for x in shapes if x[0] == 1] + [(1, 1, 1)]):
        x, z = normal(*x), -normal(*z)
        for first, second in ((x, z), (z, x), (x, x * 3)):
            np.testing.assert_array_equal(model(first, second)[0], first - second)


@pytest.mark.parametrize(
    ("rows", "columns", "dynamic"), [(23, 35, True), (24, 67, True), (30, 5, True), (25, 70, False)]
)
@pytest.mark.full
def test_a_matrix_that_is_packed_at_run_time(rows, columns, dynamic):
    x, w, bias = normal(2, rows, 19), normal(2, columns, 19), normal(2, rows, columns)

    def function(b, x, w, bias):
        return [b.contract("bmk,bnk->bmn", x, w) + bias]

    expected = np.einsum("bmk,bnk->bmn", x.astype(float), w) + bias
    check(function, [x, w, bias], [expected], DEFAULT, dynamic)


@pytest.mark.parametrize("step", [2, -1])
def test_near_lanes_are_loaded_inside_their_buffer(step):
    x = normal(63 if step == 2 else 32)

    def function(b, x):
        return [(x[::2] if step == 2 else x.flip(0)) * 2]

    check(function, [x], [x[::step] * 2], DEFAULT, dynamic=False)


@pytest.mark.parametrize(
    ("element", "descending"),
    [(f32, True), (f16, False), (element_of(np.dtype("uint8")), True), (i1, False)],
    ids=str,
)
def test_the_first_few_of_a_sort(element, descending):
    def function(b, x):
        order = b.op(prim.ArgsortOp, x, descending=descending)
        return [order.narrow(1, 1, 3), order.narrow(1, 0, 1)]

    model = rnnc.compile(function_of(function, (element, [None, None])))
    random = np.random.default_rng(0)
    for size in (4, 5, 36, 37, 200):
        keys = random.integers(0, 2 if element == i1 else 250, (6, size)).astype(float)
        if element in (f32, f16):
            keys[random.random(keys.shape) < 0.02] = np.nan
        ranks = np.nan_to_num(keys, nan=999) * (-1 if descending else 1)
        order = np.argsort(ranks, kind="stable")
        later, first = model(keys.astype(dtype_of(element)))
        np.testing.assert_array_equal(np.hstack([first, later]), order[:, :4])


def test_large_outputs_stay_as_they_are_while_their_views_live():
    model = rnnc.compile(function_of(lambda b, x: [x + 1, x * 2], (f32, [None])))
    kept = []
    for number in range(6):
        plus, twice = model(np.full(40_000, number, np.float32))
        kept.append((number, plus[5:].reshape(-1, 5) if number % 2 else twice[::2]))
        del plus, twice
        if number == 2:
            del kept[0]
            gc.collect()
    for number, view in kept:
        assert np.all(view == (number + 1 if number % 2 else number * 2))


def test_pieces_of_dynamic_sizes_that_fill_an_axis_of_size_one():
    source = """g (float[2, 2] x, int64 n) => (float[] y) {
        rows = SplitToSequence<axis = 1, keepdims = 0>(x)
        rest = SequenceErase(rows, n)
        y = ConcatFromSequence<axis = 1, new_axis = 1>(rest)
    }"""
    model, x = rnnc.compile(parse(source)), normal(2, 2)
    for n in (0, 1):
        np.testing.assert_array_equal(model(x, np.int64(n))[0], np.delete(x, n, 1))


def test_a_size_of_one_is_not_guessed_where_another_would_be_negative():
    source = """g (float[3, t] x, float[3, u] z) => (float[] y) <int64[1] one = {1}> {
        rows = Unsqueeze(x, one)
        pooled = MaxPool<kernel_shape = [3]>(rows)
        y = Add(pooled, z)
    }"""
    x, z = normal(3, 7), normal(3, 5)
    pooled = np.lib.stride_tricks.sliding_window_view(x[:, None], 3, 2).max(-1)
    np.testing.assert_array_equal(rnnc.compile(parse(source))(x, z)[0], pooled + z)


def test_a_range_that_is_empty_at_every_size():
    source = """g (float[t] x) => (int64[] y) <int64 one = {1}, int64 two = {2}> {
        size = Size(x)
        parity = Mod(size, two)
        y = Range(one, parity, two)
    }"""
    model = rnnc.compile(parse(source))
    for size in (2, 3):
        np.testing.assert_array_equal(
            model(normal(size))[0], np.arange(1, size % 2, 2), strict=True
        )
