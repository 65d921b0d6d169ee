"""The bounds of docs/internals/maths.md, against float64."""

import math as python_math

import ml_dtypes
import numpy as np
import pytest
from xdsl.dialects import math

from rnnc.dialects import vec
from rnnc.dialects.elements import element_of
from tests.lowering.native import CPUS, mapped

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

TINY = 4e-38  # Results below this may be flushed to zero.
SPECIAL = [0.0, -0.0, 1, -1, 0.5, -0.5, 2, -2, 3, -3, np.inf, -np.inf, np.nan, 3.4e38, -3.4e38]


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


erf = np.vectorize(python_math.erf, otypes=[np.float64])


def compiled(op, cpu, dtype=np.float32, arity=1, lanes=8):
    return mapped(lambda e, *x: e.apply(op, *x), [dtype] * arity, dtype, cpu, lanes)


def samples(seed=0, count=60_000):
    """Normal floats of every magnitude, many of moderate size, and the special ones."""
    rng = np.random.default_rng(seed)
    anywhere = rng.integers(0, 2**32, count, np.uint32).view(np.float32)
    parts = [
        anywhere[np.abs(anywhere) > 1e-37],
        rng.normal(0, 2, count),
        rng.uniform(-95, 95, count),
    ]
    return np.concatenate([*parts, SPECIAL]).astype(np.float32)


def assert_ulps(found, exact, ulps):
    rounded = exact.astype(found.dtype)
    finite = np.isfinite(rounded)
    np.testing.assert_array_equal(found[~finite], rounded[~finite])
    found, exact, rounded = found[finite], exact[finite], rounded[finite]
    error = np.where(np.abs(exact) < TINY, np.abs(found) > TINY, np.abs(found - exact))
    assert np.max(error / np.spacing(np.abs(rounded)).clip(1e-300)) <= ulps


GATES = [(math.TanhOp, np.tanh, -1, 4e-7), (vec.SigmoidOp, sigmoid, 0, 2.5e-7)]


def check_gate(found, x, reference, lowest, bound):
    exact = reference(x.astype(np.float64))
    np.testing.assert_array_equal(np.isnan(found), np.isnan(x))
    assert not np.any(np.abs(found - exact) > bound)
    assert not np.any(np.abs(found - exact) > 1e-5 * np.abs(exact) + 1e-36)
    assert not np.any((found < lowest) | (found > 1))
    assert np.all(found[x > 18] == 1)
    assert np.all(found[x < (-10 if lowest else -88)] == lowest)


@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize("lanes", [None, 8])
@pytest.mark.parametrize(("op", "reference", "lowest", "bound"), GATES)
def test_gates(op, reference, lowest, bound, lanes, cpu):
    x = samples()
    check_gate(compiled(op, cpu, lanes=lanes)(x), x, reference, lowest, bound)


@pytest.mark.full
@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize(("op", "reference", "lowest", "bound"), GATES)
def test_gates_on_every_float(op, reference, lowest, bound, cpu):
    """Every float from 2^-8 to 2^7. Beyond, they are constant or linear: one float in 61."""
    function = compiled(op, cpu)
    for binade in range(512):
        step = 1 if 127 - 8 <= binade % 256 < 127 + 7 else 61
        bits = np.arange(binade << 23, (binade + 1) << 23, step).astype(np.uint32)
        for x in np.array_split(bits.view(np.float32), len(bits) >> 16):
            check_gate(function(x), x, reference, lowest, bound)


FUNCTIONS = [
    (math.ExpOp, np.exp, 1.5),
    (math.ExpM1Op, np.expm1, 2),
    (math.LogOp, np.log, 1.5),
    (math.Log1pOp, np.log1p, 2),
    (math.ErfOp, erf, 2),
    (math.SinOp, np.sin, 1),
    (math.CosOp, np.cos, 1),
    (math.FloorOp, np.floor, 0),
    (math.CeilOp, np.ceil, 0),
    (math.TruncOp, np.trunc, 0),
    (math.RoundEvenOp, np.rint, 0),
]


@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize(("op", "reference", "ulps"), FUNCTIONS)
def test_function(op, reference, ulps, cpu):
    x = samples()
    found, exact = compiled(op, cpu)(x), reference(x.astype(np.float64))
    assert_ulps(found, exact, ulps)
    zero = exact == 0
    np.testing.assert_array_equal(np.signbit(found[zero]), np.signbit(exact[zero]))


def pairs():
    rng = np.random.default_rng(1)
    grid = np.meshgrid(SPECIAL, SPECIAL)
    x, y = samples(2, 20_000)[-55_000:], samples(3, 20_000)[-55_000:]
    near_one = 1 + rng.normal(0, 1e-3, len(x))
    left = [grid[0].ravel(), x, np.abs(x), x, near_one]
    right = [grid[1].ravel(), y, rng.permutation(y), np.rint(y), y * 1000]
    return np.concatenate(left).astype(np.float32), np.concatenate(right).astype(np.float32)


@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize(
    ("op", "reference", "ulps"), [(math.PowFOp, np.power, 2), (vec.RemFOp, np.fmod, 0)]
)
def test_binary_function(op, reference, ulps, cpu):
    x, y = pairs()
    found, exact = compiled(op, cpu, arity=2)(x, y), reference(x.astype(np.float64), y)
    assert_ulps(found, exact, ulps)
    real = ~np.isnan(exact)
    np.testing.assert_array_equal(np.signbit(found[real]), np.signbit(exact[real]))


@pytest.mark.parametrize(
    ("op", "reference"),
    [
        (math.TanhOp, np.tanh),
        (vec.SigmoidOp, sigmoid),
        (math.ErfOp, erf),
        (math.Log1pOp, np.log1p),
        (math.FloorOp, np.floor),
    ],
)
def test_float64(op, reference):
    x = samples(count=500).astype(np.float64) * 1.000000001
    found = compiled(op, CPUS[1], np.float64, lanes=2)(x)
    np.testing.assert_allclose(found, reference(x), rtol=1e-15, atol=1e-300)


@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize("half", [np.float16, ml_dtypes.bfloat16])
@pytest.mark.parametrize("wide", [np.float32, np.float64])
def test_sixteen_bit_floats(wide, half, cpu):
    every = np.arange(2**16, dtype=np.uint16).view(half)
    every = every[~(np.abs(every.astype(np.float64)) < TINY) | (every == 0)]
    extend = mapped(lambda e, x: e.convert("extf", x, element_of(wide)), [half], wide, cpu)
    np.testing.assert_array_equal(found := extend(every), every.astype(wide))
    assert (np.signbit(found) == np.signbit(every))[every == 0].all()

    truncate = mapped(lambda e, x: e.convert("truncf", x, element_of(half)), [wide], half, cpu)
    np.testing.assert_array_equal(truncate(every.astype(wide)).astype(wide), every.astype(wide))
    ordered = np.unique(every[np.isfinite(every) & (every > 0)].astype(wide))
    below, above = ordered[:-1], ordered[1:]
    middle = below + (above - below) / 2
    even = np.where(below.astype(half).view(np.uint16) % 2 == 0, below, above)
    cases = [
        (np.nextafter(middle, below), below),
        (middle, even),
        (np.nextafter(middle, above), above),
    ]
    for x, expected in [*cases, (np.array([3.4e38], wide), np.array([np.inf]))]:
        np.testing.assert_array_equal(truncate(x).astype(wide), expected)
        np.testing.assert_array_equal(truncate(-x).astype(wide), -expected)
