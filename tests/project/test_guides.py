"""Follows the guides as a reader would, and keeps the generated reference current.

A block of code whose first line is a comment with a file name is saved under it. The commands of a
`console` block are run, and must print what stands below them, where `...` is any text.
"""

import os
import re
import runpy
import subprocess
import sysconfig
from pathlib import Path

import pytest

from tests.helpers.models import model_path

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
GUIDES = [
    *sorted(ROOT.glob("docs/tutorials/*.md")),
    *(ROOT / "docs" / page for page in ("guide/workbench.md", "reference/builder.md")),
]


def matches(expected, output):
    parts = (re.escape(" ".join(part.split())) for part in expected.split("..."))
    return re.fullmatch(".*".join(parts), " ".join(output.split()))


@pytest.mark.full
@pytest.mark.parametrize("guide", GUIDES, ids=lambda path: path.stem)
def test_guide(guide, tmp_path):
    follow(guide.read_text("utf-8"), tmp_path)


@pytest.mark.full
def test_the_pass_of_the_readme(tmp_path):
    (tmp_path / "silero_vad_16k_sequence.onnx").symlink_to(model_path("silero_seq"))
    follow((ROOT / "README.md").read_text("utf-8").split("\n## ")[1], tmp_path)


@pytest.mark.full
def test_trying_an_object_without_a_board(tmp_path):
    text = (ROOT / "docs" / "guide" / "deploying.md").read_text("utf-8")
    follow(text.split("## Trying an object without a board")[1].split("\n## ")[0], tmp_path)


def follow(text, tmp_path):
    for name in ("tests", "examples"):
        (tmp_path / name).symlink_to(ROOT / name)
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "PYTHONPATH": str(ROOT), "PYTHONUNBUFFERED": "1"}
    folder, commands = tmp_path, 0
    for language, code in BLOCK.findall(text):
        if language in ("python", "mlir", "c"):
            (folder / code.split()[1]).write_text(code, encoding="utf-8")
        for command, expected in COMMAND.findall(code) if language == "console" else ():
            if command.startswith("cd "):
                folder /= command[3:]
                continue
            done = subprocess.run(
                ["sh", "-c", f"exec 2>&1; {command}"],
                cwd=folder,
                env=environment,
                capture_output=True,
                text=True,
            )
            assert matches(expected, done.stdout), f"$ {command}\n{done.stdout}"
            assert done.returncode == expected.startswith(("error:", "seed ")), command
            commands += 1
    assert commands


def test_the_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "write_reference.py"))
    current = script["PATH"].read_text(encoding="utf-8") == script["reference"]()
    assert current, "run `python scripts/write_reference.py`"
