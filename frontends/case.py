"""What a caller knows of a model beyond its file, and what an importer may still need to know."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from rnnc.support.arrays import Array

if TYPE_CHECKING:
    from rnnc.runtime.interface import Shapes


@dataclass(frozen=True)
class Case:
    """The sizes, values and time axes of inputs by name, and the input that each state feeds."""

    shapes: Shapes = field(default_factory=dict[str, list[int | None]])
    values: Mapping[str, Array] = field(default_factory=dict[str, Array])
    state: Mapping[str, str] = field(default_factory=dict[str, str])
    time_axes: Mapping[str, int] = field(default_factory=dict[str, int])
    chunk: int | None = None

    def with_open_time(self, name: str, shape: Sequence[int | None]) -> list[int | None]:
        """A stream has any length, whichever the file or the caller gave this input."""
        axis = self.time_axes.get(name)
        return [None if axis in (a, a - len(shape)) else size for a, size in enumerate(shape)]

    def meeting(self, needs: Needs, inputs: Mapping[str, Array]) -> Case | None:
        """This case, and what `needs` asks for as `inputs` have it. None if that is nothing new."""
        shapes = {name: list(shape) for name, shape in self.shapes.items()}
        for name, axis in needs.sizes:
            if name in inputs:
                unknown: list[int | None] = [None] * inputs[name].ndim
                shapes.setdefault(name, unknown)[axis] = inputs[name].shape[axis]
        values = {name: inputs[name].copy() for name in needs.values if name in inputs}
        if values.keys() <= self.values.keys() and all(
            shape == list(self.shapes.get(name, ())) for name, shape in shapes.items()
        ):
            return None
        return replace(self, shapes=shapes, values={**values, **self.values})


@dataclass(frozen=True)
class Needs:
    """What a case must also fix, because a rank or an axis depends on it."""

    sizes: list[tuple[str, int]]
    values: list[str]
    reason: str
