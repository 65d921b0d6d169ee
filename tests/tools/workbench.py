"""What the tests of the pass writer's tools share."""

import io
import shlex
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from rnnc.tools import cli, opt

FAULTY = Path(__file__).parent / "plugins" / "faulty.py"
CELL = Path(__file__).parents[2] / "examples" / "gated_cell.mlir"


def command(*words):
    """The status of `rnnc WORDS` or `rnnc-opt WORDS`, and all that it printed."""
    words, output = [str(word) for word in words], io.StringIO()
    main, words = (opt.main, words[1:]) if words[0] == "rnnc-opt" else (cli.main, words)
    with redirect_stdout(output), redirect_stderr(output):
        return main(words), output.getvalue()


def planted(name, after):
    return "--load", FAULTY, "--insert-after", after, name


def run_line(path):
    """The words of the RUN line of a test, as `command` takes them."""
    line = path.read_text().partition("\n")[0].removeprefix("// RUN: ").removeprefix("rnnc ")
    return [w.replace("%s", str(path)).replace("%S", str(path.parent)) for w in shlex.split(line)]
