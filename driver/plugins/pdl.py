"""A file of PDL patterns as a pass."""

from dataclasses import dataclass
from pathlib import Path

from xdsl.context import Context
from xdsl.dialects import pdl
from xdsl.dialects.builtin import ModuleOp
from xdsl.interpreters.pdl import PDLRewritePattern
from xdsl.ir import Operation
from xdsl.passes import ModulePass
from xdsl.pattern_rewriter import PatternRewriter

from rnnc.frontends.mlir import read_mlir
from rnnc.rewrites.patterns import apply_patterns
from rnnc.support.errors import CompileError
from rnnc.support.locations import describe, inherit_location
from rnnc.support.names import identifier


class _Pattern(PDLRewritePattern):
    """xDSL's interpreter of one pattern, with a name to count it by."""

    def __init__(self, pattern: pdl.PatternOp, context: Context):
        rewrite = pattern.body.block.last_op
        if not isinstance(rewrite, pdl.RewriteOp) or rewrite.root is None or not rewrite.body:
            raise CompileError("a pattern must end with a pdl.rewrite of an op", pattern.location)
        for op in pattern.walk():
            name = op.opName if isinstance(op, pdl.OperationOp) else None
            if name is not None and context.get_optional_op(name.data) is None:
                raise CompileError(f"there is no op {name.data!r}", op.location)
        super().__init__(rewrite, context)
        self.name = pattern.sym_name.data if pattern.sym_name else describe(pattern.location)

    def match_and_rewrite(self, xdsl_op: Operation, rewriter: PatternRewriter) -> None:
        def locate(new: Operation) -> None:
            inherit_location(new, xdsl_op.location)

        rewriter.operation_insertion_handler.append(locate)
        super().match_and_rewrite(xdsl_op, rewriter)
        rewriter.operation_insertion_handler.remove(locate)


def pdl_pass(path: Path, context: Context) -> type[ModulePass]:
    """The pass that applies the patterns of `path`: `my_rules.mlir` gives `my-rules`."""
    ops = read_mlir(context, path).ops
    patterns = [_Pattern(op, context) for op in ops if isinstance(op, pdl.PatternOp)]
    if not patterns:
        raise CompileError(f"{path} has no pdl.pattern")

    @dataclass(frozen=True)
    class PdlPass(ModulePass):
        """Apply the PDL patterns of a file."""

        name = identifier(path.stem.replace("_", ".")).replace(".", "-")

        def apply(self, ctx: Context, op: ModuleOp) -> None:
            apply_patterns(op, patterns)

    # It is the user's, so what it compiles is not cached.
    PdlPass.__module__ = f"rnnc_plugin_{path.stem}"
    return PdlPass
