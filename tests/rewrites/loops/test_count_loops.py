import itertools

import numpy as np
import pytest
from xdsl.dialects.builtin import f32, i1, i32, i64

from rnnc.dialects import prim
from rnnc.frontends.operations.indexing import moved_inside, updated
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


def spliced(ys, row, i):
    return ys.builder.concat([ys[:, :i], row, ys[:, i + 1 :]], 1)


def scattered(ys, row, i):
    return updated(ys, row, [0, i, 0])


def filling(write, index, rereads=False):
    """Its reads are clamped, as JAX's are."""

    def build(b, xs):
        bound, start = b.sizes([xs.shape[1]])[0].astype(i32), b.constant(0, i32)

        def body(states):
            i, h, ys, _ = states
            (at,) = index(i, bound).items()
            h = h + xs.narrow(1, moved_inside(xs, [0, at, 0], [2, 1, 3])[1], 1)
            h = h + ys.reduce("sum", [1], keep=True) if rereads else h
            return (following := i + 1) < bound, [following, h, write(ys, h, at), h[None]], []

        h = b.full([2, 1, 3], 1, f32)
        return b.while_loop(start < bound, body, [start, h, -xs, -h[None]])[0]

    return function_of(build, (f32, [2, None, 3]))


@pytest.mark.parametrize("write", [spliced, scattered])
@pytest.mark.parametrize("reverse", [False, True])
def test_a_tensor_that_is_filled_at_the_counter_becomes_an_output(write, reverse):
    index = (lambda i, n: n - 1 - i) if reverse else (lambda i, _: i)
    (scan,) = ops_of(optimised(filling(write, index), PASS, *SIZES), prim.ScanOp)
    assert (len(scan.states), len(scan.inputs), scan.reverse.value.data != 0) == (1, 1, reverse)


@pytest.mark.parametrize(
    ("index", "rereads"), [(lambda i, _: i, True), (lambda i, _: i + 1, False)]
)
def test_a_write_that_is_read_again_or_moved_inside_stays(index, rereads):
    module = optimised(filling(scattered, index, rereads=rereads), PASS, *SIZES)
    assert in_loops(module, prim.ScatterOp)


def test_a_counter_may_start_at_an_input_and_end_at_the_greatest_int32():
    def build(b, first, bound):
        def body(states):
            return (following := states[0] + 1) < bound, [following], states

        last, outputs = b.while_loop(first < bound, body, [first])
        return [*last, *outputs]

    cases = [(-2, 1), (3, 1), (2**31 - 3, 2**31 - 1), (2**31 - 1, 0)]
    inputs = [[np.array(n, np.int32) for n in case] for case in cases]
    assert not ops_of(
        optimised(function_of(build, (i32, []), (i32, [])), PASS, *inputs), prim.WhileOp
    )
