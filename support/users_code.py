"""Where in a user's Python an error arose."""

import sys
import traceback
from typing import TypeVar

from rnnc.support.errors import Error

_Error = TypeVar("_Error", bound=Error)
_LIBRARIES = {"rnnc", "xdsl", "numpy", *sys.stdlib_module_names}


def with_users_line(error: _Error) -> _Error:
    """`error`, whose message now names the last line of a user's code that it passed through."""
    lines = [
        f" (at {frame.f_code.co_filename}:{line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in _LIBRARIES
    ]
    if lines and lines[-1] not in error.message:
        error.message += lines[-1]
        error.args = (f"{error}{lines[-1]}",)
    return error
