import subprocess
import sys
from pathlib import Path

import pytest

from rnnc.tools.opt import main

VALID = "%x = arith.constant 1 : i32\n"
INVALID = "%y = arith.addi %x, %x : i32\n" + VALID
PLUGIN = '''
from dataclasses import dataclass
from xdsl.passes import ModulePass
from xdsl.pattern_rewriter import PatternRewriteWalker, RewritePattern
from rnnc import CompileError

@dataclass(frozen=True)
class MoveToEnd(ModulePass):
    """Move the first op behind the others."""
    name = "move-to-end"
    times: int = 1

    def apply(self, ctx, op):
        for _ in range(self.times):
            first = op.body.block.first_op
            first.detach()
            op.body.block.add_op(first)

class Refuse(RewritePattern):
    def match_and_rewrite(self, op, rewriter):
        raise CompileError("not this one", op.location)

class RefusePass(ModulePass):
    name = "refuse"

    def apply(self, ctx, op):
        PatternRewriteWalker(Refuse()).rewrite_module(op)
'''


@pytest.fixture
def opt(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("plugin.py").write_text(PLUGIN)

    def run(text, *arguments):
        Path("in.mlir").write_text(text)
        return main(["in.mlir", *arguments]), *capsys.readouterr()

    return run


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
def test_verify_diagnostics_fails(opt, text, report):
    status, _, errors = opt(text, "--verify-diagnostics")
    assert status == 1
    assert report in errors


def test_a_diagnostic_is_one_line_and_leaves_the_output_alone(opt):
    Path("out.mlir").write_text("old")
    text = VALID + "// -----\n" + INVALID
    status, _, errors = opt(text, "--split-input-file", "-o", "out.mlir")
    assert status == 1
    assert errors == "error: in.mlir:3:1: arith.addi: operand 0 does not dominate this use\n"
    assert Path("out.mlir").read_text() == "old"


def test_an_error_in_a_pattern_does_not_bring_the_module(opt):
    status, _, errors = opt(VALID, "--load", "plugin.py", "-p", "refuse")
    assert (status, errors.splitlines()[0]) == (1, "error: in.mlir:1:1: not this one")
    assert "arith.constant" not in errors


def test_the_pass_that_breaks_the_ir_is_named(opt):
    text = VALID + "%y = arith.addi %x, %x : i32"
    assert opt(text, "--load", "plugin.py", "-p", "move-to-end{times=2}")[0] == 0
    status, _, errors = opt(text, "--load", "plugin.py", "-p", "move-to-end")
    assert status == 1
    assert "(after the pass move-to-end)" in errors


def test_reports_go_to_standard_error(opt):
    _, plain, _ = opt(VALID, "-p", "set-target,dce")
    _, output, errors = opt(VALID, "-p", "set-target,dce", "--print-between-passes")
    assert output == plain
    assert errors.index("IR after set-target") < errors.index("IR after dce")
    _, output, errors = opt(VALID, "-p", "set-target,dce", "--print-after-change", "--time-passes")
    assert output == plain
    assert errors.count("IR after") == 1
    assert errors.count(" ms ") == 2


def test_passes_are_listed_with_their_summaries_and_options(opt):
    _, listing, _ = opt("", "--load", "plugin.py", "--list-passes")
    assert "Move the first op behind the others." in listing
    assert "times: int = 1" in listing
    assert "canonicalize" in listing


def test_an_edited_pipeline_is_printed_as_it_is_read(opt):
    edits = ["--insert-before", "dce", "canonicalize", "--remove", "cse#2"]
    _, printed, _ = opt("", "-p", "cse,dce,cse", *edits, "--print-pipeline")
    assert printed == "cse,canonicalize,dce\n"


@pytest.mark.parametrize("passes", ["nothing", "cse{speed=3}", "cse{"])
def test_a_bad_pipeline_is_wrong_usage(opt, passes):
    with pytest.raises(SystemExit, match=r"^2$"):
        opt(VALID, "-p", passes)


def test_stock_xdsl_opt_has_our_dialects_and_passes():
    text = "func.func @f() {\n  buffer.exit 2\n  return\n}"
    command = [Path(sys.executable).with_name("xdsl-opt"), "-p", "set-target{cpu=haswell}"]
    output = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    assert "buffer.exit 2" in output
    assert "haswell" in output
