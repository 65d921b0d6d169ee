"""A model that can be called, with the methods of `onnxruntime.InferenceSession`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

from rnnc.runtime.derived_stream import DerivedStream
from rnnc.runtime.executable import Executable
from rnnc.runtime.interface import Function, InputCheck, Interface, TensorInfo, by_name, quoted
from rnnc.runtime.state import StatesFor, with_initial_state
from rnnc.runtime.stream import PairedStream, StaticStream, Stream
from rnnc.runtime.turns import Turns
from rnnc.support.arrays import Array
from rnnc.support.errors import RunError


class Model:
    """Checks each input's name, type and shape before `function` sees it. Thread-safe."""

    def __init__(
        self, interface: Interface, function: Function, states_for: StatesFor | None = None
    ):
        self.interface = interface
        self._function = function
        self._states_for = states_for
        self._check = InputCheck(interface.inputs)
        self._output_positions = {info.name: i for i, info in enumerate(interface.outputs)}

    def __reduce__(self) -> tuple[object, ...]:
        return Model, (self.interface, self._function, self._states_for)

    def __repr__(self) -> str:
        return f"<rnnc.Model from {quoted(self._check.names)} to {quoted(self._output_positions)}>"

    def get_inputs(self) -> list[TensorInfo]:
        return deepcopy(list(self.interface.inputs))

    def get_outputs(self) -> list[TensorInfo]:
        return deepcopy(list(self.interface.outputs))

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
        if (arrays := self._check.arrays(input_feed)) is None:
            arrays = self._completed(input_feed)
        if output_names is None:
            return self._function(arrays)
        positions = self._positions(output_names)
        outputs = self._function(arrays)
        return [outputs[position] for position in positions]

    def __call__(self, /, *positional: object, **named: object) -> list[Array]:
        """All outputs, for inputs given by position or by name."""
        return self.run(None, by_name(self._check.names, positional, named))

    def stream(
        self, state: Mapping[str, str] | None = None, initial: Mapping[str, object] | None = None
    ) -> Stream:
        """A stream of the state that the model declares, which starts from its initial values.

        With `state`, each output that it names feeds the input that it maps to, from zeros.
        `initial` gives other starts, by input name.
        """
        initial = {} if initial is None else initial
        if state is not None:
            return PairedStream(self.interface, self._function, state, initial)
        # Only a model that is compiled for one case has native code as its function.
        code = getattr(self._function, "__self__", None)
        code = code if isinstance(code, Executable) and Turns.suits(code.interface) else None
        if (timing := self.interface.timing) is not None:
            return DerivedStream(self.interface, timing, self._function, initial, code)
        if code is not None:
            return StaticStream(self.interface, code, initial)
        return Stream(self.interface, self._function, initial, self._states_for)

    def _completed(self, feed: Any) -> list[Array]:
        if not hasattr(feed, "keys"):
            raise RunError(f"expected a dict of inputs by name, found {type(feed).__name__}")
        return list(with_initial_state(self.interface, feed, self._states_for).values())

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
        return positions or range(len(self.interface.outputs))
