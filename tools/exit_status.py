"""How a command ends: 0, 1 for a refused model or input, 2 for wrong usage."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Generator
from contextlib import contextmanager

from rnnc.support.errors import Error

REFUSED = 1


def report(error: Error) -> str:
    return "\n".join([str(error), *getattr(error, "__notes__", ())])


@contextmanager
def interruptible() -> Generator[None]:
    """Lets Ctrl-C stop native code. Python's own handler would wait for it to return."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    previous = signal.signal(signal.SIGINT, signal.SIG_DFL) if in_main_thread else None
    try:
        yield
    finally:
        if previous is not None:
            signal.signal(signal.SIGINT, previous)


def exit_status(command: Callable[[], int | None]) -> int:
    """Run `command`, and report a refusal on standard error with no traceback."""
    try:
        status = command()
        sys.stdout.flush()
    except Error as error:
        print(f"error: {report(error)}", file=sys.stderr)
        return REFUSED
    except MemoryError:
        print("error: out of memory", file=sys.stderr)
        return REFUSED
    except BrokenPipeError:
        # The reader has left, as `head` does. Python flushes once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return REFUSED
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return status or 0
