"""Cuts a failing program down to a few small ops."""

from rnnc.tools.reduce.lit_test import write_command_test, write_pass_test
from rnnc.tools.reduce.search import Reduced, reduce, reduce_failure

__all__ = ["Reduced", "reduce", "reduce_failure", "write_command_test", "write_pass_test"]
