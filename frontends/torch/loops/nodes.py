"""Questions about the nodes of a `Program`. PyTorch's own formulas tell what a size is."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from rnnc.frontends.torch.bridge import SYMBOLIC, torch
from rnnc.frontends.torch.program import Node, Reference

_ALL = [0, 2**63 - 1, 1]
_WHOLE = {"aten.slice": "x", "aten.slice_scatter": "src"}


def made(name: str, op: str, /, **arguments: object) -> Node:
    return Node(name, op, arguments, frozenset(), [None], "loop")


def names_in(argument: object) -> Iterator[str]:
    if isinstance(argument, Reference):
        yield argument.name
    elif isinstance(argument, list):
        for item in cast(list[object], argument):
            yield from names_in(item)


def reads(node: Node) -> list[str]:
    return list(names_in(list(node.arguments.values())))


def needed_for(nodes: Sequence[Node], wanted: Collection[str]) -> list[Node]:
    """In order. Of two nodes with one name, each is read by the nodes that follow it."""
    live, needed = set(wanted), list[Node]()
    for node in reversed(nodes):
        if node.name in live:
            live.remove(node.name)
            live.update(reads(node))
            needed.append(node)
    return needed[::-1]


class Graph(dict[str, Node]):
    def __init__(self, nodes: Sequence[Node]):
        super().__init__((node.name, node) for node in nodes)
        origin: Any = next(node.origin for node in nodes if node.origin is not None)
        self._values = {x.name: x.meta.get("val") for x in origin.graph.nodes}

    def source(self, argument: object, within: Collection[str] | None = None) -> object:
        """Before the slices of all of an axis, which PyTorch makes for some `:` and not others."""
        node = self.get(argument.name) if isinstance(argument, Reference) else None
        if (
            node is None
            or node.op not in _WHOLE
            or (within is not None and node.name not in within)
        ):
            return argument
        bounds = [node.arguments[name] for name in ("start", "end", "step")]
        return self.source(node.arguments[_WHOLE[node.op]], within) if bounds == _ALL else argument

    def is_tensor(self, name: str) -> bool:
        return torch.is_tensor(self._values.get(name))

    def is_complex(self, name: str) -> bool:
        return self.is_tensor(name) and self._values[name].is_complex()

    def rank(self, name: str) -> int:
        return self._values[name].dim()

    def redefined(self, name: str, op: str, /, **arguments: object) -> Node:
        """Another node for a tensor of the trace. One that is complex may be given as pairs."""
        node = made(name, op, **arguments)
        return replace(node, results=self[name].results) if name in self else node

    def is_number(self, argument: object) -> bool:
        """Whether it refers to a number of Python's."""
        is_reference = isinstance(argument, Reference)
        return is_reference and isinstance(self._values.get(argument.name), (int, float, *SYMBOLIC))

    def formula(self, argument: object) -> Any:
        """In SymPy, or the number itself. None for anything else."""
        value = self._values.get(argument.name) if isinstance(argument, Reference) else argument
        if value.__class__ in SYMBOLIC:
            return cast(Any, value).node.expr
        return value if isinstance(value, (int, float)) else None

    def formula_at(self, argument: object, numbers: Mapping[str, int]) -> Any:
        """Where the nodes that `numbers` names have those values."""
        formula = self.formula(argument)
        values = {self.formula(Reference(name)): number for name, number in numbers.items()}
        return formula.subs(values) if hasattr(formula, "subs") else formula

    def has_type_of(self, x: Reference, y: Reference) -> bool:
        def look(value: Any) -> object:
            return value.dtype, str(value.shape)

        trees = (self._values.get(z.name) for z in (x, y))
        own, other = (torch.utils._pytree.tree_map_only(torch.Tensor, look, z) for z in trees)
        return own == other

    def extent(self, name: str, dim: Any) -> Any:
        """The formula of a tensor's size along an axis."""
        return self.formula(self._values[name].shape[dim])

    def size(self, name: str, dim: Any) -> int | None:
        """Of a tensor along an axis, if it is static."""
        size = self.extent(name, dim)
        return int(size) if isinstance(size, int) or size.is_number else None
