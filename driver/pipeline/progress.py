"""A progress bar for long compilations, shown only on a terminal."""

import sys
import time
from collections.abc import Generator
from contextlib import contextmanager

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.pipeline.pipeline import Observer

DELAY_SECONDS = 1.0
_WIDTH = 30
_CLEAR_LINE = "\r\x1b[K"


@contextmanager
def progress_bar(passes: int) -> Generator[list[Observer]]:
    """The observers that draw it. It is erased on the way out."""
    stream, start, done, shown = sys.stderr, time.monotonic(), 0, False

    def advance(step: ModulePass, module: ModuleOp) -> None:
        nonlocal done, shown
        done += 1
        if time.monotonic() - start >= DELAY_SECONDS:
            bar = ("#" * (_WIDTH * done // passes)).ljust(_WIDTH)
            print(f"{_CLEAR_LINE}rnnc [{bar}] {step.name}", end="", file=stream, flush=True)
            shown = True

    try:
        yield [advance] if stream and stream.isatty() else []
    finally:
        if shown:
            print(_CLEAR_LINE, end="", file=stream, flush=True)
