"""The elements of tensors that are too long to be followed, worked out when read as sizes."""

import math
from dataclasses import dataclass, replace

import numpy as np
from xdsl.dialects.builtin import i32
from xdsl.ir import SSAValue

from rnnc.dialects.elements import is_float
from rnnc.dialects.shape_analysis.wrapping import as_element
from rnnc.dialects.shape_rules import MAX_ITEMS, Fact, Shape, ShapeContext, static_shape
from rnnc.dialects.tensor_op import TensorOp

_MAX_DEPTH = 8
"""Of the ops through which a long list is followed."""


@dataclass
class LongLists(ShapeContext):
    """Knows what `shapes` does, and the elements of long tensors too."""

    shapes: ShapeContext
    depth: int = 0

    def fact(self, value: SSAValue) -> Fact:
        fact, owner = self.shapes.fact(value), value.owner
        if fact.elements is not None or is_float(fact.element) or self.depth == _MAX_DEPTH:
            return fact
        shape = static_shape(fact.shape)
        if shape is None or not 0 < math.prod(shape) <= MAX_ITEMS:
            return fact
        if not isinstance(owner, TensorOp) or len(owner.results) > 1:
            return fact
        known = owner.known_elements(LongLists(self.shapes, self.depth + 1))
        if known is None:
            return fact
        # Nothing here can be checked at run time, as int32 arithmetic on sizes would have to be.
        fitting = (as_element(size, fact.element) for size in known.flat)
        sizes = [s if isinstance(s, int) or fact.element != i32 else None for s in fitting]
        return replace(fact, elements=np.array(sizes, object).reshape(shape))

    def shape(self, value: SSAValue) -> Shape:
        return self.shapes.shape(value)

    def items(self, value: SSAValue) -> Shape:
        return self.shapes.items(value)
