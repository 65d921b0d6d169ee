"""What the `prim` ops mean where NumPy's own answer is not the right one, or there is none."""

import math

import ml_dtypes
import numpy as np
import pytest
from xdsl.dialects.builtin import f32, i1, i8, i32, i64

from rnnc import RunError
from rnnc.dialects import prim
from rnnc.dialects.elements import element_of
from rnnc.interpreters import run_module
from tests.helpers.functions import function_of

NAN, INF = math.nan, math.inf


def run(kind, /, *arrays, **properties):
    arrays = [np.asarray(array) for array in arrays]
    module = function_of(
        lambda b, *operands: [b.op(kind, *operands, **properties)],
        *((element_of(array.dtype), [None] * array.ndim) for array in arrays),
    )
    return run_module(module, arrays)[0]


def expect(actual, expected, dtype=None):
    np.testing.assert_array_equal(actual, np.asarray(expected, dtype), strict=True)


@pytest.mark.parametrize(
    ("kind", "function"),
    [
        *((prim.NegOp, lambda x: -x), (prim.AbsOp, abs), (prim.SqrtOp, math.sqrt)),
        *((prim.FloorOp, math.floor), (prim.CeilOp, math.ceil), (prim.ErfOp, math.erf)),
        *((prim.ExpOp, math.exp), (prim.Expm1Op, math.expm1), (prim.TanhOp, math.tanh)),
        *((prim.LogOp, math.log), (prim.Log1pOp, math.log1p)),
        *((prim.SinOp, math.sin), (prim.CosOp, math.cos)),
        (prim.SigmoidOp, lambda x: 1 / (1 + math.exp(-x))),
    ],
)
def test_functions_of_one_float(kind, function):
    values = [1e-12, 0.3, 2.5, 40.0]
    np.testing.assert_allclose(run(kind, values), [function(x) for x in values], rtol=1e-13)


def test_sigmoid_of_extremes():
    expect(run(prim.SigmoidOp, [-INF, -1e4, 1e4, INF, NAN]), [0, 0, 1, 1, NAN])


def test_integers_wrap_and_divide_towards_zero():
    a, b = np.int8([7, -7, 7, -7, 5, -128]), np.int8([2, 2, -2, -2, 0, -1])
    expect(run(prim.DivOp, a, b), [3, -3, -3, 3, 0, -128], np.int8)
    expect(run(prim.RemOp, a, b), [1, -1, 1, -1, 0, 0], np.int8)
    expect(run(prim.AddOp, a, b), [9, -5, 5, -9, 5, 127], np.int8)
    expect(run(prim.DivOp, [(1 << 62) + 1], [1]), [(1 << 62) + 1])


def test_nan_propagates_but_does_not_leak():
    a, b = [NAN, 1.0, 2.0], [0.0, NAN, 3.0]
    expect(run(prim.MaxOp, a, b), [NAN, NAN, 3])
    expect(run(prim.MinOp, a, b), [NAN, NAN, 2])
    expect(run(prim.ReduceOp, a, kind="max", axes=[0]), NAN)
    expect(run(prim.SelectOp, [False, True, True], a, b), [0.0, 1.0, 2.0])
    expect(run(prim.FmaOp, a, b, b), [NAN, NAN, 9])
    expect(run(prim.CompareOp, a, b, predicate="ne"), [True, True, True])
    expect(run(prim.CompareOp, a, b, predicate="le"), [False, False, True])


def test_conversions():
    x = np.float32([-1.9, 1.9, 300, -INF, NAN, -0.0])
    expect(run(prim.ConvertOp, x, to=i8), [-1, 1, 127, -128, 0, 0], np.int8)
    expect(run(prim.ConvertOp, x, to=element_of("uint8")), [0, 1, 255, 0, 0, 0], np.uint8)
    expect(run(prim.ConvertOp, x, to=i1), [True] * 5 + [False])
    expect(run(prim.ConvertOp, [1e19, -1e19], to=i64), [(1 << 63) - 1, -1 << 63])
    expect(run(prim.ConvertOp, [257, -129], to=i8), [1, 127], np.int8)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_narrow_floats_are_summed_wide(dtype):
    expect(run(prim.ReduceOp, np.ones(4096, dtype), kind="sum", axes=[0]), 4096, dtype)


@pytest.mark.parametrize(
    ("dtype", "results"),
    [(np.float32, [0, 1, -INF, INF]), (np.int8, [0, 1, -128, 127]), (np.uint8, [0, 1, 0, 255])],
)
def test_reducing_nothing(dtype, results):
    for kind, result in zip(("sum", "product", "max", "min"), results, strict=True):
        expect(run(prim.ReduceOp, np.empty((0, 1), dtype), kind=kind, axes=[0]), [result], dtype)


def test_negative_indices_count_from_the_end():
    x = np.array([[1, 2, 3], [4, 5, 6]])
    expect(run(prim.GatherOp, x, [[-1], [0]], axis=1), [[[3], [1]], [[6], [4]]])
    for index in (3, -4):
        with pytest.raises(RunError, match=f"index {index} is out of range for an axis of size 3"):
            run(prim.GatherOp, x, [0, index], axis=1)


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("replace", [5, 2, 7]), ("sum", [6, 2, 19]), ("product", [5, 2, 189]), ("max", [5, 2, 9])],
)
def test_scatter_applies_rows_in_order(kind, expected):
    expect(run(prim.ScatterOp, [1, 2, 3], [2, 0, -1], [9, 5, 7], kind=kind), expected)


def test_argsort_is_stable_and_puts_nan_highest():
    x = [1.0, NAN, 0.0, 1.0, NAN]
    expect(run(prim.ArgsortOp, x), [2, 0, 3, 1, 4])
    expect(run(prim.ArgsortOp, x, descending=True), [1, 4, 0, 3, 2])


def test_an_item_saturates():
    module = function_of(lambda b, x: [b.sizes(x.items())], (i64, [3]))
    (sizes,) = run_module(module, [np.array([1 << 60, -1 << 63, -5])])
    expect(sizes, [1 << 48, -1 << 48, -5])


def test_a_rule_that_fails_names_the_op_and_the_sizes():
    with pytest.raises(RunError, match=r"prim\.add: \(C1\) .* sizes 2 and 3"):
        run(prim.AddOp, [1, 2], [1, 2, 3])


def test_a_loop_without_steps_keeps_its_states_and_the_shape_of_its_rows():
    def build(b, x, state):
        states, outputs = b.scan(lambda s, rows: ([s[0] + 1], [rows[0][1:]]), [state], [x])
        return [*states, *outputs]

    module = function_of(build, (f32, [None, None]), (i32, []))
    state, output = run_module(module, [np.empty((0, 4), np.float32), np.array(7, np.int32)])
    assert (state, output.shape) == (7, (0, 3))
    with pytest.raises(RunError, match="negative size -1"):
        run_module(module, [np.empty((0, 0), np.float32), np.array(7, np.int32)])
