"""What shape rules have said, kept from one analysis to the next.

A rule is a function of its op's properties and of the facts of its operands, and those are the key
to its outcome. So nothing here can be out of date, whoever rewrites the program, and however.
Equal types, properties and facts are mostly one object, so that a key is made of identities.
"""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from xdsl.dialects.builtin import IndexType, i1
from xdsl.ir import Attribute, Operation

from rnnc.dialects import prim
from rnnc.dialects.elements import as_tensor_type, is_float, shape_of
from rnnc.dialects.shape_rules import (
    TRACKED_ELEMENTS,
    Fact,
    Requirement,
    Shape,
    is_small,
    size_problem,
    static_shape,
)
from rnnc.dialects.tensor_op import TensorOp
from rnnc.support.arrays import Array
from rnnc.support.caching import cached_by_identity
from rnnc.support.symbols import references

_KEPT = 1 << 16


class Outcome(NamedTuple):
    """What the rule of an op gave."""

    types: tuple[Attribute, ...]
    """Of the results, by the rule alone."""
    facts: Sequence[Fact]
    requirements: Sequence[Requirement]


# Each entry also holds the objects whose identities are its key, so that no other can have them.
_outcomes: dict[Hashable, tuple[Outcome, object]] = {}


def key_of(op: Operation, operands: Sequence[Fact], analysis: type) -> Hashable:
    return (analysis, type(op), *op.properties, *map(id, op.properties.values()), *operands)


def recall(key: Hashable) -> Outcome | None:
    entry = _outcomes.get(key)
    return None if entry is None else entry[0]


def remember(key: Hashable, op: Operation, outcome: Outcome) -> None:
    """Keep `outcome`, unless the rule may have read more than the key, or the op holds weights."""
    if not isinstance(op, TensorOp) or op.regions or op.attributes or references(op):
        return
    if isinstance(op, prim.ConstantOp) and len(op.value.data.data) > 8 * TRACKED_ELEMENTS:
        return
    if all(as_tensor_type(t) or t in (IndexType(), i1) for t in op.operand_types):
        if len(_outcomes) >= _KEPT:
            _outcomes.clear()
        _outcomes[key] = outcome, tuple(op.properties.values())


@cached_by_identity
def static_fact(type: Attribute) -> Fact | None:
    """The fact of every value of this type, if the type says all that an analysis could."""
    tensor, shape = as_tensor_type(type), static_shape(shape_of(type))
    if tensor is None or shape is None or size_problem(shape) is not None:
        return None
    is_tracked = not is_float(tensor.element_type) and is_small(shape)
    return None if is_tracked else shared_fact(tensor.element_type, shape, None)


def shared_fact(element: Attribute, shape: Shape, elements: Array | None) -> Fact:
    return _shared_fact(element, shape, None if elements is None else tuple(elements.flat))


@lru_cache(maxsize=_KEPT)
def _shared_fact(element: Attribute, shape: Shape, flat: tuple[object, ...] | None) -> Fact:
    if flat is None:
        return Fact(element, shape)
    elements = np.array(flat, object).reshape(static_shape(shape) or ())
    elements.flags.writeable = False
    return Fact(element, shape, elements)
