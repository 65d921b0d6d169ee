"""Imports subgraphs operator by operator, and follows the variables through them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import TypeAlias

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.builder.complex import Complex
from rnnc.dialects.elements import tensor_type
from rnnc.dialects.shape_rules import ShapeError, static_shape
from rnnc.frontends.main import importing
from rnnc.frontends.tflite.model import Model, Slot, Subgraph
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.table import MOVES, entry_of
from rnnc.support.errors import CompileError
from rnnc.support.limits import check_node_count


@dataclass(frozen=True)
class Resource:
    """What `VAR_HANDLE` gives."""

    container: str
    name: str


Value: TypeAlias = Tensor | Complex | Resource
Variable: TypeAlias = Slot | Resource


@dataclass(frozen=True)
class Scope:
    b: Builder
    model: Model
    variables: dict[Variable, Tensor] = field(default_factory=dict[Variable, Tensor])
    """What each holds at this point."""
    imported: Iterator[int] = field(default_factory=count)

    def assign(self, variable: Variable, x: Tensor) -> None:
        """A variable keeps its type and its shape."""
        if (old := self.variables.get(variable)) is not None:
            if (old.element, old.rank) != (x.element, x.rank):
                found = f"{old.value.type}, and is given {x.value.type}"
                raise ShapeError(f"the variable {variable.name!r} is a {found}")
            for size, expected in zip(x.shape, old.shape, strict=True):
                self.b.require_equal(size, expected, "a variable is given a size of {}, not {}")
            if static_shape(old.shape) is not None:
                x = self.b.cast(x, tensor_type(x.element, old.shape))
        self.variables[variable] = x

    def call(self, graph: Subgraph, arguments: Sequence[Value]) -> list[Value]:
        return self.compute(graph, arguments, graph.outputs)

    def compute(
        self, graph: Subgraph, arguments: Sequence[Value], slots: Sequence[Slot]
    ) -> list[Value]:
        """Imports only the operators that `slots` need, and those that write variables."""
        if len(arguments) != len(graph.inputs):
            found = f"{len(graph.inputs)} inputs, found {len(arguments)}"
            raise CompileError(f"the subgraph {graph.name!r} takes {found}")
        effects = set(self.model.effects(graph))
        needed = graph.needed_for([*slots, *(x for operator in effects for x in operator.reads)])
        values = dict(zip(graph.inputs, arguments, strict=True))
        for position, operator in enumerate(graph.operators):
            # A loop's body may be imported more than once.
            check_node_count(next(self.imported))
            is_idle = operator not in effects and needed.isdisjoint(operator.outputs)
            if is_idle or (operator.is_initializer and operator.outputs[0] in self.variables):
                continue
            # An operator has no name of its own.
            name = operator.outputs[0].name if operator.outputs else f"{operator.op}#{position}"
            with importing(self.b, operator.op, name):
                inputs = [x and self._value(x, values) for x in operator.inputs]
                self._import(Node(operator, inputs, self, needed), values)
        return [self._value(slot, values) for slot in slots]

    def holding(self, variables: Mapping[Variable, Tensor]) -> Scope:
        """For a branch or a loop's body, whose writes stay inside it."""
        return replace(self, variables=self.variables | dict(variables))

    def _value(self, slot: Slot, values: dict[Slot, Value]) -> Value:
        if slot not in values:
            if slot in self.variables:
                return self.variables[slot]
            if slot.data is not None:
                values[slot] = self.b.constant(slot.data, slot.element).named(slot.name)
            elif 0 in slot.shape:
                values[slot] = self.b.full(slot.shape, 0, slot.element)
            else:
                raise CompileError(f"nothing defines the tensor {slot.name!r}")
        return values[slot]

    def _results(self, node: Node) -> Sequence[Value]:
        if node.op in MOVES and node.values and isinstance(z := node.values[0], Complex):
            real, imaginary = (self._results(node.with_inputs({0: part})) for part in z)
            parts = tensors_in(real, "its outputs"), tensors_in(imaginary, "its outputs")
            return real if node.op in ("SHAPE", "RANK") else list(map(Complex, *parts))
        entry = entry_of(node.operator)
        assert entry is not None
        made = entry(node, self.b)
        return made if isinstance(made, Sequence) else [made]

    def _import(self, node: Node, values: dict[Slot, Value]) -> None:
        operator, results = node.operator, self._results(node)
        if unread := node.unread():
            raise CompileError(f"option {', '.join(map(repr, unread))} is not supported")
        if len(results) != len(operator.outputs):
            raise CompileError(f"it has {len(results)} outputs, found {len(operator.outputs)}")
        for slot, x in (*node.updates.items(), *zip(operator.outputs, results, strict=True)):
            if isinstance(x, Tensor):
                if x.element != slot.element:
                    raise CompileError(f"it gives {x.element}, but {slot.name!r} is {slot.type}")
                if x.value.name_hint is None:
                    x.named(slot.name)
                if slot in self.variables:
                    self.assign(slot, x)
                    continue
            elif isinstance(x, Complex) and slot.type != "COMPLEX64":
                raise CompileError(f"it gives complex numbers, but {slot.name!r} is {slot.type}")
            values[slot] = x


def tensors_in(values: Sequence[Value], what: str) -> list[Tensor]:
    tensors = [x for x in values if isinstance(x, Tensor)]
    if len(tensors) != len(values):
        raise CompileError(f"{what} must be tensors of real numbers")
    return tensors
