import io
import re

import pytest

import rnnc
from rnnc.pipeline import progress
from tests.helpers.small_models import scaled_tanh


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "delay", "shown"),
    [(Terminal, 0, True), (Terminal, 1e9, False), (io.StringIO, 0, False)],
)
def test_only_a_long_compilation_on_a_terminal_shows_a_bar(monkeypatch, stream, delay, shown):
    errors = stream()
    monkeypatch.setattr("sys.stderr", errors)
    monkeypatch.setattr(progress, "DELAY_SECONDS", delay)
    rnnc.compile(scaled_tanh(), cache=False)
    erased = re.fullmatch(r"\rrnnc .*\r +\r", errors.getvalue(), re.DOTALL)
    assert erased if shown else errors.getvalue() == ""
