"""Generated kernels against NumPy, with every buffer hard against a page that cannot be touched."""

import random

import numpy as np
import pytest
from xdsl.dialects.builtin import f32

import rnnc
from rnnc.dialects.module import convention, entry
from rnnc.targets import Target
from tests.helpers.arrays import normal
from tests.helpers.functions import function_of
from tests.lowering.native import guarded, loaded

VECTOR_CPUS = [
    cpu
    for cpu in ("x86-64", "haswell", "skylake-avx512", "host")
    if Target.named(cpu).runs_on_host()
]
DEFAULT = rnnc.Pipeline.default()
SIZES = [1, 2, 3, 7, 8, 9, 15, 16, 17, 33, 70]


def check(function, inputs, expected, passes, dynamic):
    """Outputs of static shape lie against guard pages too; the others are in the workspace."""
    arguments = [(f32, [None] * x.ndim if dynamic else x.shape) for x in inputs]
    module = function_of(function, *arguments)
    passes.run(module)
    native, header = loaded(module), convention.Header.of(entry.Signature.of(module))
    for at_end in (True, False):
        given = {
            index: guarded(np.full(array.shape, np.nan, np.float32), at_end)
            for index, array in enumerate(expected)
            if not header.outputs[index]
        }
        size, status = entry.workspace_bytes(module), convention.WORKSPACE_TOO_SMALL
        while status == convention.WORKSPACE_TOO_SMALL:
            workspace = guarded(np.full(size, 0xFF, np.uint8), at_end)
            slots = workspace.view(np.int64)
            slots[header.CAPACITY] = size
            for x, places in zip(inputs, header.input_sizes, strict=True):
                slots[list(places)] = x.shape if dynamic else ()
            status = native([*(guarded(x, at_end) for x in inputs), *given.values(), workspace])
            size = int(slots[header.DETAILS[0]])
        assert status == convention.SUCCESS
        for index, array in enumerate(expected):
            actual = given.get(index)
            if actual is None:
                start = slots[header.outputs[index][0]]
                actual = workspace[start : start + 4 * array.size].view(np.float32)
            np.testing.assert_allclose(actual.reshape(array.shape), array, rtol=1e-4, atol=2e-5)


def draw(seed, count):
    rng = random.Random(seed)
    sizes = [rng.choice(SIZES) for _ in range(count)]
    numbers = np.random.default_rng(seed)

    def array(*shape):
        return numbers.uniform(-1, 1, shape).astype(np.float32)

    return rng, sizes, array


def product_with_epilogue(seed, passes, dynamic):
    rng, (m, n, k), array = draw(seed, 3)
    lhs, rhs, result = (rng.choice([labels, labels[::-1]]) for labels in ("mk", "kn", "mn"))
    sizes, equation = {"m": m, "n": n, "k": k}, f"{lhs},{rhs}->{result}"
    x, w, bias = (array(*(sizes[label] for label in labels)) for labels in (lhs, rhs, result))
    constant = rng.random() < 0.5

    def function(b, x, bias, weights=None):
        return [b.tanh(b.contract(equation, x, weights or b.constant(w)) + bias)]

    expected = np.tanh(np.einsum(equation, x.astype(float), w) + bias)
    check(function, [x, bias] if constant else [x, bias, w], [expected], passes, dynamic)


def reductions(seed, passes, dynamic):
    rng, shape, array = draw(seed, 3)
    axes, x = rng.sample(range(3), rng.randint(1, 3)), array(*shape)
    expected = [x.astype(float).sum(tuple(axes)), -abs(x).min(tuple(axes))]

    def function(b, x):
        return [x.reduce("sum", axes), (-abs(x)).reduce("max", axes)]

    check(function, [x], expected, passes, dynamic)


def views_and_concatenation(seed, passes, dynamic):
    rng, shape, array = draw(seed, 3)
    order, axis, x = rng.sample(range(3), 3), rng.randrange(3), array(*shape)
    joined = np.concatenate([np.flip(x, axis), -x], axis).transpose(order)

    def function(b, x):
        return [b.concat([x.flip(axis), -x], axis).transpose(*order), x[:, ::2] * 2]

    check(function, [x], [joined, x[:, ::2] * 2], passes, dynamic)


def gated_recurrence(seed, passes, dynamic):
    _, (steps, batch, units), array = draw(seed, 3)
    x, h0, w = array(steps, batch, units), array(batch, units), array(units, 2 * units) / units
    h, rows = h0.astype(float), []
    for row in x:
        gate, candidate = np.split(h @ w, 2, 1)
        h = h / (1 + np.exp(-gate)) / 2 + np.tanh(candidate + row)
        rows.append(h)

    def function(b, x, h0):
        def cell(states, inputs):
            gate, candidate = (states[0] @ b.constant(w)).split(2, 1)
            h = states[0] * b.sigmoid(gate) / 2 + b.tanh(candidate + inputs[0])
            return [h], [h]

        (last,), (outputs,) = b.scan(cell, [h0], [x])
        return [last, outputs]

    check(function, [x, h0], [h, np.stack(rows)], passes, dynamic and units > 1)


KINDS = [product_with_epilogue, reductions, views_and_concatenation, gated_recurrence]


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(s, marks=pytest.mark.full) for s in range(3, 24))]
)
@pytest.mark.parametrize("kind", KINDS)
def test_kernel_matches_numpy_and_stays_inside_its_buffers(kind, seed):
    cpu = VECTOR_CPUS[seed // 2 % len(VECTOR_CPUS)]
    kind(seed, DEFAULT.for_target(cpu), dynamic=seed % 2 == 1)


@pytest.mark.parametrize(
    "seed", [32, *(pytest.param(s, marks=pytest.mark.full) for s in range(33, 37))]
)
@pytest.mark.parametrize("kind", KINDS)
def test_so_it_does_under_a_random_schedule(kind, seed):
    passes = DEFAULT.insert_at("before-scheduling", f"random-schedules{{seed={seed}}}")
    kind(seed, passes.for_target(None, threads=1 + seed % 3), dynamic=seed % 2 == 1)


def test_a_masked_tail_does_not_turn_infinity_into_nan():
    x, infinity = np.ones(13, np.float32), np.full(1, np.inf, np.float32)

    def function(b, x, scale):
        return [b.contract("k,k->", x, scale.broadcast_to([13]))]

    check(function, [x, infinity], [np.array(np.inf)], DEFAULT, dynamic=False)


def test_nested_modes_that_do_not_divide_each_other_meet_through_a_copy():
    x, y = (np.arange(24, dtype=np.float32).reshape(shape) for shape in ((4, 6), (6, 4)))

    def function(b, x, y):
        return [x.transpose(1, 0).reshape(24) * y.transpose(1, 0).reshape(24)]

    check(function, [x, y], [x.T.ravel() * y.T.ravel()], DEFAULT, dynamic=False)


def test_states_that_swap_are_assigned_at_once():
    x, y = np.arange(5, dtype=np.float32), np.ones(5, np.float32)

    def function(b, x, y):
        return b.scan(lambda states, _: ([states[1], states[0].flip(0)], []), [x, y], steps=3)[0]

    check(function, [x, y], [y, x], DEFAULT, dynamic=False)


@pytest.mark.parametrize(
    "layout", ["((W,P),G,K):((1,W*K),W*K*P,W)", "((W,P),G,K):((K,W*K),W*K*P,1)"]
)
def test_another_packing_gives_the_same_values(layout):
    x, w = normal(7, 20), normal(20, 45)
    pipeline = rnnc.Pipeline.default().replace("pack-weights", f'pack-weights{{layout="{layout}"}}')
    module = function_of(lambda b, x: [x @ b.constant(w)], (f32, x.shape))
    (y,) = rnnc.compile(module, pipeline=pipeline)(x)
    np.testing.assert_allclose(y, x.astype(float) @ w, atol=1e-5)


@pytest.mark.parametrize("rows", [(4, 50), (3, 101)])
def test_weights_and_rows_beyond_the_cache(rows):
    x, w = normal(rows[0], rows[1] + 1, 1024) / 32, normal(1024, 150)
    expected = x[:, 1:].astype(float) @ w
    check(lambda b, x: [x[:, 1:] @ b.constant(w)], [x], [expected], DEFAULT, dynamic=False)


@pytest.mark.full
def test_chains_of_views_and_concatenations_deeper_than_pythons_stack():
    def chain(x, concat):
        x = -x
        for _ in range(1100):
            x = x.transpose(1, 0)
        for step in range(400):
            x = concat([x, x[:0] if step % 2 else x[:, :0]], 1 - step % 2)
        return -x

    x = np.arange(4, dtype=np.float32).reshape(2, 2)
    module = function_of(lambda b, x: [chain(x, b.concat)], (f32, x.shape))
    (y,) = rnnc.compile(module, pipeline=rnnc.Pipeline.needed())(x)
    np.testing.assert_array_equal(y, chain(x, np.concatenate))


@pytest.mark.parametrize("size", [-300, 1 << 48])
def test_a_size_in_the_header_is_checked_before_it_is_used(size):
    module = function_of(lambda b, x: [b.concat([x, x], 0)], (f32, [None]))
    rnnc.Pipeline.default().run(module)
    workspace = guarded(np.zeros(4096, np.uint8), at_end=False)
    header = convention.Header.of(entry.Signature.of(module))
    workspace.view(np.int64)[[header.CAPACITY, *header.input_sizes[0]]] = 4096, size
    status = loaded(module)([np.zeros(1, np.float32), workspace])
    message = entry.strings(module, entry.FAILURES)[status - convention.FIRST_FAILURE]
    assert message == "an input's size, {0}, is negative or too large"
