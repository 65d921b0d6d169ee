"""A progress bar for long compilations, shown only on a terminal."""

import sys
from collections.abc import Generator
from contextlib import contextmanager

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.pipeline.pipeline import Observer

DELAY_SECONDS = 1.0
_FORMAT = "rnnc {bar:30}{postfix}"


@contextmanager
def progress_bar(passes: int) -> Generator[list[Observer]]:
    """The observers that draw it. It is erased on the way out."""
    # Even a bar that is disabled starts a thread.
    if not (sys.stderr and sys.stderr.isatty()):
        yield []
        return
    from tqdm import tqdm

    with tqdm(total=passes, bar_format=_FORMAT, delay=DELAY_SECONDS, leave=False) as bar:

        def advance(step: ModulePass, module: ModuleOp) -> None:
            bar.set_postfix_str(step.name, refresh=False)
            bar.update()

        yield [advance]
