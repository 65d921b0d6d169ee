"""The passes that move views and products keep the values of random programs."""

import math
import random

import pytest
from xdsl.dialects.builtin import f32

from rnnc.dialects import prim
from rnnc.dialects.symbolic import maximum, minimum
from tests.helpers.arrays import normal
from tests.helpers.functions import function_of
from tests.rewrites.optimised import ops_of, optimised


class RandomProgram:
    """Each method makes a tensor from one that was made before."""

    def __init__(self, b, x, seed):
        self.b, self.made, self.random = b, [x], random.Random(seed)

    def run(self, length):
        steps = [self.transpose, self.elementwise, self.contract] * 2
        steps += [self.split, self.crop, self.window, self.reshape, self.concat, self.reduce]
        steps += [self.scan]
        for _ in range(length):
            x = self.made[-1] if self.random.random() < 0.9 else self.random.choice(self.made)
            y = self.random.choice(steps)(x) if x.rank else x[None]
            if y.rank <= 6 and math.prod(s for s in y.shape if isinstance(s, int)) < 2000:
                self.made.append(y)
        return [self.made[-1], self.random.choice(self.made)]

    def constant(self, shape):
        sizes = [s if isinstance(s, int) and self.random.random() < 0.6 else 1 for s in shape]
        return self.b.constant(normal(*sizes, seed=len(self.made))).broadcast_to(shape)

    def static_axis(self, x):
        axes = [axis for axis, size in enumerate(x.shape) if isinstance(size, int)]
        return (x, self.random.choice(axes)) if axes else (x[None], 0)

    def transpose(self, x):
        axes = [
            axis for axis, size in enumerate(x.shape) if size != 1 or self.random.random() < 0.5
        ]
        axes += [prim.NEW_AXIS] * (self.random.random() < 0.3)
        return x.transpose(*self.random.sample(axes, len(axes)))

    def elementwise(self, x):
        others = [y for y in self.made if y.shape == x.shape] + [self.constant(x.shape)]
        y = self.random.choice(others)
        return self.random.choice([self.b.tanh, lambda x: y * x, lambda x: x - y])(x)

    def contract(self, x):
        x, axis = self.static_axis(x)
        letters, columns = "abcdefg"[: x.rank], self.random.choice([1, 2, 4, 12])
        result = "".join(self.random.sample(letters.replace(letters[axis], "n"), x.rank))
        w = self.b.constant(normal(columns, x.shape[axis]) / x.shape[axis])
        return self.b.contract(f"{letters},n{letters[axis]}->{result}", x, w)

    def split(self, x):
        x, axis = self.static_axis(x)
        half = x.shape[axis] // 2
        if not half:
            return x
        second, step = self.random.choice([(half, 1), (1, 2), (half - 1, 1)])
        return self.b.tanh(x.narrow(axis, 0, half, step)) * x.narrow(axis, second, half, step)

    def crop(self, x):
        x, axis = self.static_axis(x)
        start = self.random.randrange(x.shape[axis])
        return self.random.choice([x.narrow(axis, start, x.shape[axis] - start), x.flip(axis)])

    def window(self, x):
        x, axis = self.static_axis(x)
        size = self.random.randint(1, min(x.shape[axis], 3))
        return x.window(axis, x.shape[axis] - size + 1, size)

    def reshape(self, x):
        axis = self.random.randrange(x.rank)
        before, (size, *after) = x.shape[:axis], x.shape[axis:]
        if isinstance(size, int) and size % 2 == 0 and self.random.random() < 0.6:
            return x.reshape(*before, 2, size // 2, *after)
        return x.reshape(*before, size * after[0], *after[1:]) if after else x

    def concat(self, x):
        others = [y for y in self.made if y.shape == x.shape] + [self.constant(x.shape)]
        return self.b.concat([self.random.choice(others), x], self.random.randrange(x.rank))

    def reduce(self, x):
        kind, axis = self.random.choice(["sum", "max"]), self.random.randrange(x.rank)
        return self.b.tanh(x.reduce(kind, [axis], keep=self.random.random() < 0.5))

    def scan(self, x):
        def step(states, rows):
            h = self.b.tanh(states[0] + rows[0])
            return [h], [h]

        last, outputs = self.b.scan(step, [self.b.full(x.shape[1:], 1, f32)], [x], reverse=True)
        return self.random.choice([*last, *outputs])


@pytest.mark.parametrize("seed", range(30))
def test_random_programs_keep_their_values(seed):
    module = function_of(lambda b, x: RandomProgram(b, x, seed).run(12), (f32, [None, 4, 1, 6]))
    cases = [[normal(steps, 4, 1, 6)] for steps in (3, 1, 0)]
    optimised(module, "sink-transposes", *cases)
    optimised(module, "push-slices", *cases)
    optimised(module, "simplify,push-slices,sink-transposes,simplify,fold-scales", *cases)


def test_a_long_chain_is_split_in_one_sweep():
    def build(b, x):
        z = x @ b.constant(normal(3, 4))
        for _ in range(300):
            z = b.maximum(z, z * z)
        return z.split(2, 1)

    module = optimised(function_of(build, (f32, [2, 3])), "push-slices", [normal(2, 3)])
    assert len(ops_of(module, prim.MaxOp)) == 600
    assert all(isinstance(op.input.owner, prim.ConstantOp) for op in ops_of(module, prim.SliceOp))


@pytest.mark.parametrize("seed", range(15))
def test_random_steps_keep_their_values_when_batched(seed):
    def build(b, xs):
        def step(states, rows):
            h = b.tanh(states[0] + rows[0])
            ahead, behind = (RandomProgram(b, x, seed).run(6) for x in (rows[0], h))
            return [h], [*ahead, *behind]

        return b.scan(step, [b.full(xs.shape[1:], 1, f32)], [xs], reverse=seed % 2 == 1)[1]

    cases = [[normal(*sizes, 1, 6)] for sizes in [(3, 2), (0, 2), (2, 0)]]
    optimised(function_of(build, (f32, [None, None, 1, 6])), "hoist-from-loops", *cases)


def test_a_view_whose_size_has_no_expression_is_left_alone():
    def build(b, x):
        for _ in range(5):
            wide = x[:, None].broadcast_to((x.shape[0], 2))
            count = minimum(maximum(x.shape[0] // 2, 1), x.shape[0]) + minimum(x.shape[0] // 4, 1)
            x = wide.narrow(0, 0, count).reduce("sum", [1])
        return [x]

    optimised(
        function_of(build, (f32, [None])), "simplify,push-slices,sink-transposes", [normal(40)]
    )
