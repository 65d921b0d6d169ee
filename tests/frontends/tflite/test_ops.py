"""Single ops against LiteRT's reference kernels."""

import numpy as np
import pytest

from tests.frontends.tflite.agreement import assert_agrees, normal
from tests.helpers.tflite import RELU6, Graph


def case(op, *operands, outputs=("float32",), **options):
    """An array among `operands` is an input, one in a tuple is a constant, and so is a list."""
    return pytest.param(op, operands, outputs, options, id=op)


def ints(*values):
    return np.array(values, np.int32)


X = normal(2, 3, 4)
CASES = [
    case("FULLY_CONNECTED", X, (normal(5, 4),), (normal(5),), fusedActivationFunction=RELU6),
    case("FULLY_CONNECTED", X, (normal(5, 4),), None, keepNumDims=True),
    case("FULLY_CONNECTED", X, normal(5, 12), None),
    case("RESHAPE", X, [4, -1]),
    case("RESHAPE", X, ints(-1, 2, 2)),
    case("RESHAPE", X, newShape=[24]),
    case("SQUEEZE", normal(1, 3, 1)),
    case("SQUEEZE", normal(1, 3, 1), squeezeDims=[-1]),
    case("EXPAND_DIMS", X, -1),
    case("TRANSPOSE", X, [2, 0, 1]),
    case("BROADCAST_TO", normal(3, 1), [2, 3, 4]),
    case("TILE", X, [1, 2, 3]),
    case("REVERSE_V2", X, [1]),
    case("CONCATENATION", X, normal(2, 1, 4), axis=-2),
    case("PACK", X, -X, axis=-1, valuesCount=2),
    case("UNPACK", X, axis=1, num=3, outputs=["float32"] * 3),
    case("SPLIT", -1, X, numSplits=2, outputs=["float32"] * 2),
    case("SPLIT_V", X, [1, -1], 2, numSplits=2, outputs=["float32"] * 2),
    case("SLICE", X, [0, 1, 1], [1, -1, 2]),
    case("SLICE", X, ints(0, 1, 1), ints(1, -1, 2)),
    case("STRIDED_SLICE", X, [0, -1, 3], [0, 0, 0], [1, 1, -2], endMask=5, shrinkAxisMask=2),
    case("STRIDED_SLICE", X, [0, 0, 1], [0, 0, 9], [1, 1, 2], ellipsisMask=1, newAxisMask=2),
    case("STRIDED_SLICE", X, [0, 0], [0, 0], [-1, -1], beginMask=3, endMask=1),
    case("STRIDED_SLICE", X, ints(1, -2), ints(2, 3), ints(1, 1), shrinkAxisMask=1),
    case("STRIDED_SLICE", X, [1, 1, 1], [1, 2, 2], [1, 1, 1], offset=True),
]


@pytest.mark.parametrize(("op", "operands", "outputs", "options"), CASES)
def test_an_op_agrees_with_litert(tmp_path, op, operands, outputs, options):
    g = Graph()
    indices = [
        g.input(x.shape, x.dtype) if isinstance(x, np.ndarray) else x[0] if type(x) is tuple else x
        for x in operands
    ]
    results = [g.tensor([], dtype) for dtype in outputs]
    g.op(op, indices, *results, **options)
    assert_agrees(g.write(tmp_path, *results), [x for x in operands if isinstance(x, np.ndarray)])
