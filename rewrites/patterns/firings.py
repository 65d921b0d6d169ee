"""Which patterns have fired: for counting them, and for stopping those that never finish."""

import threading
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from xdsl.ir import Operation

from rnnc.support.errors import CompileError

_SPARE_DEPTH = 500
_REMEMBERED = 24


class _Totals(threading.local):
    def __init__(self) -> None:
        self.counts = Counter[str]()


_totals = _Totals()


def total_firings() -> Counter[str]:
    """How often each pattern has fired in this thread so far."""
    return _totals.counts.copy()


@dataclass(frozen=True)
class _Lineage:
    """The rewrites that led to an op: how many, and the names of the last few."""

    depth: int = 0
    latest: tuple[str, ...] = ()


class Firings:
    """Follows one run of the pattern driver.

    A rewrite may travel past every op of the program, but one that never ends makes an ever
    longer chain of ops, each rewritten from the last. Other rewrites do not lengthen that chain,
    so the limit is reached quickly, and only the guilty are named.
    """

    def __init__(self) -> None:
        self._deepest = _Lineage()
        self._lineages: dict[Operation, _Lineage] = {}
        self._limit = 0

    def expect(self, ops: Iterable[Operation]) -> None:
        """Take the ops of the first sweep as the program that the rewrites start from."""
        if not self._limit:
            self._lineages = dict.fromkeys(ops, self._deepest)
            self._limit = len(self._lineages) + _SPARE_DEPTH

    def record(self, pattern: str, op: Operation, inserted: Iterable[Operation]) -> None:
        _totals.counts[pattern] += 1
        # An op that was inserted behind the rewriter's back may descend from any other.
        parent = self._lineages.get(op, self._deepest)
        lineage = _Lineage(parent.depth + 1, (*parent.latest[-_REMEMBERED:], pattern))
        if lineage.depth > self._limit:
            *others, last = sorted(set(lineage.latest))
            problem = (
                f"the patterns {', '.join(others)} and {last} undo each other"
                if others
                else f"the pattern {last} keeps matching its own result"
            )
            raise CompileError(f"{op.name}: {problem}", op.location)
        if lineage.depth > self._deepest.depth:
            self._deepest = lineage
        self._lineages[op] = lineage
        for new in inserted:
            self._lineages.update(dict.fromkeys(new.walk(), lineage))
