"""What is known outside a branch or a function of the values that it yields."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from xdsl.dialects import func, scf
from xdsl.ir import Block, Operation, SSAValue

from rnnc.dialects.shape_rules import Inferred, ShapeError
from rnnc.dialects.symbolic import Size

if TYPE_CHECKING:
    from rnnc.dialects.shape_analysis import ShapeAnalysis


def branch_results(shapes: ShapeAnalysis, op: scf.IfOp) -> list[Inferred]:
    choices = zip(*_alternatives(shapes, op), strict=True)
    return [_seen_from_outside(shapes, op, values) for values in choices]


def call_results(shapes: ShapeAnalysis, callee: func.FuncOp) -> list[Inferred]:
    """`shapes` has been told the arguments."""
    return [_seen_from_outside(shapes, callee, [x]) for x in _yielded(shapes, callee.body.block)]


def _seen_from_outside(
    shapes: ShapeAnalysis, op: Operation, values: Sequence[SSAValue]
) -> Inferred:
    """What the alternatives `values`, from inside `op`, agree on."""

    def agreed(alternatives: Iterable[Iterable[Size | None]]) -> list[Size | None]:
        return [
            None if size is None or set(others) - {size} or shapes.is_local(size, op) else size
            for size, *others in zip(*alternatives, strict=True)
        ]

    facts = [shapes.fact(value) for value in values]
    shape = agreed(fact.shape for fact in facts)
    known = [fact.elements for fact in facts if fact.elements is not None]
    if len(known) < len(facts) or None in shape:
        return Inferred(facts[0].element, shape)
    elements = np.array(agreed(array.flat for array in known), object).reshape(known[0].shape)
    return Inferred(facts[0].element, shape, elements)


def _alternatives(shapes: ShapeAnalysis, op: scf.IfOp) -> list[Sequence[SSAValue]]:
    """What each branch yields, but for one that is not taken or that is sure to fail."""
    condition = shapes.elements(op.cond)
    taken = None if condition is None else condition.item()
    alternatives: list[Sequence[SSAValue]] = []
    errors: list[ShapeError] = []
    for region in [op.regions[1 - taken]] if isinstance(taken, int) else op.regions:
        try:
            alternatives.append(_yielded(shapes, region.block))
        except ShapeError as error:
            errors.append(error)
    if not alternatives:
        raise errors[0]
    return alternatives


def _yielded(shapes: ShapeAnalysis, block: Block) -> Sequence[SSAValue]:
    """What a block ends with, once the rules of its ops have found no contradiction."""
    for op in block.ops:
        shapes.requirements(op)
    return () if block.last_op is None else block.last_op.operands
