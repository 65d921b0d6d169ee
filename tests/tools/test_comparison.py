import numpy as np
import pytest

from rnnc.tools.comparison import disagreement

NAN, INF = np.nan, np.inf


@pytest.mark.parametrize(
    ("actual", "expected", "message"),
    [
        ([100, 0.009, NAN, -INF], [100, 0.0, NAN, -INF], None),
        (1.0, 1.0, None),
        ([], [], None),
        ([100, 0.011], [100, 0.0], "at [1] is 0.011, expected 0.0 (1 of 2"),
        ([INF, 1.0], [INF, 2.0], "at [1]"),
        ([NAN], [1.0], "is nan"),
        ([1.0], [NAN], "expected nan"),
        (INF, -INF, "at []"),
        ([10**9], [10**9 + 1], "at [0]"),
        ([1.0], [[1.0]], "is float64 [1], expected float64 [1, 1]"),
        ([1], [1.0], "is int64"),
    ],
)
def test_disagreement(actual, expected, message):
    found = disagreement(["y"], [np.array(actual)], [np.array(expected)])
    assert found is None if message is None else message in found
