"""A scan that is cut into tiles of its channels gives what it gave whole."""

from random import Random

import numpy as np
import pytest
from xdsl.dialects.builtin import f32

import rnnc
from rnnc.dialects import prim
from rnnc.interpreters import run_module
from rnnc.support.errors import CompileError
from tests.helpers.arrays import normal
from tests.helpers.functions import function_of

RATES = -abs(normal(40, 5))


def selective(b, h, u, c):
    def step(states, rows):
        (h,), (u, c) = states, rows
        h = b.exp(abs(u)[..., None] * b.constant(RATES)) * h + u[..., None] * c[:, None]
        return [h], [b.contract("bdn,bn->bd", h, c)]

    (last,), (ys,) = b.scan(step, [h], [u, c], reverse=True)
    return [last, ys]


def selective_in_numpy(h, us, cs):
    ys = np.empty_like(us)
    for t in reversed(range(len(us))):
        h = np.exp(abs(us[t])[..., None] * RATES) * h + us[t, ..., None] * cs[t, :, None]
        ys[t] = np.einsum("bdn,bn->bd", h, cs[t])
    return h, ys


def selective_scan():
    """That its arguments have one batch size is known only from checks."""
    shapes = [None, 40, 5], [None, None, 40], [None, None, 5]
    return function_of(selective, *((f32, shape) for shape in shapes))


def lowered(module, level, **options):
    module = rnnc.Schedules().value("*", **options).attach(module.clone())
    rnnc.Pipeline.parse("set-target{cpu=haswell threads=2}").run(module)
    rnnc.Pipeline.default(level).run(module)
    return module


def count(module, name):
    return sum(op.name == name for op in module.walk())


def test_a_selective_scan_at_every_size():
    model = rnnc.compile(selective_scan(), threads=2)
    for steps, batch in ((0, 2), (3, 0), (1, 1), (300, 3)):
        inputs = normal(batch, 40, 5), normal(steps, batch, 40), normal(steps, batch, 5)
        for found, expected in zip(model(*inputs), selective_in_numpy(*inputs), strict=True):
            np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-4)
    with pytest.raises(rnnc.RunError):
        model(normal(1, 40, 5), normal(4, 2, 40), normal(4, 2, 5))


def test_threads_share_the_tiles_and_nothing_is_stored_for_each_step():
    module = lowered(selective_scan(), "loops", tile=[1, 20, 0])
    assert count(module, "buffer.fork") == 1
    rooms = [op for op in module.walk() if op.name == "func.call" and "reserve" in str(op.callee)]
    assert len(rooms) == 2, "only the two results have a dynamic size"


def test_an_axis_that_mixes_is_refused():
    with pytest.raises(CompileError, match=r"tile = \[0, 0, 1\].*only channels that do not mix"):
        lowered(selective_scan(), "prim", tile=[0, 0, 1])


def random_recurrence(seed):
    """States and rows over some of the axes `b`, `i` and `j`, in any order, and their ops."""
    random = Random(seed)
    sizes = {"b": random.choice([1, 2, 3]), "i": random.choice([3, 5]), "j": random.choice([5, 18])}

    def some_axes(least=0):
        return "".join(random.sample("bij", random.randint(least, 3)))

    def shape(axes):
        return [sizes[axis] for axis in axes]

    def spread(x, own, axes):
        return x.transpose(*map(own.find, axes)).broadcast_to(shape(axes))

    def combined(b, pool):
        (x, own), (y, other) = random.choice(pool[-3:]), random.choice(pool)
        axes = "".join(dict.fromkeys(own + other))
        kept = axes.replace(random.choice("ij"), "")
        match random.randrange(8):
            case 0 if set(axes) - set(kept) <= set(own) & set(other):
                return b.contract(f"{own},{other}->{kept}", x, y), kept
            case 1 if "i" in own:
                kind = random.choice(["sum", "sum", "max"])
                return x.reduce(kind, [own.find("i")]), own.replace("i", "")
            case 2 if own and random.random() < 0.3:
                return x.flip(random.randrange(len(own))), own
            case 3:
                return x * b.constant(normal(*shape(own), seed=seed)), own
            case 4 if set(own).isdisjoint(other) and own and other:
                return b.contract(f"{own},{other}->{axes}", x, y), axes
            case 4 | 5:
                return spread(x, own, axes) * spread(y, other, axes), axes
            case _:
                return b.tanh(spread(x, own, axes) + spread(y, other, axes)), axes

    states = [some_axes(2), *(some_axes() for _ in range(random.randrange(3)))]
    rows = [some_axes() for _ in range(random.randint(1, 3))]

    def half(row):
        """A row is twice as long as it is used."""
        return row.split(2, -1)[1] if row.rank else row

    def twice(sizes):
        return [*sizes[:-1], *(2 * size for size in sizes[-1:])]

    def build(b, *tensors):
        def step(old, given):
            pool, following = [*zip((*map(half, given), *old), rows + states, strict=True)], []
            for state, axes in zip(old, states, strict=True):
                for _ in range(random.randrange(4)):
                    pool.append(combined(b, pool))
                x, own = next(x for x in reversed(pool) if set(x[1]) <= set(axes))
                following.append(state * 0.5 + b.tanh(spread(x, own, axes)))
                pool.append((following[-1], axes))
                if "i" in axes:
                    pool.append(
                        (following[-1].reduce("sum", [axes.find("i")]), axes.replace("i", ""))
                    )
            return following, [x for x, _ in pool[-random.randint(1, 2) :]]

        starts, inputs = tensors[: len(states)], tensors[len(states) :]
        last, outputs = b.scan(step, starts, inputs, reverse=random.random() < 0.3)
        return [*last[: random.randint(0, 3)], *outputs]

    shapes = [*map(shape, states), *([4, *twice(shape(axes))] for axes in rows)]
    inputs = [normal(*own, seed=position) for position, own in enumerate(shapes)]
    return function_of(build, *((f32, own) for own in shapes)), inputs


def expect_close(found, expected):
    for actual, wanted in zip(found, expected, strict=True):
        np.testing.assert_allclose(actual, wanted, rtol=1e-3, atol=1e-4)


def test_random_tiles_keep_the_meaning():
    tiled = fused = 0
    for seed in range(16):
        module, inputs = random_recurrence(seed)
        expected = run_module(module, inputs)
        rnnc.Pipeline.parse(f"choose-scan-tiles{{seed={seed}}},tile-scans,fuse-into-sums").run(
            module
        )
        expect_close(run_module(module, inputs), expected)
        tiled += any(isinstance(op, prim.ScanOp) and op.parts is not None for op in module.walk())
        fused += count(module, "prim.fma") > 0
    assert tiled >= 8
    assert fused >= 1


@pytest.mark.full
@pytest.mark.parametrize("seed", range(12))
def test_random_tiles_stay_inside_their_buffers(seed):
    module, inputs = random_recurrence(seed)
    pipeline = rnnc.Pipeline.default().replace(
        "choose-scan-tiles", f"choose-scan-tiles{{seed={seed}}}"
    )
    model = rnnc.compile(module, pipeline=pipeline.sanitized(), threads=2)
    expect_close(model(*inputs), run_module(module, inputs))
