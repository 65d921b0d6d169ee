"""Builds a model under other schedules, and times each kernel where it runs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from xdsl.dialects.builtin import ModuleOp

from rnnc.dialects import kernel
from rnnc.dialects.module import entry
from rnnc.dialects.schedule import Fields, FieldsAttr, Schedule
from rnnc.lowering.loops.time_kernels import COLUMNS, TIMED_OPS, TimeKernelsPass
from rnnc.lowering.schedule.cost_model import COST_MODELS, DEFAULT
from rnnc.lowering.schedule.facts import assumed
from rnnc.lowering.schedule.split_kernels import steps_of
from rnnc.pipeline.pipeline import Pipeline
from rnnc.runtime.model import Model
from rnnc.support.arrays import Array
from rnnc.support.collector import collector_paused
from rnnc.survey import Survey
from rnnc.tools.measuring.machine import cycles_per_second
from rnnc.tools.workbench.execution import Inputs, model_of


@collector_paused()
def _lowered(survey: Survey, changes: Mapping[str, Schedule], passes: Pipeline) -> ModuleOp:
    def scheduled() -> ModuleOp:
        module = survey.module.clone()
        for op in module.walk():
            if isinstance(op, kernel.LaunchOp) and op.label and op.label.data in changes:
                op.schedule = FieldsAttr.of(changes[op.label.data].fields())
        return module

    passes.run(module := scheduled(), reload=scheduled)
    return module


def built(survey: Survey, changes: Mapping[str, Schedule]) -> Model:
    """The model, with other schedules for some of its kernels."""
    return model_of(_lowered(survey, changes, survey.rest))


@dataclass(frozen=True)
class TimedModel:
    """A model that `time-kernels` has given one more output."""

    model: Model
    rows: list[str]

    @staticmethod
    def of(module: ModuleOp) -> TimedModel:
        return TimedModel(model_of(module), entry.strings(module, TIMED_OPS))

    @staticmethod
    def by_kernel(survey: Survey, changes: Mapping[str, Schedule]) -> TimedModel:
        passes = survey.rest.insert_before("plan-memory", TimeKernelsPass(by="kernel"))
        return TimedModel.of(_lowered(survey, changes, passes))

    def report(self, inputs: Inputs) -> Array:
        return self.model.run(None, inputs)[-1]

    def medians(self, inputs: Inputs, calls: int) -> dict[str, dict[str, float]]:
        """The columns of each row, with `seconds` less what reading the clock costs."""
        *rows, (clock, *_) = np.median([self.report(inputs) for _ in range(calls)], 0).tolist()
        named = (dict(zip(COLUMNS, row, strict=False)) for row in rows)
        return {
            name: {**row, "seconds": max(row["nanoseconds"] - row["runs"] * clock, 0) / 1e9}
            for name, row in zip(self.rows, named, strict=True)
        }


@dataclass(frozen=True)
class KernelProfile:
    """Of all the runs of a kernel in one call of the model."""

    kernel: str
    seconds: float
    predicted_seconds: float | None
    runs: int
    flops: int
    bytes: int
    computes: str
    schedule: Fields


def profile_kernels(survey: Survey, inputs: Inputs, calls: int) -> list[KernelProfile]:
    """The costliest first. A call of loops that were written by hand has only a time."""
    profiles: list[KernelProfile] = []
    for name, row in TimedModel.by_kernel(survey, {}).medians(inputs, calls).items():
        counts = int(row["runs"]), int(row["flops"]), int(row["bytes"])
        if (found := survey.kernels.get(name)) is None:
            profiles.append(KernelProfile(name, row["seconds"], None, *counts, "", {}))
            continue
        # The model knows no dynamic size, so its guess is scaled to the work that was done.
        facts = found.facts
        guessed = steps_of(facts.sizes, [tuple(map(assumed, x.reduced)) for x in facts.terms])
        cycles = COST_MODELS[DEFAULT](facts, found.schedule) * row["steps"] / assumed(guessed or 1)
        predicted = cycles / cycles_per_second() / min(found.schedule.threads, facts.threads)
        described = found.summary(), found.brief()
        profiles.append(KernelProfile(name, row["seconds"], predicted, *counts, *described))
    return sorted(profiles, key=lambda x: -x.seconds)
