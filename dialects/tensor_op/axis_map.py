"""How the axes of an op's results relate to those of its operands. Passes ask this, not its type.

    AxisMap(["mk", "kn"], ["mn"])                       a product: m and n carried, k reduced
    AxisMap(["tc"], ["tc"], {"t": Windowed(extent=3)})  row t reads the rows t to t + 2
    AxisMap(["nc"], ["ncc"])                            the last axis is split in two

Each axis has a label, a letter or a number, and axes with one label belong together.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, TypeAlias

from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.symbolic import Size

Label: TypeAlias = str | int
Properties: TypeAlias = Callable[["AxisMap", Shape], Mapping[str, object] | None]


class Relation(Enum):
    """What a label says of its axes. The first three follow from where the label stands."""

    CARRIED = "carried"
    """Index `i` of the results is computed from index `i` of the operands, alike for every `i`."""
    REGROUPED = "merged or split"
    """As `CARRIED`, for the row-major index of the axes that share the label."""
    REDUCED = "reduced"
    """In no result: any index may be read for each element."""
    REPEATED = "repeated"
    """As `CARRIED`, but an operand's size may be 1, as in NumPy's broadcasting."""
    MIXED = "mixed"
    """Nothing is promised, as along the axis of a softmax. So is a label that no operand has."""


@dataclass(frozen=True)
class Windowed:
    """Index `i` of the results is computed from the `extent` indices from `i * stride + offset` on.

    That holds, alike for every `i`, where those lie inside the axis. Elsewhere the op pads as it
    likes. If a result has the label twice, `i` is its index along the first of the two axes.
    """

    extent: Size = 1
    stride: Size = 1
    offset: Size = 0


@dataclass(frozen=True)
class Scanned:
    """Index `i` of the results is computed from the indices up to `i`, or from `i` on if `reverse`.

    All that the op remembers is in its states. They start as the operands at the positions
    `states`, and end as the results that do not have the label, in that order.
    """

    states: tuple[int, ...]
    reverse: bool = False


Relations: TypeAlias = Mapping[Any, Relation | Windowed | Scanned]
"""By label. A `Mapping` of `Label` would not admit one of numbers alone."""


def _unchanged(new: AxisMap, shape: Shape) -> Mapping[str, object]:
    return {}


class AxisMap:
    """The labels of each operand but the sizes, and of each result.

    A pass may want the op on other axes: in another order, with a carried one more or less, or
    with other sizes along a carried one. `properties(new, shape)` is given the map and the first
    result's shape that are wanted. It gives the properties that change, or None to decline.
    """

    def __init__(
        self,
        operands: Iterable[Iterable[Label]],
        results: Iterable[Iterable[Label]],
        relations: Relations | None = None,
        properties: Properties = _unchanged,
    ):
        self.operands = tuple(map(tuple, operands))
        self.results = tuple(map(tuple, results))
        self.relations = relations or {}
        self.properties = properties

    @staticmethod
    def alike(
        rank: int,
        operands: int = 1,
        relations: Relations | None = None,
        properties: Properties = _unchanged,
    ) -> AxisMap:
        """Of an op whose operands and one result must all have the axes `0, 1, ..., rank - 1`."""

        def if_alike(new: AxisMap, shape: Shape) -> Mapping[str, object] | None:
            return properties(new, shape) if set(new.operands) == set(new.results) else None

        return AxisMap([range(rank)] * operands, [range(rank)], relations, if_alike)

    @property
    def tensors(self) -> Sequence[tuple[Label, ...]]:
        return self.operands + self.results

    @property
    def labels(self) -> list[Label]:
        """Each label once, in order of appearance."""
        return list(dict.fromkeys(label for labels in self.tensors for label in labels))

    def relation(self, label: Label) -> Relation | Windowed | Scanned:
        if label in self.relations:
            return self.relations[label]
        read = [labels.count(label) for labels in self.operands]
        written = [labels.count(label) for labels in self.results]
        if not any(written):
            return Relation.REDUCED
        if not any(read):
            return Relation.MIXED
        return Relation.CARRIED if max(read + written) == 1 else Relation.REGROUPED

    def carries(self, label: Label) -> bool:
        return self.relation(label) is Relation.CARRIED

    def position(self, label: Label) -> int:
        """The axis of the first operand that has `label`."""
        return self.operands[0].index(label)

    def changed(
        self, operands: Iterable[Iterable[Label]], results: Iterable[Iterable[Label]]
    ) -> AxisMap:
        """The map of the same op on other axes."""
        return AxisMap(operands, results, self.relations, self.properties)

    def __str__(self) -> str:
        operands, results = (
            ", ".join(f"[{' '.join(map(str, labels))}]" for labels in side)
            for side in (self.operands, self.results)
        )
        return f"{operands} -> {results}"
