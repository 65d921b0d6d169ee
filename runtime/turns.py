"""The steps of a stream whose shapes are all static, at one cost for any number of states."""

from collections.abc import Sequence
from typing import Any

from numpy import empty

from rnnc.runtime.executable import Executable
from rnnc.runtime.interface import Interface
from rnnc.support.arrays import Array


class Turns:
    """Two copies of the state take turns, each in a list of arguments that is kept."""

    def __init__(self, code: Executable, state: list[Array], spare: list[Array]):
        self.state, self.spare = state, spare
        inputs, outputs = code.interface.inputs, code.interface.outputs
        self._run, self._count = code.run_in_place, len(inputs) - len(state)
        results = enumerate(outputs[: len(outputs) - len(state)], len(inputs))
        self._places = [
            (place, tuple(n or 0 for n in x.static_shape), x.dtype) for place, x in results
        ]
        given, made = [None] * self._count, [None] * len(self._places)
        self._next: list[Any] = [*given, *state, *made, *spare, None]
        self._after: list[Any] = [*given, *spare, *made, *state, None]

    @staticmethod
    def suits(interface: Interface) -> bool:
        """Whether the shapes are static, and the state comes after all else."""
        ports = interface.inputs, interface.outputs
        last = (infos[len(infos) - len(interface.states) :] for infos in ports)
        return not any(x.dynamic_axes for infos in ports for x in infos) and all(
            (x.name, y.name, x.shape, x.element) == (state.input, state.output, y.shape, y.element)
            for state, x, y in zip(interface.states, *last, strict=True)
        )

    def step(self, chunk: Sequence[object]) -> list[Array] | None:
        """The results for inputs that were checked. `None` leaves the step to `Executable.run`."""
        arguments = self._next
        results: list[Array] = []
        arguments[: self._count] = chunk
        for place, shape, dtype in self._places:
            arguments[place] = output = empty(shape, dtype)
            results.append(output)
        if not self._run(arguments):
            return None
        self._next, self._after = self._after, arguments
        self.state, self.spare = self.spare, self.state
        return results
