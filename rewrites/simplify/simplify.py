"""Applies the rules of this package until a program is in canonical form."""

from dataclasses import dataclass
from typing import Any, cast

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects.module.levels import is_tensor_function
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.folding import Folder
from rnnc.rewrites.patterns import Rule, rule
from rnnc.rewrites.patterns.rules import apply_and_merge
from rnnc.rewrites.shapes.insert_checks import insert_checks
from rnnc.rewrites.simplify import arithmetic, concat, control_flow, indexing, pad, views, windows

_FAMILIES = (arithmetic, concat, control_flow, indexing, pad, views, windows)
_RULES = list(
    dict.fromkeys(
        cast(Rule[Any], x) for m in _FAMILIES for x in vars(m).values() if isinstance(x, Rule)
    )
)


@dataclass(frozen=True)
class SimplifyPass(ModulePass):
    """Fold constants, merge equal ops, and apply the rules that make a program smaller.

    What ops require of their sizes is checked first, so that a rule may drop an op and assume that
    it would not have failed.
    """

    name = "simplify"
    contract = Contract(TENSORS)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        # Folding comes last: a rule may find a way that keeps a broadcast constant small.
        rules = [*_RULES, rule(Folder(op).fold)]
        for function in filter(is_tensor_function, op.ops):
            insert_checks(function, ShapeAnalysis())
            apply_and_merge(function, rules)
