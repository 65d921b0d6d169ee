"""Memory for native code, and giving back what compiling it took."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from rnnc.support.arrays import Array


def aligned_bytes(size: int, alignment: int) -> Array:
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
    return min([os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), *cgroup_limits()])


def cgroup_limits(root: Path = Path("/")) -> Iterator[int]:
    """The memory limits of this process's control groups, and of the groups that they lie in."""
    lines = ["0::/"]
    with suppress(OSError):
        lines = os.fsdecode((root / "proc/self/cgroup").read_bytes()).splitlines()
    for _, controllers, group in (line.split(":", 2) for line in lines):
        # Version 2 has one tree, and version 1 a tree for each list of controllers.
        if controllers and "memory" not in controllers.split(","):
            continue
        tree = root / "sys/fs/cgroup" / controllers
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        # A container may see only the subtree of its own group, under the path's last parts.
        parts = [part for part in group.split("/") if part not in ("", "..")]
        while parts and not os.path.isdir(tree.joinpath(*parts)):
            del parts[0]
        for depth in range(len(parts) + 1):
            # A group with no limit reads "max", and the root has no such file.
            with suppress(OSError, ValueError):
                yield int(tree.joinpath(*parts[:depth], name).read_text())
