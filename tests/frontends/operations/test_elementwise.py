"""The elementwise functions that are built from `prim` ops, compiled, against NumPy and Python."""

import numpy as np
import pytest

from rnnc.dialects.elements import element_of
from rnnc.frontends.operations import arithmetic
from rnnc.frontends.operations.elementary import ELEMENTARY, atan2, hypot
from tests.helpers.engines import compiled, interpreted
from tests.helpers.functions import by_position, function_of
from tests.lowering.math.test_accuracy import assert_ulps

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

SPECIAL = [0.0, 0.5, 1, 1.5, 2, 2.5, 89.4, 89.5, 710.4, 710.5, 2.0**28, np.pi / 2, np.inf, np.nan]
UNARY = [name for name in ELEMENTARY if name not in ("atan2", "hypot")]


def samples(dtype, count=20_000):
    """Normal floats of every magnitude, many near 1 and of moderate size, and the special ones."""
    rng, info = np.random.default_rng(0), np.finfo(dtype)
    anywhere = 2 ** rng.uniform(info.minexp + 2, info.maxexp, count)
    near_one = 1 + rng.choice([-1, 1], count) * 2 ** rng.uniform(-info.nmant, 0, count)
    sizes = [anywhere, near_one, rng.uniform(0, 3, count), rng.uniform(0, 90, count)]
    sizes = np.concatenate([*sizes, SPECIAL, [info.max]]).astype(dtype)
    return np.concatenate([sizes, -sizes])


def run(engine, build, *arrays):
    arguments = [(element_of(x.dtype), x.shape) for x in arrays]
    return engine(function_of(lambda _, *tensors: build(*tensors), *arguments))(
        by_position(*arrays)
    )


def assert_signs_of_zeros(found, exact):
    np.testing.assert_array_equal(np.signbit(found[exact == 0]), np.signbit(exact[exact == 0]))


@pytest.mark.parametrize(
    ("dtype", "ulps"),
    [(np.float32, 4), (np.float64, 4), pytest.param(np.float16, 0.51, marks=pytest.mark.full)],
)
def test_elementary_functions_over_the_whole_range(dtype, ulps):
    x = samples(dtype)
    y = np.random.default_rng(1).permutation(x)
    edges = np.array([*SPECIAL, *np.negative(SPECIAL)], dtype)
    x, y = (np.append(a, b) for a, b in zip((x, y), np.meshgrid(edges, edges), strict=True))
    results = run(
        compiled,
        lambda x, y: [*(ELEMENTARY[name](x) for name in UNARY), atan2(y, x), hypot(x, y)],
        x,
        y,
    )
    x, y = x.astype(np.longdouble), y.astype(np.longdouble)
    expected = [*(getattr(np, name)(x) for name in UNARY), np.arctan2(y, x), np.hypot(x, y)]
    for found, exact in zip(results, expected, strict=True):
        assert found.dtype == dtype
        assert_ulps(found, exact, ulps)
        assert_signs_of_zeros(found, exact)


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.float16])
def test_rounding_and_signs(dtype):
    ties = np.concatenate([np.arange(-6, 6), 2.0 ** np.finfo(dtype).nmant + np.arange(-3, 3)]) + 0.5
    ties = ties.astype(dtype)
    x = np.concatenate([samples(dtype, 500), ties, *(np.nextafter(ties, dtype(n)) for n in (0, 9))])
    rounded, signs = run(compiled, lambda x: [arithmetic.round_even(x), arithmetic.sign(x)], x)
    np.testing.assert_array_equal(rounded, np.rint(x))
    assert_signs_of_zeros(rounded, np.rint(x))
    np.testing.assert_array_equal(signs, np.nan_to_num(np.sign(x)))


@pytest.mark.parametrize("engine", [interpreted, compiled])
@pytest.mark.parametrize("dtype", [np.int8, np.uint16, np.int32, np.int64, np.uint64])
def test_shifts(dtype, engine):
    info = np.iinfo(dtype)
    numbers = [info.min, info.min + 1, -5, -1, 0, 1, 6, info.bits - 1, info.bits, info.max]
    numbers = np.array([n for n in numbers if n >= info.min], dtype)
    x, places = (grid.ravel() for grid in np.meshgrid(numbers, numbers))
    left, right = run(engine, lambda x, n: [x << n, x >> n], x, places)
    pairs = [(int(a), int(n) if 0 <= n < info.bits else 64) for a, n in zip(x, places, strict=True)]
    assert [int(a) % 2**info.bits for a in left] == [(a << n) % 2**info.bits for a, n in pairs]
    assert right.tolist() == [a >> n for a, n in pairs]
