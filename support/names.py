"""Names from users' text, which may hold any character or a slip of the hand."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from rnnc.support.errors import CompileError

_MAX_LENGTH = 48


def identifier(text: str) -> str:
    """A name that is valid in MLIR and LLVM: `/enc/lstm_0:0` gives `enc.lstm0.0`."""
    name = re.sub(r"[^A-Za-z0-9_]+", ".", text)[-_MAX_LENGTH:].strip("._")
    # xDSL drops a trailing `_<digits>` from name hints, which would merge `lstm_1` and `lstm_2`.
    name = re.sub(r"_+(\d)", r"\1", name)
    return name if name[:1].isalpha() else f"v{name}"


def printable(name: str) -> str:
    """Quoted with escapes, if it would move the cursor or show nothing."""
    return name if name.isprintable() else repr(name)


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown `name`; empty if no known one is like it."""
    return "".join(f"; did you mean {near!r}?" for near in get_close_matches(name, known, n=1))


def check_known(what: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise CompileError(f"unknown {what} {name!r}{suggestion(name, known)}")


class UniqueNames:
    """Hands out each name once, numbering the repeats."""

    def __init__(self, *taken: str):
        self._repeats = dict.fromkeys(taken, 0)

    def claim(self, name: str) -> str:
        candidate = name
        while candidate in self._repeats:
            self._repeats[name] += 1
            candidate = f"{name}.{self._repeats[name]}"
        self._repeats[candidate] = 0
        return candidate
