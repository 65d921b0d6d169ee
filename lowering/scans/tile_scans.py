"""`tile-scans`: time is swapped with the channels that do not mix.

scan over t:                            scan over tiles of d, in parts:
    h[d, n] = f(h[d, n], x[t, d])  ->       scan over t:
    y[t, d] = sum(h[d, n])                      h[n, 64] = f(h[n, 64], x[t, 64]); ...

The tiles of all channels are the steps of one outer scan. A channel with tiles of one entry is no
axis inside it, and the one with wider tiles comes last, where vectors lie.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn, cast

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.module.convention import format_shape
from rnnc.dialects.prim.reshaping import long_axes
from rnnc.dialects.schedule import Fields, PlacementAttr
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.symbolic import Size, clamp, minimum, product
from rnnc.dialects.tensor_op import TensorOp
from rnnc.lowering.scans.channels import Channels, Cut, Piece, has_channels
from rnnc.lowering.schedule.split_kernels import GRAIN
from rnnc.rewrites.composites.functions import replace_results
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.loops.batching import Batch
from rnnc.rewrites.loops.loop_body import insert_copy
from rnnc.rewrites.patterns import apply_patterns
from rnnc.rewrites.views.rebuilding import rebuilt
from rnnc.rewrites.views.storage_order import transposed
from rnnc.support.errors import CompileError

SCHEDULE = "schedule"
"""The attribute of a scan that holds its `tile`, `threads` and `prefetch`."""


def legal_roots(channels: Channels, tile: Sequence[int]) -> list[Piece]:
    """The states and the output rows, as `tile` cuts them. Refuses one that is illegal."""

    def refuse(reason: str) -> NoReturn:
        state = format_shape(channels.shape)
        message = f"cannot give tile = {list(tile)} to a scan with the state {state}: {reason}"
        raise CompileError(message, channels.scan.location)

    if len(tile) != len(channels.shape):
        refuse("it needs one entry for each axis")
    wide = [size for size, n in zip(channels.shape, tile, strict=True) if n > 1]
    if len(wide) > 1 or not all(isinstance(size, int) and size > 0 for size in wide):
        refuse("only one entry may be more than 1, on an axis that is static and not empty")
    if not channels.is_plain():
        refuse("a step may only compute and view tensors")
    if (roots := channels.roots([axis for axis, n in enumerate(tile) if n])) is None:
        refuse("only channels that do not mix can be cut")
    return roots


def _with_time(cut: Cut) -> Cut:
    return tuple(None if axis is None else axis + 1 for axis in cut)


class _Tiles:
    """The tiles of one width: `counts` of them along each channel, the `wide` one from `start`."""

    def __init__(
        self, b: Builder, counts: Sequence[Size], wide: int | None, start: int = 0, width: int = 1
    ):
        self.b, self.counts, self.wide, self.start, self.width = b, counts, wide, start, width

    def vector_axis(self, cut: Cut) -> int | None:
        return None if self.wide is None else cut[self.wide]

    def order(self, rank: int, cut: Cut) -> list[int]:
        """The axes of a tensor that a tile of it has."""
        last = [] if (axis := self.vector_axis(cut)) is None else [axis]
        return [axis for axis in range(rank) if axis not in cut] + last

    def _arrangement(self, rank: int, cut: Cut) -> list[int]:
        """For a tensor whose vector axis is split in two: the channels, then the axes of a tile."""
        split = rank if (axis := self.vector_axis(cut)) is None else axis
        outer = [prim.NEW_AXIS if axis is None else axis + (axis > split) for axis in cut]
        return outer + [axis + (axis >= split) for axis in self.order(rank, cut)]

    def apart(self, x: Tensor, cut: Cut) -> Tensor:
        """A view with a row for each tile."""
        axes = self._arrangement(x.rank, cut)
        for channel, (axis, count) in enumerate(zip(cut, self.counts, strict=True)):
            # A size may be equal to the state's only by a check.
            start, width = (self.start, self.width) if channel == self.wide else (0, 1)
            x = x if axis is None else x.narrow(axis, start, count * width)
        if self.wide is not None and (axis := cut[self.wide]) is not None:
            x = x.unflatten(axis, self.counts[self.wide], self.width)
        x = x.transpose(*axes)
        row = x.shape[len(cut) :]
        return x.broadcast_to((*self.counts, *row)).reshape(product(self.counts), *row)

    def together(self, y: Tensor, rank: int, cut: Cut) -> Tensor:
        """The inverse of `apart`. Along a channel that `y` lacks, the first tile's is taken."""
        axes, y = self._arrangement(rank, cut), y.unflatten(0, *self.counts)
        for channel in (channel for channel, axis in enumerate(cut) if axis is None):
            y = y.narrow(channel, 0, 1)
        y = y.transpose(*(axes.index(axis) for axis in range(max(axes) + 1)))
        if (axis := self.vector_axis(cut)) is None:
            return y
        return y.reshape(*y.shape[:axis], y.shape[axis] * self.width, *y.shape[axis + 2 :])


class _Tiling:
    def __init__(self, channels: Channels, roots: list[Piece], tiles: _Tiles, fields: Fields):
        self.threads, self.prefetch = fields.get("threads", 1), fields.get("prefetch") or None
        self.channels, self.roots, self.tiles, self.b = channels, roots, tiles, tiles.b
        self.scan, self.body = channels.scan, channels.body
        self.pieces = channels.needed(roots) or []
        self.states = roots[: len(self.scan.states)]
        given = [x for x in self.pieces if x not in self.states and channels.operands(x) is None]
        self.rows = [x for x in given if x[0] in channels.rows]
        self.fixed = [x for x in given if x not in self.rows]

    def build(self, wanted: Sequence[int]) -> list[Tensor]:
        """These tiles' share of the scan's results at the positions `wanted`."""
        b, tiles, inputs = self.b, self.tiles, self.body.inputs(self.b)
        starts = zip(self.scan.states, self.states, strict=True)
        sources = {
            **{x: (b.tensor(start), x[1]) for start, x in starts},
            **{x: (self._all_steps(x[0], inputs), _with_time(x[1])) for x in self.rows},
            **{x: (self._before_scan(x), x[1]) for x in self.fixed},
        }
        cut = {x: tiles.apart(*source) for x, source in sources.items() if has_channels(x[1])}

        def one_tile(_: Tensors, rows: Tensors) -> tuple[Tensors, Tensors]:
            own = {x: whole for x, (whole, _) in sources.items()} | dict(
                zip(cut, rows, strict=True)
            )
            results = self._small_scan(own)
            return [], [results[position] for position in wanted]

        count, steps = product(tiles.counts), self.scan.step_count(b.shapes)
        work = steps * product(self.channels.shape) * len(self.body.ops)
        parts = 1 if self.threads == 1 else clamp(minimum(work // GRAIN, count), 1, self.threads)
        _, results = b.scan(one_tile, [], list(cut.values()), count, parts=[parts])
        return [
            tiles.together(y, len(b.shapes.shape(self.scan.results[i])), self.result_cut(i))
            for i, y in zip(wanted, results, strict=True)
        ]

    def result_cut(self, position: int) -> Cut:
        _, cut = self.roots[position]
        return cut if position < len(self.states) else _with_time(cut)

    def _all_steps(self, row: SSAValue, stacked: dict[SSAValue, Tensor]) -> Tensor:
        if row not in stacked:
            view = cast(prim.ViewOp, row.owner)
            steps = self._all_steps(view.input, stacked).shape[0]
            cast(Batch, Batch.of(view, stacked, steps, self.b)).build(stacked, self.b)
        return stacked[row]

    def _before_scan(self, piece: Piece) -> Tensor:
        value, _ = piece
        if not self.body.is_outside(value):
            (value,) = insert_copy(self.b, cast(Operation, value.owner), {}).results
        return self.b.tensor(value)

    def _is_reordered(self, piece: Piece) -> bool:
        axis = self.tiles.vector_axis(piece[1])
        return axis is not None and axis != long_axes(self.b.shapes.shape(piece[0]))[-1]

    def _small_scan(self, given: dict[Piece, Tensor]) -> Tensors:
        # A fixed tensor that vectors would gather is a state, and so is copied once for each tile.
        copied = list(filter(self._is_reordered, self.fixed))
        carried, count = [*self.states, *copied], len(self.states)
        cuts = (cut for _, cut in self.states)
        following = [*zip(self.body.next_states, cuts, strict=True), *copied]

        def step(states: Tensors, rows: Tensors) -> tuple[Tensors, Tensors]:
            known = given | dict(zip((*carried, *self.rows), (*states, *rows), strict=True))
            self._compute(known)
            return [self._read(x, known) for x in following], [
                self._read(x, known) for x in self.roots[count:]
            ]

        steps, reverse = self.scan.step_count(self.b.shapes), bool(self.scan.reverse.value.data)
        starts, inputs = [given[x] for x in carried], [given[x] for x in self.rows]
        last, outputs = self.b.scan(step, starts, inputs, steps, reverse, prefetch=self.prefetch)
        return [*last[:count], *outputs]

    def _read(self, piece: Piece, known: dict[Piece, Tensor]) -> Tensor:
        """Axes of size 1 that stand for a channel are dropped or moved as it is."""
        long, rank = self.channels.long(piece), len(self.b.shapes.shape(piece[0]))
        present = self.tiles.order(rank, long[1])
        return transposed(known[long], [*map(present.index, self.tiles.order(rank, piece[1]))])

    def _compute(self, known: dict[Piece, Tensor]) -> None:
        pending = [x for x in self.pieces if x not in known]
        while pending:
            if (piece := pending[-1]) in known:
                pending.pop()
                continue
            operands = self.channels.operands(piece) or []
            if missing := [x for x in map(self.channels.long, operands) if x not in known]:
                pending += missing
            else:
                known[piece] = self._computed(piece, operands, known)
        self.b.location = self.scan.location

    def _computed(self, piece: Piece, operands: list[Piece], known: dict[Piece, Tensor]) -> Tensor:
        (value, cut), tiles = piece, self.tiles
        op = cast(TensorOp, value.owner)
        axes = self.channels.axis_map(op)
        assert axes is not None
        *inputs, result = (
            [labels[axis] for axis in tiles.order(len(labels), own)]
            for labels, (_, own) in zip(axes.tensors, (*operands, piece), strict=True)
        )
        sizes = self.b.shapes.shape(value)
        order, last = tiles.order(len(sizes), cut), tiles.vector_axis(cut)
        shape = tuple(tiles.width if axis == last else sizes[axis] for axis in order)
        self.b.location = op.location
        tensors = [self._read(x, known) for x in operands]
        return rebuilt(op, axes.changed(inputs, [result]), tensors, shape)[0]


def _tile_scan(scan: prim.ScanOp, fields: Fields, b: Builder) -> None:
    channels, tile = Channels(scan, b.shapes), fields["tile"]
    roots = legal_roots(channels, tile)
    sizes = [size for size, n in zip(channels.shape, tile, strict=True) if n]
    runs = [_Tiles(b, sizes, None)]
    widths: list[int] = [n for n in tile if n]
    if (width := max(widths)) > 1:
        wide = widths.index(width)
        count, rest = divmod(cast(int, sizes[wide]), width)
        runs = [
            _Tiles(b, [*sizes[:wide], n, *sizes[wide + 1 :]], wide, start, entries)
            for n, start, entries in ((count, 0, width), (1, count * width, rest))
            if n and entries
        ]
    wanted = [i for i, result in enumerate(scan.results) if result.first_use is not None]
    tilings = [_Tiling(channels, roots, tiles, fields) for tiles in runs]
    results = [b.tensor(result).value for result in scan.results]
    for i, *shares in zip(wanted, *(x.build(wanted) for x in tilings), strict=True):
        axis = runs[0].vector_axis(tilings[0].result_cut(i))
        # Even one share goes into a concat, so that it is stored in the order that it had.
        shares = shares[:1] if axis is None else shares
        whole = b.op(prim.ConcatOp, shares, axis=axis or 0) if shares[0].rank else shares[0]
        results[i] = whole.value
    replace_results(scan, results, b)


@dataclass(frozen=True)
class TileScansPass(ModulePass):
    """Turn each scan that has a `schedule` into a small scan for each tile of its channels.

    The pass decides nothing. The tiles are the steps of an outer scan with `parts`. Run
    `insert-checks` or `simplify` first.
    """

    name = "tile-scans"
    contract = Contract(TENSORS, acts_on=(prim.ScanOp,))

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        shapes = ShapeAnalysis()
        scans = [x for x in op.walk() if isinstance(x, prim.ScanOp) and SCHEDULE in x.attributes]
        for scan in scans:
            schedule = scan.attributes[SCHEDULE]
            if not isinstance(schedule, PlacementAttr) or not scan.states:
                message = f"the {SCHEDULE} of a scan is a #{PlacementAttr.name}, and needs a state"
                raise CompileError(message, scan.location)
            if any(schedule.fields.get("tile", ())):
                b = Builder(InsertPoint.before(scan), shapes, scan.location)
                _tile_scan(scan, schedule.fields, b)
        if scans:
            apply_patterns(op, [])
