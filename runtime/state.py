"""What declared state means for one call: its initial values, and whether the chunk has steps."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from rnnc.dialects.module.convention import State, format_shape, size_name
from rnnc.runtime.interface import Interface, TensorInfo
from rnnc.support.arrays import Array
from rnnc.support.errors import RunError

if TYPE_CHECKING:
    from rnnc.dialects.symbolic import Size

StatesFor = Callable[[Mapping[str, Array]], Sequence[State]]
"""Of a model that compiles on first call: the states of the case that these inputs are."""


class KnownSizes:
    """The sizes of the inputs that a call is given."""

    def __init__(self, interface: Interface, given: Mapping[str, Array]):
        self._by_symbol: dict[str, int] = {}
        self._by_name: dict[str, int] = {}
        for position, info in enumerate(interface.inputs):
            for axis, size in enumerate(given[info.name].shape if info.name in given else ()):
                self._by_symbol[size_name(position, axis)] = size
                if isinstance(name := info.shape[axis], str):
                    self._by_name[name] = size

    def value_of(self, size: Size | None) -> int | None:
        if size is not None and not isinstance(size, int):
            from rnnc.dialects.symbolic import substitute

            size = substitute(size, self._by_symbol)
        return size if isinstance(size, int) else None

    def shape_of(self, info: TensorInfo, derived: Sequence[Size] | None) -> list[int | None]:
        """Each size from the type, the analysis or a dimension's name, whichever tells first."""
        shape = info.static_shape
        for axis in info.dynamic_axes:
            if derived is not None:
                shape[axis] = self.value_of(derived[axis])
            if shape[axis] is None:
                shape[axis] = self._by_name.get(str(info.shape[axis] or ""))
        return shape


def with_initial_state(
    interface: Interface, feed: Mapping[str, object], states_for: StatesFor | None = None
) -> dict[str, Array]:
    """All inputs in their order: those of `feed`, and the state that it leaves out."""
    arrays = interface.accept(feed)
    sizes, infos = KnownSizes(interface, arrays), {info.name: info for info in interface.inputs}
    for position, state in enumerate(interface.states):
        if state.input not in arrays:
            shape = sizes.shape_of(infos[state.input], state.shape)
            if None in shape and states_for is not None:
                shape = sizes.shape_of(infos[state.input], states_for(arrays)[position].shape)
            arrays[state.input] = _initial_value(infos[state.input], state, shape)
    return {name: arrays[name] for name in infos}


def _initial_value(info: TensorInfo, state: State, shape: list[int | None]) -> Array:
    value = np.zeros((), info.dtype) if state.initial is None else state.initial
    own = value.shape or [None] * len(shape)
    sizes = [other if size is None else size for size, other in zip(shape, own, strict=True)]
    if None in sizes:
        raise RunError(
            f"the other inputs do not tell the shape of the state {info.name!r}, "
            f"{format_shape(sizes)}; `initial=` or `input_shapes=` can give it"
        )
    try:
        return np.broadcast_to(value, [size or 0 for size in sizes]).copy()
    except (ValueError, MemoryError):
        raise RunError(
            f"these inputs need the state {info.name!r} in the shape {format_shape(sizes)}, "
            "which its initial value cannot take"
        ) from None


def idle_states(
    interface: Interface, given: Mapping[str, Array], states: Sequence[State]
) -> set[str]:
    """The state inputs for which the chunk has no steps."""
    names = {state.input for state in states}
    if {array.size for name, array in given.items() if name not in names} == {0}:
        return names
    sizes = KnownSizes(interface, given)
    return {state.input for state in states if sizes.value_of(state.steps) == 0}
