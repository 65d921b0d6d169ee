"""The target of a module, kept in its attributes so that every pass can run alone."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import IntegerAttr, ModuleOp, StringAttr, i64
from xdsl.passes import ModulePass

from rnnc.rewrites.contract import Contract
from rnnc.support.errors import CompileError
from rnnc.targets import Target, check_threads

_CPU = "rnnc.cpu"
_TRIPLE = "rnnc.triple"
_THREADS = "rnnc.threads"

NARROW_INDICES = "rnnc.narrow_indices"
"""On a function: 32 bits hold the bounds of its loops, and so serve for all its indices."""


def target_of(module: ModuleOp) -> Target:
    """The target that `set-target` chose, or else the host."""
    return Target.named(_string(module, _CPU), _string(module, _TRIPLE))


def threads_of(module: ModuleOp) -> int:
    """How many threads one call may use."""
    attribute = module.attributes.get(_THREADS, IntegerAttr(1, i64))
    return check_threads(attribute.value.data if isinstance(attribute, IntegerAttr) else attribute)


def _string(module: ModuleOp, key: str) -> str | None:
    attribute = module.attributes.get(key)
    if attribute is not None and not isinstance(attribute, StringAttr):
        raise CompileError(f"{key} must be a string, found {attribute}")
    return None if attribute is None else attribute.data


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
            op.attributes[_THREADS] = IntegerAttr(check_threads(self.threads), i64)
        if self.cpu is None and self.triple is None:
            return
        Target.named(self.cpu, self.triple)  # Refuse an unknown one here, not in a later pass.
        for key, value in ((_CPU, self.cpu), (_TRIPLE, self.triple)):
            if value is None:
                op.attributes.pop(key, None)
            else:
                op.attributes[key] = StringAttr(value)
