"""Runs passes on one random program after another, and holds the results to the interpreter's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from rnnc.pipeline.pipeline import Passes, Pipeline
from rnnc.pipeline.placement import PLACES, lead_up_to
from rnnc.rewrites.contract import UNSTATED, Form, contract_of
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError
from rnnc.tools.comparison import disagreement
from rnnc.tools.fuzz.programs import random_program
from rnnc.tools.reduce import Reduced, reduce_failure
from rnnc.tools.workbench.changes import Changes
from rnnc.tools.workbench.trial import PATIENCE, Example, Failure, Trial

TOLERANCES = {"float16": 1e-2, "bfloat16": 8e-2, "float32": 1e-4, "float64": 1e-9}
"""The rounding errors that a program may gather, relative to 1 or to its largest result."""


@dataclass(frozen=True)
class Finding:
    seed: int
    example: Example
    trial: Trial
    failure: Failure

    def reduced(self) -> Reduced:
        return reduce_failure(self.example, self.trial, self.failure)


def within_rounding(
    names: Sequence[str], actual: Sequence[Array], expected: Sequence[Array], tolerance: float = 0.0
) -> str | None:
    """A `Comparison` that allows each float type its own error, or `tolerance` if that is more."""
    if len(actual) != len(expected):
        return disagreement(names, actual, expected)
    differences = (
        disagreement([name], [a], [b], max(TOLERANCES.get(b.dtype.name, 0.0), tolerance), 1.0)
        for name, a, b in zip(names, actual, expected, strict=True)
    )
    return next(filter(None, differences), None)


def fuzz(
    passes: Passes,
    count: int = 100,
    seed: int = 0,
    *,
    length: int = 12,
    dynamic: bool = True,
    control_flow: bool = True,
    tolerance: float = 0.0,
    patience: float = PATIENCE,
    tally: Changes | None = None,
) -> Iterator[Finding]:
    """The programs of `count` seeds from `seed` on for which `passes` fail or change a result.

    If there is none, but a user's pass never changed the IR, that is an error.
    """
    given, tally, failed = Pipeline.of(passes), tally or Changes(), False
    if not given.passes:
        raise CompileError("there are no passes to try")
    for pipeline in _placements(given):
        tally.runs.clear()
        trial = Trial(pipeline, partial(within_rounding, tolerance=tolerance), patience)
        # Most programs pass, and for those a run at the end is enough, with the last on loops.
        left = [contract_of(step).leaves for step in pipeline]
        checked = {len(left) - 1, *(i - 1 for i, forms in enumerate(left) if Form.LLVM in forms)}
        for current in range(seed, seed + count):
            program = random_program(current, length, dynamic, control_flow, layers=True)
            example = Example(program.module, program.inputs(current))
            if (failure := trial.failure(example, checked, tally)) is not None:
                failed = True
                yield Finding(current, example, trial, trial.failure(example) or failure)
        if failed or not tally.idle(given):
            return
    tally.expect_some(given, "let a `fuzz_generator` draw the ops that it is for")


def _placements(given: Pipeline) -> Iterator[Pipeline]:
    """`given`, after the passes that lead to its level. If it states none, then at every place."""
    target = [step for step in given if step.name == "set-target"]
    own, default = [step for step in given if step not in target], Pipeline.default()
    if not own or any(Form.COMPOSED in contract_of(step).leaves for step in own):
        yield given
        return
    contract = contract_of(own[0])
    yield Pipeline((*target, *lead_up_to(contract, default.passes), *own))
    if contract is UNSTATED:
        for place in PLACES:
            default = default.insert_at(place, Pipeline((*own,)))
        yield Pipeline((*target, *default))
