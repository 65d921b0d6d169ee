"""Holds the error of a run to the `expected-error {{...}}` comments of its input, as MLIR does."""

import re
from dataclasses import dataclass

from rnnc.support.errors import Error
from rnnc.support.locations import file_position

_COMMENT = re.compile(
    r"expected-error(?P<regex>-re)? *(?:@(?P<where>[+-]\d+|below|above|unknown))? *"
    r"\{\{(?P<text>.*)\}\}\s*$"
)


@dataclass(frozen=True)
class _Expectation:
    comment_line: int
    line: int | None
    text: str
    is_regex: bool

    def matches(self, error: Error) -> bool:
        position = None if error.location is None else file_position(error.location)
        if self.line != (None if position is None else position.line.data):
            return False
        if not self.is_regex:
            return self.text in error.message
        parts = re.split(r"\{\{(.*?)\}\}", self.text)
        pattern = "".join(f"(?:{p})" if i % 2 else re.escape(p) for i, p in enumerate(parts))
        return re.search(pattern, error.message) is not None


def _expectations(source: str) -> list[_Expectation]:
    lines = enumerate(source.split("\n"), 1)
    comments = {number: match for number, line in lines if (match := _COMMENT.search(line))}

    def target(line: int, where: str | None) -> int | None:
        if where == "unknown":
            return None
        if where not in ("below", "above"):
            return line + int(where or 0)
        while line in comments:
            line += 1 if where == "below" else -1
        return line

    return [
        _Expectation(line, target(line, match["where"]), match["text"], bool(match["regex"]))
        for line, match in comments.items()
    ]


def mismatches(source: str, name: str, error: Error | None) -> list[str]:
    """A line for each error that `source` expects in vain, and one if `error` is a surprise."""
    expectations = _expectations(source)
    problems: list[str] = []
    if error is not None:
        met = next((expected for expected in expectations if expected.matches(error)), None)
        if met is None:
            problems.append(f"unexpected error: {error}")
        else:
            expectations.remove(met)
    return problems + [
        f'{name}:{expected.comment_line}: expected error "{expected.text}" was not produced'
        for expected in expectations
    ]
