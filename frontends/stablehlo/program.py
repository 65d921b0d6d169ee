"""A StableHLO program as plain data, with its calls inlined."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from xdsl.ir import Attribute

_LONGEST_FORMULA = 12


@dataclass(eq=False)
class Value:
    element: Attribute
    shape: tuple[int | None, ...]
    node: Node | None = None
    """Of which it is a result. A parameter has none."""
    name: str | None = None


@dataclass(eq=False)
class Node:
    op: str
    """Without `stablehlo.`. That of a custom call is its target, after `@`."""
    operands: Sequence[Value]
    attributes: Mapping[str, Any]
    """As Python's values. The fields of dimension numbers are among them."""
    regions: Sequence[Region]
    location: str
    results: Sequence[Value] = ()

    def reads(self) -> Iterator[Value]:
        """Its operands, and what its regions take from outside."""
        yield from self.operands
        for region in self.regions:
            yield from region.captured()


@dataclass(eq=False)
class Region:
    parameters: Sequence[Value]
    nodes: list[Node] = field(default_factory=list[Node])
    results: Sequence[Value] = ()

    def captured(self) -> Iterator[Value]:
        own = {*self.parameters, *(x for node in self.nodes for x in node.results)}
        used = (*(x for node in self.nodes for x in node.reads()), *self.results)
        return (x for x in used if x not in own)

    def needed_for(self, values: Iterable[Value], known: Collection[Value] = ()) -> list[Node]:
        """The nodes that compute `values` from those `known`, and those that only check."""
        wanted, nodes = set(values), list[Node]()
        for node in reversed(self.nodes):
            if not node.results or any(x in wanted and x not in known for x in node.results):
                wanted.update(node.reads())
                nodes.append(node)
        return nodes[::-1]

    def formula(self) -> str:
        """A small region of scalars as text, such as `add(p0, p1)`, by which to know it."""
        texts = {x: f"p{position}" for position, x in enumerate(self.parameters)}
        if len(self.nodes) > _LONGEST_FORMULA:
            return ""
        return "; ".join(formula(x, texts, _LONGEST_FORMULA) for x in self.results)


def formula(value: Value, texts: Mapping[Value, str], depth: int) -> str:
    """How `value` is computed from those in `texts`. What lies deeper than `depth` is `?`."""
    node = value.node
    if value in texts or node is None or not depth:
        return texts.get(value, "?")
    if node.op == "constant":
        return str(float(node.attributes["value"].flat[0]))
    name = node.attributes.get("comparison_direction", node.op)
    return f"{name}({', '.join(formula(x, texts, depth - 1) for x in node.operands)})"


@dataclass(frozen=True)
class Program:
    body: Region
    outputs: Sequence[str | None]
    """The name of each result, if it has one."""
