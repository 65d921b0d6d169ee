"""What a pass needs of a module, and what it leaves. A pass states it as its `contract`."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Flag, auto

from rnnc.dialects.module.levels import Level


class Form(Flag):
    """What holds of a module once a pass has left it so."""

    NONE = 0
    CHECKED = auto()
    SHAPED = auto()
    COMPOSED = auto()
    DECOMPOSED = auto()
    INLINED = auto()
    FUSED = auto()
    VIEWED = auto()
    BUFFERIZED = auto()
    TILED = auto()
    PLANNED = auto()
    STATUSES = auto()
    NESTED = auto()
    INDEXED = auto()
    EXPANDED = auto()
    LLVM = auto()


TENSORS = (Level.GRAPH, Level.PRIM)
BUFFERS = (Level.BUFFERS, Level.BUFFERS)
LOOPS = (Level.BUFFERS, Level.LOOPS)
ANYWHERE = (Level.GRAPH, Level.LLVM_DIALECT)


@dataclass(frozen=True)
class Contract:
    levels: tuple[Level, Level] = ANYWHERE
    needs: Form = Form.NONE
    leaves: Form = Form.NONE
    keeps_checks: bool = False
