"""What a caller knows of a model beyond its file, and what an importer may still need to know."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from rnnc.support.arrays import Array

if TYPE_CHECKING:
    from rnnc.runtime.interface import Shapes


@dataclass(frozen=True)
class Case:
    """The sizes and values of inputs by name, and the input that each state output feeds."""

    shapes: Shapes = field(default_factory=dict[str, list[int | None]])
    values: Mapping[str, Array] = field(default_factory=dict[str, Array])
    state: Mapping[str, str] = field(default_factory=dict[str, str])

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
