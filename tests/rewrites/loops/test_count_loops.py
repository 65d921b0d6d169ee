import itertools

import numpy as np
import pytest
from xdsl.dialects.builtin import f32, i1, i32, i64

from rnnc.dialects import prim
from rnnc.interpreters import run_module
from rnnc.support.errors import RunError
from tests.helpers.arrays import normal
from tests.helpers.functions import function_of
from tests.rewrites.optimised import in_loops, ops_of, optimised

PASS = "count-loops"


def counting(start, step, predicate, compared_as=i32, tests_next=True):
    def build(b, starts, bound):
        def body(states):
            following = states[0] + step
            counter = following if tests_next else states[0]
            test = b.compare(predicate, counter.astype(compared_as), bound.astype(compared_as))
            return test, [following], [states[0] * 2]

        last, outputs = b.while_loop(starts, body, [b.constant(start, i32)])
        return [*last, *outputs]

    return function_of(build, (i1, []), (i32, []))


@pytest.mark.parametrize("tests_next", [False, True])
@pytest.mark.parametrize("compared_as", [i32, i64, f32])
@pytest.mark.parametrize(
    ("start", "step", "predicate"),
    [(0, 1, "lt"), (2, 3, "le"), (-4, 2, "lt"), (5, -2, "gt"), (3, -1, "ge")],
)
def test_a_scan_takes_as_many_steps_as_the_while(start, step, predicate, compared_as, tests_next):
    cases = itertools.product([False, True], [-5, -1, 0, 1, 2, 5, 6])
    inputs = [[np.array(starts), np.array(bound, np.int32)] for starts, bound in cases]
    module = optimised(counting(start, step, predicate, compared_as, tests_next), PASS, *inputs)
    assert not ops_of(module, prim.WhileOp)


def test_a_counter_that_a_float_would_round_is_refused_when_run():
    start = 2**24 - 4
    exact = [np.array(True), np.array(start + 3, np.int32)]
    module = optimised(counting(start, 1, "lt", f32), PASS, exact)
    with pytest.raises(RunError, match="a loop of 5 steps is too long"):
        run_module(module, [np.array(True), np.array(start + 5, np.int32)])


READS = {
    "gather": lambda xs, i: xs.take(i, 1),
    "gather a list of one": lambda xs, i: xs.take(i[None], 1),
    "gather backwards": lambda xs, i: xs.take(-i + (xs.shape[1] - 1), 1),
    "slice": lambda xs, i: xs.narrow(1, i.items()[0], 1),
    "slice backwards": lambda xs, i: xs.narrow(1, xs.shape[1] - 1 - i.items()[0], 1),
}


def reading(read, loop):
    def build(b, xs):
        steps, zero = xs.shape[1], b.constant(0, i64)
        if loop == "while":
            bound = b.sizes([steps])[0]
            return b.while_loop(
                bound > 0, lambda s: (s[0] + 1 < bound, [s[0] + 1], [read(xs, s[0])]), [zero]
            )[1]
        if loop == "iota":
            return b.scan(lambda _, r: ([], [read(xs, r[0])]), [], [b.iota(steps)], reverse=True)[1]
        return b.scan(lambda s, _: ([s[0] + 1], [read(xs, s[0])]), [zero], [], steps, True)[1]

    return function_of(build, (f32, [2, None, 3]))


SIZES = [[normal(2, steps, 3)] for steps in (4, 1, 0)]


@pytest.mark.parametrize("loop", ["while", "iota", "reverse scan"])
@pytest.mark.parametrize("name", READS)
def test_a_read_at_the_counter_becomes_an_input(name, loop):
    module = optimised(reading(READS[name], loop), PASS, *SIZES)
    assert not in_loops(module, prim.GatherOp | prim.SliceOp)


@pytest.mark.parametrize("loop", ["while", "iota", "reverse scan"])
def test_a_read_that_counts_from_the_end_stays(loop):
    module = optimised(reading(lambda xs, i: xs.take(i - 1, 1), loop), PASS, *SIZES)
    assert in_loops(module, prim.GatherOp)
