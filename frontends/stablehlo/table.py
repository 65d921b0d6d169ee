"""The table of StableHLO's ops, and what an entry is given."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from xdsl.dialects.builtin import ModuleOp

from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.elements import tensor_type
from rnnc.frontends.main import importing
from rnnc.frontends.stablehlo.program import Node, Region, Value
from rnnc.support.registry import Table

_Entry = TypeVar("_Entry", bound=Callable[..., Any])

ENTRIES = Table[str, Callable[..., "Tensor | Tensors"]]("rnnc.frontends.stablehlo.ops")
"""`entry(scope, node, *operands)` gives the node's results."""


def entry(*ops: str) -> Callable[[_Entry], _Entry]:
    def register(function: _Entry) -> _Entry:
        for op in ops:
            ENTRIES.add(op, function)
        return function

    return register


@dataclass(frozen=True)
class Scope:
    """The tensors of the values that have been imported."""

    b: Builder
    values: ChainMap[Value, Tensor]
    add_function: Callable[[str, ModuleOp], str]
    """As `Main.add_function`."""
    is_lanewise: bool = False
    """Whether whole tensors stand for the scalars of a reduction's body."""

    def __getitem__(self, value: Value) -> Tensor:
        return self.values[value]

    def inner(self, values: Mapping[Value, Tensor], is_lanewise: bool = False) -> Scope:
        child = self.values.new_child(dict(values))
        return Scope(self.b, child, self.add_function, is_lanewise or self.is_lanewise)

    def call(self, region: Region, arguments: Tensors = (), lanewise: bool = False) -> list[Tensor]:
        scope = self.inner(dict(zip(region.parameters, arguments, strict=True)), lanewise)
        return scope.compute(region, region.results)

    def compute(self, region: Region, values: Sequence[Value]) -> list[Tensor]:
        self.run(region.needed_for(values, self.values))
        return [self[value] for value in values]

    def run(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            with importing(self.b, node.op, node.location):
                made = ENTRIES[node.op](self, node, *(self[x] for x in node.operands))
                results = [made] if isinstance(made, Tensor) else made
                self.values.update(
                    zip(node.results, map(self._fitted, node.results, results), strict=True)
                )

    def _fitted(self, value: Value, x: Tensor) -> Tensor:
        """With the sizes that its type states, where the analysis did not find them."""
        pairs = [] if self.is_lanewise else list(zip(value.shape, x.shape, strict=True))
        if all(stated in (None, size) for stated, size in pairs):
            return x
        sizes = [size if stated is None else stated for stated, size in pairs]
        return self.b.cast(x, tensor_type(x.element, sizes))
