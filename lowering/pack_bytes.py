"""Packs the operands of products of bytes four to a word, for the target's dot product.

A sum may be taken in any order, so word `j` holds entry `j` of each quarter of the summed axis.
Packing is then elementwise, in the kernel that computes the bytes, and shuffles no lanes.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, i8, i32
from xdsl.passes import ModulePass

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import element_type
from rnnc.dialects.module.target import target_of
from rnnc.dialects.symbolic import at_least
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.narrow.factors import factor_of
from rnnc.rewrites.narrow.products import Side, rewrite_each, sides, word_product
from rnnc.rewrites.narrow.windows import Windows
from rnnc.rewrites.views.push_slices import PushSlicesPass
from rnnc.targets import Target

_LEAST_REUSE = 4
"""A word that has a part in fewer sums is not worth packing."""


def _low_byte(x: Tensor) -> Tensor:
    return x.builder.elementwise(prim.AndOp, x, 255)


def _packed_product(op: prim.ContractOp, b: Builder, target: Target) -> Tensor | None:
    """x @ w -> words(x) @ words(w), of int8 in int32, where `w` is constant"""
    if element_type(op.result) != i32:
        return None
    narrow: list[Side] = []
    for side in sides(op, b):
        factor = factor_of(side.tensor)
        if factor is None or factor.stored.element != i8 or factor.zero_point or factor.scale:
            return None
        narrow.append(replace(side, tensor=factor.stored))
    x, w = sorted(narrow, key=lambda side: side.tensor.array is not None)
    weights = w.tensor.array
    if weights is None or not weights.size or not at_least(w.reuse(x), _LEAST_REUSE):
        return None
    kinds = [
        "dot.ui8",
        "dot.i8",
        "dot.magnitudes",
        *["dot.i8.symmetric"] * bool(weights.min() > -128),
    ]
    kind = next((x.kind for x in target.dot_products(target.lanes(4)) if x.kind in kinds), None)
    if kind is None or (axis := w.longest_summed) is None or weights.shape[axis] < 4:
        return None

    size, letter = weights.shape[axis], w.letters[axis]
    count = -(-size // 4)
    # If the size is no multiple of 4, the last quarters overlap those before, under zero weights.
    starts = [min(quarter * count, size - count) for quarter in range(4)]
    quarters = [weights.take(range(start, start + count), axis) for start in starts]
    for quarter, (start, values) in enumerate(zip(starts, quarters, strict=True)):
        np.moveaxis(values, axis, 0)[: quarter * count - start] = 0
    w_words = replace(w, tensor=b.constant(np.stack(quarters, -1).view(np.int32)[..., 0]))

    windows = Windows.of(x.tensor)
    if (along := windows.source_axis(x.letters.index(letter))) is None:
        x = x.with_rows_last(letter)
        windows, along = Windows(x.tensor, ()), x.letters.index(letter)
    parts = [windows.source.narrow(along, start, count).astype(i32) for start in starts]

    def words(of: Callable[[Tensor], Tensor]) -> Side:
        """Of unsigned bytes."""
        first, *others = map(of, parts)
        packed = sum((y * 256**n for n, y in enumerate(others, 1)), first)
        return replace(x, tensor=windows.again(packed))

    if kind == "dot.ui8":
        # x * w = (x + 128) * w - 128 * w
        sums = word_product(
            kind, [words(lambda y: _low_byte(b.elementwise(prim.XorOp, y, 128))), w_words]
        )
        return sums - w.totals(w.tensor, i32) * 128
    if kind == "dot.magnitudes":
        # For a negative x, x * w = |x| * ~w - |x| * ~0. The last term is the same for every w.
        split = [words(abs), words(lambda y: b.where(y < 0, b.constant(255, i32), 0))]
        rows = "".join(letter for letter in x.result if letter in x.letters)
        zeros = replace(x, tensor=b.full([1] * x.tensor.rank, 0, i32))
        excess = word_product("dot.flipped", [replace(y, result=rows) for y in (*split, zeros)])
        return word_product("dot.flipped", [*split, w_words]) - excess.transpose(
            *map(rows.find, x.result)
        )
    return word_product(kind, [words(_low_byte), w_words])


@dataclass(frozen=True)
class PackBytesPass(ModulePass):
    """Make each product of int8 with constant int8 one of words, if the target can sum those.

    Run `move-zero-points` first. Any other product of bytes widens them as it loads them.
    """

    name = "pack-bytes"
    contract = Contract(TENSORS, acts_on=(prim.ConvertOp,))

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        target = target_of(op)

        def pack(product: prim.ContractOp, b: Builder) -> Tensor | None:
            return _packed_product(product, b, target)

        if rewrite_each(op, pack):
            PushSlicesPass().apply(ctx, op)
