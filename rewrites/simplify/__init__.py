"""Canonical forms. Every `@rule` in a module of this package is part of the pass."""

from dataclasses import dataclass
from functools import cache
from typing import Any, cast

from xdsl.context import Context
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.rewrites.folding import Folder
from rnnc.rewrites.insert_checks import insert_checks
from rnnc.rewrites.merging import merge_equal_ops
from rnnc.rewrites.patterns import Rule, apply_patterns, is_tensor_level, rule
from rnnc.support.registration import import_submodules


@dataclass(frozen=True)
class SimplifyPass(ModulePass):
    """Fold constants, merge equal ops, and apply the rules that make a program smaller.

    What ops require of their sizes is checked first, so that a rule may drop an op and assume that
    it would not have failed.
    """

    name = "simplify"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        # Folding comes last: a rule may find a way that keeps a broadcast constant small.
        rules = [*_rules(), rule(Folder(op).fold)]
        for function in op.ops:
            if isinstance(function, func.FuncOp) and is_tensor_level(function):
                insert_checks(function, ShapeAnalysis())
                merge_equal_ops(function)
                while apply_patterns(function, rules) and merge_equal_ops(function):
                    pass


@cache
def _rules() -> list[Rule[Any]]:
    values = (value for module in import_submodules(__name__) for value in vars(module).values())
    return list(
        dict.fromkeys(cast(Rule[Any], value) for value in values if isinstance(value, Rule))
    )
