"""Imports subgraphs operator by operator, and follows the variables through them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import tensor_type
from rnnc.dialects.shape_rules import ShapeError, static_shape
from rnnc.frontends.tflite.model import Model, Operator, Slot, Subgraph
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.table import entry_of
from rnnc.support.errors import CompileError
from rnnc.support.locations import named


@dataclass(frozen=True)
class Resource:
    """What `VAR_HANDLE` gives."""

    container: str
    name: str


Value: TypeAlias = Tensor | Resource
Variable: TypeAlias = Slot | Resource


@dataclass(frozen=True)
class Scope:
    b: Builder
    model: Model
    variables: dict[Variable, Tensor] = field(default_factory=dict[Variable, Tensor])
    """What each holds at this point."""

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
        if len(arguments) != len(graph.inputs):
            found = f"{len(graph.inputs)} inputs, found {len(arguments)}"
            raise CompileError(f"the subgraph {graph.name!r} takes {found}")
        values: dict[Slot, Value] = dict(zip(graph.inputs, arguments, strict=True))
        b, outer = self.b, self.b.location
        for position, operator in enumerate(graph.operators):
            # An operator has no name of its own.
            name = operator.outputs[0].name if operator.outputs else f"{operator.op}#{position}"
            b.location = named(name)
            try:
                self._import(operator, values)
            except CompileError as error:
                if error.location is not None:
                    raise
                raise type(error)(f"{operator.op}: {error.message}", b.location) from None
            finally:
                b.location = outer
        return [self._value(slot, values) for slot in graph.outputs]

    def _value(self, slot: Slot, values: dict[Slot, Value]) -> Value:
        if slot not in values:
            if slot in self.variables:
                return self.variables[slot]
            if slot.data is None and 0 not in slot.shape:
                raise CompileError(f"nothing defines the tensor {slot.name!r}")
            data = np.empty(slot.shape) if slot.data is None else slot.data
            values[slot] = self.b.constant(data, slot.element).named(slot.name)
        return values[slot]

    def _import(self, operator: Operator, values: dict[Slot, Value]) -> None:
        node = Node(operator, [x and self._value(x, values) for x in operator.inputs], self)
        entry = entry_of(operator)
        assert entry is not None
        made = entry(node, self.b)
        results = made if isinstance(made, Sequence) else [made]
        if unread := node.unread():
            raise CompileError(f"option {', '.join(map(repr, unread))} is not supported")
        if len(results) != len(operator.outputs):
            raise CompileError(f"it has {len(results)} outputs, found {len(operator.outputs)}")
        for slot, x in zip(operator.outputs, results, strict=True):
            if isinstance(x, Tensor):
                if x.element != slot.element:
                    raise CompileError(f"it gives {x.element}, but {slot.name!r} is {slot.type}")
                if x.value.name_hint is None:
                    x.named(slot.name)
                if slot in self.variables:
                    self.assign(slot, x)
                    continue
            values[slot] = x


def tensors_in(values: Sequence[Value], what: str) -> list[Tensor]:
    tensors = [x for x in values if isinstance(x, Tensor)]
    if len(tensors) != len(values):
        raise CompileError(f"{what} must be tensors of real numbers")
    return tensors
