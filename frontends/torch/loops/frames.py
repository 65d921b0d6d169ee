"""The running frame of the user's code: where it is, what it does next, and its variables."""

import ctypes
import inspect
import sys
from collections.abc import Callable, Generator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from types import FrameType

from rnnc.frontends.torch.lending import instructions
from rnnc.support.errors import CompileError
from rnnc.support.users_code import Line, is_users, refusal_at

_instructions = lru_cache(maxsize=256)(instructions)


def users_frame() -> FrameType:
    """The innermost one that is neither ours nor a library's."""
    frame = inspect.currentframe()
    assert frame is not None
    while not is_users(frame.f_globals) and frame.f_back is not None:
        frame = frame.f_back
    return frame


def line_of(frame: FrameType) -> Line:
    return frame.f_code.co_filename, frame.f_lineno


def refusal(problem: str, line: Line | None = None) -> CompileError:
    """At `line`, or else at the user's line that is running."""
    message = f"a loop cannot be traced for every length: {problem}"
    return refusal_at(line or line_of(users_frame()), message)


def _coming(frame: FrameType) -> list[str]:
    """The instruction that is running, and the next two."""
    code = _instructions(frame.f_code)
    at = sum(x.offset <= frame.f_lasti for x in code) - 1
    # Python 3.11 may carry a call out in the instruction before it.
    at += code[at].opname == "PRECALL"
    return [x.opname for x in code[at : at + 3]]


def starts_for_statement(frame: FrameType) -> bool:
    """Whether the iterator that is being asked for goes to a `for`, and to nothing else."""
    is_generator = frame.f_code.co_flags & inspect.CO_GENERATOR
    return not is_generator and _coming(frame)[:2] == ["GET_ITER", "FOR_ITER"]


def feeds_for_statement(frame: FrameType) -> bool:
    """Whether the call that is running gives what a `for` goes through."""
    is_generator = frame.f_code.co_flags & inspect.CO_GENERATOR
    return not is_generator and _coming(frame)[1:] == ["GET_ITER", "FOR_ITER"]


@contextmanager
def refusing_text(is_unknown: Callable[[object], bool]) -> Generator[None]:
    """Text that the user's code makes of a symbolic number would have the name of the symbol."""

    def on_call(frame: FrameType, event: str, _: object) -> None:
        if frame.f_code.co_name != "__repr__" or frame.f_back is None:
            return
        if is_users(frame.f_back.f_globals) and is_unknown(frame.f_locals.get("self")):
            raise refusal("the number of the step is made into text here, but has no value yet")

    previous = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(previous)


def assign(frame: FrameType, variables: Mapping[str, object]) -> None:
    frame.f_locals.update(variables)
    if sys.version_info < (3, 13):
        ctypes.pythonapi.PyFrame_LocalsToFast(ctypes.py_object(frame), ctypes.c_int(0))
