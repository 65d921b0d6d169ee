"""What the commands can do after each pass. All reports go to standard error."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects.module.verification import verify_module
from rnnc.frontends.mlir import format_mlir
from rnnc.pipeline.pipeline import Observer
from rnnc.rewrites.patterns.firings import total_firings
from rnnc.support.errors import CompileError


def verify_after(step: ModulePass, module: ModuleOp) -> None:
    try:
        verify_module(module)
    except CompileError as error:
        message = f"{error.message} (after the pass {step.name})"
        raise CompileError(message, error.location) from None


class PrintAfter:
    """Prints the IR after every pass, or only after those that changed it."""

    def __init__(self, module: ModuleOp, only_changes: bool):
        self._only_changes = only_changes
        self._previous = format_mlir(module, elide=True)

    def __call__(self, step: ModulePass, module: ModuleOp) -> None:
        text = format_mlir(module, elide=True)
        if text != self._previous or not self._only_changes:
            print(f"// IR after {step}\n{text}", file=sys.stderr)
        self._previous = text


@dataclass(frozen=True)
class Effort:
    """What one pass did."""

    seconds: float
    ops: int
    """The number that it left."""
    patterns: Counter[str]
    """How often each fired."""


class Meter:
    """Reports the effort of each pass, less that of the `inner` observers, which it then calls."""

    def __init__(self, report: Callable[[ModulePass, Effort], None], inner: Sequence[Observer]):
        self._report = report
        self._inner = inner
        self._restart()

    def _restart(self) -> None:
        self._firings = total_firings()
        self._start = time.perf_counter()

    def __call__(self, step: ModulePass, module: ModuleOp) -> None:
        seconds = time.perf_counter() - self._start
        ops = sum(1 for _ in module.walk())
        self._report(step, Effort(seconds, ops, total_firings() - self._firings))
        for observer in self._inner:
            observer(step, module)
        self._restart()
