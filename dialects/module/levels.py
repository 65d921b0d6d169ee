"""The levels of the IR, and which of them a module is at."""

from __future__ import annotations

from enum import IntEnum


class Level(IntEnum):
    """From the highest to the lowest."""

    GRAPH = 0
    COMPOSITE = 1
    PRIM = 2
    BUFFERS = 3
    LOOPS = 4
    LLVM_DIALECT = 5
