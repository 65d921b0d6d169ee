"""The kinds of number that flags take, and `--tolerance`."""

import argparse
import math
from collections.abc import Callable
from contextlib import suppress

from rnnc.tools.comparison import TOLERANCE

_DAY = 86400
"""The system's timers cannot be set to any time."""


def _kind(
    read: Callable[[str], float], is_valid: Callable[[float], bool], expected: str
) -> Callable[[str], float]:
    def parse(text: str) -> float:
        with suppress(ValueError):
            if is_valid(number := read(text)):
                return number
        raise argparse.ArgumentTypeError(f"expected {expected}, found {text!r}")

    return parse


count = _kind(int, lambda n: n >= 1, "an integer of at least 1")
natural = _kind(int, lambda n: n >= 0, "an integer of at least 0")
bound = _kind(float, lambda x: x >= 0, "a number of at least 0")
seconds = _kind(float, lambda x: 0 < x < math.inf, "a number above 0")
timeout = _kind(float, lambda x: 0 < x <= _DAY, f"a number above 0 and up to {_DAY}")


def add_tolerance(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--tolerance",
        type=bound,
        default=TOLERANCE,
        help="the error that checks allow, relative to an output's largest value (%(default)s)",
    )
