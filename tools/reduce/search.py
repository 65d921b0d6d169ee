"""The search for a smaller program that still fails: greedy, and coarse cuts first."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from xdsl.dialects import func
from xdsl.ir import Block, Operation
from xdsl.traits import IsTerminator

from rnnc.dialects import kernel, prim
from rnnc.dialects.elements import is_tensor
from rnnc.dialects.module.entry import entry_function
from rnnc.dialects.module.levels import level_of
from rnnc.dialects.module.verification import verify_module
from rnnc.pipeline.pipeline import Pipeline
from rnnc.rewrites.fusion.fuse import FuseKernelsPass
from rnnc.support.errors import Error
from rnnc.support.regions import blocks_of
from rnnc.tools.reduce import cuts, shrinks
from rnnc.tools.workbench.execution import execute, interpreted
from rnnc.tools.workbench.trial import PATIENCE, Example, Failure, Trial

_Candidates = Iterator[Callable[[], Example]]


@dataclass(frozen=True)
class Reduced:
    example: Example
    passes: Pipeline
    """Of which the last fails."""
    failure: Failure


def reduce(
    example: Example, still_fails: Callable[[Example], bool], patience: float = PATIENCE
) -> Example:
    """A smallest example. `still_fails` is given only valid programs, which may never end."""
    search = _Search(example, still_fails, patience)
    while True:
        before = search.example
        for moves in (_fewer_ops, _inner_blocks, _fewer_results, _bypasses, _constants_as_inputs):
            search.exhaust(moves)
        search.exhaust(_smaller_sizes)
        search.exhaust(lambda example, _: (lambda x=x: x for x in shrinks.simpler(example)))
        if search.example is before:
            return before


def reduce_failure(example: Example, trial: Trial, failure: Failure) -> Reduced:
    """A smallest example on which the same pass fails in the same way, after the fewest others."""
    passes = trial.passes.passes[: failure.position + 1]
    trial = replace(trial, compare=trial.compare if failure.needs_run else None)
    found: dict[int, Failure] = {}

    def fails(start: int, candidate: Example) -> bool:
        last = len(passes) - start - 1
        if trial.compare is not None and not _runs(candidate, trial.patience):
            return False
        again = replace(trial, passes=Pipeline(passes[start:])).failure(candidate, (last - 1, last))
        if again is None or (again.position, again.kind) != (last, failure.kind):
            return False
        found[start] = again
        return True

    # The ops of fused kernels and of buffers cannot be cut apart, so those passes are kept.
    advanced, start = Example(example.module.clone(), example.arrays), 0
    for step in passes[:-1]:
        module = advanced.module.clone()
        Pipeline.of(step).run(module)
        if isinstance(step, FuseKernelsPass) or not level_of(module).has_tensors:
            break
        advanced, start = Example(module, example.arrays), start + 1
    if not fails(start, advanced):
        advanced, start = example, 0
    smallest = reduce(advanced, partial(fails, start), trial.patience)
    return Reduced(smallest, Pipeline(passes[start:]), found.get(start, failure))


def _runs(example: Example, patience: float) -> bool:
    try:
        execute(example.module, example.inputs, patience)
    except Error:
        return False
    return True


class _Search:
    def __init__(self, example: Example, still_fails: Callable[[Example], bool], patience: float):
        self._still_fails, self._patience = still_fails, patience
        self._accept(example)

    def _accept(self, example: Example) -> None:
        self.example = example
        self._values: cuts.Values = {}
        with suppress(Error):
            self._values = interpreted(example.module, example.inputs, self._patience).values

    def exhaust(self, moves: Callable[[Example, cuts.Values], _Candidates]) -> None:
        """Take the first candidate that still fails, until none does."""
        while any(map(self._try, moves(self.example, self._values))):
            pass

    def _try(self, make: Callable[[], Example]) -> bool:
        try:
            candidate = make()
            verify_module(candidate.module)
        except Error:
            return False
        if not entry_function(candidate.module).function_type.outputs:
            return False
        if accepted := self._still_fails(candidate):
            self._accept(candidate)
        return accepted


def _body(block: Block) -> list[Operation]:
    return [op for op in block.ops if not op.has_trait(IsTerminator)]


def _smaller(example: Example, make: Callable[[], Example]) -> Example:
    """Indices and constants follow their users, so a cut may leave the program as it was."""
    if (candidate := make()).op_count >= example.op_count:
        raise Error("nothing was cut")
    return candidate


def _subsets(ops: Sequence[Operation]) -> Iterator[Sequence[Operation]]:
    """Runs of `ops`, then all but a run, with ever shorter runs, as in delta debugging."""
    length = len(ops)
    while length > 1:
        length = (length + 1) // 2
        starts = range(0, len(ops), length)
        yield from (ops[start : start + length] for start in starts)
        if len(starts) > 2:
            yield from ([*ops[:start], *ops[start + length :]] for start in reversed(starts))


def _fewer_ops(example: Example, values: cuts.Values) -> _Candidates:
    block = entry_function(example.module).body.block
    ops = [op for op in _body(block) if not isinstance(op, prim.ConstantOp)]
    ops = [op for op in ops if all(map(is_tensor, op.results))]
    for subset in _subsets(ops):
        yield partial(_smaller, example, partial(cuts.only, example, values, subset))


def _inner_blocks(example: Example, values: cuts.Values) -> _Candidates:
    """One step of a loop, one branch, or one function that is called."""
    main = entry_function(example.module)
    for op in example.module.body.walk():
        if op is not main and not isinstance(op, kernel.FusedOp):
            for block in blocks_of(op):
                for seen in _first_and_later(block, values):
                    cut = partial(cuts.only, example, seen, _body(block))
                    yield partial(_smaller, example, cut)


def _first_and_later(block: Block, values: cuts.Values) -> Iterator[cuts.Values]:
    """The values are those of a first step, whose state of zeros can hide a fault."""
    yield values
    if zeros := [x for x in block.args if x in values and not values[x].any()]:
        yield {**values, **{x: np.ones_like(values[x]) for x in zeros}}


def _fewer_results(example: Example, values: cuts.Values) -> _Candidates:
    block = entry_function(example.module).body.block
    assert isinstance(block.last_op, func.ReturnOp)
    results = list(block.last_op.operands)
    if len(results) > 1:
        singles = [[result] for result in results]
        others = [results[:i] + results[i + 1 :] for i in range(len(results)) if len(results) > 2]
        for kept in (*singles, *others):
            yield partial(cuts.only, example, values, _body(block), results=kept)


def _bypasses(example: Example, values: cuts.Values) -> _Candidates:
    """Also inside the loops and branches that the failure needs."""
    main = entry_function(example.module)
    for op in reversed(list(main.body.walk())):
        if not op.results and not op.has_trait(IsTerminator):
            yield partial(cuts.without, example, op)
        for result in (x for x in op.results if x.first_use and is_tensor(x)):
            others = [x for x in dict.fromkeys(op.operands) if x.type == result.type]
            frozen = [values[result]] if result in values and op.parent_op() is not main else []
            for other in (*others, *frozen):
                yield partial(_smaller, example, partial(cuts.bypassed, example, result, other))


def _constants_as_inputs(example: Example, values: cuts.Values) -> _Candidates:
    for op in entry_function(example.module).body.walk():
        if isinstance(op, prim.ConstantOp) and op.result in values:
            yield partial(cuts.bypassed, example, op.result, values[op.result])


def _smaller_sizes(example: Example, _: cuts.Values) -> _Candidates:
    sizes = shrinks.sizes_in(example)
    for old in sizes:
        has_multiples = any(size > old and size % old == 0 for size in sizes)
        for new in sorted({1, 2, 3, old // 8, old // 2, old - 1 if old < 20 else 0}):
            for multiples in (True, False) if has_multiples else (False,):
                if 0 < new < old:
                    yield partial(_shrunk, example, old, new, multiples, from_end=False)
        # One element may be all that fails, and it is in one half or the other.
        for multiples in (True, False) if has_multiples else (False,):
            yield partial(_shrunk, example, old, old - old // 2, multiples, from_end=True)


def _shrunk(example: Example, old: int, new: int, multiples: bool, from_end: bool) -> Example:
    """A size that follows from others, as a concat's does, comes back as it was."""
    candidate = shrinks.shrunk(example, old, new, multiples, from_end)
    if shrinks.sizes_in(candidate) >= shrinks.sizes_in(example):
        raise Error("nothing was shrunk")
    return candidate
