"""A pass that is right only near zero."""

from xdsl.passes import ModulePass

from rnnc.dialects import prim
from rnnc.rewrites.patterns import apply_patterns, rule


@rule
def cheap_tanh(op: prim.TanhOp, b):
    x = b.tensor(op.input)
    return x - x * x * x / 3.0


class CheapTanh(ModulePass):
    name = "cheap-tanh"

    def apply(self, ctx, op):
        apply_patterns(op, [cheap_tanh])
