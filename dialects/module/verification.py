"""Verification of a whole module, with errors that name a place and not the module.

`Operation.verify` prints the module into each failure and does not check dominance, so this goes
op by op: operands, structure, then the op's own `verify_`.
"""

from xdsl.dialects.builtin import ModuleOp, UnknownLoc
from xdsl.ir import Block, ErasedSSAValue, Operation, Region, SSAValue
from xdsl.ir.post_order import PostOrderIterator
from xdsl.traits import IsolatedFromAbove, IsTerminator, NoTerminator
from xdsl.utils.exceptions import VerifyException

from rnnc.support.errors import CompileError

_LONGEST_MESSAGE = 400


def verify_module(module: ModuleOp) -> None:
    """Raise a `CompileError` at the first op that is not valid."""
    _verify(module, set())


def _error(op: Operation, message: str) -> CompileError:
    place: Operation | None = op
    while place is not None and isinstance(place.location, UnknownLoc):
        place = place.parent_op()
    # Some of xDSL's messages quote whole attributes, weights included.
    if len(message) > _LONGEST_MESSAGE:
        message = message[:_LONGEST_MESSAGE] + "..."
    return CompileError(f"{op.name}: {message}", None if place is None else place.location)


def _verify(op: Operation, visible: set[SSAValue]) -> None:
    """`visible` holds the values that dominate `op`, and is left as it was."""
    for position, operand in enumerate(op.operands):
        if operand not in visible:
            erased = isinstance(operand, ErasedSSAValue)
            problem = "was erased" if erased else "does not dominate this use"
            raise _error(op, f"operand {position} {problem}")
    if op.successors:
        _verify_successors(op)
    for region in op.regions:
        _verify_terminators(op, region)
        _verify_region(region, set() if _is_isolated(op) else visible)
    try:
        op.verify_()
    except VerifyException as error:
        raise _error(op, str(error)) from None


def _is_isolated(op: Operation) -> bool:
    return op.has_trait(IsolatedFromAbove, value_if_unregistered=False)


def _verify_successors(op: Operation) -> None:
    if op.next_op is not None:
        raise _error(op, "an op with successors must end its block")
    if any(successor.parent is not op.parent_region() for successor in op.successors):
        raise _error(op, "branches to a block of another region")


def _verify_terminators(op: Operation, region: Region) -> None:
    if region.first_block is region.last_block and op.has_trait(NoTerminator):
        return
    for block in region.blocks:
        if block.last_op is None:
            raise _error(op, "a block is empty, but needs a terminator")
        if not block.last_op.has_trait(IsTerminator):
            raise _error(block.last_op, "ends a block, but is not a terminator")


def _verify_region(region: Region, visible: set[SSAValue]) -> None:
    if (entry := region.first_block) is None:
        return
    dominated = _dominator_tree(entry)
    pending = [(entry, True)]
    while pending:
        block, entering = pending.pop()
        if entering:
            _verify_block(block, visible)
            pending.append((block, False))
            pending += ((child, True) for child in reversed(dominated[block]))
        else:
            visible.difference_update(_defined_in(block))

    # Every block dominates one that cannot be reached.
    if unreachable := [block for block in region.blocks if block not in dominated]:
        everything = visible.union(*map(_defined_in, region.blocks))
        for block in unreachable:
            _verify_block(block, everything)


def _verify_block(block: Block, visible: set[SSAValue]) -> None:
    visible.update(block.args)
    for op in block.ops:
        _verify(op, visible)
        visible.update(op.results)


def _defined_in(block: Block) -> list[SSAValue]:
    return [*block.args, *(result for op in block.ops for result in op.results)]


def _dominator_tree(entry: Block) -> dict[Block, list[Block]]:
    """The blocks that each reachable block immediately dominates.

    This is the iteration of Cooper, Harvey and Kennedy; xDSL's `DominanceInfo` is quadratic.
    """
    if entry.next_block is None:
        return {entry: []}
    blocks = list(dict.fromkeys(reversed(list(PostOrderIterator(entry)))))
    numbers = {block: number for number, block in enumerate(blocks)}
    predecessors = [[numbers[p] for p in block.predecessors() if p in numbers] for block in blocks]
    parents = {0: 0}
    changed = True
    while changed:
        changed = False
        for number in range(1, len(blocks)):
            common, *others = (p for p in predecessors[number] if p in parents)
            for other in others:
                while other != common:
                    other, common = parents[max(other, common)], min(other, common)
            changed |= parents.get(number) != common
            parents[number] = common
    tree: dict[Block, list[Block]] = {block: [] for block in blocks}
    for number in range(1, len(blocks)):
        tree[blocks[parents[number]]].append(blocks[number])
    return tree
