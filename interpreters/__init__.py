"""What each tensor-level op means, in NumPy."""

from rnnc.interpreters.interpreter import Interpreter, meaning, run_module
from rnnc.support.registration import import_submodules

__all__ = ["Interpreter", "meaning", "run_module"]

# Each module registers the meanings of one dialect.
import_submodules(__name__)
