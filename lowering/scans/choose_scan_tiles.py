"""Decides how a scan is cut along its channels, and how many threads share the tiles."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects import prim
from rnnc.dialects.elements import dtype_of, element_type
from rnnc.dialects.module.target import target_of, threads_of
from rnnc.dialects.prim.reshaping import long_axes
from rnnc.dialects.schedule import PlacementAttr
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.shape_rules import static_shape
from rnnc.dialects.symbolic import at_least
from rnnc.lowering.scans.channels import Channels
from rnnc.lowering.scans.tile_scans import SCHEDULE, legal_roots
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.requests import requested
from rnnc.targets import Target

_LEAST_STEPS = 16
"""Fewer do not pay for moving the state into its tiles and back."""
_VECTORS = 4
"""So many independent chains hide the latency from one step to the next."""
_STEPS_AHEAD = 8
"""The rows of a tile lie a whole row of the tensor apart, too far for the hardware to follow."""


def _has_weights(channels: Channels) -> bool:
    """Whether a step multiplies by a fixed matrix, which every tile would have to read."""
    varying = channels.body.dependents(channels.body.block.args)
    return any(
        x not in varying and set(own) - set(other)
        for op in channels.body.ops
        if isinstance(op, prim.ContractOp)
        for x, own, other in zip(op.operands, op.labels[:2], op.labels[1::-1], strict=True)
    )


def _is_contiguous(channels: Channels, axis: int) -> bool:
    """Whether this channel comes last in the rows that a step reads and writes."""
    body, roots = channels.body, channels.roots([axis]) or ()
    given = (x for x in channels.needed(roots) or () if channels.operands(x) is None)
    rows = [x for x in given if x[0] in channels.rows]
    return all(
        own is None or own == long_axes(channels.shapes.shape(value))[-1]
        for value, (own,) in (*rows, *roots[len(body.states) :])
    )


def _independent(channels: Channels, candidates: Iterable[int]) -> list[int]:
    """Those of these axes of the state that can be cut together."""
    axes: list[int] = []
    for axis in candidates:
        axes += [axis] if channels.roots([*axes, axis]) else []
    return axes


def _random_tile(channels: Channels, random: Random) -> Sequence[int]:
    shape = channels.shape
    some = (axis for axis in range(len(shape)) if channels.is_plain() and random.random() < 0.8)
    axes = _independent(channels, some)
    static = [axis for axis in axes if isinstance(shape[axis], int) and shape[axis] != 0]
    widths = {random.choice(static): random.choice([1, 2, 3, 4, 16])} if static else {}
    return [widths.get(axis, int(axis in axes)) for axis in range(len(shape))]


def _tile(channels: Channels, target: Target) -> Sequence[int]:
    """Some vectors of the last channel that can have them, and one entry of each other."""
    shape, width = channels.shape, dtype_of(element_type(channels.main)).itemsize
    lanes = target.lanes(max(width, 4))
    is_short = at_least(_LEAST_STEPS - 1, channels.scan.step_count(channels.shapes))
    if lanes == 1 or is_short or not channels.is_plain() or _has_weights(channels):
        return ()
    axes = _independent(channels, range(len(shape)))
    rest = static_shape([n for axis, n in enumerate(shape) if axis not in axes])
    if not axes or rest is None:
        return ()
    tile = [int(axis in axes) for axis in range(len(shape))]
    for axis in reversed(axes):
        if (
            isinstance(size := shape[axis], int)
            and size >= lanes
            and _is_contiguous(channels, axis)
        ):
            fitting = target.l1_bytes // 2 // max(math.prod(rest) * width * lanes, 1)
            most = max(min(_VECTORS, fitting), 1) * lanes
            even = (n for n in range(most, most // 2, -lanes) if size % n == 0)
            tile[axis] = min(next(even, most), size)
            break
    # Steps on a few entries wait for each other, where those on all the channels would overlap.
    entries = max(tile) * math.prod(rest)
    return tile if entries >= _VECTORS // 2 * lanes or entries == math.prod(shape) else ()


@dataclass(frozen=True)
class ChooseScanTilesPass(ModulePass):
    """Give a `schedule` to each long scan whose channels do not mix, and change nothing else.

    The fields that a `schedule.value` op gives are checked and kept. With a `seed`, other scans get
    random legal tiles, to test that none changes a result.
    """

    name = "choose-scan-tiles"
    contract = Contract(TENSORS, keeps_checks=True)

    seed: int | None = None

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        shapes, most, random = ShapeAnalysis(), threads_of(op), Random(self.seed)
        tiles, threads, prefetch = (
            requested(op, field, prim.ScanOp) for field in ("tile", "threads", "prefetch")
        )
        for scan in op.walk():
            if not isinstance(scan, prim.ScanOp) or not scan.states or scan.is_in_tile():
                continue
            channels = Channels(scan, shapes)
            if scan in tiles:
                tile = tiles[scan]
            elif self.seed is not None:
                tile = _random_tile(channels, random)
            else:
                tile = _tile(channels, target_of(op))
            if any(tile):
                legal_roots(channels, tile)
                fields = {"tile": tile, "threads": min(threads.get(scan, most), most)}
                fields["prefetch"] = prefetch.get(scan, _STEPS_AHEAD)
                scan.attributes[SCHEDULE] = PlacementAttr.of(fields)
