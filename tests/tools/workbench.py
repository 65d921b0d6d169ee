"""What the tests of the pass writer's tools share."""

import re
import shlex
from pathlib import Path

from tests.helpers.commands import command, printed

PLUGINS = Path(__file__).parent / "plugins"
FAULTY = PLUGINS / "faulty.py"
CELL = Path(__file__).parents[2] / "examples" / "gated_cell.mlir"


def planted(name, after):
    return "--load", FAULTY, "--insert-after", after, name


def run_line(path):
    """The words of the RUN line of a test, as `command` takes them."""
    line = path.read_text().partition("\n")[0].removeprefix("// RUN: ")
    return [w.replace("%s", str(path)).replace("%S", str(path.parent)) for w in shlex.split(line)]


def ops(path):
    """The names of the ops in the function of a reduced test."""
    return re.findall(r"^\s+(?:%.* = )?(\w+\.\w+) ", path.read_text(), re.MULTILINE)[1:]


def assert_fails_until_mended(path, culprit):
    words = run_line(path)
    status, _, errors = command(*words)
    assert status == 1
    assert "expected" in errors
    mended = [word.replace(culprit, "cse") for word in words]
    assert printed(*mended) == "1 case passed.\n"
