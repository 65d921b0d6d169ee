"""Turns each chain of transposes, slices, broadcasts, reshapes and windows into one layout."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.layout import Layout, LayoutError
from rnnc.dialects.layout.ops import MapAttr, ViewOp
from rnnc.dialects.layout.views import view_through
from rnnc.rewrites.contract import TENSORS, Contract, Form
from rnnc.rewrites.patterns import apply_patterns, rule


@rule
def fold_into_layout(op: prim.ViewOp, b: Builder) -> Tensor | None:
    """view(layout.view(x, A)) -> layout.view(x, A o view), where that can be proved"""
    inner = op.input.owner
    if isinstance(op, prim.CastOp) or not isinstance(inner, ViewOp):
        return None
    layout, offset = inner.placement(b.shapes)
    try:
        layout, further = view_through(op, layout, b.shapes)
    except LayoutError:
        return None
    return b.op(ViewOp, inner.input, layout=MapAttr(layout), offset=[offset + further])


@rule
def start_layout(op: prim.ViewOp, b: Builder) -> Tensor | None:
    """view(x) -> layout.view(x, row_major o view)"""
    if isinstance(op, prim.CastOp | ViewOp):
        return None
    layout, offset = view_through(op, Layout.row_major(b.shapes.shape(op.input)), b.shapes)
    return b.op(ViewOp, op.input, layout=MapAttr(layout), offset=[offset])


@dataclass(frozen=True)
class FormViewsPass(ModulePass):
    """Replace the views of `prim` by `layout.view`, and fold chains of them.

    A view of a view is left only where no single layout can be proved, and costs a copy. Run
    `insert-checks` first: a folded view no longer has the rules of its steps.
    """

    name = "form-views"
    contract = Contract(TENSORS, leaves=Form.VIEWED, keeps_checks=True)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        apply_patterns(op, [fold_into_layout, start_layout])
