"""The tracks of a block's values, and what the rules for its ops make new ones with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeAlias, cast

from xdsl.ir import Block, Operation, OpResult, SSAValue

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor, Tensors
from rnnc.dialects.shape_rules import Requirement, Shape
from rnnc.dialects.size_syntax import HoldsSizes
from rnnc.dialects.symbolic import Expr, Size, exact_quotient, symbols_in
from rnnc.dialects.tensor_op import TensorOp
from rnnc.rewrites.streaming.clock import Check, Clock, coefficient
from rnnc.rewrites.streaming.step import Step
from rnnc.rewrites.streaming.track import KeptTrack, Latch, Time, Track
from rnnc.rewrites.views.rebuilding import with_operands
from rnnc.support.errors import CompileError
from rnnc.support.regions import read_by

Compute: TypeAlias = Callable[[int, int], Tensors]
"""Builds an op's results for the frames `(start, count)`, as `Track.read` counts them."""


class Refusal(Exception):
    """Why a rule cannot stream its op. The op may still be streamed in parts."""


class Tracker:
    """A value has a track, or a reason why it cannot, or is the same for any sequence."""

    def __init__(self, clock: Clock, step: Step, is_in_loop: bool = False):
        self.clock, self.step, self.b, self.is_in_loop = clock, step, step.b, is_in_loop
        self.tracks: dict[SSAValue, Track | Latch | CompileError] = {}
        self.checks: list[Check] = []
        """What the whole model requires of its lengths."""
        self.last_states: set[SSAValue] = set()
        self.wholes: dict[Operation, str] = {}
        """For an op that is a part of another, the name by which the user knows that one."""
        self.copies: dict[SSAValue, SSAValue] = {}
        """In the body of a loop, what the new body has for the values without a track."""

    def error(self, op: Operation, reason: str) -> CompileError:
        name = self.wholes.get(op, op.name)
        return CompileError(f"{name} cannot be streamed: {reason}", op.location)

    def inherit(self, values: Sequence[SSAValue]) -> None:
        """Raise the first reason for which one of `values` cannot be streamed."""
        for value in values:
            if isinstance(error := self.tracks.get(value), CompileError):
                raise error

    def track(self, value: SSAValue) -> Track | None:
        """None for a value with no time axis. Raises the reason if it cannot be streamed."""
        self.inherit([value])
        return track if isinstance(track := self.tracks.get(value), Track) else None

    def reads_time(self, op: Operation) -> bool:
        """Whether `op` reads frames, or a size that may depend on their number."""
        if isinstance(op, prim.DimOp) and isinstance(op.input.owner, Block):
            track = self.tracks.get(op.input)
            if isinstance(track, KeptTrack):
                return op.axis.value.data == track.time.axis
        return any(
            x in self.tracks
            or (isinstance(x.owner, prim.DimOp | prim.ItemOp) and self.reads_time(x.owner))
            for x in read_by(op)
        )

    def tensor(self, value: SSAValue) -> Tensor:
        """What the step has for a value without a time axis."""
        if isinstance(latch := self.tracks.get(value), Latch):
            return latch.read()
        return self.b.tensor(self.copies.get(value, value))

    # Sizes

    def fixed(self, size: Size, what: str = "one of its sizes") -> Size:
        """`size`, which must not depend on the length."""
        if (fixed := self.clock.fixed(size)) is None:
            raise Refusal(f"{what} depends on the length of the whole sequence")
        if len(self.clock.inputs_of(size)) > 1:
            self.require_equal(size, fixed)
        return self._known(fixed)

    def number(self, size: Size, what: str) -> int:
        if len(values := self.clock.values(size)) == 1:
            return values.pop()
        if not isinstance(number := self.fixed(size, what), int):
            raise Refusal(f"{what} is not known when compiling")
        return number

    def check(self, needed: Requirement) -> None:
        for size in (*needed.margins, *needed.details):
            self._known(self.clock.when_long(size))
        location = self.b.location
        self.checks.append(Check(needed.margins, needed.message, needed.details, location=location))

    def require_equal(self, found: Size, expected: Size) -> None:
        if found != expected:
            message = "the lengths of the inputs do not agree: they give the sizes {} and {}"
            margins = found - expected, expected - found
            self.checks.append(Check(margins, message, (found, expected), location=self.b.location))

    def _known(self, size: Size) -> Size:
        for name in symbols_in(size):
            origin = self.b.shapes.origins.get(name)
            if origin and origin.value in self.tracks and isinstance(origin.value.owner, Operation):
                self.inherit([origin.value])
                raise Refusal("one of its sizes is computed from the frames, or from their number")
        return size

    def growing_axes(self, value: SSAValue) -> list[int]:
        shape = self.b.shapes.shape(value)
        return [axis for axis, size in enumerate(shape) if self.clock.fixed(size) is None]

    def time(self, value: SSAValue, axis: int, outer: Size = 1) -> Time:
        """Time in `value`, which the op's rule has followed to `axis`."""
        shape = self.b.shapes.shape(value)
        if len(self.growing_axes(value)) > 1:
            raise Refusal("it relates every frame to every other, on two axes that both grow")
        slope, start = map(self._known, self.clock.growth(shape[axis]))
        rate = coefficient(each := exact_quotient(slope, outer) or 0)
        if slope == 0 or coefficient(slope) < 0:
            raise Refusal(
                "its result does not grow with the sequence: it takes only some of the frames, "
                "or was exported for one length"
            )
        inner = exact_quotient(each, rate) or 0
        if not isinstance(first := exact_quotient(start, outer * inner), int):
            raise Refusal("it deals the frames out to places that depend on their number")
        others = tuple(map(self.fixed, shape[:axis] + shape[axis + 1 :]))
        return Time(axis, others, shape[axis] // (outer * inner), rate, -first, outer, inner)

    def match(self, first: Size, second: Size) -> None:
        """Two lengths that must grow alike."""
        self.clock.tie(first, second)
        (a, _), (b, _) = self.clock.growth(first), self.clock.growth(second)
        if a != b:
            raise Refusal(f"it pairs frames that come at different rates, {a} and {b} for a step")

    # Tracks

    def add(
        self,
        op: Operation,
        times: Mapping[OpResult, Time],
        reads: Sequence[Track],
        delay: int,
        compute: Compute,
        is_cheap: bool,
        is_uniform: bool = False,
    ) -> None:
        """Tracks for some results of `op`, whose operands allow for `delay`.

        Steps that compute each frame once start at frame 0, and have to wait for the operands. That
        can add to the delay, so a cheap op is then computed on just the frames that are read.
        """
        wait = max([self.wait(op), *(x.wait for x in reads)])
        is_free = all(x.is_free for x in reads)
        first = next(iter(times.values()))
        delay = 0 if self.is_in_loop else max(delay, first.shortfall)
        is_lazy = is_uniform or self.is_in_loop
        is_lazy = is_lazy or (is_cheap and (is_free or delay < wait * first.rate))

        @cache
        def results(start: int, count: int) -> Tensors:
            return compute(start, count)

        for i, (value, time) in enumerate(times.items()):

            def result(start: int, count: int, i: int = i, value: SSAValue = value) -> Tensor:
                with self.b.located(op.location):
                    x = results(start, count)[i]
                x.value.name_hint = x.value.name_hint or value.name_hint
                return x

            track = Track(time, delay, result, wait, is_free, is_uniform)
            settled = replace(track, delay=track.settled_delay)
            self.tracks[value] = track if is_lazy else KeptTrack(settled, self.step, value)

    def add_latches(self, op: Operation, wait: int, compute: Callable[[], Tensors]) -> None:
        results = cache(compute)
        for i, value in enumerate(op.results):
            self.tracks[value] = Latch(max(wait, self.wait(op)), lambda i=i: results()[i])

    def wait(self, op: Operation) -> int:
        """The first step at which the latches that `op` reads are right."""
        reads = map(self.tracks.get, read_by(op))
        return max((x.wait for x in reads if isinstance(x, Latch)), default=0)

    def read_like(self, track: Track, other: Time, start: int, count: int) -> Tensor:
        """`track.read`, for a uniform one in the shape that `other` has for those frames."""
        if not track.is_uniform:
            return track.read(start, count)
        elements = other.shape(count)[other.axis]
        return track.read(0, cast(int, exact_quotient(elements, track.time.inner)))

    def rebuild(self, op: TensorOp, operands: Tensors, **changes: object) -> Tensors:
        """`op` on other operands, with no size that depends on the length."""

        def fixed(field: object) -> object:
            if isinstance(field, HoldsSizes):
                return field.map_sizes(self.fixed)
            if isinstance(field, list | tuple):
                return [*map(fixed, cast(Shape, field))]
            return self.fixed(field) if isinstance(field, Expr) else field

        fields = self.b.fields(op) | changes
        try:
            properties = {name: fixed(x) for name, x in fields.items()}
        except Refusal as refusal:
            raise self.error(op, str(refusal)) from None
        regions = [region.clone() for region in op.regions]
        return self.b.ops(type(op), regions=regions, **(properties | with_operands(op, operands)))
