"""Whether two runs of a random program agree."""

import numpy as np

from rnnc.tools.fuzz import TOLERANCES


def assert_same(actual, expected):
    """Equal types and shapes; equal integers; floats within rounding of the largest value."""
    for position, (a, b) in enumerate(zip(actual, expected, strict=True)):
        assert (a.dtype, a.shape) == (b.dtype, b.shape), f"result {position}"
        tolerance = TOLERANCES.get(b.dtype.name)
        if tolerance is None:
            np.testing.assert_array_equal(a, b, f"result {position}")
            continue
        a, b = a.astype(np.float64), b.astype(np.float64)
        scale = abs(b[np.isfinite(b)]).max(initial=1)
        np.testing.assert_allclose(a, b, 0, tolerance * scale, err_msg=f"result {position}")
