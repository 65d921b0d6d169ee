"""The tuner's decisions, with times that the tests make up."""

import numpy as np
import pytest
from xdsl.dialects.builtin import f32

import rnnc
from rnnc.extend import cost_model, predicted_cycles, schedule_search
from rnnc.frontends.mlir import write_mlir
from rnnc.lowering.loops.reduction import Reduction
from rnnc.lowering.schedule.cost_model import COST_MODELS
from rnnc.lowering.schedule.search import SEARCHES, coordinate_descent
from rnnc.tools.measuring import tuner
from tests.helpers.arrays import normal
from tests.helpers.commands import command
from tests.helpers.functions import function_of

W = normal(24, 16)


def product():
    return function_of(lambda b, x: [(x @ b.constant(W)).named("y")], (f32, [4, 24]))


@pytest.fixture
def tune(tmp_path, monkeypatch):
    """Runs a search in a world where a kernel takes `1 / unroll`, and a tuned model `after`."""
    write_mlir(product(), path := tmp_path / "model.mlir")

    def run(search, after=0.5):
        def shares(self, model, subjects):
            return {x: 1 / x.last.unroll for x in subjects}

        monkeypatch.setattr(tuner.Tuner, "_shares", shares)
        times = {"before": [1.0], "after": [after]}
        monkeypatch.setattr(tuner, "round_times", lambda calls: {x: times[x] for x in calls})
        schedule_search("mine")(search)
        try:
            status, output, errors = command("tune", path, "--search", "mine")
        finally:
            SEARCHES.remove("mine")
        assert status == 0, errors
        return rnnc.Schedules.parse(output)["y/dot"]["unroll"], errors

    return run


def test_the_search_hears_each_outcome_and_the_fastest_wins(tune):
    heard = []

    def search(kernel, start, cost):
        for fields in ({"unroll": 4}, {"tile": [1]}, {"unroll": 2}, {"unroll": 4}):
            outcome = yield fields
            heard.append(outcome and (outcome[0].unroll, outcome[1]))

    unroll, errors = tune(search)
    assert heard == [(4, 0.25), None, (2, 0.5), (4, 0.25)]
    assert unroll == 4
    assert "not tuned" not in errors
    assert "Tried 2 schedules, and changed 1 of 1 kernels" in errors


def test_a_value_that_no_kernel_may_have_does_not_end_the_search(tune):
    def search(kernel, start, cost):
        assert (yield {"unroll": 128}) is None
        yield {"unroll": 2}

    unroll, errors = tune(search)
    assert unroll == 2
    assert "rejected y/dot: unroll must be an integer from 1 to 64, found 128" in errors


@pytest.mark.full
def test_a_winner_that_slows_the_whole_model_is_not_returned(tune):
    def search(kernel, start, cost):
        yield {"unroll": 4}

    assert tune(search, after=1.01)[0] == 1


@pytest.mark.full
def test_ctrl_c_keeps_the_best_so_far(tune):
    def search(kernel, start, cost):
        yield {"unroll": 2}
        raise KeyboardInterrupt

    assert tune(search)[0] == 2


@pytest.mark.full
def test_a_schedule_that_gives_other_numbers_is_rejected(tune, monkeypatch):
    emit = Reduction.emit

    def wrong(self):
        return {slot: x + 1.0 if self.schedule.unroll == 4 else x for slot, x in emit(self).items()}

    def search(kernel, start, cost):
        yield {"unroll": 4}
        yield {"unroll": 2}

    monkeypatch.setattr(Reduction, "emit", wrong)
    unroll, errors = tune(search)
    assert unroll == 2
    assert "rejected y/dot" in errors


@pytest.mark.full
def test_the_default_search_ends_and_its_file_replays(tmp_path):
    write_mlir(product(), path := tmp_path / "model.mlir")
    own = tmp_path / "own.mlir"
    assert command("tune", path, "--seconds", 3, "-o", own).status == 0
    (y,) = rnnc.compile(path, schedule=own)(x := normal(4, 24))
    np.testing.assert_allclose(y, x.astype(float) @ W, atol=1e-5)


@pytest.mark.full
def test_the_default_search_combines_gains(tune):
    tried = []

    def search(kernel, start, cost):
        trials, outcome = coordinate_descent(kernel, start, cost), None
        while "tile" not in (fields := trials.send(outcome)):
            outcome = yield fields
        tried.append(fields)

    assert tune(search)[0] == tried[0]["unroll"] == 4


@pytest.mark.full
def test_it_tells_of_the_kernels_in_the_tiles_of_a_scan(tmp_path):
    def decay(b, x):
        return b.scan(lambda h, row: ([y := b.tanh(h[0] * 0.5 + row[0])], [y]), [x[0]], [x])[1]

    write_mlir(function_of(decay, (f32, [64, 256])), path := tmp_path / "model.mlir")
    status, _, errors = command("tune", path, "--seconds", 0.01)
    assert status == 0
    assert "3 of 3 kernels lie in the tiles of a scan, and are not tuned" in errors


def test_a_plug_ins_cost_model_chooses_the_tile():
    def tile():
        return rnnc.schedule(product(), cpu="haswell")["y/dot"]["tile"]

    assert tile() == (4, 16)
    cost_model()(lambda kernel, x: predicted_cycles(kernel, x) * (100 if x.tile[0] > 1 else 1))
    try:
        assert tile()[0] == 1
    finally:
        COST_MODELS.remove("default")
