"""`rnnc layout`, and the commands, pictures and snippets in `docs/layouts.md`."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from rnnc.tools.cli import main

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/layouts.md").read_text()
COMMANDS = re.findall(r"^\$ rnnc layout (.*)\n((?:[^$`].*\n)*)", PAGE, re.MULTILINE)


def _run(*arguments):
    return main(["layout", *arguments])


def test_the_manuals_tables_and_pictures_are_current(tmp_path, monkeypatch, capsys):
    """To update a picture, run the command above it from the repository's root."""
    (tmp_path / "docs/images").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    for command, output in COMMANDS:
        assert _run(*shlex.split(command)) == 0
        assert capsys.readouterr().out == output
    drawn = {path.name: path.read_text() for path in tmp_path.glob("docs/images/*")}
    shown = re.findall(r"\]\(images/(.*?)\)", PAGE)
    assert shown
    assert drawn == {name: (ROOT / "docs/images" / name).read_text() for name in shown}


def test_the_manuals_snippets_are_current():
    source = "\n".join(re.findall(r"```pycon\n(.*?)```", PAGE, re.DOTALL))
    # The manual leaves out the module in which an exception is defined.
    source = source.replace("\nLayoutError:", "\nrnnc.dialects.layout.layout.LayoutError:")
    snippets = doctest.DocTestParser().get_doctest(source, {}, "layouts.md", None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(snippets)
    assert results.attempted > 0
    assert results.failed == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["(4,3):(1)"], "must nest alike"),
        (["(4,T)", "-o", "picture.svg"], "replaced by numbers"),
        (["4:1", "-o", "missing/picture.svg"], "cannot write"),
    ],
)
def test_refusals_write_nothing(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert _run(*arguments) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_bad_tile_is_wrong_usage(capsys):
    with pytest.raises(SystemExit, match="2"):
        _run("4:1", "--tile", "0x2")
    assert "two positive extents" in capsys.readouterr().err
