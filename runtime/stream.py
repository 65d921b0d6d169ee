"""Runs a model chunk by chunk, carrying its state from each call to the next."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np

from rnnc.runtime.executable import Executable
from rnnc.runtime.interface import (
    NO_SPARE,
    Function,
    InputCheck,
    Interface,
    Spare,
    by_name,
    quoted,
    wrong_names,
)
from rnnc.runtime.state import KnownSizes, StatesFor, idle_states, with_initial_state
from rnnc.runtime.turns import Turns
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError, RunError

SHAPE = attrgetter("shape")


class Stream:
    """The state of one sequence. A call that fails, or has no steps, leaves it as it was.

    The streams of a model are independent, and each is for one thread at a time.
    """

    def __init__(
        self,
        interface: Interface,
        function: Function,
        initial: Mapping[str, object],
        states_for: StatesFor | None = None,
    ):
        self._interface = interface
        self._function = function
        self._states_for = states_for
        infos = {info.name: info for info in interface.inputs}
        outputs = [info.name for info in interface.outputs]
        self._names = [state.input for state in interface.states]
        self._sources = [outputs.index(state.output) for state in interface.states]
        self._results = [i for i in range(len(outputs)) if i not in self._sources]
        self._arguments = InputCheck(x for x in interface.inputs if x.name not in self._names)
        order = [[*self._arguments.names, *self._names].index(name) for name in infos]
        self._in_order, self._results_of, self._state_of = map(
            _picker, (order, self._results, self._sources)
        )
        if unknown := [name for name in as_dict("initial", initial) if name not in self._names]:
            raise RunError(f"{quoted(unknown)} has an initial value, but is not a state input")
        self._initial = {name: infos[name].accept(x).copy() for name, x in initial.items()}

        self._state: list[Array] | None = None
        """`None` until the first step, whose inputs may decide its sizes."""
        self._spares: list[Spare] = []
        """The arrays of earlier states, which later steps write to."""
        self._last_shapes: list[tuple[int, ...]] | None = None
        self._last_idle: Collection[str] = ()
        self._turns: Turns | None = None

    @property
    def state(self) -> dict[str, Array]:
        """A copy of the state by input name, for `initial`. It omits the model's initial values."""
        state = self._initial if self._state is None else self._named([], self._state)
        return {name: array.copy() for name, array in state.items()}

    @property
    def state_bytes(self) -> int | None:
        """`None` while the state has a size that only the first call will tell."""
        if self._state is None:
            return self._interface.state_bytes
        return sum(array.nbytes for array in self._state)

    @property
    def chunk(self) -> int | None:
        """Of a derived stream: the frames of the first timed input that one step takes."""
        timing = self._interface.timing
        return None if timing is None else timing.inputs[0].frames

    @property
    def rates(self) -> dict[str, Fraction]:
        """Of a derived stream: the frames of each output for one frame of that input."""
        timing = self._interface.timing
        return {t.name: Fraction(t.frames, self.chunk) for t in (timing.outputs if timing else ())}

    @property
    def delays(self) -> dict[str, int]:
        """Of a derived stream: by how many of its own frames each output lags behind that rate."""
        timing = self._interface.timing
        return {timed.name: timed.delay for timed in (timing.outputs if timing else ())}

    def reset(self) -> None:
        self._end_turns()
        self._state = None

    def __call__(self, /, *positional: object, **named: object) -> list[Array]:
        """The outputs that are not state, for the inputs that are not, by position or name."""
        chunk = self._checked(positional, named)
        old = self._first_state(chunk) if self._state is None else self._state
        results, state = self._step(chunk, old)
        if idle := self._last_idle:
            if len(idle) == len(state):
                self._retire(state)
                return results
            state = [
                old[i].copy() if name in idle else state[i] for i, name in enumerate(self._names)
            ]
        self._state = state
        self._retire(old)
        return results

    def flush(self) -> list[Array]:
        """Ends the sequence of a derived stream, and returns the frames that waited for its end."""
        raise RunError("only a stream that was derived with time_axes= has anything to flush")

    def _checked(self, positional: Sequence[object], named: dict[str, object]) -> list[Array]:
        check = self._arguments
        if (chunk := check.arrays(by_name(check.names, positional, named))) is None:
            raise wrong_names(check.names, named)
        return chunk

    def _step(self, chunk: list[Array], state: list[Array]) -> tuple[list[Array], list[Array]]:
        """The results and the next state. It writes to neither argument."""
        arrays = chunk + state
        if (shapes := [*map(SHAPE, arrays)]) != self._last_shapes:
            # An output with a dynamic size may not fit the input that it feeds.
            idle = self._idle(self._interface.accept(self._named(chunk, state)))
            self._last_shapes, self._last_idle = shapes, idle
        spare = self._spares.pop() if self._spares else NO_SPARE
        outputs = self._function(self._in_order(arrays), spare)
        return self._results_of(outputs), self._state_of(outputs)

    def _retire(self, state: list[Array]) -> None:
        self._spares.append(dict(zip(self._sources, state)))  # noqa: B905 (a keyword is slow)

    def _start_turns(self, code: Executable) -> None:
        """After a step, whose old state is the last spare."""
        if self._state is not None:
            self._turns = Turns(code, self._state, [*self._spares.pop().values()])

    def _end_turns(self) -> None:
        if self._turns is not None:
            self._retire(self._turns.spare)
            self._turns = None

    def _named(self, chunk: list[Array], state: list[Array]) -> dict[str, Array]:
        """Either may be empty."""
        arguments = dict(zip(self._arguments.names, chunk, strict=False))
        return arguments | dict(zip(self._names, state, strict=False))

    def _first_state(self, chunk: list[Array]) -> list[Array]:
        inputs = self._with_initial_state(self._named(chunk, []) | self._initial)
        return [inputs[name].copy() for name in self._names]

    def _with_initial_state(self, given: dict[str, Array]) -> dict[str, Array]:
        return with_initial_state(self._interface, given, self._states_for)

    def _idle(self, inputs: dict[str, Array]) -> Collection[str]:
        """The state inputs that inputs of these shapes leave as they were."""
        states = self._interface.states if self._states_for is None else self._states_for(inputs)
        return idle_states(self._interface, inputs, states)


class StaticStream(Stream):
    """Of native code that `Turns` suits."""

    def __init__(self, interface: Interface, code: Executable, initial: Mapping[str, object]):
        super().__init__(interface, code.run, initial)
        self._code = code

    def __call__(self, /, *positional: object, **named: object) -> list[Array]:
        if (turns := self._turns) is not None:
            chunk: Sequence[object] = positional
            if named or not self._arguments.are_as_before(chunk):
                chunk = self._checked(positional, named)
            if (results := turns.step(chunk)) is not None:
                self._state = turns.state
                return results
            self._end_turns()
        results = super().__call__(*positional, **named)
        if not self._last_idle:
            self._start_turns(self._code)
        return results


class PairedStream(Stream):
    """A stream of the caller's own pairs. No analysis has seen them, so its rules are simpler."""

    def __init__(
        self,
        interface: Interface,
        function: Function,
        pairs: Mapping[str, str],
        initial: Mapping[str, object],
    ):
        try:
            super().__init__(interface.with_state(as_dict("state", pairs)), function, initial)
        except CompileError as error:
            raise RunError(error.message) from None

    def _idle(self, inputs: dict[str, Array]) -> Collection[str]:
        is_empty = any(not inputs[name].size for name in self._arguments.names)
        return self._names if is_empty else ()

    def _with_initial_state(self, given: dict[str, Array]) -> dict[str, Array]:
        """A dynamic size of the zeros is that of the input dimension with its name.

        Exporters often leave the batch unnamed. Such a size is the first among those of the
        inputs that the model accepts and gives back in its new state.
        """
        infos = self._interface.inputs
        known = KnownSizes(self._interface, given)
        shapes = [(info, known.shape_of(info, None)) for info in infos if info.name not in given]

        def zeros(size: int) -> dict[str, Array]:
            return {
                info.name: np.zeros([size if n is None else n for n in shape], info.dtype)
                for info, shape in shapes
            }

        if not (open_names := [info.name for info, shape in shapes if None in shape]):
            return given | zeros(0)
        dynamic = [given[i.name].shape[a] for i in infos if i.name in given for a in i.dynamic_axes]
        refusals = ""
        for size in dict.fromkeys([*dynamic, *(n for x in given.values() for n in x.shape), 1]):
            inputs = given | zeros(size)
            try:
                outputs = self._function([inputs[info.name] for info in infos], NO_SPARE)
            except RunError as error:
                refusals += f"\n  with size {size}: {error}"
                continue
            state = self._named([], self._state_of(outputs))
            if all(state[name].shape == inputs[name].shape for name in open_names):
                return inputs
        raise RunError(
            f"found no size for the state {quoted(open_names)} that suits these inputs; "
            f"`initial=` can give it{refusals}"
        )


def _picker(positions: list[int]) -> Callable[[list[Array]], list[Array]]:
    """A slice where it can be, as for declared state: a comprehension shows in a small step."""
    start = positions[0] if positions else 0
    if positions == list(range(start, stop := start + len(positions))):
        return itemgetter(slice(start, stop))
    return lambda arrays: [arrays[position] for position in positions]


def as_dict(name: str, mapping: Mapping[str, Any]) -> Mapping[str, Any]:
    if not hasattr(mapping, "items"):
        raise RunError(f"{name} must be a dict, found {type(mapping).__name__}")
    return mapping
