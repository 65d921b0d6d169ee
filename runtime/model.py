"""A model that can be called, with the methods of `onnxruntime.InferenceSession`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import Any

from numpy import ndarray

from rnnc.runtime.interface import Interface, TensorInfo, by_name, quoted, wrong_names
from rnnc.runtime.state import StatesFor, with_initial_state
from rnnc.runtime.stream import PairedStream, Stream
from rnnc.support.arrays import Array
from rnnc.support.errors import RunError

Function = Callable[[list[Array]], list[Array]]
"""Computes fresh outputs from inputs that have been checked, both in order."""


class _Input:
    """What lets an array like the last one pass with four comparisons."""

    __slots__ = ("dtype", "info", "last_shape", "name")

    def __init__(self, info: TensorInfo):
        self.info = info
        self.name = info.name
        self.dtype = info.dtype
        self.last_shape: tuple[int, ...] | None = None


class Model:
    """Checks each input's name, type and shape before `function` sees it. Thread-safe."""

    def __init__(
        self, interface: Interface, function: Function, states_for: StatesFor | None = None
    ):
        self._interface = interface
        self._function = function
        self._states_for = states_for
        self._inputs = [_Input(info) for info in interface.inputs]
        self._input_names = [info.name for info in interface.inputs]
        self._output_positions = {info.name: i for i, info in enumerate(interface.outputs)}

    def __reduce__(self) -> tuple[object, ...]:
        return Model, (self._interface, self._function, self._states_for)

    def __repr__(self) -> str:
        return f"<rnnc.Model from {quoted(self._input_names)} to {quoted(self._output_positions)}>"

    def get_inputs(self) -> list[TensorInfo]:
        return deepcopy(list(self._interface.inputs))

    def get_outputs(self) -> list[TensorInfo]:
        return deepcopy(list(self._interface.outputs))

    def run(
        self,
        output_names: Sequence[str] | None,
        input_feed: Mapping[str, Any],
        run_options: object = None,
    ) -> list[Array]:
        """The named outputs, or all of them for `None` or an empty list.

        A state input that is left out takes its initial value.
        """
        if run_options is not None:
            raise RunError("run_options must be None: rnnc has none")
        arrays: list[Array] = []
        for input in self._inputs:
            try:
                array: Any = input_feed[input.name]
            except (LookupError, TypeError):
                return self.run(output_names, self._completed(input_feed))
            if not (
                array.__class__ is ndarray
                and array.dtype is input.dtype
                and array.shape == input.last_shape
                and array.flags.carray
            ):
                array = input.info.accept(array)
                input.last_shape = array.shape
            arrays.append(array)
        if len(input_feed) != len(arrays):
            raise wrong_names(self._input_names, input_feed)
        if output_names is None:
            return self._function(arrays)
        positions = self._positions(output_names)
        outputs = self._function(arrays)
        return [outputs[position] for position in positions]

    def __call__(self, /, *positional: object, **named: object) -> list[Array]:
        """All outputs, for inputs given by position or by name."""
        return self.run(None, by_name(self._input_names, positional, named))

    def stream(
        self, state: Mapping[str, str] | None = None, initial: Mapping[str, object] | None = None
    ) -> Stream:
        """A stream of the state that the model declares, which starts from its initial values.

        With `state`, each output that it names feeds the input that it maps to, from zeros.
        `initial` gives other starts, by input name.
        """
        initial = {} if initial is None else initial
        if state is None:
            return Stream(self._interface, self.run, initial, self._states_for)
        return PairedStream(self._interface, self.run, state, initial)

    def _completed(self, feed: Any) -> dict[str, Array]:
        if not hasattr(feed, "keys"):
            raise RunError(f"expected a dict of inputs by name, found {type(feed).__name__}")
        return with_initial_state(self._interface, feed, self._states_for)

    def _positions(self, names: Sequence[str]) -> Sequence[int]:
        try:
            if isinstance(names, str):
                raise TypeError
            positions = [self._output_positions[name] for name in names]
        except TypeError:
            raise RunError(f"expected a list of output names, found {names!r}") from None
        except KeyError as error:
            known = quoted(self._output_positions)
            raise RunError(f"unknown output {error}; the outputs are {known}") from None
        return positions or range(len(self._interface.outputs))
