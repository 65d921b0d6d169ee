"""The target of a module, kept in its attributes so that every pass can run alone."""

from xdsl.dialects.builtin import IntegerAttr, ModuleOp, StringAttr, i64

from rnnc.support.errors import CompileError
from rnnc.targets import Target, check_threads

CPU = "rnnc.cpu"
TRIPLE = "rnnc.triple"
THREADS = "rnnc.threads"


def target_of(module: ModuleOp) -> Target:
    """The target that `set-target` chose, or else the host."""
    return Target.named(_string(module, CPU), _string(module, TRIPLE))


def threads_of(module: ModuleOp) -> int:
    """How many threads one call may use."""
    attribute = module.attributes.get(THREADS, IntegerAttr(1, i64))
    return check_threads(attribute.value.data if isinstance(attribute, IntegerAttr) else attribute)


def _string(module: ModuleOp, key: str) -> str | None:
    attribute = module.attributes.get(key)
    if attribute is not None and not isinstance(attribute, StringAttr):
        raise CompileError(f"{key} must be a string, found {attribute}")
    return None if attribute is None else attribute.data
