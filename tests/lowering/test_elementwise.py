"""Each elementwise op on each element type, compiled, against the interpreter."""

import itertools

import ml_dtypes
import numpy as np
import pytest

from rnnc.dialects import prim
from rnnc.dialects.elements import element_of
from rnnc.dialects.prim.elementwise import PREDICATES
from rnnc.dialects.prim.reductions import REDUCTIONS
from rnnc.dialects.shape_rules import ShapeError
from rnnc.interpreters import run_module
from rnnc.lowering.elementwise.expansions import emit_elementwise, emit_horizontal_reduction
from tests.helpers.functions import function_of
from tests.lowering.native import CPUS, mapped, run

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

FLOATS = [np.float32, np.float64, np.float16, ml_dtypes.bfloat16]
DTYPES = [*FLOATS, np.bool_, np.int8, np.uint8, np.int16, np.int32, np.uint32, np.int64, np.uint64]


def edge_values(dtype):
    if dtype in FLOATS:
        sizes = [0, 0.5, 1, 2, 2.5, 3, 127.5, 128, 256, 2.0**31, 2.0**32, 2.0**63, 2.0**64, np.inf]
        return np.array([np.nan, *sizes, *np.negative(sizes)]).astype(dtype)
    if dtype == np.bool_:
        return np.array([False, True])
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    return np.array(
        [x for x in (low, low + 1, -7, -1, 0, 1, 2, 7, high - 1, high) if x >= low], dtype
    )


def interpreted(kind, operands, **properties):
    """The op and its result, or `None` if the op refuses these types."""

    def build(b, *tensors):
        return [b.op(kind, *tensors, **properties)]

    try:
        module = function_of(build, *((element_of(x.dtype), x.shape) for x in operands))
    except ShapeError:
        return None
    (op,) = (op for op in module.walk() if isinstance(op, kind))
    return op, run_module(module, operands)[0]


def check(cases, operands, cpu, lanes):
    """Compile all `cases` into one function, since a compilation costs more than an op."""
    cases = [case for case in cases if case is not None]
    assert len(cases) > len(DTYPES), "nearly every op was refused"
    size = len(operands[0])
    found = [np.empty_like(expected) for _, expected in cases]

    def body(e, *buffers):
        with e.each(size, step=lanes or 1) as i:
            values = [e.load(x, i, lanes) for x in buffers[: len(operands)]]
            for (op, _), output in zip(cases, buffers[len(operands) :], strict=True):
                e.store(emit_elementwise(e, op, values[-len(op.operands) :]), output, i)

    run(body, *operands, *found, cpu=cpu)
    for (op, expected), result in zip(cases, found, strict=True):
        if expected.dtype in FLOATS and not isinstance(op, prim.ConvertOp):
            ulp = float(ml_dtypes.finfo(expected.dtype).eps)
            wide = result.astype(np.float64), expected.astype(np.float64)
            np.testing.assert_allclose(*wide, rtol=max(8 * ulp, 1e-14), atol=1e-37, err_msg=str(op))
        elif expected.dtype in FLOATS:
            np.testing.assert_array_equal(result.astype(float), expected.astype(float), str(op))
        else:
            np.testing.assert_array_equal(result, expected, str(op))


@pytest.mark.parametrize(("cpu", "lanes"), [(CPUS[0], 4), (CPUS[1], None)])
@pytest.mark.parametrize("dtype", DTYPES)
def test_every_op(dtype, cpu, lanes):
    x, y = (grid.ravel() for grid in np.meshgrid(edge_values(dtype), edge_values(dtype)))
    x, y = (np.resize(values, -(-len(values) // 4) * 4) for values in (x, y))
    flags = np.arange(len(x)) % 3 == 0
    cases = [interpreted(prim.SelectOp, [flags, x, y])]
    cases += [interpreted(prim.CompareOp, [x, y], predicate=name) for name in PREDICATES]
    cases += [interpreted(prim.ConvertOp, [y], to=element_of(to)) for to in DTYPES]
    for kind in prim.Prim.operations:
        if issubclass(kind, prim.ElementwiseOp) and not kind.get_irdl_definition().properties:
            arity = len(kind.get_irdl_definition().operands)
            cases += [interpreted(kind, [x, y][-arity:])] if arity < 3 else []
    check(cases, [flags, x, y], cpu, lanes)


def test_fma_takes_its_operands_in_order():
    x = np.arange(1, 9, dtype=np.float32)
    op, _ = interpreted(prim.FmaOp, [x, x, x])
    found = mapped(lambda e, x: emit_elementwise(e, op, [x, 3.0, 0.5]), [x.dtype], x.dtype)(x)
    np.testing.assert_array_equal(found, x * 3 + 0.5)


@pytest.mark.parametrize("exponent", [2.0, 3.0, 0.5, -1.0])
def test_constant_exponents(exponent):
    x = edge_values(np.float32)
    op, _ = interpreted(prim.PowOp, [x, x])
    power = mapped(lambda e, base: emit_elementwise(e, op, [base, exponent]), [x.dtype], x.dtype)
    expected = np.power(x, np.full(len(x), exponent)).astype(np.float32)
    np.testing.assert_allclose(power(x), expected, rtol=2e-7)


@pytest.mark.parametrize("dtype", [np.float32, np.int32, np.uint8])
def test_horizontal_reductions(dtype):
    x = np.array([3, -2, 1, 5, -1, 2, 4, 1]).astype(dtype)
    cases = list(itertools.product(REDUCTIONS, [8, 6, 3, 1]))
    found = np.empty(len(cases), dtype)

    def body(e, source, results):
        for i, (kind, lanes) in enumerate(cases):
            vector = e.load(source, 0, lanes)
            e.store(emit_horizontal_reduction(e, kind, element_of(dtype), vector), results, i)

    functions = {"sum": np.add, "product": np.multiply, "max": np.maximum, "min": np.minimum}
    for spoiled in (None, 2, 5) if dtype == np.float32 else (None,):
        values = (
            x if spoiled is None else np.where(np.arange(8) == spoiled, np.nan, x).astype(dtype)
        )
        run(body, values, found)
        expected = [functions[kind].reduce(values[:lanes], dtype=dtype) for kind, lanes in cases]
        np.testing.assert_array_equal(found, expected)
