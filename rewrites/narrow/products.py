"""A product as its two sides, and the driver that the passes on narrow products share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute
from xdsl.rewriter import InsertPoint

from rnnc.dialects import kernel, prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import dtype_of
from rnnc.dialects.symbolic import Size, product
from rnnc.rewrites.folding import Folder, FoldingBuilder
from rnnc.rewrites.patterns import Rule, apply_patterns, erase_dead_ops
from rnnc.rewrites.simplify.simplify import SimplifyPass
from rnnc.support.registry import annotated_ops


@dataclass(frozen=True)
class Side:
    """An operand of a `prim.contract`, with its letters and those of the result."""

    tensor: Tensor
    letters: str
    result: str

    @property
    def summed(self) -> list[int]:
        """The axes that the product reduces."""
        return [axis for axis, letter in enumerate(self.letters) if letter not in self.result]

    @property
    def depth(self) -> Size:
        """How many terms each sum has."""
        return product(self.tensor.shape[axis] for axis in self.summed)

    @property
    def longest_summed(self) -> int | None:
        """Of a constant."""
        return max(self.summed, key=lambda axis: cast(int, self.tensor.shape[axis]), default=None)

    def with_rows_last(self, letter: str) -> "Side":
        """In an order in which to store what is computed of it, so that its last axis is long.

        The last axis of a window is its few taps. Those go first, unless `letter` is the last.
        """
        if self.letters[-1] == letter:
            return self
        order = sorted(range(len(self.letters)), key=lambda axis: axis not in self.summed)
        letters = "".join(self.letters[axis] for axis in order)
        return replace(self, tensor=self.tensor.transpose(*order), letters=letters)

    def reuse(self, other: "Side") -> Size:
        """In how many sums each element of `other` has a part."""
        sizes = zip(self.letters, self.tensor.shape, strict=True)
        return product(size for letter, size in sizes if letter not in other.letters)

    def in_result(self, small: Tensor) -> Tensor:
        """`small`, which has this side's axes and size 1 along the summed, with the result's."""
        return small.transpose(*map(self.letters.find, self.result))

    def totals(self, x: Tensor, element: Attribute) -> Tensor:
        """The sums of `x`, which has this side's axes, along the summed ones: in the result's."""
        if x.array is None:
            return self.in_result(x.astype(element).reduce("sum", self.summed, keep=True))
        sums = np.sum(x.array, tuple(self.summed), dtype_of(element), keepdims=True)
        return self.in_result(x.builder.constant(sums))


def sides(op: prim.ContractOp, b: Builder) -> list[Side]:
    *letters, result = op.labels
    return [Side(b.tensor(x), own, result) for x, own in zip(op.operands, letters, strict=True)]


def word_product(kind: str, operands: Sequence[Side]) -> Tensor:
    """A `kernel.product` of operands whose letters are as in a contraction. Size 1 broadcasts."""
    result = operands[0].result
    letters = "".join(dict.fromkeys(result + operands[-1].letters))
    b = operands[0].tensor.builder
    views = b.align(*(x.tensor.transpose(*map(x.letters.find, letters)) for x in operands))
    return b.op(kernel.ProductOp, views, kind=kind, rank=len(result))


def rewrite_each(module: ModuleOp, *rewrites: Callable[[Any, Builder], Tensor | None]) -> bool:
    """Apply rules once to each op, folding what they build, and simplify if any matched."""
    folder, matched = Folder(module), list[Tensor]()

    def folding(rewrite: Callable[[Any, Builder], Tensor | None]) -> Rule[Any]:
        def apply(op: Any, b: Builder) -> Tensor | None:
            y = rewrite(op, FoldingBuilder(InsertPoint.before(op), b.shapes, b.location, folder))
            matched.extend([] if y is None else [y])
            return y

        return Rule(annotated_ops(rewrite), apply)

    apply_patterns(module, [*map(folding, rewrites)], once=True)
    # A widening that was built in a loop must not be merged with the dead one in front of it.
    erase_dead_ops(module)
    if matched:
        SimplifyPass().apply(Context(), module)
    return bool(matched)
