"""Memory for native code, and giving back what compiling it took."""

import ctypes
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def aligned_bytes(size: int, alignment: int) -> NDArray[np.uint8]:
    """Room with undefined contents. Raises `MemoryError` if the machine could never fill it."""
    # The system would promise more than it has, and kill the process on first use.
    if size + alignment > _memory_limit():
        raise MemoryError
    padded = np.empty(size + alignment, np.uint8)
    start = -padded.ctypes.data % alignment
    return padded[start : start + size]


def return_free_pages() -> None:
    """glibc keeps for itself the free pages that lie below one in use."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


@cache
def _memory_limit() -> int:
    if sys.platform == "win32":
        return sys.maxsize
    limit = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    # A container's, which reads "max" if it has none.
    with suppress(OSError, ValueError):
        limit = min(limit, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return limit
