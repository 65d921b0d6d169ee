"""Turns each chain of transposes, slices, broadcasts, reshapes and windows into one layout."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder
from rnnc.dialects.layout import Layout, LayoutError
from rnnc.dialects.layout.ops import MapAttr, ViewOp
from rnnc.dialects.layout.views import view_through
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.symbolic import Size
from rnnc.rewrites.composites.functions import replace_results
from rnnc.rewrites.contract import TENSORS, Contract, Form
from rnnc.rewrites.patterns import erase_dead_ops


class _Placed(NamedTuple):
    """Where the elements of a view lie in `source`."""

    source: SSAValue
    layout: Layout
    offset: Size


def _placed(op: prim.ViewOp, inner: _Placed | None, shapes: ShapeAnalysis) -> _Placed:
    """view(layout.view(x, A)) -> layout.view(x, A o view), where that can be proved"""
    if inner is not None:
        with suppress(LayoutError):
            layout, further = view_through(op, inner.layout, shapes)
            return _Placed(inner.source, layout, inner.offset + further)
    if isinstance(op, ViewOp):
        return _Placed(op.input, *op.placement(shapes))
    return _Placed(op.input, *view_through(op, Layout.row_major(shapes.shape(op.input)), shapes))


def _form_views(root: Operation) -> None:
    shapes, places = ShapeAnalysis(), dict[SSAValue, _Placed]()
    views = [op for op in root.walk() if isinstance(op, prim.ViewOp)]
    views = [op for op in views if not isinstance(op, prim.CastOp) and not shapes.has_own_size(op)]
    for op in views:
        places[op.result] = _placed(op, places.get(op.input), shapes)
    # From the last, so that nothing is built for a view that is only a step to others.
    for op in reversed(views):
        source, layout, offset = places[op.result]
        if op.result.first_use is None:
            Rewriter.erase_op(op)
        elif source is not op.input or not isinstance(op, ViewOp):
            b = Builder(InsertPoint.before(op), shapes, op.location)
            view = b.op(ViewOp, source, layout=MapAttr(layout), offset=[offset])
            replace_results(op, [view.value], b)


@dataclass(frozen=True)
class FormViewsPass(ModulePass):
    """Replace the views of `prim` by `layout.view`, and fold chains of them.

    A view of a view is left only where no single layout can be proved, and costs a copy. Run
    `insert-checks` first: a folded view no longer has the rules of its steps.
    """

    name = "form-views"
    contract = Contract(TENSORS, leaves=Form.VIEWED, keeps_checks=True)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        _form_views(op)
        erase_dead_ops(op)
