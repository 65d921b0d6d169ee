"""Turns `layout.index` into arithmetic."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

from rnnc.dialects.layout import LayoutError
from rnnc.dialects.layout.ops import AccessOp, IndexOp
from rnnc.dialects.shape_rules import ShapeError
from rnnc.lowering.emitter.walking import visit
from rnnc.rewrites.contract import BUFFERS_OR_LOOPS, Contract, Form
from rnnc.support.errors import CompileError


@dataclass(frozen=True)
class LowerLayoutsPass(ModulePass):
    """Replace each `layout.index` by index arithmetic.

    A division is left only where one index stands for a mode of several leaves.
    """

    name = "lower-layouts"
    contract = Contract(BUFFERS_OR_LOOPS, leaves=Form.INDEXED)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for index, sizes in visit(op, IndexOp):
            try:
                layout = sizes.resolve(index, index.layout).data
                offset = layout(sizes.resolve(index, index.coordinate).data)
            except (LayoutError, ShapeError) as error:
                raise CompileError(f"layout.index: {error.message}", index.location) from None
            Rewriter.replace_op(index, (), [sizes(offset).ssa])
        # A user's pass that erases a kernel may leave these.
        for access, _ in visit(op, AccessOp):
            if access.results[0].first_use is None:
                Rewriter.erase_op(access)
