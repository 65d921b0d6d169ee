"""Runs a model chunk by chunk, carrying its state from each call to the next."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from rnnc.dialects.elements import Array
from rnnc.runtime.interface import (
    Interface,
    TensorInfo,
    by_name,
    format_shape,
    quoted,
    wrong_names,
)
from rnnc.support.errors import RunError


class Stream:
    """The state of one sequence. A call that fails, or has an empty input, leaves it as it was.

    The streams of a model are independent, and each is for one thread at a time.
    """

    def __init__(
        self,
        interface: Interface,
        run: Callable[[None, Mapping[str, object]], list[Array]],
        state: Mapping[str, str],
        initial: Mapping[str, object],
    ):
        for name, mapping in (("state", state), ("initial", initial)):
            if not hasattr(mapping, "items"):
                raise RunError(f"{name} must be a dict, found {type(mapping).__name__}")
        self._run = run
        self._inputs = {info.name: info for info in interface.inputs}
        outputs = {info.name: info for info in interface.outputs}
        _check_pairs(state, self._inputs, outputs)
        if unknown := [name for name in initial if name not in state.values()]:
            raise RunError(f"{quoted(unknown)} has an initial value, but is not a state input")

        names = [info.name for info in interface.outputs]
        self._sources = {input: names.index(output) for output, input in state.items()}
        self._results = [position for position, name in enumerate(names) if name not in state]
        self._arguments = [name for name in self._inputs if name not in self._sources]
        self._initial = {name: self._inputs[name].accept(x).copy() for name, x in initial.items()}
        self._state = self._initial

    @property
    def state(self) -> dict[str, Array]:
        """A copy of the state by input name, for `initial`. It omits the zeros of a new stream."""
        return {name: array.copy() for name, array in self._state.items()}

    def reset(self) -> None:
        self._state = self._initial

    def __call__(self, /, *positional: object, **named: object) -> list[Array]:
        """The outputs that are not state, for the inputs that are not, by position or name."""
        feed = by_name(self._arguments, positional, named)
        if len(feed) != len(self._arguments) or not feed.keys().isdisjoint(self._sources):
            raise wrong_names(self._arguments, feed)
        if len(self._state) == len(self._sources):
            outputs = self._run(None, feed | self._state)
        else:
            outputs = self._run_from_zeros(feed)
        if not any(map(_is_empty, feed.values())):
            self._state = {name: outputs[position] for name, position in self._sources.items()}
        return [outputs[position] for position in self._results]

    def _run_from_zeros(self, feed: dict[str, object]) -> list[Array]:
        """A dynamic size of the state is that of the input dimension with its name.

        Exporters often leave the batch unnamed. Such a size is the first among those of the
        inputs that the model accepts and gives back in its new state.
        """
        if set(feed) != set(self._arguments):
            raise wrong_names(self._arguments, feed)
        given = {name: self._inputs[name].accept(feed[name]) for name in feed} | self._state
        sizes = [
            (declared, size)
            for name, info in self._inputs.items()
            if name in given
            for declared, size in zip(info.shape, given[name].shape, strict=True)
        ]
        known = {declared: size for declared, size in sizes if isinstance(declared, str)}
        shapes = {
            name: [size if isinstance(size, int) else known.get(size or "") for size in info.shape]
            for name, info in self._inputs.items()
            if name not in given
        }

        def zeros(guess: int) -> dict[str, Array]:
            return {
                name: np.zeros([guess if n is None else n for n in shape], self._inputs[name].dtype)
                for name, shape in shapes.items()
            }

        if not (open_names := [name for name, shape in shapes.items() if None in shape]):
            return self._run(None, given | zeros(0))
        dynamic = [size for declared, size in sizes if not isinstance(declared, int)]
        refusals = ""
        for guess in dict.fromkeys([*dynamic, *(size for _, size in sizes), 1]):
            state = zeros(guess)
            try:
                outputs = self._run(None, given | state)
            except RunError as error:
                refusals += f"\n  with size {guess}: {error}"
                continue
            if all(outputs[self._sources[name]].shape == state[name].shape for name in open_names):
                return outputs
        raise RunError(
            f"found no size for the state {quoted(open_names)} that suits these inputs; "
            f"`initial=` can give it{refusals}"
        )


def _is_empty(value: Any) -> bool:
    return 0 in np.shape(value)


def _check_pairs(
    state: Mapping[str, str], inputs: Mapping[str, TensorInfo], outputs: Mapping[str, TensorInfo]
) -> None:
    for output, input in state.items():
        if output not in outputs or input not in inputs:
            raise RunError(
                f"state maps an output ({quoted(outputs)}) to an input ({quoted(inputs)}), "
                f"found {output!r}: {input!r}"
            )
        if list(state.values()).count(input) > 1:
            raise RunError(f"input {input!r} is fed by more than one output")
        source, target = outputs[output], inputs[input]
        # Until its first call, a model may know nothing of an output's shape.
        if source.element != target.element or (source.shape and not target.allows(source.shape)):
            raise RunError(
                f"output {output!r} ({source.element} {format_shape(source.shape)}) cannot feed "
                f"input {input!r} ({target.element} {format_shape(target.shape)})"
            )
