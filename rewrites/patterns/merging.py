"""Common subexpression elimination on tensors.

xDSL's `cse` leaves regions out of its hash, so it compares each pair of branches on one condition.
"""

from collections import ChainMap
from typing import TypeAlias

from xdsl.ir import Block, Operation, SSAValue
from xdsl.rewriter import Rewriter
from xdsl.traits import IsolatedFromAbove, IsTerminator, is_side_effect_free
from xdsl.transforms.common_subexpression_elimination import OperationInfo

from rnnc.support.regions import blocks_of, read_by

_Known: TypeAlias = ChainMap[tuple[OperationInfo, tuple[SSAValue, ...]], Operation]


def merge_equal_ops(root: Operation) -> bool:
    """Replace each op without effects by an equal one that dominates it. True if any was."""
    return _merge_inside(root, ChainMap())


def _merge_inside(op: Operation, known: _Known) -> bool:
    outer: _Known = ChainMap() if op.regions and op.has_trait(IsolatedFromAbove) else known
    return sum(_merge_block(block, outer.new_child()) for block in blocks_of(op)) > 0


def _merge_block(block: Block, known: _Known) -> bool:
    merged = False
    for op in block.ops:
        merged |= _merge_inside(op, known)
        if op.has_trait(IsTerminator) or not is_side_effect_free(op):
            continue
        first = known.setdefault((OperationInfo(op), tuple(read_by(op))), op)
        if first is not op:
            for old, new in zip(op.results, first.results, strict=True):
                old.replace_all_uses_with(new)
            Rewriter.erase_op(op)
            merged = True
    return merged
