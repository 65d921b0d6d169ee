"""Moves scales out of products, so that these read narrow numbers and scale each sum once."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, i8, i32
from xdsl.passes import ModulePass

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import element_type, is_float
from rnnc.dialects.symbolic import at_least
from rnnc.rewrites.contract import TENSORS, Contract, Form
from rnnc.rewrites.narrow.factors import Factor, factor_of
from rnnc.rewrites.narrow.products import Side, rewrite_each, sides

LONGEST_SUM = 2**31 // 255**2
"""Of products of two differences of bytes, so many always fit in 32 bits."""


def uniform_factor(side: Side) -> Factor | None:
    """The narrow numbers behind an operand, if each sum meets one scale and one zero point."""
    factor = factor_of(side.tensor)
    return None if factor is None or factor.varies_along(side.summed) else factor


def out_of_product(op: prim.ContractOp, b: Builder) -> Tensor | None:
    """(x * s) @ (w * t) -> (x @ w) * t * s, where `w` is narrow. Two bytes are summed in int32."""
    element, both = element_type(op.result), sides(op, b)
    if not is_float(element):
        return None
    factors = list(map(uniform_factor, both))
    are_bytes = all(factor is not None and factor.stored.element == i8 for factor in factors)
    accumulator = i32 if are_bytes and at_least(LONGEST_SUM, both[0].depth) else element
    if accumulator == element:
        # What is computed in each call might as well be scaled there.
        factors = [x if x is not None and x.stored.array is not None else None for x in factors]
    if not any(factors):
        return None
    pairs = list(zip(factors, both, strict=True))
    operands = (side.tensor if x is None else x.centred(accumulator) for x, side in pairs)
    y = b.contract(op.equation.data, *operands).astype(element)
    for factor, side in reversed(pairs):
        if factor is not None and factor.scale is not None:
            y *= side.in_result(factor.scale)
    return y


def after_lookup(op: prim.GatherOp, b: Builder) -> Tensor | None:
    """(table * s)[i] -> table[i] * s[i], where the table is narrow and constant"""
    table = factor_of(b.tensor(op.input))
    if table is None or table.stored.array is None:
        return None
    rows = factor_of(b.tensor(op.result))
    return rows and rows.restored(element_type(op.result))


@dataclass(frozen=True)
class MoveScalesPass(ModulePass):
    """Apply the scales of narrow numbers after the product or the lookup that reads them.

    It sees through views and padding, and so through a convolution. A product of two quantized
    operands becomes one of integers.
    """

    name = "move-scales"
    contract = Contract(TENSORS, leaves=Form.NARROWED, acts_on=(prim.ConvertOp,))

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        rewrite_each(op, after_lookup, out_of_product)
