"""Moves zero points out of products, which leaves their operands as they are stored."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import element_type, is_float
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.narrow.move_scales import uniform_factor
from rnnc.rewrites.narrow.products import rewrite_each, sides


def out_of_product(op: prim.ContractOp, b: Builder) -> Tensor | None:
    """(x - a) @ (w - c) -> x @ w - a * (sum(w) - c * n) - c * sum(x), for sums of n terms"""
    element, both = element_type(op.result), sides(op, b)
    found = [x if x is not None and x.scale is None else None for x in map(uniform_factor, both)]
    if is_float(element):
        found = [x if x is not None and x.stored.array is not None else None for x in found]
    if not any(found):
        return None
    x, w = (side.tensor if f is None else f.stored for f, side in zip(found, both, strict=True))
    a, c = (
        f and f.zero_point and side.in_result(f.zero_point.astype(element))
        for f, side in zip(found, both, strict=True)
    )
    y = b.contract(op.equation.data, x.astype(element), w.astype(element))
    if a is not None:
        totals = both[1].totals(w, element)
        y -= a * (totals if c is None else totals - c * both[1].depth)
    return y if c is None else y - c * both[0].totals(x, element)


@dataclass(frozen=True)
class MoveZeroPointsPass(ModulePass):
    """Subtract the zero points of a product's bytes from its sums. Run `move-scales` first.

    Unsigned bytes become signed ones, with a zero point that is 128 less. A sum of floats that was
    infinite may become NaN.
    """

    name = "move-zero-points"
    contract = Contract(TENSORS, acts_on=(prim.ConvertOp,))

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        rewrite_each(op, out_of_product)
