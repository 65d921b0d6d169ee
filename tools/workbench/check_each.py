"""Runs the program after every pass, to name the first pass that changes a result."""

from functools import partial

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass

from rnnc.dialects.module.entry import Signature
from rnnc.dialects.module.levels import level_of
from rnnc.pipeline.pipeline import Pipeline
from rnnc.rewrites.contract import contract_of
from rnnc.rewrites.narrow.quantize import rounds_at_run_time
from rnnc.support.errors import CompileError, Error
from rnnc.support.locations import describe
from rnnc.tools.comparison import SNR, Comparison, too_noisy
from rnnc.tools.workbench.changes import is_same
from rnnc.tools.workbench.execution import Inputs, Run, execute


class ChangedResultError(CompileError):
    """After a pass, the program gives other outputs than it did at first."""


class CheckEach:
    """Holds the outputs after each pass to those before the first.

    A pass that is meant to lose precision is held to `snr` decibels instead, and the later ones to
    its outputs. So is every pass of a program that quantizes at run time.
    """

    def __init__(self, module: ModuleOp, inputs: Inputs, compare: Comparison, snr: float = SNR):
        self._inputs = inputs
        self._compare = compare
        self._noisy = partial(too_noisy, least=snr)
        self._names = [port.name for port in Signature.of(module).outputs]
        self._rounds = rounds_at_run_time(module)
        self._checked = module.clone()
        self._previous = execute(module, inputs)
        self._expected = self._previous.outputs

    def __call__(self, step: ModulePass, module: ModuleOp) -> None:
        if is_same(self._checked, module):
            return
        self._checked = module.clone()
        try:
            run = execute(module, self._inputs)
        except Error as error:
            lines = [f"after the pass {step.name} the program fails: {error}"]
            lines += [] if level_of(module).has_tensors else self._other_suspects(step)
            raise CompileError("\n".join(lines)) from None
        loses = contract_of(step).loses_precision
        compare = self._noisy if loses or self._rounds else self._compare
        if (difference := compare(self._names, run.outputs, self._expected)) is not None:
            lines = [
                f"the pass {step.name} changed a result: {difference}",
                *self._clues(step, run),
            ]
            raise ChangedResultError("\n".join(lines))
        if loses:
            self._expected, self._rounds = run.outputs, rounds_at_run_time(module)
        self._previous = run

    def _other_suspects(self, step: ModulePass) -> list[str]:
        if self._previous.is_compiled:
            return []
        needed = [other.name for other in Pipeline.needed()]
        later = needed[needed.index(step.name) + 1 :] if step.name in needed else needed
        names = ", ".join(dict.fromkeys(later))
        return [f"This is the first run of compiled code, so the fault may also be in: {names}"]

    def _clues(self, step: ModulePass, run: Run) -> list[str]:
        if run.is_compiled:
            return self._other_suspects(step)
        if (found := self._first_difference(run)) is None:
            return []
        value, difference = found
        return [f"The first value that differs is {_described(value)}{difference}"]

    def _first_difference(self, run: Run) -> tuple[SSAValue, str] | None:
        """Passes rewrite in place, so an op that one has kept tells what its operands should be.

        Operands may be changed on purpose, and count only if the op's results are wrong.
        """
        before = self._previous
        for op, operands in run.operands.items():
            if op not in before.operands:
                continue
            results = [
                (x, run.values[x], before.values[x]) for x in op.results if x in before.values
            ]
            inputs = zip(op.operands, operands, before.operands[op], strict=False)
            wrong = [(x, d) for x, a, b in results if (d := self._compare([""], [a], [b]))]
            if wrong or op.next_op is None:
                wrong = [
                    (x, d) for x, a, b in inputs if (d := self._compare([""], [a], [b]))
                ] + wrong
            if wrong:
                value, difference = wrong[0]
                return value, difference.removeprefix("output ''")
        return None


def _described(value: SSAValue) -> str:
    name = "" if value.name_hint is None else f"%{value.name_hint}, "
    if not isinstance(owner := value.owner, Operation):
        return f"{name}an argument, which"
    where = describe(owner.location)
    return f"{name}the result of {owner.name}{where and f' ({where})'}, which"
