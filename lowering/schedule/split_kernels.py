"""Shares the tiles of a kernel among threads."""

from collections.abc import Callable, Sequence

from rnnc.dialects.schedule import Schedule
from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.symbolic import Size, clamp, product
from rnnc.lowering.emitter.sizes import Sizes
from rnnc.lowering.launch import Launch

GRAIN = 1 << 16
"""The operations for which it pays to wake a thread."""

_HANDOVER = 16
"""The operations that it costs to read an element that another core wrote."""


def steps_of(shape: Shape, reduced: Sequence[Shape]) -> Size:
    """The steps of all terms at all points. `reduced` has the further axes of each term."""
    return product(shape) * (sum(map(product, reduced)) or 1)


def shared_operations(shape: Shape, reduced: Sequence[Shape], body_ops: int) -> Size:
    """Those that sharing a kernel could save."""
    return product(shape) * (sum(map(product, reduced)) + body_ops - _HANDOVER)


def share_among(threads: int) -> Callable[[Launch, Schedule, Sizes], Launch]:
    """With dynamic sizes and a grain, the number of parts is decided at run time."""

    def share(launch: Launch, schedule: Schedule, sizes: Sizes) -> Launch:
        parts: Size = min(schedule.threads, threads)
        if parts != 1 and schedule.grain:
            reduced = list(map(launch.reduced, launch.terms))
            operations = shared_operations(launch.shape, reduced, len(launch.body.block.ops))
            parts = clamp(operations // schedule.grain, 1, parts)
        if parts == 1 or schedule.split_loop >= len(launch.shape):
            return launch
        return launch.with_tiling(split_axis=schedule.split_loop, parts=parts)

    return share
