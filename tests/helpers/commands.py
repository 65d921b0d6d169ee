"""Runs the command-line tools in this process: starting Python would take most of the time."""

import io
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from typing import NamedTuple

TOOLS = {
    "rnnc": lambda words: import_module("rnnc.tools.cli").main(words[1:]),
    "rnnc-opt": lambda words: import_module("rnnc.tools.opt.main").main(words[1:]),
}


class Outcome(NamedTuple):
    status: int
    output: str
    errors: str


def command(*words):
    """Run one of `TOOLS`, or else `rnnc WORDS`."""
    words = [str(word) for word in (words if words[0] in TOOLS else ("rnnc", *words))]
    output, errors = io.StringIO(), io.StringIO()
    with redirect_stdout(output), redirect_stderr(errors):
        try:
            status = TOOLS[words[0]](words)
        except SystemExit as exit:
            status = exit.code
    return Outcome(status or 0, output.getvalue(), errors.getvalue())


def printed(*words):
    """The standard output of a command that must succeed."""
    status, output, errors = command(*words)
    assert status == 0, errors
    return output
