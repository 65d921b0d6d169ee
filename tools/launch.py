"""The entry points. They import nothing yet, so that an early Ctrl-C gives no traceback."""

import signal
import warnings
from importlib import import_module


def _plain_warning(message: Warning | str, *_: object, **__: object) -> str:
    return f"warning: {message}\n"


def _launch(tool: str) -> int:
    warnings.formatwarning = _plain_warning
    try:
        return import_module(f"rnnc.tools.{tool}").main()
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


def rnnc() -> int:
    return _launch("cli")


def rnnc_opt() -> int:
    return _launch("opt.main")
