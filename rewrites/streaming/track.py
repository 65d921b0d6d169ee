"""A tensor of the whole model that has a time axis, as the steps of a stream see it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from xdsl.ir import SSAValue

from rnnc.dialects import nn, prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.symbolic import Size
from rnnc.rewrites.streaming.step import Step
from rnnc.support.arrays import Array

_LONG_PAST = 8
"""A past of this many steps is worth a state that is one step longer."""


@dataclass(frozen=True)
class Time:
    """Where time is in a tensor. Its `axis` holds `outer * length * inner` elements."""

    axis: int
    others: Shape
    """The sizes of the other axes."""
    length: Size
    """The number of frames, in terms of the whole inputs' lengths."""
    rate: int
    """How many frames each step adds."""
    shortfall: int
    """After `n` steps, the first `n * rate - shortfall` frames are sure to exist."""
    outer: Size = 1
    inner: Size = 1

    @property
    def is_merged(self) -> bool:
        return (self.outer, self.inner) != (1, 1)

    def shape(self, frames: int) -> Shape:
        size = self.outer * frames * self.inner
        return (*self.others[: self.axis], size, *self.others[self.axis :])

    def narrow(self, x: Tensor, start: int, count: int, frames: int) -> Tensor:
        """`count` of the `frames` that `x` has, from `start` on."""
        if not self.is_merged or count == frames:
            return x.narrow(self.axis, start, count) if count != frames else x
        apart = x.unflatten(self.axis, self.outer, frames, self.inner)
        return apart.narrow(self.axis + 1, start, count).reshape(*self.shape(count))

    def concat(self, *pieces: tuple[Tensor, int]) -> Tensor:
        """Tensors end to end in time. Each comes with its number of frames."""
        b = pieces[0][0].builder
        if not self.is_merged:
            return b.concat([x for x, _ in pieces], self.axis)
        apart = [x.unflatten(self.axis, self.outer, frames, self.inner) for x, frames in pieces]
        return b.concat(apart, self.axis + 1).reshape(*self.shape(sum(n for _, n in pieces)))

    def along(self, vector: Tensor) -> Tensor:
        """`vector`, which has an element for each frame, in a shape that broadcasts to them."""
        if self.is_merged:
            shape = (self.outer, vector.shape[0], self.inner)
            vector = (
                vector[None, :, None].broadcast_to(shape).reshape(shape[0] * shape[1] * shape[2])
            )
        before, after = self.axis, len(self.others) - self.axis
        return vector.transpose(*[prim.NEW_AXIS] * before, 0, *[prim.NEW_AXIS] * after)


@dataclass(eq=False)
class Track:
    """Step `k` can read the frames before `(k + 1) * rate - delay`.

    What it reads outside `[0, length)` means nothing. This track is computed anew for each range
    that is read; a `KeptTrack` computes each frame once.
    """

    time: Time
    delay: int
    compute: Callable[[int, int], Tensor]
    wait: int = 0
    """The first step at which any frame can be read. A reflection waits for what it mirrors."""
    is_free: bool = False
    """Whether it reads no input's frames, so that keeping its own would gain nothing."""
    is_uniform: bool = False
    """Whether all its frames are equal."""
    _read: dict[tuple[int, int], Tensor] = field(default_factory=dict[tuple[int, int], Tensor])

    @staticmethod
    def given(time: Time, frames: Mapping[SSAValue, Tensor], value: SSAValue) -> "Track":
        """Of an argument, whose frames will be `frames[value]`."""
        return Track(time, 0, lambda start, count: frames[value])

    @property
    def settled_delay(self) -> int:
        """The least delay at which the steps from 0 on can read every frame, each once."""
        return max(self.delay, self.wait * self.time.rate)

    def read(self, start: int, count: int) -> Tensor:
        """At step `k`, the `count` frames from `k * rate + start` on."""
        assert self.is_uniform or start + count <= self.time.rate - self.delay
        if (start, count) not in self._read:
            self._read[start, count] = self.compute(start, count)
        return self._read[start, count]


class KeptTrack(Track):
    """Each step computes the newest `rate` frames. The older ones that are read are state."""

    def __init__(self, track: Track, step: Step, value: SSAValue, before: Array | None = None):
        """`before` is the value of the frames before the first step's, if that matters."""
        super().__init__(track.time, track.delay, self._recalled)
        self._compute, self._step, self._value, self._before = track.compute, step, value, before
        self._past = 0

    def advance(self) -> None:
        """Build the newest frames."""
        self._newest = self._compute(-self.delay, self.time.rate)

    def _recalled(self, start: int, count: int) -> Tensor:
        time, past = self.time, -self.delay - start
        if past <= 0:
            return time.narrow(self._newest, -past, count, time.rate)
        # Convolutions are computed with channels last. A state in that order is just copied.
        if (
            channels_last := time.axis > 1
            and time.others[1] != 1
            and _meets_convolution(self._value)
        ):
            batch, size, *others = time.others
            time = replace(time, axis=time.axis - 1, others=(batch, *others, size))
        if not self._past:
            self._frames = self._newest.move_axis(1, -1) if channels_last else self._newest
        if past > self._past:
            self._keep(past - self._past, time)
        frames = time.narrow(self._frames, self._past - past, count, self._past + time.rate)
        return frames.move_axis(-1, 1) if channels_last else frames

    def _keep(self, more: int, time: Time) -> None:
        """Put a state of `more` frames before those at hand."""
        known = self._past + time.rate
        # If the state has room for the newest frames too, one copy serves this step and the next.
        room = known if more >= _LONG_PAST * known and not self._past else 0
        name, shape = f"{self._value.name_hint or 'frames'}.past", time.shape(more + room)
        state = self._step.state(name, self._frames.element, shape, self._before)
        older = time.narrow(state, room, more, more + room)
        self._frames = time.concat((older, more), (self._frames, known))
        following = time.narrow(self._frames, time.rate - room, more + room, more + known)
        self._step.set_next(state, following)
        self._past += more


def _meets_convolution(value: SSAValue) -> bool:
    return any(
        isinstance(user, nn.ConvolutionOp)
        or (isinstance(user, nn.PadOp) and _meets_convolution(user.result))
        for user in (use.operation for use in value.uses)
    )


@dataclass(frozen=True)
class Latch:
    """A tensor without time that depends on the first frames. It is right from step `wait` on."""

    wait: int
    read: Callable[[], Tensor]
