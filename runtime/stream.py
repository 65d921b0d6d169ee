"""Runs a model chunk by chunk, carrying its state from each call to the next."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from rnnc.runtime.interface import Interface, by_name, quoted, wrong_names
from rnnc.runtime.state import KnownSizes, StatesFor, idle_states, with_initial_state
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError, RunError

_Run = Callable[[None, Mapping[str, object]], list[Array]]


class Stream:
    """The state of one sequence. A call that fails, or has no steps, leaves it as it was.

    The streams of a model are independent, and each is for one thread at a time.
    """

    def __init__(
        self,
        interface: Interface,
        run: _Run,
        initial: Mapping[str, object],
        states_for: StatesFor | None = None,
    ):
        self._interface = interface
        self._run = run
        self._states_for = states_for
        inputs = {info.name: info for info in interface.inputs}
        outputs = [info.name for info in interface.outputs]
        self._sources = {state.input: outputs.index(state.output) for state in interface.states}
        if unknown := [name for name in _as_dict("initial", initial) if name not in self._sources]:
            raise RunError(f"{quoted(unknown)} has an initial value, but is not a state input")
        self._results = [i for i in range(len(outputs)) if i not in self._sources.values()]
        self._arguments = [name for name in inputs if name not in self._sources]
        self._initial = {name: inputs[name].accept(x).copy() for name, x in initial.items()}
        self._state = self._initial
        self._last_shapes: list[tuple[int, ...]] | None = None
        self._last_idle: Collection[str] = ()

    @property
    def state(self) -> dict[str, Array]:
        """A copy of the state by input name, for `initial`. It omits the model's initial values."""
        return {name: array.copy() for name, array in self._state.items()}

    def reset(self) -> None:
        self._state = self._initial

    def __call__(self, /, *positional: object, **named: object) -> list[Array]:
        """The outputs that are not state, for the inputs that are not, by position or name."""
        chunk: dict[str, Any] = by_name(self._arguments, positional, named)
        if len(chunk) != len(self._arguments) or not chunk.keys().isdisjoint(self._sources):
            raise wrong_names(self._arguments, chunk)
        if len(self._state) == len(self._sources):
            outputs = self._run(None, chunk | self._state)
        else:
            outputs = self._start(chunk)
        shapes = [np.shape(chunk[name]) for name in self._arguments]
        if shapes != self._last_shapes:
            self._last_shapes, self._last_idle = shapes, self._idle(chunk)
        state = {
            name: outputs[i] for name, i in self._sources.items() if name not in self._last_idle
        }
        self._state = self._state | state
        return [outputs[position] for position in self._results]

    def _start(self, chunk: dict[str, Any]) -> list[Array]:
        """A call for which the stream lacks some of the state."""
        return self._run(None, chunk | self._state)

    def _idle(self, chunk: dict[str, Any]) -> Collection[str]:
        """The state inputs that chunks of these shapes leave as they were."""
        interface, states_for = self._interface, self._states_for
        given = with_initial_state(interface, chunk | self._state, states_for)
        states = interface.states if states_for is None else states_for(given)
        return idle_states(interface, given, states)


class PairedStream(Stream):
    """A stream of the caller's own pairs. No analysis has seen them, so its rules are simpler."""

    def __init__(
        self,
        interface: Interface,
        run: _Run,
        pairs: Mapping[str, str],
        initial: Mapping[str, object],
    ):
        try:
            super().__init__(interface.with_state(_as_dict("state", pairs)), run, initial)
        except CompileError as error:
            raise RunError(error.message) from None

    def _idle(self, chunk: dict[str, Any]) -> Collection[str]:
        return self._sources if any(0 in np.shape(x) for x in chunk.values()) else ()

    def _start(self, chunk: dict[str, Any]) -> list[Array]:
        """A dynamic size of the zeros is that of the input dimension with its name.

        Exporters often leave the batch unnamed. Such a size is the first among those of the
        inputs that the model accepts and gives back in its new state.
        """
        given, infos = self._interface.accept(chunk | self._state), self._interface.inputs
        known = KnownSizes(self._interface, given)
        shapes = [(info, known.shape_of(info, None)) for info in infos if info.name not in given]

        def zeros(size: int) -> dict[str, Array]:
            return {
                info.name: np.zeros([size if n is None else n for n in shape], info.dtype)
                for info, shape in shapes
            }

        if not (open_names := [info.name for info, shape in shapes if None in shape]):
            return self._run(None, given | zeros(0))
        dynamic = [given[i.name].shape[a] for i in infos if i.name in given for a in i.dynamic_axes]
        refusals = ""
        for size in dict.fromkeys([*dynamic, *(n for x in given.values() for n in x.shape), 1]):
            state = zeros(size)
            try:
                outputs = self._run(None, given | state)
            except RunError as error:
                refusals += f"\n  with size {size}: {error}"
                continue
            if all(outputs[self._sources[name]].shape == state[name].shape for name in open_names):
                return outputs
        raise RunError(
            f"found no size for the state {quoted(open_names)} that suits these inputs; "
            f"`initial=` can give it{refusals}"
        )


def _as_dict(name: str, mapping: Mapping[str, Any]) -> Mapping[str, Any]:
    if not hasattr(mapping, "items"):
        raise RunError(f"{name} must be a dict, found {type(mapping).__name__}")
    return mapping
