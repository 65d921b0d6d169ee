import os
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from xdsl.dialects.builtin import SymbolRefAttr, f32, i64

import rnnc
from rnnc.backend.object_file import object_file
from rnnc.dialects.buffer import ForkOp
from rnnc.lowering.emitter import INDEX, Emitter, buffer_type
from tests.backend.c_programs import assert_prints, linked, output_of, program, static_call
from tests.helpers.arrays import normal
from tests.helpers.small_models import classifier
from tests.lowering.native import loaded, lowered

ROUNDS = 2000


@pytest.fixture(scope="module")
def rotate():
    """In each round, part `p` adds 1 to what part `p + 1` wrote in the round before."""
    types = {"counts": buffer_type(i64), "tiny": buffer_type(f32), "round": INDEX}
    e = Emitter.function("part", types | {"part": INDEX, "parts": INDEX})
    counts, tiny, round, part, parts = e.arguments
    before = e.load(counts, round * parts + (part + 1) % parts)
    e.store(before + 1, counts, (round + 1) * parts + part)
    e.store(e.load(tiny, 0) * 1e-20, tiny, 1 + round * parts + part)

    def body(e, parts, counts, tiny):
        number = e.convert("index_cast", e.load(parts, 0), INDEX)
        with e.each(ROUNDS) as round:
            e.create(ForkOp, [counts, tiny, round, number], (), {"callee": SymbolRefAttr("part")})

    native = loaded(lowered(body, [np.int64, np.int64, np.float32], symbols=[e.finish()]))

    def is_right(parts):
        counts = np.zeros((ROUNDS + 1, parts), np.int64)
        tiny = np.full(1 + ROUNDS * parts, 1e-20, np.float32)
        native((np.array(parts), counts, tiny))
        is_flushed = not tiny[1:].any()
        return is_flushed and (counts == np.arange(ROUNDS + 1)[:, None]).all()

    return is_right


def thread_ids():
    return set(os.listdir("/proc/self/task"))


@pytest.mark.parametrize("parts", [1, 2, 3, 300])
def test_each_part_runs_once_between_fork_and_join_with_denormals_flushed(rotate, parts):
    assert rotate(parts)


def test_several_callers_share_the_pool(rotate):
    with ThreadPoolExecutor(4) as callers:
        assert all(callers.map(rotate, [2, 3] * 8))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.full
def test_a_forked_child_starts_workers_that_end_when_idle_and_start_again(rotate):
    def child():
        for _ in range(2):
            assert len(thread_ids()) == 1
            assert rotate(3)
            assert len(thread_ids()) > 1
            for _ in range(600):
                time.sleep(0.1 * (len(thread_ids()) > 1))

    assert rotate(3)
    if (pid := os.fork()) == 0:
        status = 1
        try:
            child()
            status = 0
        finally:
            os._exit(status)
    assert os.waitpid(pid, 0)[1] == 0


@pytest.mark.full
def test_a_model_gives_the_same_bits_on_two_threads_and_an_object_runs_the_parts_in_turn(tmp_path):
    model, x = classifier(400), normal(400, 1, 28)
    one, two = (rnnc.compile(model, threads=threads)(x)[0] for threads in (1, 2))
    np.testing.assert_array_equal(one, two)

    module = rnnc.load(model)
    rnnc.Pipeline.default().for_target(None, threads=2).run(module)
    assert any(op.name == "llvm_extra.fork" for op in module.walk())
    objects = {"net": object_file(module)}
    printed = output_of(linked(tmp_path, objects, program(objects, x, static_call("net"))))
    assert_prints(printed, model, x=x)
