"""Inactive lanes touch no memory: every buffer here ends at a page that may not be read."""

import numpy as np
import pytest

from rnnc.lowering.emitter import INDEX
from tests.lowering.native import CPUS, guarded, loaded, lowered, run

LANES = 8


@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize("dtype", [np.float32, np.int64, np.bool_, np.float16])
@pytest.mark.parametrize("stride", [1, 3])
@pytest.mark.parametrize("is_constant", [False, True])
def test_tails(is_constant, stride, dtype, cpu):
    counts = [-1, 0, 1, 3, 4, 7, LANES, 2**40]

    def body(e, sizes, *buffers):
        for i, known in enumerate(counts):
            source, target, whole = buffers[3 * i : 3 * i + 3]
            count = known if is_constant else e.convert("index_cast", e.load(sizes, i), INDEX)
            loaded = e.load(source, 1, LANES, stride, count)
            e.store(loaded, target, 1, stride, count)
            e.store(loaded, whole, 0)

    arrays = []
    for count in counts:
        size = max(1, 2 + (min(count, LANES) - 1) * stride)
        source = (np.arange(size) % 5).astype(dtype)
        arrays += [source, np.ones(size, dtype), np.ones(LANES, dtype)]
    arrays = [guarded(array) for array in arrays]
    run(body, np.array(counts), *arrays, cpu=cpu)
    for i, count in enumerate(counts):
        source, target, whole = arrays[3 * i : 3 * i + 3]
        expected = np.ones_like(target)
        expected[1::stride] = source[1::stride]
        np.testing.assert_array_equal(target, expected)
        active = source[1::stride]
        assert len(active) == np.clip(count, 0, LANES)
        np.testing.assert_array_equal(whole, np.pad(active, (0, LANES - len(active))))


@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize(("dtype", "lanes"), [(np.float64, 4), (np.float32, 8), (np.float32, 1)])
def test_a_select_is_stored_in_a_tail_of_any_length(dtype, lanes, cpu):
    def body(e, x, y):
        for row in range(lanes):
            value = e.load(x, row * lanes, lanes)
            e.store(e.select(value > 0.0, value * 2.0, value - 1.0), y, row * lanes, count=row + 1)

    x = np.random.default_rng(0).normal(size=(lanes, lanes)).astype(dtype)
    y = np.zeros_like(x)
    run(body, x, y, cpu=cpu)
    np.testing.assert_array_equal(y, np.tril(np.where(x > 0, x * 2, x - 1)))


def test_any_non_zero_byte_is_true():
    def body(e, flags, negated):
        e.store(~e.load(flags, 0, 4), negated, 0)
        e.store(~e.load(flags, 1), negated, 4)

    negated = np.empty(5, np.bool_)
    run(body, np.array([0, 2, 255, 1], np.uint8).view(np.bool_), negated)
    assert negated.view(np.uint8).tolist() == [1, 0, 0, 0, 0]


def test_negative_and_run_time_strides():
    def body(e, strides, x, y):
        stride = e.convert("index_cast", e.load(strides, 0), INDEX)
        e.store(e.load(e.advance(x, 2), 4, 4, stride), y, 3, -1)

    native = loaded(lowered(body, [np.int64, np.float32, np.float32]))
    x, y = np.arange(16, dtype=np.float32), np.empty(4, np.float32)
    for stride in (-2, 0, 3):
        native((np.array([stride]), x, y))
        np.testing.assert_array_equal(y[::-1], 6 + stride * np.arange(4))
