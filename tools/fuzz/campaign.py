"""Runs passes on one random program after another, and holds the results to the interpreter's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from rnnc.dialects.elements import Array
from rnnc.pipeline.pipeline import Passes, Pipeline
from rnnc.support.errors import CompileError
from rnnc.tools.comparison import disagreement
from rnnc.tools.fuzz.programs import random_program
from rnnc.tools.reduce import Reduced, reduce_failure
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
) -> Iterator[Finding]:
    """The programs of `count` seeds from `seed` on for which `passes` fail or change a result."""
    pipeline = Pipeline.of(passes)
    if not pipeline.passes:
        raise CompileError("there are no passes to try")
    trial = Trial(pipeline, partial(within_rounding, tolerance=tolerance), patience)
    for current in range(seed, seed + count):
        program = random_program(current, length, dynamic, control_flow)
        example = Example(program.module, program.inputs(current))
        # Most programs pass, and for those one run at the end is enough.
        if (failure := trial.failure(example, len(pipeline.passes) - 1)) is not None:
            yield Finding(current, example, trial, trial.failure(example) or failure)
