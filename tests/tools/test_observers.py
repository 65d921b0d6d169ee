"""What the tools report of a pass as it runs."""

import shlex
from pathlib import Path

import pytest

from tests.helpers.commands import command
from tests.tools.workbench import CELL, FAULTY, planted

pytestmark = pytest.mark.usefixtures("_in_empty_folder")


def test_patterns_are_counted():
    flags = ("--load", FAULTY, "-p", "swap-sub,swap-sub", "--count-patterns", "-o", "/dev/null")
    status, _, errors = command("rnnc-opt", CELL, *flags)
    assert (status, errors.split()) == (0, ["1", "x", "swap-sub:", "swap_operands"])


def test_patterns_that_undo_each_other_are_named():
    status, _, errors = command("rnnc-opt", CELL, "--load", FAULTY, "-p", "see-saw")
    assert status == 1
    assert "the patterns add_by_subtracting and subtract_by_adding undo each other" in errors


def test_a_pass_that_raises_leaves_a_reproducer():
    with pytest.raises(KeyError) as raised:
        command("compile", CELL, "--emit", "prim", *planted("fail-in-loops", "hoist-from-loops"))
    words = shlex.split(raised.value.__notes__[-1].removeprefix("To reproduce: "))
    assert words[2:] == ["--load", str(FAULTY.resolve()), "-p", "fail-in-loops"]
    # The product with the inputs has left the loop, so this is the IR that the pass was given.
    assert "prim.contract" in Path(words[1]).read_text().partition("prim.scan")[0]
    with pytest.raises(KeyError, match="planted"):
        command(*words)
