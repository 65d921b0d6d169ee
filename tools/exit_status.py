"""How a command ends: 0, 1 for a refused model or input, 2 for wrong usage."""

import errno
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator
from contextlib import contextmanager

from rnnc.support.errors import Error

REFUSED = 1
_WRITE_FAILURES = (errno.EPIPE, errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


def report(error: Error) -> str:
    return "\n".join([str(error), *getattr(error, "__notes__", ())])


@contextmanager
def _handling(number: int, handler: Callable[..., None] | signal.Handlers) -> Generator[None]:
    in_main_thread = threading.current_thread() is threading.main_thread()
    previous = signal.signal(number, handler) if in_main_thread else None
    try:
        yield
    finally:
        if previous is not None:
            signal.signal(number, previous)


@contextmanager
def interruptible() -> Generator[None]:
    """Lets a signal stop native code. A handler in Python would wait for it to return."""
    with _handling(signal.SIGINT, signal.SIG_DFL), _handling(signal.SIGTERM, signal.SIG_DFL):
        yield


def _unwind(number: int, _: object) -> None:
    """Leave as an exception does, which removes the drafts of files."""
    raise SystemExit(128 + number)


def exit_status(command: Callable[[], int | None]) -> int:
    """Run `command`, and report a refusal on standard error with no traceback."""
    try:
        with _handling(signal.SIGTERM, _unwind):
            status = command()
        sys.stdout.flush()
    except Error as error:
        print(f"error: {report(error)}", file=sys.stderr)
        return REFUSED
    except MemoryError:
        print("error: out of memory", file=sys.stderr)
        return REFUSED
    except OSError as error:
        if error.errno not in _WRITE_FAILURES:
            raise
        # A broken pipe only means that the reader has left, as `head` does.
        if not isinstance(error, BrokenPipeError):
            print(f"error: cannot write the output: {error.strerror}", file=sys.stderr)
        # Python flushes once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return REFUSED
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return status or 0
