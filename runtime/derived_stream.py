"""Feeds pieces of any length to a derived module, whose steps take a fixed number of frames."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from rnnc.dialects.module.convention import LENGTHS, TOTALS, Timed, Timing, format_shape
from rnnc.runtime.executable import Executable
from rnnc.runtime.interface import Function, InputCheck, Interface, TensorInfo, by_name, wrong_names
from rnnc.runtime.stream import SHAPE, Stream, as_dict
from rnnc.support.arrays import Array
from rnnc.support.errors import RunError

_STEPS = TensorInfo("stream.steps_taken", "int64", [])


class DerivedStream(Stream):
    """Each call returns the frames that have become final, and `flush` the rest."""

    def __init__(
        self,
        interface: Interface,
        timing: Timing,
        function: Function,
        initial: Mapping[str, object],
        static_code: Executable | None = None,
    ):
        self._code = static_code
        timed, infos = {timed.name: timed for timed in timing.inputs}, interface.pieces()
        # A saved state also holds the inputs that waited, and the number of steps.
        initial, self._resumed = dict(as_dict("initial", initial)), None
        if _STEPS.name in initial:
            saved = Interface((_STEPS, *infos), ())
            steps, *held = saved.accept(
                {x.name: initial.pop(x.name) for x in saved.inputs if x.name in initial}
            ).values()
            self._resumed = int(steps), [array.copy() for array in held]
        super().__init__(interface, function, initial)

        self._timing = timing
        self._pieces = InputCheck(infos)
        self._piece_infos = infos
        self._inputs = [timed.get(info.name) for info in infos]
        self._untimed = [i for i, timed in enumerate(self._inputs) if timed is None]
        outputs = {timed.name: timed for timed in timing.outputs}
        self._outputs = [outputs[interface.outputs[i].name] for i in self._results]
        self.reset()

    @property
    def state(self) -> dict[str, Array]:
        if self._held is None or not self._has_started():
            return super().state
        held = {name: x.copy() for name, x in self._named(self._held, []).items()}
        return super().state | held | {_STEPS.name: np.array(self._steps, np.int64)}

    def reset(self) -> None:
        super().reset()
        self._steps, held = self._resumed or (0, None)
        self._held: list[Array] | None = held and list(held)
        """The frames of each timed input that no step has taken, and the latest of any other."""
        self._blanks: list[Array] | None = None
        """The outputs of a call that gives no frames."""
        self._steady_shapes: list[tuple[int, ...]] | None = None
        """If nothing waits and the delays have passed, the shapes of the inputs of one step."""

    def __call__(self, /, *positional: object, **named: object) -> list[Array]:
        check = self._pieces
        piece: list[Any] | None = [*positional]
        if named or not check.are_as_before(positional):
            piece = check.arrays(by_name(check.names, positional, named))
        if piece is None:
            raise wrong_names(check.names, named)
        old, held, turns = self._state, self._held, self._turns
        if old is None or held is None or [*map(SHAPE, piece)] != self._steady_shapes:
            self._end_turns()
            return self._feed(piece)
        if turns is not None and (results := turns.step(piece)) is not None:
            self._state = turns.state
        else:
            self._end_turns()
            results, self._state = self._step(piece, old)
            self._retire(old)
            if self._code is not None:
                self._start_turns(self._code)
        self._steps += 1
        for position in self._untimed:
            held[position] = piece[position].copy()
        return results

    def _feed(self, piece: list[Array]) -> list[Array]:
        held = self._joined(piece)
        count = min(x.shape[t.axis] // t.frames for x, t in self._timed(held))
        state, steps = self._state, list[list[Array]]()
        for step in range(count):
            state = self._advance(self._chunk(held, step), state, steps)
        if steps:
            outputs = self._final_frames(steps)
        elif self._blanks is not None and self._has_started():
            outputs = [blank.copy() for blank in self._blanks]
        else:
            # Only a step can tell the other sizes of the outputs.
            self._advance(self._chunk(held, 0), state, steps)
            outputs = self._final_frames(steps, [0] * len(self._outputs))

        self._blanks = [
            _cut(x, t, 0, 0).copy() for x, t in zip(outputs, self._outputs, strict=True)
        ]
        rests = (
            x if timed is None else _cut(x, timed, count * timed.frames)
            for x, timed in zip(held, self._inputs, strict=True)
        )
        # An input that was fed far ahead is not copied again for each piece of another.
        self._held = [x.copy() if new.size else x for x, new in zip(rests, piece, strict=True)]
        if count and self._state is not None:
            self._retire(self._state)
        self._state, self._steps = state, self._steps + count
        waits = any(x.shape[t.axis] for x, t in self._timed(self._held))
        lags = any(self._steps * timed.frames < timed.delay for timed in self._outputs)
        shapes = None if waits or lags else self._last_shapes
        self._steady_shapes = shapes and shapes[: len(held)]
        return outputs

    def flush(self) -> list[Array]:
        """Ends the sequence, and returns the frames that waited for its end.

        The stream is then as after `reset`, unless the model refuses the sequence's length.
        """
        held = self._held or self._nothing()
        lengths = {t.name: self._steps * t.frames + x.shape[t.axis] for x, t in self._timed(held)}
        state = [x.copy() for x in self._state or self._first_state(self._chunk(held, 0))]
        state[self._names.index(LENGTHS)][:] = [lengths[t.name] for t in self._timing.inputs]
        steps: list[list[Array]] = []
        while True:
            state = self._advance(self._chunk(held, len(steps)), state, steps)
            found = state[self._names.index(TOTALS)].tolist()
            totals = [found[self._timing.outputs.index(timed)] for timed in self._outputs]
            taken = self._steps + len(steps)
            pairs = zip(self._outputs, totals, strict=True)
            if all(taken * t.frames - t.delay >= total or not total for t, total in pairs):
                break
        outputs = self._final_frames(steps, totals)
        self.reset()
        return outputs

    def _advance(
        self, chunk: list[Array], old: list[Array] | None, steps: list[list[Array]]
    ) -> list[Array]:
        """Adds a step's results to `steps`. The stream's own state stays, in case a later fails."""
        old = self._first_state(chunk) if old is None else old
        results, state = self._step(chunk, old)
        steps.append(results)
        if old is not self._state:
            self._retire(old)
        return state

    def _idle(self, inputs: dict[str, Array]) -> Collection[str]:
        return ()

    def _timed(self, arrays: Sequence[Array]) -> list[tuple[Array, Timed]]:
        return [(x, t) for x, t in zip(arrays, self._inputs, strict=True) if t is not None]

    def _has_started(self) -> bool:
        held = self._timed(self._held) if self._held else ()
        return self._steps > 0 or any(x.shape[timed.axis] for x, timed in held)

    def _nothing(self) -> list[Array]:
        """The inputs of a sequence that had no piece at all. An open batch is 1."""
        if self._untimed:
            name = self._pieces.names[self._untimed[0]]
            raise RunError(f"flush needs input {name!r}: call the stream first")
        shapes = ([1 if n is None else n for n in x.static_shape] for x in self._piece_infos)
        arrays = [np.zeros(s, x.dtype) for s, x in zip(shapes, self._piece_infos, strict=True)]
        return [_cut(x, timed, 0, 0) for x, timed in self._timed(arrays)]

    def _joined(self, piece: list[Array]) -> list[Array]:
        """The frames that wait, and then those of `piece`."""
        if self._held is None or not self._has_started():
            return piece
        joined = list(piece)
        for i, (old, new, timed) in enumerate(zip(self._held, piece, self._inputs, strict=True)):
            if timed is None:
                continue
            if _cut(old, timed, 0, 0).shape != _cut(new, timed, 0, 0).shape:
                shape = ["?" if a == timed.axis else size for a, size in enumerate(old.shape)]
                raise RunError(
                    f"input {timed.name!r} must have shape {format_shape(shape)} until the "
                    f"sequence ends, found {format_shape(new.shape)}"
                )
            joined[i] = np.concatenate([old, new], timed.axis) if new.shape[timed.axis] else old
        return joined

    def _chunk(self, held: list[Array], step: int) -> list[Array]:
        """The inputs of a step, with zeros where the frames have run out."""
        chunk = list(held)
        for i, timed in enumerate(self._inputs):
            if timed is not None:
                frames = _cut(held[i], timed, step * timed.frames, (step + 1) * timed.frames)
                shape = list(frames.shape)
                shape[timed.axis] = timed.frames
                chunk[i] = np.zeros(shape, frames.dtype)
                _cut(chunk[i], timed, 0, frames.shape[timed.axis])[...] = frames
        return chunk

    def _final_frames(
        self, steps: list[list[Array]], totals: Sequence[int] | None = None
    ) -> list[Array]:
        """The results of the next `steps`, without what lies before the start or past the end."""
        outputs: list[Array] = []
        for i, timed in enumerate(self._outputs):
            first = self._steps * timed.frames - timed.delay
            stop = None if totals is None else max(totals[i] - first, 0)
            joined = np.concatenate([results[i] for results in steps], timed.axis)
            outputs.append(np.ascontiguousarray(_cut(joined, timed, max(-first, 0), stop)))
        return outputs


def _cut(array: Array, timed: Timed, start: int, stop: int | None = None) -> Array:
    return array[(slice(None),) * timed.axis + (slice(start, stop),)]
