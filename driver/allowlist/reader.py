"""Reads an allow-list.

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

from rnnc.allowlist.names import all_names, free_primitives
from rnnc.allowlist.onert import ONERT_HELPERS, ONERT_OPERATORS, registration
from rnnc.frontends.tflite.table import has_entry
from rnnc.support.errors import CompileError
from rnnc.support.files import read_text
from rnnc.support.locations import in_file

_REGISTRATION = re.compile(r"REGISTER_KERNEL\s*\(\s*(\w+)\s*,\s*\w+\s*\)", re.IGNORECASE)
_COMMENT = re.compile(r"(?:#|//)[^\n]*|/\*.*?\*/", re.DOTALL)


@dataclass(frozen=True)
class AllowList:
    path: Path
    enabled: frozenset[str]
    operators: frozenset[str]
    """Those of onert-micro that are on."""
    passed_over: tuple[str, ...]
    """The operators of onert-micro that the file registers, and that rnnc does not have."""
    registrations: dict[str, str]
    """Each `REGISTER_KERNEL` of the file, on or off, by onert-micro's name."""

    @staticmethod
    def read(file: object) -> AllowList:
        if not isinstance(file, str | os.PathLike):
            raise CompileError(
                f"allow_list must be the path of a list, found {type(file).__name__}"
            )
        path = Path(cast(str, file))
        text = read_text(path)
        known = all_names()
        enabled: set[str] = set()
        operators: set[str] = set()
        passed_over: list[str] = []
        code = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
        for number, line in enumerate(map(str.strip, code.split("\n")), 1):
            if (match := _REGISTRATION.fullmatch(line)) is not None:
                operators.add(name := match[1].upper())
                if name in ONERT_OPERATORS:
                    enabled.update(ONERT_OPERATORS[name])
                elif not has_entry(name) and name not in passed_over:
                    passed_over.append(name)
            elif line.lower() in known:
                enabled.add(line.lower())
            elif line and line.lower() not in free_primitives():
                raise CompileError(_unknown(line, known), in_file(str(path), number, 1))
        registrations = {match[1].upper(): match[0] for match in _REGISTRATION.finditer(text)}
        return AllowList(
            path, frozenset(enabled), frozenset(operators), tuple(passed_over), registrations
        )

    @property
    def note(self) -> str | None:
        names = ", ".join(self.passed_over)
        note = f"{self.path}: passed over operators that rnnc does not have: {names}"
        return note if names else None

    def helpers(self, primitives: set[str]) -> set[str]:
        """What the operators that are on grant to a source op which became `primitives`."""
        granted: set[str] = set()
        for operator in self.operators & ONERT_HELPERS.keys():
            marks, others = map(str.split, ONERT_HELPERS[operator])
            if primitives.issuperset(marks):
                granted.update(marks, others)
        return granted

    def line_for(self, op: str) -> str:
        """The line that switches `op` on, in the file's own form where that has one."""
        names = [name for name, ours in ONERT_OPERATORS.items() if ours[:1] == (op,)]
        if not self.registrations or not names:
            return op
        written = (self.registrations[name] for name in names if name in self.registrations)
        return next(written, registration(names[0]))


def _unknown(line: str, known: set[str]) -> str:
    if line.upper().startswith("REGISTER_KERNEL"):
        return f"expected REGISTER_KERNEL(NAME, Name), found {line[:80]!r}"
    nearest = ONERT_OPERATORS.get(line.upper()) or get_close_matches(
        line.lower(), sorted(known), 1, 0
    )
    return (
        f"unknown op {line[:80]!r}; did you mean {nearest[0]!r}? `rnnc allow-list` lists them all"
    )
