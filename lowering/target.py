"""The target of a module, kept in its attributes so that every pass can run alone."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.passes import ModulePass

from rnnc.support.errors import CompileError
from rnnc.support.target import Target

_CPU = "rnnc.cpu"
_TRIPLE = "rnnc.triple"


def target_of(module: ModuleOp) -> Target:
    """The target that `set-target` chose, or else the host."""
    return Target.named(_string(module, _CPU), _string(module, _TRIPLE))


def _string(module: ModuleOp, key: str) -> str | None:
    attribute = module.attributes.get(key)
    if attribute is not None and not isinstance(attribute, StringAttr):
        raise CompileError(f"{key} must be a string, found {attribute}")
    return None if attribute is None else attribute.data


@dataclass(frozen=True)
class SetTargetPass(ModulePass):
    """Choose the machine that later passes generate code for. With no option, change nothing."""

    name = "set-target"

    cpu: str | None = None
    triple: str | None = None

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if self.cpu is None and self.triple is None:
            return
        Target.named(self.cpu, self.triple)  # Refuse an unknown one here, not in a later pass.
        for key, value in ((_CPU, self.cpu), (_TRIPLE, self.triple)):
            if value is None:
                op.attributes.pop(key, None)
            else:
                op.attributes[key] = StringAttr(value)
