"""What lies inside an op's regions, what they read, and what lies around it."""

from collections.abc import Iterator

from xdsl.dialects import func
from xdsl.ir import Block, BlockArgument, Operation, OpResult, SSAValue
from xdsl.ir.post_order import PostOrderIterator


def blocks_of(op: Operation) -> Iterator[Block]:
    """The blocks of the op's own regions, without those nested in them."""
    return (block for region in op.regions for block in region.blocks)


def defined_by(op: Operation) -> Iterator[OpResult | BlockArgument]:
    """The op's results, then the arguments of its blocks."""
    yield from op.results
    for block in blocks_of(op):
        yield from block.args


def read_by(op: Operation) -> Iterator[SSAValue]:
    """The op's operands, then the values from outside that its regions use, once for each use."""
    yield from op.operands
    for region in op.regions:
        for inner in region.walk():
            yield from (value for value in inner.operands if not op.is_ancestor(value.owner))


def function_around(op: Operation) -> func.FuncOp | None:
    parent = op.parent_op()
    while parent is not None and not isinstance(parent, func.FuncOp):
        parent = parent.parent_op()
    return parent


def dominators_first(entry: Block) -> list[Block]:
    """The blocks that `entry` reaches, each after those that dominate it."""
    return list(dict.fromkeys(reversed(list(PostOrderIterator(entry)))))
