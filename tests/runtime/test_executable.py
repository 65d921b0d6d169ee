"""The calling convention, against a function written at the loops level."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import rnnc
from rnnc.runtime.executable import Executable

REPEAT = Path(__file__).with_name("repeat.mlir")


@pytest.fixture(scope="module")
def model():
    return rnnc.compile(REPEAT, pipeline="convert-to-llvm")


def check(model, size, count):
    x = np.arange(size) + count
    repeated, length = model(x, count)
    np.testing.assert_array_equal(repeated, np.tile(x, count), strict=True)
    np.testing.assert_array_equal(length, np.array(size * count), strict=True)


def test_the_workspace_grows_and_results_stay(model):
    first, _ = model([1, 2], 2)
    for size, count in [(0, 5), (3, 1), (1000, 100), (2, 0), (7, 3)]:
        check(model, size, count)
    assert first.tolist() == [1, 2, 1, 2]
    assert first.flags.owndata


@pytest.mark.parametrize(
    ("count", "message"),
    [(-3, "^node '{r}': the count is -3$"), (2**58, "cannot allocate a workspace of")],
)
def test_a_failure_is_an_error_and_the_model_lives_on(model, count, message):
    with pytest.raises(rnnc.RunError, match=message):
        model([1], count)
    check(model, 4, 2)


def test_eight_threads_share_one_model(model):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda count: check(model, 500, count), range(200)))


def test_a_model_pickles(model):
    check(pickle.loads(pickle.dumps(model)), 5, 3)


def test_input_shapes_hold_for_a_module_that_is_lowered_already():
    model = rnnc.compile(REPEAT, {"x": (3,)}, pipeline="convert-to-llvm")
    check(model, 3, 2)
    with pytest.raises(rnnc.RunError, match=r"must have shape \[3\]"):
        model([1], 1)


def test_a_call_that_is_interrupted_after_a_loan_gives_its_workspace_back_once(monkeypatch):
    model = rnnc.compile(REPEAT, pipeline="convert-to-llvm")
    lent = Executable._lent

    def interrupted(self, workspace):
        loan = lent(self, workspace)
        assert loan is not None
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(Executable, "_lent", interrupted)
        model([0], 10_000)
    results = [model([value], 10_000)[0] for value in (1, 2, 3)]
    assert [set(x.tolist()) for x in results] == [{1}, {2}, {3}]
