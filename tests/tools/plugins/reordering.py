"""Passes that break the IR, or refuse it."""

from dataclasses import dataclass

from xdsl.passes import ModulePass
from xdsl.pattern_rewriter import PatternRewriteWalker, RewritePattern

from rnnc import CompileError


@dataclass(frozen=True)
class MoveToEnd(ModulePass):
    """Move the first op behind the others."""

    name = "move-to-end"
    times: int = 1

    def apply(self, ctx, op):
        for _ in range(self.times):
            first = op.body.block.first_op
            first.detach()
            op.body.block.add_op(first)


class Refuse(RewritePattern):
    def match_and_rewrite(self, op, rewriter):
        raise CompileError("not this one", op.location)


class RefusePass(ModulePass):
    name = "refuse"

    def apply(self, ctx, op):
        PatternRewriteWalker(Refuse()).rewrite_module(op)
