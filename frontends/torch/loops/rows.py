"""Finds where a step reads or writes the next row of a tensor, which the scan can do for it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

from rnnc.frontends.torch.loops.nodes import Graph, made, reads
from rnnc.frontends.torch.program import Node, Reference

Access = dict[str, Any]
"""The arguments by which `loop.read` and `loop.write` find the rows."""
_READS, _WRITES = ("aten.select", "aten.slice"), ("aten.select_scatter", "aten.slice_scatter")
_SIGNS = {"python.ge": 1, "python.gt": 1, "python.le": -1, "python.lt": -1}


class Write(NamedTuple):
    row: str
    access: Access


class Rows:
    def __init__(self, graph: Graph, position: Node | None, varying: Collection[str]):
        self.graph, self.position, self.varying = graph, position, varying
        self.symbol = position and graph.formula(Reference(position.name))
        self.indices = {position.name} if position else set[str]()
        """The numbers that follow from the step's own, and from nothing else that varies."""
        for name, node in graph.items():
            own = [x for x in reads(node) if x in varying]
            if node.op.startswith("python.") and own and self.indices.issuperset(own):
                self.indices.add(name)

    def _slope(self, formula: Any) -> int | None:
        """By how much it grows with each step, if that is a fixed number."""
        if not hasattr(formula, "subs") or self.symbol is None:
            return 0
        slope = (formula.subs(self.symbol, self.symbol + 1) - formula).expand()
        return int(slope) if slope.is_Integer else None

    def trend(self, node: Node) -> int | None:
        """For an assertion that gets only easier, or only harder, with each step: 1 or -1."""
        if node.op != "aten._assert_scalar" or not self.indices.issuperset(reads(node)):
            return None
        test = next((self.graph[name] for name in reads(node)), None)
        if test is None or test.op not in _SIGNS:
            return None
        x, other = map(self.graph.formula, test.arguments.values())
        slope = self._slope(x - other)
        return _SIGNS[test.op] * (1 if slope > 0 else -1) if slope else None

    def at_step(self, number: object, step: Sequence[Node]) -> Iterator[Node]:
        """The indices as they are in the step `number`."""
        for node in step:
            if node.name in self.indices:
                yield made(node.name, "loop.same", value=number) if node is self.position else node

    def _access(self, node: Node) -> Access | None:
        """Of a select, or of a slice with a fixed size, that moves by the same at every step."""
        arguments = node.arguments
        start = arguments.get("index", arguments.get("start"))
        if not isinstance(start, Reference) or start.name not in self.indices:
            return None
        if not (stride := self._slope(self.graph.formula(start))):
            return None
        dim = cast(int, arguments["dim"]) % self.graph.rank(reads(node)[0])
        access: Access = {"dim": dim, "start": start, "stride": stride, "width": None}
        if "index" in arguments:
            return access
        # Where the size is known, PyTorch has found that the slice is never cut short.
        part = node.name if node.op in _READS else next(iter(reads(node)[1:]))
        width, end = self.graph.size(part, arguments["dim"]), self.graph.formula(arguments["end"])
        is_whole = end is not None and end - self.graph.formula(start) == width
        return access | {"width": width} if is_whole and arguments["step"] == 1 else None

    def forwarded(self, body: Sequence[Node]) -> list[Node]:
        """A row that was just written is neither read back nor kept under another write to it."""
        done: dict[str, Node] = {}
        for node in body:
            write = done.get(next(iter(reads(node)), ""))
            access = self._access(write) if write and write.op in _WRITES else None
            if (
                write
                and access
                and node.op in _READS + _WRITES
                and self._is_same(node, write.name, access)
            ):
                x, row, *_ = map(Reference, reads(write))
                if node.op in _READS:
                    node = self.graph.redefined(node.name, "loop.same", value=row)
                else:
                    node = replace(node, arguments={**node.arguments, "x": x})
            done[node.name] = node
        return list(done.values())

    def writes(
        self, body: Sequence[Node], ends: Mapping[str, str], outputs: Sequence[str]
    ) -> dict[str, Write]:
        """The states of which a step only replaces its own row, and reads no other."""
        found: dict[str, Write] = {}
        for state, end in ends.items():
            node = next((x for x in body if x.name == end), None)
            if node is None or node.op not in _WRITES or node.arguments["x"] != Reference(state):
                continue
            access, (_, row, *_) = self._access(node), reads(node)
            readers = [x for x in body if x is not node and {state, end} & {*reads(x)}]
            if access is None or {state, end} & {*outputs, row} or state in ends.values():
                continue
            is_own = (x.op in _READS and self._is_same(x, state, access) for x in readers)
            if all(is_own) and abs(access["stride"]) >= (access["width"] or 1):
                found[state] = Write(row, access)
        return found

    def _is_same(self, node: Node, state: str, access: Access) -> bool:
        def place(x: Access) -> object:
            return x["dim"], x["width"], self.graph.formula(x["start"])

        own = self._access(node)
        return node.arguments["x"] == Reference(state) and bool(own) and place(own) == place(access)

    def reads(self, body: Sequence[Node], written: Mapping[str, object]) -> dict[str, Access]:
        """By the names of the nodes. A state that is `written` is read as it was at the start."""
        found: dict[str, Access] = {}
        for node in body:
            if node.op in _READS and (access := self._access(node)) is not None:
                source, *_ = reads(node)
                if source in written or source not in self.varying:
                    found[node.name] = access | {"x": written.get(source, Reference(source))}
        return found
