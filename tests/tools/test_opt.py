import re
import subprocess
import sys
from pathlib import Path

import pytest

from rnnc import Pipeline
from tests.helpers.commands import command
from tests.tools.workbench import PLUGINS

pytestmark = pytest.mark.usefixtures("_in_empty_folder")

VALID = "%x = arith.constant 1 : i32\n"
INVALID = "%y = arith.addi %x, %x : i32\n" + VALID
LOAD = "--load", PLUGINS / "reordering.py"


def opt(text, *arguments):
    Path("in.mlir").write_text(text)
    return command("rnnc-opt", "in.mlir", *arguments)


@pytest.mark.parametrize(
    ("text", "report"),
    [
        ("// expected-error @below {{dominate}}\n" + VALID, 'in.mlir:1: expected error "dominate"'),
        (INVALID, "unexpected error: in.mlir:1:1: arith.addi"),
        ("// expected-error @below {{other words}}\n" + INVALID, "was not produced"),
        ("// expected-error @+2 {{dominate}}\n" + INVALID, "unexpected error"),
        ("// expected-error @below {{dominate}}\n" * 2 + INVALID, "in.mlir:2: expected error"),
    ],
    ids=["missing", "unexpected", "wrong text", "wrong line", "one too many"],
)
def test_verify_diagnostics_fails(text, report):
    status, _, errors = opt(text, "--verify-diagnostics")
    assert status == 1
    assert report in errors


def test_a_diagnostic_is_one_line_and_leaves_the_output_alone():
    Path("out.mlir").write_text("old")
    text = VALID + "// -----\n" + INVALID
    status, _, errors = opt(text, "--split-input-file", "-o", "out.mlir")
    assert status == 1
    assert errors == "error: in.mlir:3:1: arith.addi: operand 0 does not dominate this use\n"
    assert Path("out.mlir").read_text() == "old"


def test_an_error_in_a_pattern_does_not_bring_the_module():
    status, _, errors = opt(VALID, *LOAD, "-p", "refuse")
    assert (status, errors.splitlines()[0]) == (1, "error: in.mlir:1:1: not this one")
    assert "arith.constant" not in errors


def test_the_pass_that_breaks_the_ir_is_named():
    text = VALID + "%y = arith.addi %x, %x : i32"
    assert opt(text, *LOAD, "-p", "move-to-end{times=2}")[0] == 0
    status, _, errors = opt(text, *LOAD, "-p", "move-to-end")
    assert status == 1
    assert "(after the pass move-to-end)" in errors


def test_reports_go_to_standard_error():
    _, plain, _ = opt(VALID, "-p", "set-target,dce")
    _, output, errors = opt(VALID, "-p", "set-target,dce", "--print-between-passes")
    assert output == plain
    assert errors.index("IR after set-target") < errors.index("IR after dce")
    _, output, errors = opt(VALID, "-p", "set-target,dce", "--print-after-change", "--time-passes")
    assert output == plain
    assert errors.count("IR after") == 1
    assert errors.count(" ms ") == 2


def test_passes_are_listed_with_their_summaries_and_options():
    _, listing, _ = opt("", *LOAD, "--list-passes")
    assert "Move the first op behind the others." in listing
    assert "times: int = 1" in listing
    assert "canonicalize" in listing
    layout = re.search(r'layout: str = (".*")', listing)[1]
    assert Pipeline.parse(f"pack-weights{{layout={layout}}}") == Pipeline.parse("pack-weights")


def test_an_edited_pipeline_is_printed_as_it_is_read():
    edits = ["--insert-before", "dce", "canonicalize", "--remove", "cse#2"]
    _, pipeline, _ = opt("", "-p", "cse,dce,cse", *edits, "--print-pipeline")
    assert pipeline == "cse,canonicalize,dce\n"


@pytest.mark.parametrize("passes", ["nothing", "cse{speed=3}", "cse{", 'cse{a="' + "a" * 200])
def test_a_bad_pipeline_is_wrong_usage(passes):
    assert opt(VALID, "-p", passes).status == 2


def test_stock_xdsl_opt_has_our_dialects_and_passes():
    text = "func.func @f() {\n  buffer.exit 2\n  return\n}"
    words = [Path(sys.executable).with_name("xdsl-opt"), "-p", "set-target{cpu=haswell}"]
    output = subprocess.run(words, input=text, capture_output=True, text=True, check=True).stdout
    assert "buffer.exit 2" in output
    assert "haswell" in output
