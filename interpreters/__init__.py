"""What each tensor-level op means, in NumPy."""

import importlib
import pkgutil

from rnnc.interpreters.interpreter import Interpreter, meaning, run_module

__all__ = ["Interpreter", "meaning", "run_module"]

# Each module registers the meanings of one dialect.
for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
