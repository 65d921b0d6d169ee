"""Makes a scan of the nodes between a loop's last two marks.

Nodes keep their names. The scan's region has the names of the values that it reads as its
parameters, and after the scan the names of the last step's values are defined anew.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from rnnc.frontends.torch.loops.frames import refusal
from rnnc.frontends.torch.loops.marks import MARK, ROWS, Added, Traced
from rnnc.frontends.torch.loops.nodes import Graph, made, names_in, needed_for, reads
from rnnc.frontends.torch.loops.rows import Rows
from rnnc.frontends.torch.program import Node, Program, Reference, Region


def fold_loops(program: Program, loops: Sequence[Traced]) -> Program:
    marks = [node for node in program.nodes if node.op == MARK]
    effects = {node.name for node in program.nodes if not node.readers and node.op != MARK}
    # Each `.to()` asserts what the trace already says, which would tie a step to its own tensors.
    nodes = [node for node in program.nodes if node.op != "aten._assert_tensor_metadata"]
    results = list(names_in(list(program.outputs.values())))
    # The last first, which puts inner loops before the outer, and leaves no later mark.
    for number in reversed(dict.fromkeys(cast(int, x.arguments["loop"]) for x in marks)):
        if not loops[number].is_finished:
            raise refusal("the loop is left before its end", loops[number].line)
        loop = _Loop(nodes, number, loops[number], results)
        # A fixed loop over layers, or one that fills a table, is better unrolled.
        if isinstance(loop.count, int) and not _follows(loop.sequences(), nodes, program.inputs):
            raise refusal("it does not go through an input", loops[number].line)
        nodes = loop.folded()
        effects |= {loop.name}
        kept = (node.name for node in nodes if node.op == MARK)
        nodes = needed_for(nodes, {*results, *effects, *kept})
    used = {*results, *(name for node in nodes for name in reads(node))}
    constants = {name: array for name, array in program.constants.items() if name in used}
    return replace(program, nodes=nodes, constants=constants) if marks else program


def _follows(names: set[str], nodes: Sequence[Node], inputs: Iterable[str]) -> bool:
    needed = needed_for([node for node in nodes if node.op != MARK], names)
    return not names.union(*map(reads, needed)).isdisjoint(inputs)


class _Loop:
    def __init__(self, nodes: Sequence[Node], number: int, traced: Traced, results: Sequence[str]):
        self.traced, self.graph = traced, Graph(nodes)
        self.own = [x for x in nodes if x.op in (MARK, ROWS) and x.arguments["loop"] == number]
        self.marks = [node for node in self.own if node.op == MARK]
        self.name, self.count = f"{self.marks[0].name}.loop", self.marks[0].arguments["count"]
        self.held = [
            dict(zip(keys, names_in(mark.arguments["tensors"]), strict=True))
            for keys, mark in zip(traced.keys, self.marks, strict=True)
        ]
        start, first, end = (nodes.index(self.marks[n]) for n in (-2, 0, -1))
        self.before, self.step, self.after = nodes[:start], nodes[start + 1 : end], nodes[end + 1 :]
        self.peeled = {node.name for node in nodes[first:start]}
        self.first = len(self.marks) - 2
        """The number of the scan's first step."""
        self.position = next((x for x in self.step if self._mark_read_by(x) is not None), None)
        self.following = self._following()
        self.varying = {*self.following, *([self.position.name] if self.position else [])}
        for node in self.step:
            if not self.varying.isdisjoint(reads(node)):
                self.varying.add(node.name)
        later = (name for node in self.after if node not in self.own for name in reads(node))
        self.read_later = {*later, *results}

    def _mark_read_by(self, node: Node) -> int | None:
        names = [mark.name for mark in self.marks]
        return next((names.index(name) for name in reads(node) if name in names), None)

    def _following(self) -> dict[str, str]:
        """For each value that the step finds and replaces, the one that it leaves in its place."""
        old, new = self.held[-2:]
        pairs = {(old[key], new[key]) for key in new if not isinstance(key, Added)}
        if any(len({*side}) < len(pairs) for side in zip(*pairs, strict=True)):
            raise self._refusal("two variables hold one tensor after some steps, but not after all")
        return {x: y for x, y in sorted(pairs) if x != y}

    def _refusal(self, problem: str) -> Exception:
        return refusal(problem, self.traced.line)

    def sequences(self) -> set[str]:
        """The tensors that the steps take a row each of."""
        found = Rows(self.graph, self.position, self.varying).reads(self.step, {})
        return {name for access in found.values() for name in names_in(access["x"])}

    def folded(self) -> list[Node]:
        rows = Rows(self.graph, self.position, self.varying)
        step = [node for node in self.step if rows.trend(node) is None]
        body = [node for node in step if node.name in self.varying]
        collected = [node for node in self.own if node.op == ROWS]
        outputs = [self._added(node, -1) for node in collected]
        checks = [node.name for node in body if not node.readers and node.origin is not None]
        states = self._states(body, [*outputs, *checks])
        self._expect_closed(body, states, outputs)
        outside = [*self._numbered(self.before), *(x for x in step if x.name not in self.varying)]
        outside += self._at_the_ends(rows)
        starts: Mapping[str, object] = {name: Reference(name) for name in states}
        least = self.first
        while (
            not checks and (earlier := self._one_step_back(states, starts, collected)) is not None
        ):
            self.first, starts = self.first - 1, self._kept(states, self.first - 1) | earlier
            least -= least == self.first + 1 and self._may_end_at_first(starts)
        outside = self._without_joined_bounds(outside)
        where = f"{Path(self.traced.line[0]).name}:{self.traced.line[1]}"
        steps = made(
            self.name, "loop.steps", count=self.count, first=self.first, least=least, at=where
        )
        for name in states:
            if name not in starts:
                outside.append(made(f"{name}.unset", "loop.zeros", like=Reference(name)))
        starts = {name: starts.get(name, Reference(f"{name}.unset")) for name in states}
        return [
            *outside,
            steps,
            *self._scan(rows, body, starts, outputs, checks),
            *self._stacked(collected),
            *(node for node in self.after if node not in self.own),
        ]

    def _at_the_ends(self, rows: Rows) -> Iterator[Node]:
        """Each assertion that holds at every step if it does at the first, or at the last."""
        yield made(f"{self.name}.last", "python.sub", x=self.count, other=1)
        for trend, number in ((1, self.first), (-1, Reference(f"{self.name}.last"))):
            yield from rows.at_step(number, self.step)
            yield from (node for node in self.step if rows.trend(node) == trend)

    def _without_joined_bounds(self, nodes: Sequence[Node]) -> list[Node]:
        """A step that has joined the scan may not run, so its number need not be in range."""
        joined = (x for x in self.before if (self._mark_read_by(x) or -1) >= self.first)
        bounds = [Rows(self.graph, position, self._made_from(position)) for position in joined]
        return [node for node in nodes if all(rows.trend(node) is None for rows in bounds)]

    def _made_from(self, position: Node) -> set[str]:
        names = {position.name}
        for node in self.before:
            if not names.isdisjoint(reads(node)):
                names.add(node.name)
        return names

    def _added(self, rows: Node, mark: int) -> str:
        return self.held[mark][Added(cast(int, rows.arguments["collection"]))]

    def _states(self, body: Sequence[Node], wanted: Sequence[str]) -> list[str]:
        """Those that matter to `wanted`, or to what comes after the loop."""
        states = [x for x, y in self.following.items() if y in self.read_later]
        while True:
            ends = {*wanted, *(self.following[name] for name in states)}
            read = ends.union(*map(reads, needed_for(body, ends)))
            if not (more := [x for x in self.following if x in read and x not in states]):
                return states
            states += more

    def _expect_closed(
        self, body: Sequence[Node], states: Sequence[str], outputs: list[str]
    ) -> None:
        """No tensor may pass from step to step, or out of the last, but through a variable."""
        ends = [self.following[name] for name in states]
        known = {name for held in self.held[-2:] for name in held.values()}
        read = {name for x in needed_for(self.step, {*ends, *outputs}) for name in reads(x)}
        hidden = (read & self.peeled) - known
        if any(map(self.graph.is_tensor, hidden)) or (self.read_later & self.varying) - {*ends}:
            raise self._refusal("a value leaves a step in a way that cannot be followed")

    def _numbered(self, nodes: Iterable[Node]) -> Iterator[Node]:
        """Without the marks. A step that stays in front of the scan has its own number."""
        for node in nodes:
            if node not in self.own and (step := self._mark_read_by(node)) is not None:
                yield made(node.name, "loop.same", value=step)
            elif node not in self.own:
                yield node

    def _kept(self, states: Sequence[str], mark: int) -> dict[str, object]:
        """What the variables of `states` held at a mark, if it was of their type."""
        held = self.held[mark]
        pairs = (
            (x, Reference(held[k]))
            for k, x in self.held[-2].items()
            if k in held and not isinstance(k, Added)
        )
        return {x: y for x, y in pairs if x in states and self.graph.has_type_of(Reference(x), y)}

    def _one_step_back(
        self, states: Sequence[str], starts: Mapping[str, object], collected: Sequence[Node]
    ) -> dict[str, object] | None:
        """The states from which the body would reach `starts` as the step before the scan does."""
        number = self.first - 1
        if number < 0 or any(cast(int, node.arguments["first"]) > number for node in collected):
            return None
        pending: list[tuple[object, object]] = [
            *((Reference(self.following[name]), start) for name, start in starts.items()),
            *(
                (Reference(self._added(x, -1)), Reference(self._added(x, self.first)))
                for x in collected
            ),
        ]
        positions = {x.name: n for x in self.before if (n := self._mark_read_by(x)) is not None}
        positions |= {self.position.name: number} if self.position else {}
        inside, bound = {node.name for node in self.step}, dict[str, object]()
        while pending:
            model, found = pending.pop()
            model, found = self.graph.source(model, inside), self.graph.source(found)
            if self.graph.is_number(model):
                if self.graph.formula_at(model, positions) != self.graph.formula_at(
                    found, positions
                ):
                    return None
            elif isinstance(model, list) and isinstance(found, list):
                if len(own := cast(list[Any], model)) != len(others := cast(list[Any], found)):
                    return None
                pending += zip(own, others, strict=True)
            elif isinstance(model, Reference) and (model.name in inside or model.name in states):
                if not isinstance(found, Reference) or not self.graph.has_type_of(model, found):
                    return None
                if model.name in bound:
                    if bound[model.name] != found:
                        return None
                    continue
                bound[model.name] = found
                if model.name in inside:
                    node, other = self.graph[model.name], self.graph.get(found.name)
                    if other is None or (node.op, *node.arguments) != (other.op, *other.arguments):
                        return None
                    pending += zip(node.arguments.values(), other.arguments.values(), strict=True)
            elif repr(self.graph.source(cast(object, model))) != repr(found):
                return None
        return {name: bound[name] for name in states if name in bound}

    def _may_end_at_first(self, starts: Mapping[str, object]) -> bool:
        """Whether a scan of no steps leaves each variable that is read later as Python would."""
        was, source = self.held[self.first], self.graph.source
        return self.traced.is_settled[self.first] and all(
            key in was and source(starts.get(name, Reference(name))) == source(Reference(was[key]))
            for key, name in self.held[-2].items()
            if not isinstance(key, Added) and self.following.get(name, name) in self.read_later
        )

    def _scan(
        self,
        rows: Rows,
        body: Sequence[Node],
        starts: Mapping[str, object],
        outputs: Sequence[str],
        checks: Sequence[str],
    ) -> Iterator[Node]:
        steps, scan = Reference(self.name), Reference(f"{self.name}.scan")
        ends = {name: self.following[name] for name in starts}
        body = needed_for(rows.forwarded(body), {*ends.values(), *outputs, *checks})
        writes = rows.writes(body, ends, outputs)
        states = [name for name in starts if name not in writes]
        results = [*(ends[x] for x in states), *outputs, *(write.row for write in writes.values())]
        sources = {name: starts[name] for name in writes}
        sequences = rows.reads(body, sources)
        body = needed_for([x for x in body if x.name not in sequences], {*results, *checks})
        read = dict.fromkeys([*(name for node in body for name in reads(node)), *results])
        inputs = {name: access for name, access in sequences.items() if name in read}
        yield from rows.at_step(self.first, self.step)
        for name, access in inputs.items():
            yield made(f"{name}.rows", "loop.read", steps=steps, **access)
        parameters = [*states, *inputs]
        xs = [Reference(f"{name}.rows") for name in inputs]
        if self.position in body or not xs:
            yield made(f"{self.name}.numbers", "loop.numbers", steps=steps, first=self.first)
            parameters.append(self.marks[-2].name)
            xs.append(Reference(f"{self.name}.numbers"))
        own = {*parameters, *(node.name for node in body)}
        others = [name for name in read if name not in own]
        pairs = frozenset(filter(self.graph.is_complex, [*parameters, *others]))
        region = Region([*parameters, *others], body, list(map(Reference, results)), pairs)
        node = made(
            scan.name,
            "higher_order.scan",
            combine_fn=region,
            init=[starts[name] for name in states],
            xs=xs,
            additional_inputs=list(map(Reference, others)),
        )
        yield replace(node, results=[None] * len(results), is_complex=bool(pairs))
        names = [*(f"{x}.last" for x in states), *(f"{self.name}.{n}" for n in range(len(outputs)))]
        for index, name in enumerate([*names, *(f"{name}.written" for name in writes)]):
            yield made(name, "python.getitem", x=scan, other=index)
        for name, write in writes.items():
            is_as_long = self.graph.extent(name, write.access["dim"]) == self.graph.formula(
                self.count
            )
            given = {"rows": Reference(f"{name}.written"), "fills": is_as_long and not self.first}
            yield made(f"{name}.last", "loop.write", x=starts[name], **given, **write.access)

    def _stacked(self, collected: Sequence[Node]) -> Iterator[Node]:
        """Defines what the collections hold, and then the variables."""
        for index, node in enumerate(collected):
            early = range(cast(int, node.arguments["first"]), self.first)
            front = [Reference(self._added(node, step + 1)) for step in early]
            yield self.graph.redefined(
                node.name, "loop.stack", front=front, rows=Reference(f"{self.name}.{index}")
            )
        for name, following in self.following.items():
            if following in self.read_later:
                yield self.graph.redefined(following, "loop.same", value=Reference(f"{name}.last"))
