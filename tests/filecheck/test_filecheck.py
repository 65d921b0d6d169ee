"""Runs the lit tests: plain pipelines in this process, and the other files through lit."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers.commands import TOOLS, command

ROOT = Path(__file__).parent
FILES = sorted(path for path in ROOT.rglob("*.mlir") if "Inputs" not in path.parts)
# `--disable-verify` makes xDSL switch off the verification of attributes for good.
NEEDS_LIT = re.compile(r"[<>;&$*]|%[^sSt]|--disable-verify")


def run_lines(path):
    lines = re.findall(r"\bRUN:(.*)", path.read_text(encoding="utf-8"))
    return "\n".join(lines).replace("\\\n", " ").splitlines()


def is_plain(line):
    programs = [stage.strip().removeprefix("not ").split()[0] for stage in line.split(" | ")]
    return set(programs) <= set(TOOLS) and not NEEDS_LIT.search(line.replace("2>&1", ""))


def run_stage(words, piped):
    """The standard output of one command of a pipeline, which must end as the line says."""
    must_fail, merged = words[0] == "not", "2>&1" in words
    words = [word for word in words[must_fail:] if word != "2>&1"]
    status, output, errors = command(*words, stdin=piped, merged=merged)
    if bool(status) != must_fail:
        pytest.fail(f"{shlex.join(words)} ended with {status}\n{errors or output}", pytrace=False)
    return output


def run_lit(path):
    lit = Path(sys.executable).with_name("lit")
    result = subprocess.run([lit, "-v", path], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_file(path, tmp_path):
    lines = run_lines(path)
    assert lines, "the file has no RUN line"
    if not all(map(is_plain, lines)):
        run_lit(path)
        return
    values = {"%s": path, "%S": path.parent, "%t": tmp_path / "t"}
    for line in lines:
        piped = ""
        for stage in line.split(" | "):
            words = [re.sub("%[sSt]", lambda m: str(values[m[0]]), w) for w in shlex.split(stage)]
            piped = run_stage(words, piped)


@pytest.mark.full
def test_lit_itself_passes_every_file():
    run_lit(ROOT)
