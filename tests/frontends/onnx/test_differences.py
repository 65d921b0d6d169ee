"""Where ONNX Runtime differs, or has no kernel. The values are worked from the operator text."""

import ml_dtypes
import numpy as np
import pytest

from tests.frontends.onnx.graphs import assert_same, engines, ints, one_node

F = np.float32
RAMP = np.arange(1, 9, dtype=F)
ONE_TAP = np.ones((1, 1, 1), F)
LARGEST = float(np.finfo(F).max)


def case(name, op, inputs, *expected, **options):
    return pytest.param(op, inputs, options | {"outputs": len(expected)}, expected, id=name)


CASES = [
    case(
        "a backward slice that ends past the axis is empty",
        *("Slice", [RAMP, ints(-1), ints(2**63 - 1), None, ints(-1)], RAMP[:0]),
    ),
    *(
        case(
            f"{mode} gives a transposed convolution stride times the length",
            *("ConvTranspose", [F([[[1, 2]]]), ONE_TAP, F([10])], F([[[11, 10, 10, 12, 10, 10]]])),
            auto_pad=mode,
            strides=[3],
        )
        for mode in ("SAME_UPPER", "SAME_LOWER")
    ),
    *(
        case(
            f"SAME never crops the input of {op}",
            *(op, [RAMP[None, None], *weights], F([[[1, 5]]])),
            auto_pad="SAME_UPPER",
            kernel_shape=[1],
            strides=[4],
        )
        for op, *weights in (["Conv", ONE_TAP], ["AveragePool"], ["MaxPool"])
    ),
    *(
        case(
            f"{op} of padding alone",
            *(op, [ONE_TAP], F([[[value]]])),
            kernel_shape=[2],
            dilations=[2],
            pads=[1, 1],
        )
        for op, value in (("AveragePool", np.nan), ("MaxPool", -np.inf))
    ),
    case("the mask of opset 7 keeps all", "Dropout", [RAMP], RAMP, np.ones(8, F), opset=7),
    case("the mask of opset 10 keeps all", "Dropout", [RAMP], RAMP, np.ones(8, bool), opset=10),
    case(
        "the default bounds of attributes are those of float32",
        *("Clip", [np.float64([-1e300, np.inf])], np.float64([-LARGEST, LARGEST])),
        opset=9,
    ),
    case(
        "a sum does not wrap on the way to a mean",
        *("ReduceMean", [np.uint32([4_000_000_000, 4_000_000_002])], np.uint32([4_000_000_001])),
    ),
    case(
        "an unsigned mean has no sign",
        *("ScatterND", [np.uint64([2**63 + 2]), ints([0]), np.uint64([0])], np.uint64([2**62 + 1])),
        opset=29,
        reduction="mean",
    ),
    case(
        "a scattered maximum keeps a NaN",
        *("ScatterND", [F([np.nan, 1]), ints([0], [1]), F([5, 5])], F([np.nan, 5])),
        reduction="max",
    ),
    case(
        "a -1 beside a copied 0 takes what the other axes hold",
        *("Reshape", [np.zeros((0, 2, 3), F), ints(0, -1)], np.zeros((0, 6), F)),
    ),
    case(
        "a cast to float16 rounds once",
        *("Cast", [np.float64([1 + 2**-11 + 2**-40])], np.float16([1 + 2**-10])),
        to=10,
    ),
    case(
        "a cast to bfloat16 rounds once",
        *("Cast", [np.int32([2**30 + 2**22 + 1])], F([2**30 + 2**23]).astype(ml_dtypes.bfloat16)),
        to=16,
    ),
    case(
        "so does one of a double",
        "Cast",
        [np.float64([1 + 2**-8 + 2**-40, -1 - 3 * 2**-8 + 2**-40, 1e300, -1e-300])],
        F([1 + 2**-7, -1 - 2**-7, np.inf, -0.0]).astype(ml_dtypes.bfloat16),
        to=16,
    ),
    case(
        "so does one of 64 bits",
        "Cast",
        [np.int64([2**60 + 2**52 + 1, -(2**60) - 2**52 - 1, 2**60 + 2**52, -257, 2**63 - 1])],
        F([2**60 + 2**53, -(2**60) - 2**53, 2**60, -256, 2**63]).astype(ml_dtypes.bfloat16),
        to=16,
    ),
]


@engines
@pytest.mark.parametrize(("op", "inputs", "options", "expected"), CASES)
def test_value(op, inputs, options, expected, engine):
    model, feed = one_node(op, inputs, constant=range(1, len(inputs)), **options)
    assert_same(engine(model)(feed), expected)
