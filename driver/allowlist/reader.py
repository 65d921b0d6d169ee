"""Reads a list of the kernels that a build may use.

A line holds one of our names, or `REGISTER_KERNEL(SHAPE, Shape)` as in the lists of Samsung's
onert-micro. `#` starts a comment. Letter case and spaces do not matter.
"""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import cast

from rnnc.allowlist.names import all_kernels, free_primitives
from rnnc.allowlist.onert import ONERT_KERNELS
from rnnc.support.errors import CompileError
from rnnc.support.files import read_text
from rnnc.support.locations import in_file

_REGISTRATION = re.compile(r"REGISTER_KERNEL\s*\(\s*(\w+)\s*,\s*\w+\s*\)", re.IGNORECASE)
_COMMENT = re.compile(r"(?:#|//)[^\n]*|/\*.*?\*/", re.DOTALL)


@dataclass(frozen=True)
class KernelList:
    path: Path
    enabled: frozenset[str]
    passed_over: tuple[str, ...]
    """The kernels of onert-micro that the file registers, and that we do not have."""
    registrations: dict[str, str]
    """Each `REGISTER_KERNEL` of the file, on or off, by onert-micro's name."""

    @staticmethod
    def read(file: object) -> KernelList:
        if not isinstance(file, str | os.PathLike):
            raise CompileError(f"kernels must be the path of a list, found {type(file).__name__}")
        path = Path(cast(str, file))
        text = read_text(path)
        kernels = all_kernels()
        enabled: set[str] = set()
        passed_over: list[str] = []
        code = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
        for number, line in enumerate(map(str.strip, code.split("\n")), 1):
            if (registration := _REGISTRATION.fullmatch(line)) is not None:
                if (name := registration[1].upper()) in ONERT_KERNELS:
                    enabled.update(ONERT_KERNELS[name])
                elif name not in passed_over:
                    passed_over.append(name)
            elif line.lower() in kernels:
                enabled.add(line.lower())
            elif line and line.lower() not in free_primitives():
                raise CompileError(_unknown(line, kernels), in_file(str(path), number, 1))
        registrations = {match[1].upper(): match[0] for match in _REGISTRATION.finditer(text)}
        return KernelList(path, frozenset(enabled), tuple(passed_over), registrations)

    @property
    def note(self) -> str | None:
        names = ", ".join(self.passed_over)
        return (
            f"{self.path}: passed over kernels that rnnc does not have: {names}" if names else None
        )

    def line_for(self, kernel: str) -> str:
        """The line that switches `kernel` on, in the file's own form where that has one."""
        names = [name for name, ours in ONERT_KERNELS.items() if ours[:1] == (kernel,)]
        if not self.registrations or not names:
            return kernel
        written = (self.registrations[name] for name in names if name in self.registrations)
        return next(written, f"REGISTER_KERNEL({names[0]}, {names[0].title().replace('_', '')})")


def _unknown(line: str, kernels: set[str]) -> str:
    if line.upper().startswith("REGISTER_KERNEL"):
        return f"expected REGISTER_KERNEL(NAME, Name), found {line[:80]!r}"
    nearest = ONERT_KERNELS.get(line.upper()) or get_close_matches(
        line.lower(), sorted(kernels), 1, 0
    )
    return (
        f"unknown kernel {line[:80]!r}; did you mean {nearest[0]!r}? `rnnc kernels` lists them all"
    )
