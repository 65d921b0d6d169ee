"""A rolled program gives what the unrolled one does, and has the loops that it was written with."""

import random

import numpy as np
import pytest
from xdsl.dialects.builtin import f32

import rnnc
from rnnc import Pipeline
from rnnc.dialects.module.verification import verify_module
from rnnc.interpreters import run_module
from tests.helpers.arrays import normal
from tests.helpers.functions import function_of

STEPS = 20
X = normal(2, STEPS, 4)


def weights(b, seed, columns=4):
    return b.constant(normal(4, columns, seed=seed) / 2)


def zeros(b, x):
    return b.full([x.shape[0], 4], 0, f32)


def stack(b, rows):
    return b.concat([row[:, None] for row in rows], 1)


def rnn(b, rows, h, seed=1):
    outputs = []
    for row in rows:
        outputs.append(h := b.tanh(row @ weights(b, seed) + h @ weights(b, seed + 1)))
    return outputs


def rows_of(x):
    return [x[:, t] for t in range(STEPS)]


def forward(b, x):
    return [stack(b, rnn(b, rows_of(x), zeros(b, x)))]


def last_only(b, x):
    return rnn(b, rows_of(x), zeros(b, x))[-1:]


def backward(b, x):
    return [stack(b, rnn(b, rows_of(x)[::-1], zeros(b, x))[::-1])]


def both_ways(b, x):
    ahead, back = rnn(b, rows_of(x), zeros(b, x)), rnn(b, rows_of(x)[::-1], zeros(b, x), 3)
    return [stack(b, [b.concat(pair, 1) for pair in zip(ahead, back[::-1], strict=True)])]


def both_ways_from_one_product(b, x):
    rows = [b.tanh(row @ weights(b, 7)) for row in rows_of(x)]
    ahead, back = rnn(b, rows, zeros(b, x)), rnn(b, rows[::-1], zeros(b, x), 3)
    return [stack(b, [p + q for p, q in zip(ahead, back[::-1], strict=True)])]


def there_and_back(b, x):
    return [stack(b, rnn(b, rnn(b, rows_of(x), zeros(b, x))[::-1], zeros(b, x), 3))]


def stacked_cells(b, x):
    return [stack(b, rnn(b, rnn(b, rows_of(x), zeros(b, x)), zeros(b, x), 3))]


def two_steps_back(b, x):
    ys = [x[:, 0], x[:, 1]]
    for t in range(2, STEPS):
        ys.append(b.tanh(ys[-1] * 0.5 - ys[-2] + x[:, t]))
    return [stack(b, ys)]


def feeds_back(b, x):
    y, h, ys = x[:, 0], zeros(b, x), []
    for _ in range(STEPS):
        (h,) = rnn(b, [y], h)
        ys.append(y := b.sigmoid(h @ weights(b, 5)))
    return [b.concat(ys, 1), h]


def counts(b, x):
    h = zeros(b, x)
    for t in range(STEPS):
        h = h + (x[:, t] - h) / (t + 1)
    return [h]


def windows(b, x):
    frames = [x[:, t : t + 3].reduce("max", [1]) for t in reversed(range(STEPS - 2))]
    return [stack(b, rnn(b, frames, zeros(b, x)))]


def interrupted(b, x):
    first = rnn(b, rows_of(x)[:10], zeros(b, x))
    return [stack(b, first + rnn(b, rows_of(x)[10:], -first[-1]))]


def other_weights(b, x):
    h = x[:, 0]
    for seed in range(STEPS):
        h = h + b.tanh(h @ weights(b, seed))
    return [h]


def polynomial(b, x):
    y = x
    for n in range(40):
        y = y * b.tanh(x) + 1 / (n + 2)
    return [y]


def looks_back_at_all(b, x):
    ys = [x[:, 0]]
    for t in range(1, STEPS):
        ys.append(b.tanh(stack(b, ys).reduce("max", [1]) @ weights(b, 1) + x[:, t]))
    return [ys[-1]]


def rolled(build, shape, options=""):
    module = function_of(build, (f32, shape))
    expected = run_module(module, [X])
    Pipeline.parse(f"simplify,roll-loops{options}").run(module)
    verify_module(module)
    for actual, wanted in zip(run_module(module, [X]), expected, strict=True):
        np.testing.assert_array_equal(actual, wanted, strict=True)
    return module


def recurrences(module):
    return [op for op in module.walk() if op.name == "prim.scan" and op.states]


@pytest.mark.parametrize("shape", [X.shape, (None, STEPS, 4)])
@pytest.mark.parametrize(
    ("build", "loops"),
    [
        *((build, 1) for build in (forward, last_only, backward, stacked_cells)),
        *((build, 1) for build in (two_steps_back, feeds_back, counts, windows)),
        *(
            (build, 2)
            for build in (both_ways, both_ways_from_one_product, there_and_back, interrupted)
        ),
    ],
)
def test_is_rolled(build, loops, shape):
    module = rolled(build, shape, "{min_ops=30}")
    assert len(recurrences(module)) == loops
    assert sum(1 for _ in module.walk()) < 40 * loops + 30


@pytest.mark.parametrize("build", [other_weights, polynomial, looks_back_at_all])
def test_is_left_alone(build):
    assert not recurrences(rolled(build, X.shape))


def test_a_loop_over_reversed_rows_runs_backwards():
    (scan,) = recurrences(rolled(backward, X.shape))
    assert scan.reverse.value.data


def test_stacked_cells_get_a_loop_each():
    module = rolled(stacked_cells, X.shape)
    expected = run_module(module, [X])
    Pipeline.parse("hoist-from-loops").run(module)
    products = [[op for op in x.walk() if op.name == "prim.contract"] for x in recurrences(module)]
    assert list(map(len, products)) == [1, 1]
    np.testing.assert_allclose(run_module(module, [X]), expected, atol=1e-6)


@pytest.mark.parametrize("build", [stacked_cells, feeds_back])
def test_compiled(build):
    module = function_of(build, (f32, X.shape))
    pairs = zip(rnnc.compile(module, cache=False)(X), run_module(module, [X]), strict=True)
    for actual, expected in pairs:
        np.testing.assert_allclose(actual, expected, atol=1e-5)


def random_loop(seed):
    """A random step, repeated, but for a few slips in single steps."""
    draw = random.Random(seed)
    states, size = draw.randint(1, 3), draw.randint(3, 7)
    plan = [[draw.randrange(5), draw.randrange(99), draw.randrange(99)] for _ in range(size)]
    handed_on = [draw.randrange(99) for _ in range(states)]
    slips = {(draw.randrange(STEPS), draw.randrange(size)) for _ in range(draw.randint(0, 2))}
    order = draw.choice([range(STEPS), range(STEPS)[::-1], range(1, STEPS, 2)])

    def build(b, x):
        carried, kept, seen = [x[:, 0]] * states, [], []
        for t in order:
            values = [x[:, 3], x[:, t], x[:, t - 1], *carried]
            for position, step in enumerate(plan):
                kind, i, j = step
                if (t, position) in slips:
                    kind, i, j = (n + (k == seed % 3) for k, n in enumerate(step))
                p, q = values[i % len(values)], values[-1 - j % 3]
                options = (lambda: p + q, lambda: p * q, lambda: q - p, lambda: q + t)  # noqa: B023
                values.append(b.tanh(options[kind]() if kind < 4 else q @ weights(b, i % 2)))
            carried = [values[-1 - n % len(values)] for n in handed_on[1:]] + values[-1:]
            kept.append(values[-1 - handed_on[0] % 3])
            seen += values
        return [stack(b, kept[:: draw.choice([1, -1, 2])]), *carried, -draw.choice(seen)]

    return build


@pytest.mark.full
def test_random_loops():
    options = "{min_steps=2 min_ops=1}"
    loops = [recurrences(rolled(random_loop(seed), X.shape, options)) for seed in range(15)]
    assert sum(map(bool, loops)) >= 12
