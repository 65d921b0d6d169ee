"""Writes the machine to compile for into a module's attributes."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import IntegerAttr, ModuleOp, StringAttr, i64
from xdsl.passes import ModulePass

from rnnc.dialects.module.target import CPU, THREADS, TRIPLE
from rnnc.rewrites.contract import Contract
from rnnc.targets import Target, check_threads


@dataclass(frozen=True)
class SetTargetPass(ModulePass):
    """Choose the machine that later passes generate code for, and how many threads a call uses.

    With neither `cpu` nor `triple` the module keeps its machine, and with no `threads` its number.
    """

    name = "set-target"
    contract = Contract(keeps_checks=True)

    cpu: str | None = None
    triple: str | None = None
    threads: int | None = None

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if self.threads is not None:
            op.attributes[THREADS] = IntegerAttr(check_threads(self.threads), i64)
        if self.cpu is None and self.triple is None:
            return
        Target.named(self.cpu, self.triple)  # Refuse an unknown one here, not in a later pass.
        for key, value in ((CPU, self.cpu), (TRIPLE, self.triple)):
            if value is None:
                op.attributes.pop(key, None)
            else:
                op.attributes[key] = StringAttr(value)
