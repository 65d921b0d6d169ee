"""Runs passes on a program in a child process, so that a crash or a hang is only a result."""

from __future__ import annotations

import faulthandler
import gc
import multiprocessing
import os
import signal
import time
from collections import Counter
from collections.abc import Container, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from multiprocessing.connection import Connection

import numpy as np
from xdsl.dialects.builtin import ModuleOp

from rnnc.dialects.module.entry import Signature
from rnnc.dialects.module.verification import verify_module
from rnnc.frontends.mlir import parse_mlir
from rnnc.pipeline.pipeline import Pipeline, apply_pass
from rnnc.pipeline.placement import applicable
from rnnc.plugins.tables import new_context
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError, Error
from rnnc.tools.comparison import SNR, Comparison
from rnnc.tools.workbench.changes import Changes, is_same, is_users
from rnnc.tools.workbench.check_each import ChangedResultError, CheckEach
from rnnc.tools.workbench.execution import compiled, execute
from rnnc.tools.workbench.observers import verify_after

PATIENCE = 60.0
"""The seconds of CPU time that one pass, or one run of the program, may take.

By the clock, a busy machine would make a sound pass look as if it hung.
"""
_CLOCK_ALLOWANCE = 10
"""How many times as long it may take by the clock, which ends one that waits for ever."""


@dataclass(frozen=True)
class Example:
    """A tensor-level program, and inputs for it in order."""

    module: ModuleOp
    arrays: Sequence[Array]

    @property
    def inputs(self) -> dict[str, Array]:
        ports = Signature.of(self.module).inputs
        return {port.name: array for port, array in zip(ports, self.arrays, strict=True)}

    @property
    def op_count(self) -> int:
        """The ops inside its functions."""
        return sum(
            1 for symbol in self.module.ops for region in symbol.regions for _ in region.walk()
        )


@dataclass(frozen=True)
class Failure:
    position: int
    """Of the pass at fault."""
    kind: str
    """What two failures must share to be the same: an exception's type, a signal, or a hang."""
    message: str
    needs_run: bool
    """Whether it shows only when the program runs."""


_Message = tuple[int, bool] | Changes | Failure
"""A pair is the position of the pass that is next, and whether its result is about to be run."""


@dataclass(frozen=True)
class Trial:
    """Passes, and what it means for them to be right."""

    passes: Pipeline
    compare: Comparison | None
    """With `None`, the program is not run."""
    patience: float = PATIENCE
    snr: float = SNR

    def failure(
        self, example: Example, checked: Container[int] | None = None, tally: Changes | None = None
    ) -> Failure | None:
        """The first one. The program is run after each pass, or only after those at the positions
        `checked` and those of a user that change it. What the latter did is added to `tally`.
        """
        position, running = 0, False
        # Only a forked child has the user's passes as they are. Windows has none to offer.
        if hasattr(os, "fork"):
            messages = self._in_child(example, checked)
        else:
            messages = self._messages(replace(example, module=example.module.clone()), checked)
        with closing(messages):
            try:
                for message in messages:
                    if isinstance(message, tuple):
                        position, running = message
                    elif isinstance(message, Failure):
                        return message
                    elif tally is not None:
                        tally.add(message)
            except ChildProcessError as end:
                subject = f"the pass {self.passes.passes[position].name}"
                subject = f"after {subject} the program" if running else subject
                return Failure(position, str(end), f"{subject} {end}", running)
        return None

    def _in_child(self, example: Example, checked: Container[int] | None) -> Generator[_Message]:
        """`_messages`, or a `ChildProcessError` that says how the child crashed or hung."""
        _warm_up()
        receiver, sender = multiprocessing.Pipe(duplex=False)
        child = multiprocessing.get_context("fork").Process(
            target=self._report, args=(example, checked, sender)
        )
        child.start()
        sender.close()
        kind = f"takes more than {self.patience:g} s"
        try:
            while receiver.poll(self.patience * _CLOCK_ALLOWANCE):
                if (message := receiver.recv()) is None:
                    return
                yield message
        except EOFError:
            child.join()
            if (code := child.exitcode or 0) != -signal.SIGPROF:
                kind = f"dies of {signal.Signals(-code).name}" if code < 0 else f"exits with {code}"
        finally:
            child.kill()
            child.join()
            receiver.close()
        raise ChildProcessError(kind)

    def _report(self, example: Example, checked: Container[int] | None, sender: Connection) -> None:
        """The child's life."""
        gc.freeze()  # A collection would touch, and so copy, every page of the parent's.
        faulthandler.disable()
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        for message in self._messages(example, checked):
            sender.send(message)
            if isinstance(message, tuple):
                signal.setitimer(signal.ITIMER_PROF, self.patience)
        sender.send(None)

    def _messages(self, example: Example, checked: Container[int] | None) -> Generator[_Message]:
        module, context = example.module, new_context()
        check = self.compare and CheckEach(module, example.inputs, self.compare, self.snr)
        has_work = applicable(self.passes.passes, module)
        for position, step in enumerate(self.passes):
            running = False
            try:
                yield position, running
                before = module.clone() if is_users(step) else None
                if next(has_work):
                    apply_pass(step, context, module)
                    verify_after(step, module)
                is_idle = before is not None and is_same(before, module)
                if before is not None:
                    yield Changes(Counter([step.name]), Counter({step.name: not is_idle}))
                if check is not None and (
                    checked is None or position in checked or (before is not None and not is_idle)
                ):
                    yield position, (running := True)
                    check(step, module)
            except Exception as error:
                kind = type(error).__name__
                message = f"the pass {step.name} raises {kind}: {error}"
                explained = isinstance(error, ChangedResultError) or step.name in str(error)
                message = str(error) if isinstance(error, Error) and explained else message
                yield Failure(position, kind, message, running)
                return


def check_each(
    example: Example, passes: Pipeline, compare: Comparison, patience: float | None, snr: float
) -> Changes:
    """Refuses the first pass after which the program fails or differs, and a user's idle pass."""
    start, tally = time.monotonic(), Changes()
    execute(example.module, example.inputs)
    if patience is None:
        patience = round(20 + 20 * (time.monotonic() - start) + example.op_count / 20)
    if (failure := Trial(passes, compare, patience, snr).failure(example, None, tally)) is not None:
        if failure.kind.isidentifier() and not failure.needs_run:
            # A pass raised, and does so again here with its traceback and a reproducer.
            Pipeline(passes.passes[: failure.position + 1]).run(example.module.clone())
        raise CompileError(failure.message)
    tally.expect_some(passes, "is it at the right place?")
    return tally


_SMALLEST = """
func.func @main(%x: tensor<1xf32>) -> tensor<1xf32> {
  %y = prim.tanh %x : tensor<1xf32>
  return %y : tensor<1xf32>
}
"""


@cache
def _warm_up() -> None:
    """Import and set up once what each child would otherwise have to."""
    module = parse_mlir(new_context(), _SMALLEST, "")
    verify_module(module)
    Pipeline.default("prim").run(module)
    compiled(module, {"input0": np.zeros(1, np.float32)}, sanitize=True)
