"""Whether a user's passes did anything. A test of one that never fired has shown nothing."""

from collections import Counter
from dataclasses import dataclass, field

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.universe import XDSL_UNIVERSE

from rnnc.pipeline.pipeline import Pipeline
from rnnc.plugins.own import own_passes
from rnnc.support.errors import CompileError
from rnnc.support.regions import defined_by


def is_users(step: ModulePass) -> bool:
    return step.name not in own_passes() and step.name not in XDSL_UNIVERSE.all_passes


def is_same(before: ModuleOp, after: ModuleOp) -> bool:
    """Whether they differ in nothing but names and locations.

    xDSL's own comparison overlooks the types of results, and finds a difference wherever a value
    is used in a block that stands above its own. So the values are paired first.
    """
    old, new = ([x for op in module.walk() for x in defined_by(op)] for module in (before, after))
    if [x.type for x in old] != [x.type for x in new]:
        return False
    return before.is_structurally_equivalent(after, dict(zip(old, new, strict=True)))


@dataclass
class Changes:
    """For each of a user's passes, how often it ran and how often that changed the IR."""

    runs: Counter[str] = field(default_factory=Counter[str])
    changed: Counter[str] = field(default_factory=Counter[str])

    def add(self, other: "Changes") -> None:
        self.runs += other.runs
        self.changed += other.changed

    def idle(self, passes: Pipeline) -> list[ModulePass]:
        return [step for step in passes if is_users(step) and not self.changed[step.name]]

    def lines(self) -> list[str]:
        return [
            f"{name} changed the IR in {self.changed[name]} of {count} run{'s' * (count != 1)}."
            for name, count in self.runs.items()
        ]

    def expect_some(self, passes: Pipeline, advice: str) -> None:
        for step in self.idle(passes):
            count = self.runs[step.name]
            raise CompileError(
                f"the pass {step.name} never changed the IR, in {count} run{'s' * (count != 1)}, "
                f"so nothing was tested: {advice}"
            )
