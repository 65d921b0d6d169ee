"""The rules that keep a schedule from changing more of a result than the order of its sums.

The points of a kernel do not depend on each other, so any order that visits each once is legal.
"""

import math
from collections.abc import Sequence

from rnnc.dialects import kernel as kernel_dialect
from rnnc.dialects.module.convention import format_shape
from rnnc.dialects.schedule import ALTERNATE, FORWARD, REDUCTION, Fields, Schedule
from rnnc.dialects.shape_rules import Shape
from rnnc.lowering.schedule.facts import KernelFacts
from rnnc.support.errors import CompileError

MOST_POINTS, MOST_STEPS = 256, 1024
"""Each is emitted as code of its own."""


def _expect(holds: object, reason: str) -> None:
    if not holds:
        raise CompileError(reason)


def check_fields(kernel: KernelFacts, fields: Fields) -> None:
    """The rules between the kernel and each single field that is given."""
    rank, sizes = len(kernel.shape), format_shape(kernel.shape)
    for name in ("blocks", "tile"):
        found = list(fields.get(name, kernel.shape))
        _expect(len(found) == rank, f"{name} = {found} needs one entry for each axis of {sizes}")
    axis = fields.get("vector_axis", REDUCTION)
    _expect(axis == REDUCTION or axis < rank, f"vector_axis = {axis} is no axis of {sizes}")
    order = list(fields.get("order", range(rank)))
    _expect(set(order) == set(range(rank)), f"order = {order} must name every axis of {sizes}")
    for axis, (size, block) in enumerate(zip(kernel.shape, fields.get("blocks", ()), strict=False)):
        if block and not isinstance(size, int):
            raise CompileError(f"axis {axis} is dynamic, and cannot be cut into blocks")
        if block and isinstance(size, int) and size % block:
            below = next(n for n in range(min(block, size, 1 << 16), 0, -1) if size % n == 0)
            raise CompileError(f"a block of {block} does not divide {size}, as {below} would")
    if "groups" in fields:
        check_groups([(term.kind, term.reduced) for term in kernel.terms], fields["groups"])
    sweep = fields.get("sweep", FORWARD)
    _expect(
        sweep != ALTERNATE or kernel.is_in_loop, "only a kernel in a counted loop can alternate"
    )
    has_loop = rank or (sweep == FORWARD and fields.get("threads", 1) == 1)
    _expect(has_loop, "the kernel has one point, and so no loop to reverse or to share")


def check_groups(terms: Sequence[tuple[str, Shape]], groups: Sequence[Sequence[int]]) -> None:
    """`terms` has the kind of each, and the sizes that it reduces."""
    reducing = [index for index, (kind, _) in enumerate(terms) if kind != kernel_dialect.ELEMENT]
    _expect(
        all(groups) and sorted(index for group in groups for index in group) == reducing,
        f"groups must name each term that reduces once, and those are {reducing}",
    )
    for first, *others in groups:
        for other in others:
            a, b = (f"a {terms[i][0]} over {format_shape(terms[i][1])}" for i in (first, other))
            message = f"terms {first} and {other} cannot share a loop: one is {a}, the other {b}"
            _expect(terms[first] == terms[other], message)


def check_splits(schedule: Schedule) -> None:
    for name, splits in (("splits", schedule.splits), ("edge_splits", schedule.edge_splits)):
        message = f"{name} = {list(splits)} needs one entry for each of the groups"
        _expect(len(splits) == len(schedule.groups), f"{message}: {len(schedule.groups)} in all")


def check_schedule(kernel: KernelFacts, schedule: Schedule) -> None:
    check_fields(kernel, schedule.fields())
    check_splits(schedule)
    order, tile, axis = list(schedule.order), list(schedule.tile), schedule.axis
    _expect(
        axis is None or tile[axis] % schedule.lanes == 0,
        f"tile = {tile} must be a multiple of lanes = {schedule.lanes} at vector_axis = {axis}",
    )
    _expect(
        all(order.count(a) == (2 if block else 1) for a, block in enumerate(schedule.blocks)),
        f"order = {order} must name an axis twice if it has blocks, and else once, "
        f"but blocks = {list(schedule.blocks)}",
    )
    _expect(
        schedule.split_loop < max(len(order), 1),
        f"split_loop = {schedule.split_loop} is no position in order = {order}",
    )
    points = math.prod(schedule.counts)
    _expect(
        points <= MOST_POINTS,
        f"tile = {tile} has {points} vectors, and the most is {MOST_POINTS}",
    )
    steps = points * max(schedule.splits, default=0) * schedule.unroll
    _expect(
        steps <= MOST_STEPS,
        f"the tile's vectors times splits times unroll make {steps}, and the most is {MOST_STEPS}",
    )
