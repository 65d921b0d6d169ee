"""What follows from the contracts of a list of passes: where each may stand, and which matter."""

from collections.abc import Iterator, Sequence
from functools import reduce

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects.module.levels import Level, level_of
from rnnc.rewrites.contract import UNSTATED, Contract, Form, contract_of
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

_ENTERED_BY = {
    Level.BUFFERS: (Form.BUFFERIZED, "bufferize", "constant-weights", "before-scheduling"),
    Level.LOOPS: (Form.LOOPED, "generate-loops", "after-scheduling", "loops"),
    Level.LLVM_DIALECT: (Form.LLVM, "convert-to-llvm", "loops", "llvm-dialect"),
}
"""Of a lower level: its form, the pass that leads to it, a place above it, and one in it."""

_LEADS_TO = {
    **{Level.GRAPH: Form.NONE, Level.COMPOSITE: Form.COMPOSED, Level.PRIM: Form.DECOMPOSED},
    **{level: form for level, (form, *_) in _ENTERED_BY.items()},
}


def needed(passes: Sequence[ModulePass], goal: Form) -> list[ModulePass]:
    """The passes without which `goal` is not reached."""
    kept: list[ModulePass] = []
    for step in reversed(passes):
        if (contract := contract_of(step)).leaves & goal:
            goal = goal & ~contract.leaves | contract.needs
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
        if (contract.needs | _LEADS_TO[contract.levels[0]]) in left:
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
    start = reached = Level.GRAPH
    absent = Form.NONE
    for position, (step, contract) in enumerate(zip(passes, contracts, strict=True)):
        if position == 0 or step.name == "set-target":
            start = reached = level_of(module)
        first, last = contract.levels
        if first > reached and not first.has_tensors:
            # A pass that states no contract may have lowered the module.
            reached = max(reached, level_of(module))
            if reached < first:
                raise _misplaced(step, contract, reached)
        if reached > max(last, Level.PRIM) and not (descends and start > last):
            raise _misplaced(step, contract, reached)
        for later, promise in zip(passes[position:], contracts[position:], strict=True):
            if contract.needs & absent & promise.leaves:
                raise CompileError(f"{step.name} cannot apply yet: it belongs after {later.name}")

        yield reached <= max(last, Level.PRIM) and _has_work(contract, module)

        if Form.BUFFERIZED in contract.leaves and reached.has_tensors:
            absent = Form.TILED | Form.PLANNED | Form.GUARDED | Form.LOOPED | Form.INDEXED
        absent = Form.NONE if contract is UNSTATED else absent & ~contract.leaves
        entered = (level for level, (form, *_) in _ENTERED_BY.items() if form in contract.leaves)
        reached = max(reached, *entered, Level.GRAPH)


def _has_work(contract: Contract, module: ModuleOp) -> bool:
    return not contract.acts_on or any(isinstance(op, contract.acts_on) for op in module.walk())


def _misplaced(step: ModulePass, contract: Contract, level: Level) -> CompileError:
    first, last = contract.levels
    if level < first:
        _, name, _, place = _ENTERED_BY[first]
        advice = f"after {name}"
    else:
        _, name, place, _ = _ENTERED_BY[Level(max(last, Level.PRIM) + 1)]
        advice = f"before {name}"
    works_on = "tensors" if last.has_tensors else f"the {first if level < first else last} level"
    return CompileError(
        f"{step.name} works on {works_on}, but the module is at the {level} level here: "
        f"the pass belongs {advice}, as at the place {place!r}"
    )
