"""Which ops of a block share a kernel, and an order in which the groups can run.

Only a direct use by an elementwise op can lie inside a kernel. Any other use of a computation ends
one, and an op's *depth* is the most such ends on any path from it to the end of the block. Ops of
one depth that a direct use joins make a group, so each op runs as late as it can, and no group can
come to depend on itself. Like products of one operand are joined too, which then read it once.
"""

import heapq
from collections.abc import Container, Hashable, Iterator
from typing import TypeAlias

from xdsl.ir import Block, Operation

from rnnc.dialects import kernel, prim
from rnnc.dialects.elements import declared_shape
from rnnc.support.regions import read_by

Stored: TypeAlias = Container[Operation]
"""The ops whose results a schedule keeps out of their users' kernels."""


def _producers(op: Operation) -> Iterator[Operation]:
    """The ops of its block that `op` reads, also from inside its regions."""
    for value in read_by(op):
        if isinstance(value.owner, Operation) and value.owner.parent is op.parent:
            yield value.owner


def _fuses(producer: Operation, user: Operation, stored: Stored) -> bool:
    is_open = isinstance(producer, kernel.Fusable) and producer not in stored
    return is_open and isinstance(user, prim.ElementwiseOp)


def _depths(ops: list[Operation], stored: Stored) -> dict[Operation, int]:
    depths = dict.fromkeys(ops, 0)
    deepest = 0
    for op in reversed(ops):
        if isinstance(op, prim.CheckOp):
            depths[op] = deepest  # It guards all that follows.
        deepest = max(deepest, depths[op])
        for producer in _producers(op):
            ends = isinstance(producer, kernel.Fusable) and not _fuses(producer, op, stored)
            depths[producer] = max(depths[producer], depths[op] + ends)
    return depths


def _groups(ops: list[Operation], stored: Stored) -> dict[Operation, list[Operation]]:
    depths = _depths(ops, stored)
    groups = {op: [op] for op in ops}
    siblings: dict[Hashable, Operation] = {}
    for op in ops:
        partners = [p for p in _producers(op) if _fuses(p, op, stored) and depths[p] == depths[op]]
        if (
            isinstance(op, prim.ContractOp)
            and op not in stored
            and None not in declared_shape(op.rhs)
        ):
            partners.append(siblings.setdefault((op.lhs, op.equation, op.rhs.type, depths[op]), op))
        for partner in partners:
            small, large = sorted((groups[partner], groups[op]), key=len)
            if small is not large:
                large += small
                groups.update(dict.fromkeys(small, large))
    return groups


def ordered_groups(block: Block, stored: Stored) -> list[list[Operation]]:
    """The block's ops in groups, as near to their present order as their operands allow."""
    ops = list(block.ops)
    position = {op: index for index, op in enumerate(ops)}
    groups = _groups(ops, stored)
    for group in {id(group): group for group in groups.values()}.values():
        group.sort(key=position.__getitem__)

    # A group goes by the position of its last op.
    waiting = {position[group[-1]]: set[int]() for group in groups.values()}
    followers: dict[int, list[int]] = {index: [] for index in waiting}
    guard: list[Operation] = []
    for op in ops:
        index = position[groups[op][-1]]
        for needed in {position[groups[p][-1]] for p in (*_producers(op), *guard)} - {index}:
            if needed not in waiting[index]:
                waiting[index].add(needed)
                followers[needed].append(index)
        if isinstance(op, prim.CheckOp):
            guard = [op]

    ready = sorted(index for index, needs in waiting.items() if not needs)
    order: list[list[Operation]] = []
    while ready:
        index = heapq.heappop(ready)
        order.append(groups[ops[index]])
        for follower in followers[index]:
            waiting[follower].remove(index)
            if not waiting[follower]:
                heapq.heappush(ready, follower)
    return order
