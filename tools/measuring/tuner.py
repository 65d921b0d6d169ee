"""Finds faster schedules by measuring them.

Each round builds the model once, with a new schedule for each of its costliest kernels, and times
those kernels where they run: with their real sizes, and the caches as their neighbours leave them.
"""

from __future__ import annotations

import gc
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import median

import numpy as np

from rnnc.dialects.schedule import Fields, FieldsAttr, Schedule, format_fields
from rnnc.lowering.schedule.cost_model import CostModel
from rnnc.lowering.schedule.defaults import completed
from rnnc.lowering.schedule.facts import KernelFacts
from rnnc.lowering.schedule.search import GAIN, Search, Trials
from rnnc.runtime.model import Model
from rnnc.support.errors import CompileError
from rnnc.survey import Survey
from rnnc.tools.comparison import Comparison
from rnnc.tools.measuring.kernels import TimedModel, built
from rnnc.tools.timing import round_times
from rnnc.tools.workbench.execution import Inputs

_AT_ONCE, _COVERED = 24, 0.95
"""A round tries at most so many kernels, and no more than hold this share of the time."""
_ROUND_SECONDS, _LEAST_TURNS, _CALLS_IN_TURN = 0.1, 3, 3
_MOST_REPEATS = 1000
"""A search that proposes nothing new this often in a row is taken to have ended."""


@dataclass(eq=False)
class _Subject:
    """Kernels that are alike, and are tuned as one."""

    facts: KernelFacts
    start: Schedule
    trials: Trials | None
    names: list[str] = field(default_factory=list[str])
    times: dict[Schedule, float | None] = field(default_factory=dict[Schedule, float | None])
    """As a share of the first schedule's. None for one that failed."""
    last: Schedule | None = None

    @property
    def best(self) -> tuple[Schedule, float]:
        gains = (x for x in self.times.items() if x[1] is not None and x[1] < GAIN)
        return min(((x, t or 0.0) for x, t in gains), key=lambda x: x[1], default=(self.start, 1.0))


@dataclass(frozen=True)
class Tuned:
    survey: Survey
    """With the schedules that won."""
    trials: int
    before: float
    after: float
    """The seconds of one call."""


class Tuner:
    def __init__(
        self,
        survey: Survey,
        inputs: Inputs,
        search: Search,
        cost: CostModel,
        compare: Comparison,
        warn: Callable[[str], None],
    ):
        self._survey, self._inputs, self._cost = survey, inputs, cost
        self._compare, self._warn, self._trials = compare, warn, 0
        self._plain = built(survey, {})
        self._expected = self._plain.run(None, inputs)
        self._timed = TimedModel.by_kernel(survey, {})
        subjects: dict[object, _Subject] = {}
        # The kernels in the tiles of a scan are too short to be timed one by one.
        timed = list(filter(survey.kernels.__contains__, self._timed.rows))
        if untimed := len(survey.kernels) - len(timed):
            warn(
                f"note: {untimed} of {len(survey.kernels)} kernels lie in the tiles of a scan, and "
                "are not tuned. A schedule.value line can give the scan other tiles."
            )
        for name in timed:
            x = survey.kernels[name]
            if (key := (x.facts, x.schedule)) not in subjects:
                subjects[key] = _Subject(x.facts, x.schedule, search(x.facts, x.schedule, cost))
                subjects[key].times[x.schedule] = 1.0
            subjects[key].names.append(name)
        self._subjects = list(subjects.values())
        (self._seconds,) = self._least_times([self._timed], self._subjects)

    @property
    def speedup(self) -> float:
        """Of the kernels, as far as it has been measured."""
        after = sum(seconds * x.best[1] for x, seconds in self._seconds.items())
        return sum(self._seconds.values()) / after if after else 1.0

    def step(self) -> bool:
        """Try one more schedule for each costly kernel. False once every search has ended."""
        candidates: dict[_Subject, Schedule] = {}
        left = sorted((x for x in self._subjects if x.trials), key=lambda x: -self._seconds[x])
        room = _COVERED * sum(self._seconds[x] for x in left)
        for subject in left:
            if room > 0 and len(candidates) < _AT_ONCE and (schedule := self._next(subject)):
                candidates[subject] = schedule
                room -= self._seconds[subject]
        if candidates:
            self._try(candidates)
        return bool(candidates)

    def finish(self) -> Tuned:
        """The winners, if the whole model is right and faster with them; else the first ones."""
        winners = self._changes({})
        models = {"before": self._plain}
        if winners and self._is_right(model := built(self._survey, winners), "the winners"):
            models["after"] = model
        calls = {name: partial(x.run, None, self._inputs) for name, x in models.items()}
        times = round_times(calls)
        before, after = times["before"], times.get("after", times["before"])
        if min(after) >= min(before) or median(after) >= median(before):
            return Tuned(self._survey, self._trials, min(before), min(before))
        kernels = {
            name: replace(x, schedule=winners.get(name, x.schedule))
            for name, x in self._survey.kernels.items()
        }
        return Tuned(replace(self._survey, kernels=kernels), self._trials, min(before), min(after))

    def _next(self, subject: _Subject) -> Schedule | None:
        """The next legal schedule of the subject's search that has not been measured."""
        given = self._survey.given
        try:
            fixed = given[subject.names[0]]
        except KeyError:
            fixed = {}
        for _ in range(_MOST_REPEATS if subject.trials else 0):
            assert subject.trials is not None
            time = subject.last and subject.times.get(subject.last)
            try:
                fields = subject.trials.send(
                    (subject.last, time) if subject.last and time else None
                )
            except StopIteration:
                break
            subject.last = self._completed(subject, {**fixed, **fields})
            if subject.last is not None and subject.last not in subject.times:
                return subject.last
        subject.trials = None
        return None

    def _completed(self, subject: _Subject, fields: Fields) -> Schedule | None:
        """None if `fields` are illegal. Only those that no kernel may have are worth a warning."""
        try:
            wish = FieldsAttr.of(fields)
        except CompileError as error:
            self._warn(f"rejected {subject.names[0]}: {error.message}")
            return None
        try:
            return completed(subject.facts, wish, self._cost).schedule
        except CompileError:
            return None

    def _changes(self, candidates: Mapping[_Subject, Schedule]) -> dict[str, Schedule]:
        chosen = {x: candidates.get(x) or x.best[0] for x in self._subjects}
        return {name: new for x, new in chosen.items() if new != x.start for name in x.names}

    def _try(self, candidates: Mapping[_Subject, Schedule]) -> None:
        gc.collect()  # The last round's IR holds its packed weights.
        (first, schedule), *others = candidates.items()
        what = None if others else f"{first.names[0]} {format_fields(schedule.fields())}"
        try:
            model = TimedModel.by_kernel(self._survey, self._changes(candidates))
        except CompileError:
            model = None
        if model is None or not self._is_right(model.model, what):
            for subject, schedule in candidates.items():
                if others:
                    self._try({subject: schedule})
                else:
                    subject.times[schedule] = None
            return
        shares = self._shares(model, [*candidates])
        # Of many noisy measurements the best is likely to be luck, so a winner must win twice.
        if any(share < subject.best[1] * GAIN for subject, share in shares.items()):
            again = self._shares(model, [*candidates])
            shares = {subject: max(share, again[subject]) for subject, share in shares.items()}
        for subject, schedule in candidates.items():
            subject.times[schedule] = shares[subject]
        self._trials += len(candidates)

    def _is_right(self, model: Model, what: str | None) -> bool:
        names = [info.name for info in self._plain.interface.outputs]
        difference = self._compare(names, model.run(names, self._inputs), self._expected)
        if difference is not None and what is not None:
            self._warn(f"rejected {what}: {difference}")
        return difference is None

    def _shares(self, model: TimedModel, subjects: Sequence[_Subject]) -> dict[_Subject, float]:
        old, new = self._least_times([self._timed, model], subjects)
        return {x: new[x] / old[x] if old[x] else 1.0 for x in subjects}

    def _least_times(
        self, models: Sequence[TimedModel], subjects: Sequence[_Subject]
    ) -> list[dict[_Subject, float]]:
        """The models take turns of a few calls, the first of which fills the caches."""
        least = [np.full(len(model.rows) + 1, np.inf) for model in models]
        turns, end = 0, time.monotonic() + _ROUND_SECONDS
        while turns < _LEAST_TURNS or time.monotonic() < end:
            turns += 1
            for model, own in zip(models, least, strict=True):
                for _ in range(_CALLS_IN_TURN):
                    np.minimum(own, model.report(self._inputs)[:, 0] / 1e9, out=own)
        by_name = [
            dict(zip(x.rows, own, strict=False)) for x, own in zip(models, least, strict=True)
        ]
        return [{x: float(sum(map(own.__getitem__, x.names))) for x in subjects} for own in by_name]
