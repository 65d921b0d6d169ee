"""What a pass needs of a module, and what it leaves. A pass states it beside its name:

    name = "choose-schedules"
    contract = Contract(BUFFERS, needs=Form.BUFFERIZED, leaves=Form.SCHEDULED)

A pipeline holds each pass to its contract, and works out from them where checks are missing, which
passes cannot be left out, and where the named places are.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Flag, auto
from typing import cast

from xdsl.ir import Operation
from xdsl.passes import ModulePass

from rnnc.dialects.module.levels import Level
from rnnc.support.errors import CompileError


class Form(Flag):
    """What holds of a module once a pass has left it so."""

    NONE = 0
    CHECKED = auto()
    """Each rule on sizes is proved or checked. Only this form is lost again by a later pass."""
    SHAPED = auto()
    """Types have the sizes that can be inferred."""
    COMPOSED = auto()
    """Each op that has a decomposition is a composite."""
    CLAIMED = auto()
    """Each composite has been offered to the claims."""
    DECOMPOSED = auto()
    """No composite is left."""
    INLINED = auto()
    """No call on tensors is left."""
    NARROWED = auto()
    """Products read their narrow operands as they are stored."""
    FUSED = auto()
    """All arithmetic is in kernels."""
    VIEWED = auto()
    """Views are layouts."""
    BUFFERIZED = auto()
    """Tensors lie in buffers."""
    SCHEDULED = auto()
    """Each kernel has a schedule."""
    TILED = auto()
    """Each kernel has its loops in order, and a register tile."""
    PLANNED = auto()
    """Each buffer has a place in the workspace."""
    GUARDED = auto()
    """Checks are early exits."""
    LOOPED = auto()
    """Kernels are loop nests."""
    INDEXED = auto()
    """Layouts are index arithmetic."""
    EXPANDED = auto()
    """No function is left for which the CPU has no instruction."""
    LLVM = auto()
    """All ops are of the llvm dialect."""
    EXPORTED = auto()
    """All ops are of MLIR's own dialects."""


TENSORS = (Level.GRAPH, Level.PRIM)
BUFFERS = (Level.BUFFERS, Level.BUFFERS)
LOOPS = (Level.LOOPS, Level.LOOPS)
BUFFERS_OR_LOOPS = (Level.BUFFERS, Level.LOOPS)
ANY_LEVEL = (Level.GRAPH, Level.LLVM_DIALECT)


@dataclass(frozen=True)
class Contract:
    levels: tuple[Level, Level] = ANY_LEVEL
    """The first and the last level at which the pass applies."""
    needs: Form = Form.NONE
    leaves: Form = Form.NONE
    keeps_checks: bool = False
    """Whether every rule on sizes still follows from the checks that were there."""
    acts_on: tuple[type[Operation], ...] = ()
    """If given, the pass is skipped for a module that has no such op."""
    loses_precision: bool = False
    """Whether results are meant to change a little. Checks then measure their noise."""
    prefers: Form = Form.NONE
    """Like `needs`, but the pass may run without these, and then leaves some work undone."""

    def __post_init__(self) -> None:
        match cast(object, self.levels):
            case (Level(), Level()) if self.levels[0] <= self.levels[1]:
                pass
            case other:
                raise CompileError(f"a contract takes its first and last Level, found {other!r}")


UNSTATED = Contract()


def contract_of(step: ModulePass) -> Contract:
    stated = getattr(step, "contract", None)
    return stated if isinstance(stated, Contract) else UNSTATED
