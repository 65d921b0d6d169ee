"""Writes an example as a lit test, which fails until the fault is mended."""

import os
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects.module.entry import Signature
from rnnc.frontends.mlir import format_mlir
from rnnc.pipeline.reproducer import pass_flags
from rnnc.rewrites.contract import Form, contract_of
from rnnc.support.errors import Error
from rnnc.support.files import write_atomically
from rnnc.tools.reduce.cuts import without_ports
from rnnc.tools.reduce.search import Reduced
from rnnc.tools.stated_numbers import format_arrays
from rnnc.tools.workbench.execution import execute
from rnnc.tools.workbench.trial import PATIENCE, Example

_FILE = "%s"


def write_pass_test(path: Path, reduced: Reduced, tolerance: float) -> None:
    flags = pass_flags(reduced.passes.passes)
    words = [
        f"%S/{_word(os.path.relpath(word, path.resolve().parent))}"
        if last == "--load"
        else _word(word)
        for last, word in zip(["", *flags], flags, strict=False)
    ]
    if reduced.failure.needs_run:
        command = ["rnnc check", _FILE, *words, f"--tolerance {tolerance:g}"]
        command += ["--sanitize"] * (not all(map(_keeps_tensors, reduced.passes)))
    else:
        command = ["rnnc-opt", _FILE, *words]
    notes = reduced.failure.message.splitlines()[:1]
    write_atomically(path, _text(command, notes, reduced.example, reduced.failure.needs_run))


def _keeps_tensors(step: ModulePass) -> bool:
    return Form.BUFFERIZED not in contract_of(step).leaves


def write_command_test(path: Path, example: Example, command: Sequence[str]) -> None:
    """`command` succeeds on a file that shows the fault."""
    write_atomically(path, _text(["not", *map(_word, command), _FILE], [], example, True))


def _word(text: str) -> str:
    if "\n" in text or "\r" in text:
        raise Error(f"a RUN line cannot hold the line break in {text!r}")
    return shlex.quote(text).replace("%", "%%")


def _text(command: Sequence[str], notes: Sequence[str], example: Example, numbers: bool) -> str:
    # lit acts on a word such as `RUN:` anywhere in a file, and names from a model may hold one.
    lines = [f"// RUN: {' '.join(command)}", ""]
    lines += [f"// {re.sub('(?<=[A-Z]):', ' :', note)}" for note in notes]
    bare = ModuleOp(example.module.body.clone(), without_ports(example.module))
    example = Example(bare, example.arrays)
    if numbers:
        lines += format_arrays("INPUT", example.inputs)
        # A user's test may be about a program that does not run.
        with suppress(Error):
            names = [port.name for port in Signature.of(example.module).outputs]
            outputs = execute(example.module, example.inputs, PATIENCE).outputs
            lines += format_arrays("EXPECT", dict(zip(names, outputs, strict=True)))
    ir = re.sub(
        r'"(?:[^"\\\n]|\\.)*"',
        lambda string: re.sub("(?<=[A-Z]):", r"\\3A", string[0]),
        format_mlir(example.module),
    )
    return "\n".join([*lines, ir])
