"""What follows from the contracts of a list of passes: where each may stand, and which matter."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import takewhile
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects.module.levels import Level, level_of
from rnnc.rewrites.contract import TENSORS, UNSTATED, Contract, Form, contract_of
from rnnc.support.errors import CompileError
from rnnc.support.names import check_known

PLACES = {
    "graph": (Form.SHAPED, Form.COMPOSED),
    "composites": (Form.COMPOSED, Form.CLAIMED | Form.DECOMPOSED),
    "primitives": (Form.INLINED, Form.SHAPED),
    "constant-weights": (Form.INLINED, Form.NARROWED | Form.FUSED),
    "kernels": (Form.VIEWED, Form.BUFFERIZED),
    "before-scheduling": (Form.BUFFERIZED, Form.SCHEDULED | Form.TILED),
    "after-scheduling": (Form.TILED, Form.PLANNED),
    "loops": (Form.INDEXED, Form.EXPANDED),
    "llvm-dialect": (Form.LLVM, Form.NONE),
}
"""Each is the last moment at which the first form has been left, and the second has not."""


class _WayDown(NamedTuple):
    form: Form
    pass_name: str
    place_above: str
    place_below: str


_ENTERED_BY = {
    Level.GRAPH: _WayDown(Form.NONE, "", "", "graph"),
    Level.COMPOSITE: _WayDown(Form.COMPOSED, "form-composites", "graph", "composites"),
    Level.PRIM: _WayDown(Form.DECOMPOSED, "inline-composites", "composites", "primitives"),
    Level.BUFFERS: _WayDown(Form.BUFFERIZED, "bufferize", "constant-weights", "before-scheduling"),
    Level.LOOPS: _WayDown(Form.LOOPED, "generate-loops", "after-scheduling", "loops"),
    Level.LLVM_DIALECT: _WayDown(Form.LLVM, "convert-to-llvm", "loops", "llvm-dialect"),
}

_BELOW_TENSORS = (
    Form.SCHEDULED | Form.TILED | Form.PLANNED | Form.GUARDED | Form.LOOPED | Form.INDEXED
)


def needed(passes: Sequence[ModulePass], goal: Form) -> list[ModulePass]:
    """The passes without which `goal` is not reached."""
    kept: list[ModulePass] = []
    for step in reversed(passes):
        if (contract := contract_of(step)).leaves & goal:
            goal = goal & ~contract.leaves | contract.needs | contract.prefers
            kept.append(step)
    return kept[::-1]


def with_checks(passes: Sequence[ModulePass], checks: ModulePass) -> Iterator[ModulePass]:
    """`passes`, with `checks` before each that needs them where they may be missing."""
    is_checked = False
    for step in passes:
        contract = contract_of(step)
        if Form.CHECKED in contract.needs and not is_checked:
            yield checks
            is_checked = True
        yield step
        is_checked = Form.CHECKED in contract.leaves or (is_checked and contract.keeps_checks)


def position_of(place: str, passes: Sequence[ModulePass]) -> int:
    """Where a pass goes that is inserted at `place`."""
    check_known("place", [place], PLACES)
    after, before = PLACES[place]
    left = [contract_of(step).leaves for step in passes]
    start = next((i + 1 for i, forms in enumerate(left) if forms & after), None)
    if start is None:
        raise CompileError(f"the pipeline does not reach the place {place!r}")
    end = next(
        (i for i in range(start, len(left)) if left[i] & (before | Form.EXPORTED)), len(left)
    )
    # The checks that stand there then cover the new pass too.
    return end - (end > start and Form.CHECKED in left[end - 1])


def lead_up_to(contract: Contract, passes: Sequence[ModulePass]) -> Sequence[ModulePass]:
    """The fewest of `passes`, up to a place, after which a pass with `contract` applies."""
    for end in (0, *(position_of(place, passes) for place in PLACES)):
        left = reduce(
            Form.__or__, (contract_of(step).leaves for step in passes[:end]), Form.CHECKED
        )
        if (contract.needs | contract.prefers | _ENTERED_BY[contract.levels[0]].form) in left:
            return passes[:end]
    return passes


def applicable(passes: Sequence[ModulePass], module: ModuleOp) -> Iterator[bool]:
    """For each pass in turn, whether it may have work to do. Refuses one that is misplaced.

    A descent begins with the pipeline and with each `set-target`. It steps over the passes of
    the levels that the module has left by then, so that `to-loops` takes IR of any level.
    """
    contracts = list(map(contract_of, passes))
    descends = any(
        c.leaves or p.name == "set-target" for p, c in zip(passes, contracts, strict=True)
    )
    start = reached = led_to = Level.GRAPH
    absent = Form.NONE
    for position, (step, contract) in enumerate(zip(passes, contracts, strict=True)):
        if position == 0 or step.name == "set-target":
            start = reached = level_of(module)
            led_to, absent = Level.GRAPH, ~Form.CHECKED if start.has_tensors else Form.NONE
        first, last = contract.levels
        if first > reached:
            # A pass that states no contract may have lowered the module.
            reached = max(reached, level_of(module))
            if first > reached:
                raise _misplaced(step, contract, reached)
        if reached > max(last, Level.PRIM) and not (descends and start > last):
            raise _misplaced(step, contract, reached)
        # A model with no layer is at the prim level from the start, and that is no fault.
        if reached.has_tensors and led_to > last and (level := level_of(module)) > last:
            raise _misplaced(step, contract, level)
        for later in takewhile(lambda x: x.name != "set-target", passes[position + 1 :]):
            if contract.needs & absent & contract_of(later).leaves:
                raise CompileError(f"{step.name} cannot apply yet: it belongs after {later.name}")

        yield reached <= max(last, Level.PRIM) and _has_work(contract, module)

        if Form.BUFFERIZED in contract.leaves and reached.has_tensors:
            absent = _BELOW_TENSORS
        absent = Form.NONE if contract is UNSTATED else absent & ~contract.leaves
        led_to = max([led_to, *(x for x, way in _ENTERED_BY.items() if way.form & contract.leaves)])
        reached = reached if led_to.has_tensors else max(reached, led_to)


def _has_work(contract: Contract, module: ModuleOp) -> bool:
    return not contract.acts_on or any(isinstance(op, contract.acts_on) for op in module.walk())


def _misplaced(step: ModulePass, contract: Contract, level: Level) -> CompileError:
    first, last = contract.levels
    if level < first:
        way = _ENTERED_BY[first]
        advice, place = f"after {way.pass_name}", way.place_below
    else:
        way = _ENTERED_BY[Level(last + 1)]
        advice, place = f"before {way.pass_name}", way.place_above
    nearest = first if level < first else last
    works_on = "tensors" if contract.levels == TENSORS else f"the {nearest} level"
    return CompileError(
        f"{step.name} works on {works_on}, but the module is at the {level} level here: "
        f"the pass belongs {advice}, as at the place {place!r}"
    )
