"""`rnnc layout`, and the commands, pictures and snippets in `docs/internals/layouts.md`."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from tests.helpers.commands import command, printed

pytestmark = pytest.mark.usefixtures("_in_empty_folder")

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/internals/layouts.md").read_text()
COMMANDS = re.findall(r"^\$ rnnc layout (.*)\n((?:[^$`].*\n)*)", PAGE, re.MULTILINE)


def test_the_manuals_tables_and_pictures_are_current(tmp_path):
    """To update a picture, run the command above it from the repository's root."""
    (tmp_path / "docs/images").mkdir(parents=True)
    for line, output in COMMANDS:
        assert printed("layout", *shlex.split(line)) == output
    drawn = {path.name: path.read_text() for path in tmp_path.glob("docs/images/*")}
    shown = re.findall(r"\]\(\.\./images/(.*?)\)", PAGE)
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
def test_refusals_write_nothing(arguments, message, tmp_path):
    status, _, errors = command("layout", *arguments)
    assert status == 1
    assert message in errors
    assert not list(tmp_path.iterdir())


def test_a_bad_tile_is_wrong_usage():
    status, _, errors = command("layout", "4:1", "--tile", "0x2")
    assert status == 2
    assert "two positive extents" in errors
