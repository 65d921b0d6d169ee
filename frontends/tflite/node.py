"""What an entry is given: an operator, with the tensors that it reads."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import is_integer
from rnnc.dialects.shape_rules import Shape, ShapeError, is_small, static_shape
from rnnc.frontends.tflite.model import Operator, Slot, Subgraph
from rnnc.support.errors import CompileError

if TYPE_CHECKING:
    from rnnc.frontends.tflite.scope import Scope, Value

ACTIVATIONS = ("NONE", "RELU", "RELU_N1_TO_1", "RELU6", "TANH", "SIGN_BIT")
_HINTS = {"asymmetric_quantize_inputs", "pot_scale_int16", "quantized_bias_type"}
"""Converters set these on any op, and most kernels pass over them."""


@dataclass(frozen=True)
class Node:
    """A tensor has the type in which it is stored, and its `Slot` has the scales.

    An option that differs from its default, and that the entry does not read, is refused.
    """

    operator: Operator
    values: Sequence[Value | None]
    scope: Scope
    wanted: Container[Slot]
    """An output that is not among these is never read."""
    quantized_state: int | None = None
    """For the `rnn` layer of an op on floats whose weights were integers."""
    updates: dict[Slot, Tensor] = field(default_factory=dict[Slot, Tensor])
    _read: set[str] = field(default_factory=lambda: set(_HINTS))

    @property
    def op(self) -> str:
        return self.operator.op

    # Operands

    def optional(self, position: int) -> Tensor | None:
        value = self.values[position] if position < len(self.values) else None
        if not isinstance(value, Tensor | None):
            raise CompileError(f"input {position} must be a tensor of real numbers")
        return value

    def input(self, position: int, rank: int | None = None) -> Tensor:
        if (x := self.optional(position)) is None:
            raise CompileError(f"input {position} is missing")
        if rank not in (None, x.rank):
            raise ShapeError(f"input {position} must have rank {rank}, found {x.rank}")
        return x

    def inputs(self) -> list[Tensor]:
        """All of them, and at least one."""
        return [self.input(position) for position in range(max(len(self.values), 1))]

    def arguments(self, first: int = 0) -> list[Value]:
        """For a subgraph."""
        values = [x for x in self.values[first:] if x is not None]
        if len(values) < len(self.values[first:]):
            raise CompileError("an input is missing")
        return values

    def sizes(self, position: int, count: int | None = None) -> Shape:
        """The elements of a small tensor of integers, which may be computed at run time."""
        x = self.input(position)
        if not is_integer(x.element) or not is_small(x.shape):
            raise ShapeError(f"input {position} must be a few integers, and a fixed number of them")
        if count not in (None, len(items := x.items())):
            raise ShapeError(f"input {position} must have {count} elements, found {len(items)}")
        return items

    def constants(self, position: int, count: int | None = None) -> Sequence[int]:
        if (known := static_shape(self.sizes(position, count))) is None:
            raise CompileError(f"input {position} must be known when the model is compiled")
        return known

    def with_inputs(self, changes: Mapping[int, Tensor | None]) -> Node:
        """To hand on to another entry."""
        return replace(self, values=[changes.get(i, x) for i, x in enumerate(self.values)])

    def slot(self, position: int) -> Slot:
        """Of an input."""
        inputs = self.operator.inputs
        if position >= len(inputs) or (slot := inputs[position]) is None:
            raise CompileError(f"input {position} is missing")
        return slot

    def result(self, position: int = 0) -> Slot:
        if position >= len(self.operator.outputs):
            raise CompileError(f"output {position} is missing")
        return self.operator.outputs[position]

    def update(self, position: int, value: Tensor) -> None:
        """Write to an input, as a recurrent op does to its state. Only a variable keeps it."""
        if (slot := self.slot(position)).is_variable:
            self.updates[slot] = value

    # Options. Those of a table that is left out are 0, as in LiteRT.

    def option(self, name: str, default: Any = 0) -> Any:
        self._read.add(name)
        found = self.operator.options.get(name)
        return default if found is None else found

    def integer(self, name: str) -> int:
        return int(self.option(name))

    def number(self, name: str) -> float:
        return float(self.option(name))

    def flag(self, name: str) -> bool:
        return bool(self.option(name))

    def choice(self, name: str, *members: str) -> str:
        """The member of an enum, which are listed in the schema's order."""
        if not 0 <= (code := self.integer(name)) < len(members):
            raise CompileError(f"option {name!r} has the unsupported value {code}")
        return members[code]

    def subgraph(self, name: str) -> Subgraph:
        if name not in self.operator.subgraphs:
            raise CompileError(f"option {name!r} is missing")
        return self.scope.model.subgraphs[self.integer(name)]

    def activation(self) -> str:
        return self.choice("fused_activation_function", *ACTIVATIONS)

    def ignore(self, *names: str) -> None:
        self._read.update(names)

    def unread(self) -> list[str]:
        return sorted(self.operator.chosen - self._read)
