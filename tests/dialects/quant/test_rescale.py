"""`quant.rescale` against Python's exact integers."""

import math
from fractions import Fraction

import numpy as np
import pytest

from rnnc.dialects import quant
from rnnc.dialects.elements import element_of
from tests.helpers.engines import ENGINES
from tests.helpers.functions import by_position, function_of

SCALES = [0.0, 2.0**-40, 3e-9, 1e-4, 1 / 6, 0.25, 0.5, 0.5**0.5, 1.0, 1 - 2.0**-33, 12 * math.pi]


def half_up(x):
    return math.floor(x + Fraction(1, 2))


def half_away(x):
    return half_up(x) if x >= 0 else -half_up(-x)


def expected(x, scale, dtype, rounding):
    if rounding == "nearest":
        return half_away(Fraction(x * scale))
    m, n = math.frexp(scale)
    m = Fraction(half_up(Fraction(m) * 2**31), 2**31)
    m, n = (m / 2, n + 1) if m == 1 else (m, n)
    if dtype == "int64":
        m = Fraction(min(half_up(m * 2**15), 2**15 - 1), 2**15)
        return half_up(x * m * Fraction(2) ** n) * (n >= -31)
    return half_away(Fraction(half_up(x * m * 2 ** max(n, 0)), 2 ** max(-n, 0)))


@pytest.mark.parametrize("engine", ENGINES)
def test_each_rounding(engine):
    random, kinds = np.random.default_rng(0), [("int32", 2**31 - 1), ("int64", 2**46)]
    arrays = []
    for dtype, most in kinds:
        limits = [min(most, int(2**29 / max(scale, 1e-9))) for scale in SCALES]
        large = random.integers(np.negative(limits), limits, (20, len(SCALES)))
        small = np.arange(-21, 22)[:, None].repeat(len(SCALES), 1)
        arrays.append(np.vstack([small, large, limits, np.negative(limits)]).astype(dtype))
    cases = [(n, rounding) for n in range(2) for rounding in ("fixed", "nearest")]

    def build(b, *xs):
        return [b.op(quant.RescaleOp, xs[n], scales=SCALES, rounding=how) for n, how in cases]

    module = function_of(build, *((element_of(x.dtype), x.shape) for x in arrays))
    for found, (n, how) in zip(engine(module)(by_position(*arrays)), cases, strict=True):
        rows = (zip(row, SCALES, strict=True) for row in arrays[n].tolist())
        assert found.tolist() == [[expected(*x, kinds[n][0], how) for x in row] for row in rows]
