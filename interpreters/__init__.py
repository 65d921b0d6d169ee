"""What each tensor-level op means, in NumPy."""

from rnnc.interpreters.interpreter import Interpreter, meaning, run_module

__all__ = ["Interpreter", "meaning", "run_module"]
