"""The entry points. They import nothing yet, so that an early Ctrl-C gives no traceback."""

import signal
from importlib import import_module


def _launch(tool: str) -> int:
    try:
        return import_module(f"rnnc.tools.{tool}").main()
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


def rnnc() -> int:
    return _launch("cli")


def rnnc_opt() -> int:
    return _launch("opt.main")
