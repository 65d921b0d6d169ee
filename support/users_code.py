"""Tells the user's Python from that of libraries, and finds the user's line in an error."""

import linecache
import sys
import traceback
from collections.abc import Mapping
from typing import Any, TypeVar

from rnnc.support.errors import CompileError, Error
from rnnc.support.locations import in_file

Line = tuple[str, int]

_Error = TypeVar("_Error", bound=Error)
_PACKAGES = ("huggingface_hub", "numpy", "rnnc", "sympy", "torch", "xdsl")
_LIBRARIES = {*_PACKAGES, *sys.stdlib_module_names}


def is_library(module: str) -> bool:
    """Whether the code of the Python module is not the user's."""
    return str(module).partition(".")[0] in _LIBRARIES


def is_users(variables: Mapping[str, Any]) -> bool:
    """Whether code with these globals is."""
    return not is_library(variables.get("__name__", ""))


def last_users_line(error: Exception) -> Line | None:
    frames = traceback.walk_tb(error.__traceback__)
    lines = [(f.f_code.co_filename, number) for f, number in frames if is_users(f.f_globals)]
    return lines[-1] if lines else None


def with_users_line(error: _Error) -> _Error:
    """`error`, whose message now names the last line of a user's code that it passed through."""
    line = last_users_line(error)
    if line is not None and (place := f" (at {line[0]}:{line[1]})") not in error.message:
        error.message += place
        error.args = (f"{error}{place}",)
    return error


def refusal_at(line: Line | None, message: str) -> CompileError:
    """It quotes the line."""
    if line is None:
        return CompileError(message)
    quoted = f"\n  {linecache.getline(*line).strip()}".rstrip()
    return CompileError(message + quoted, in_file(*line, 1))
