"""The workbench finds each planted bug, names its pass, and shrinks the program."""

import re
from pathlib import Path

import pytest

from tests.helpers.commands import command
from tests.tools.workbench import CELL, PLUGINS, ops, run_line

pytestmark = pytest.mark.usefixtures("_in_empty_folder")

PLANTED = PLUGINS / "planted.py"
LAYER = CELL.with_name("padded_rnn.mlir")
WRONG = "changed a result"
UNWRITTEN = "which was never written, or which another overwrote"

# The pass, its place, the model, what the message says, and the most ops that may be left.
BUGS = [
    ("flip-layer", "graph", LAYER, WRONG, 5),
    ("pad-with-zeros", "graph", LAYER, WRONG, 2),
    ("scan-backwards", "primitives", CELL, WRONG, 5),
    ("widen-result", "primitives", CELL, r"prim\.sigmoid: .*\(after the pass", 2),
    ("tanh-in-kernels", "kernels", CELL, WRONG, 2),
    ("short-buffer", "before-scheduling", CELL, r"writes element \d+ of the buffer %\w+", 6),
    ("drop-sigmoid-kernel", "before-scheduling", CELL, f"reads element 0 of .* {UNWRITTEN}", 2),
    ("share-rooms", "loops", CELL, UNWRITTEN, 8),
    (
        "store-one-further",
        "loops",
        CELL,
        r"vector\.store in @.* element 64 of the buffer %from_x",
        2,
    ),
    ("load-one-earlier", "loops", CELL, r"vector\.load in @\S+.* reads element -1 of the", 2),
    ("write-back", "loops", CELL, r"memref\.store .* of the (input|constant) .* is read-only", 2),
    ("skip-last-step", "loops", CELL, f"the caller reads element 48 of .*%hs.* {UNWRITTEN}", 5),
    ("never-advance", "loops", CELL, "the program takes more than", None),
    ("add-for-subtract", "loops", CELL, WRONG, 2),
    ("add-in-llvm", "llvm-dialect", CELL, WRONG, 2),
    ("trap-in-llvm", "llvm-dialect", CELL, "the program dies of SIG(ILL|TRAP)", 2),
]


def flags(name, place):
    patience = ["--timeout", "8"] if name == "never-advance" else []
    return "--load", PLANTED, "--insert-at", place, name, *patience


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "place", "model", "message"), [pytest.param(*x[:4], id=x[0]) for x in BUGS]
)
def test_check_each_names_the_pass(name, place, model, message):
    status, _, errors = command("run", model, "--check-each", *flags(name, place))
    assert status == 1
    assert f"the pass {name}" in errors
    assert re.search(message, errors), errors


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "place", "model", "most"),
    [pytest.param(*x[:3], x[4], id=x[0]) for x in BUGS if x[4] is not None],
)
def test_reduce_leaves_a_small_test_that_fails(name, place, model, most):
    status, _, errors = command("reduce", model, *flags(name, place))
    assert status == 0
    assert f"the pass {name}" in errors
    reduced = Path("reduced.mlir").resolve()
    assert len(ops(reduced)) <= most, reduced.read_text()
    words = run_line(reduced)
    assert words[words.index("-p") + 1].endswith(name)
    # That one would kill this process.
    assert name == "trap-in-llvm" or command(*words).status == 1
    assert command(*(word.replace(name, "cse") for word in words)).status == 0


@pytest.mark.full
def test_a_pass_that_never_fires_fails_check_each():
    status, _, errors = command("run", CELL, "--check-each", *flags("idle", "primitives"))
    assert status == 1
    assert "the pass idle never changed the IR, in 1 run" in errors


@pytest.mark.full
def test_a_pass_that_never_fires_fails_fuzzing():
    status, output, errors = command("fuzz", "--load", PLANTED, "-p", "idle", "--count", 1)
    assert (status, output) == (1, "")
    assert "the pass idle never changed the IR" in errors


@pytest.mark.full
@pytest.mark.parametrize("name", ["store-one-further", "flip-layer"])
def test_fuzzing_finds_the_level_and_draws_the_op(name):
    status, output, _ = command("fuzz", "--load", PLANTED, "-p", name, "--count", 12)
    assert status == 1
    assert f"the pass {name}" in output
