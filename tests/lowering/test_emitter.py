import math

import numpy as np
import pytest
from xdsl.context import Context
from xdsl.dialects import arith, scf
from xdsl.dialects.builtin import f32, i8, i64
from xdsl.parser import Parser
from xdsl.rewriter import InsertPoint

from rnnc.lowering.emitter import INDEX, Emitter, buffer_type
from rnnc.support.locations import named
from tests.lowering.native import run


def op_names(function):
    return [op.name for op in function.body.walk()]


def test_index_arithmetic_folds():
    e = Emitter.function("f", {"i": INDEX})
    (i,) = e.arguments
    eight = e.max((e.constant(3) * 5 + 2) // 2, 1)
    total = e.select(eight > 7, 0 + i * 1 + 0 * i + eight, 0)
    assert op_names(e.finish(total)) == ["arith.constant", "arith.addi", "func.return"]
    assert (e.constant(127, i8) + 1).constant == -128


def test_float_arithmetic_does_not_fold():
    """-0.0 + 0.0 is 0.0, and inf * 0.0 is NaN."""
    e = Emitter.function("f", {"x": f32})
    assert {"arith.addf", "arith.mulf"} <= set(op_names(e.finish((e.arguments[0] + 0) * 0)))


def test_constants_are_made_once_at_the_entry_and_ops_get_the_location():
    e = Emitter.function("f", {"x": buffer_type(f32)}, named("node"))
    for _ in range(2):
        with e.each(16, step=8) as i, e.when(i > 0):
            e.store(e.load(e.arguments[0], i, 8) * 0.0 + -0.0, e.arguments[0], i)
    function = e.finish()
    function.verify()
    constants = [op for op in function.walk() if isinstance(op, arith.ConstantOp)]
    assert len(constants) == 5
    assert list(function.body.block.ops)[:5] == constants
    assert {op.location for op in function.walk()} == {named("node")}


def test_a_second_emitter_reuses_the_constants_and_emits_after_them():
    first = Emitter.function("f", {"i": INDEX})
    function = first.finish(first.arguments[0] + 5)
    second = Emitter(InsertPoint.at_start(function.body.block))
    _ = second.arguments[0] * 5 - 6
    expected = ["constant", "constant", "muli", "subi", "addi", "return"]
    assert [name.partition(".")[2] for name in op_names(function)] == expected


def test_a_loop_of_one_trip_is_its_body():
    e = Emitter.function("f", {})
    (once,) = e.loop(8, lambda i, total: [total + i + 1], [10], start=2, step=8)
    (never,) = e.loop(0, lambda i, total: [total + 1], [10])
    assert (once.constant, never.constant) == (13, 10)
    assert not any(isinstance(op, scf.ForOp) for op in e.finish().walk())


def test_a_value_is_no_python_condition():
    with pytest.raises(TypeError, match="only at run time"):
        bool(Emitter.function("f", {"i": INDEX}).arguments[0] > 0)


def test_control_flow_runs():
    def body(e, numbers):
        def step(n, steps):
            return [*e.branch((n % 2).equals(0), lambda: [n // 2], lambda: [3 * n + 1]), steps + 1]

        def longest(i, best):
            start = e.load(numbers, i)
            with e.when(start < 1):
                e.exit(7)
            _, steps = e.loop_while(lambda n, _: n > 1, step, [start, e.constant(0, i64)])
            return [e.max(best, steps)]

        e.store(*e.loop(3, longest, [e.constant(0, i64)]), numbers, 0)

    numbers = np.array([6, 27, 1])
    assert (run(body, numbers), numbers[0]) == (0, 111)  # Collatz's sequence from 27.
    assert run(body, np.array([6, 0, 1])) == 7


def test_rounded_and_extended_integer_ops():
    pairs = [(7, 2), (-7, 2), (7, -2), (-7, -2), (6, -2), (0, 5), (2**62, -12)]
    numbers, found = np.array(pairs), np.empty((len(pairs), 3), np.int64)

    def body(e, source, target):
        with e.each(len(pairs)) as i:
            a, b = e.load(source, 2 * i), e.load(source, 2 * i + 1)
            _, high = e.create(arith.MulSIExtendedOp, [a, b], [i64, i64])
            results = [e.apply(arith.FloorDivSIOp, a, b), e.apply(arith.CeilDivSIOp, a, b), high]
            for column, result in enumerate(results):
                e.store(result, target, 3 * i + column)

    run(body, numbers, found)
    assert found.tolist() == [[a // b, -(-a // b), a * b >> 64] for a, b in pairs]


def test_xdsl_still_misreads_a_dense_infinity():
    """Once this fails, `materialize` need not broadcast such constants."""
    dense = Parser(Context(), "dense<0x7f800000> : vector<2xf32>").parse_attribute()
    assert math.isfinite(dense.get_values()[0])
