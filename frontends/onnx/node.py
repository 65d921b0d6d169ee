"""An ONNX node, as an entry of the table sees it. A plug-in imports this, but not `onnx`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from xdsl.ir import Attribute

from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import element_of
from rnnc.frontends.onnx.lists import TensorList, Value
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError

if TYPE_CHECKING:
    from onnx import AttributeProto, GraphProto

    from rnnc.frontends.onnx.graph import Scope

_FIELDS = {
    "INT": "i",
    "INTS": "ints",
    "FLOAT": "f",
    "FLOATS": "floats",
    "STRING": "s",
    "STRINGS": "strings",
    "TENSOR": "t",
    "SPARSE_TENSOR": "sparse_tensor",
    "GRAPH": "g",
}
"""Where an attribute of each kind has its value."""


@dataclass
class Node:
    """An attribute is required unless a default is given. Ask `has` of one that has neither."""

    op_type: str
    opset: int
    """Of the node's own domain."""
    inputs: Sequence[Value | None]
    output_names: Sequence[str]
    attributes: Mapping[str, AttributeProto]
    scope: Scope
    _read: set[str] = field(default_factory=set[str])

    def value(self, position: int) -> Value:
        """A required input that may be a tensor or a sequence."""
        if position >= len(self.inputs) or (value := self.inputs[position]) is None:
            raise CompileError(f"input {position} is missing")
        return value

    def input(self, position: int) -> Tensor:
        if not isinstance(value := self.value(position), Tensor):
            raise CompileError(f"input {position} must be a tensor, found a sequence")
        return value

    def sequence(self, position: int) -> TensorList:
        if isinstance(value := self.value(position), Tensor):
            raise CompileError(f"input {position} must be a sequence, found a tensor")
        return value

    def optional(self, position: int) -> Tensor | None:
        is_given = position < len(self.inputs) and self.inputs[position] is not None
        return self.input(position) if is_given else None

    def variadic(self, first: int = 0) -> list[Tensor]:
        """The inputs from `first` on, none of which may be left out."""
        return [self.input(position) for position in range(first, len(self.inputs))]

    @property
    def output_count(self) -> int:
        return len(self.output_names)

    def wants(self, position: int) -> bool:
        """Whether the node names this output."""
        return position < self.output_count and self.output_names[position] != ""

    def has(self, name: str) -> bool:
        return name in self.attributes

    def ignore(self, *names: str) -> None:
        """Accept attributes that have no bearing on the result."""
        self._read.update(names)

    def unread(self) -> list[str]:
        """ONNX leaves names that start with `__` to tools, for notes of their own."""
        return [n for n in self.attributes if n not in self._read and not n.startswith("__")]

    def integer(self, name: str, default: int | None = None) -> int:
        return self._get(name, "INT", default)

    def flag(self, name: str, default: bool = False) -> bool:
        return self.integer(name, int(default)) != 0

    def integers(self, name: str, default: Sequence[int] | None = None) -> list[int]:
        return list(self._get(name, "INTS", default))

    def number(self, name: str, default: float | None = None) -> float:
        """A default is a float32, as a given value is."""
        return float(np.float32(self._get(name, "FLOAT", default)))

    def numbers(self, name: str, default: Sequence[float] | None = None) -> list[float]:
        return list(self._get(name, "FLOATS", default))

    def string(self, name: str, default: str | None = None) -> str:
        return _text(self._get(name, "STRING", default))

    def strings(self, name: str, default: Sequence[str] | None = None) -> list[str]:
        return [_text(item) for item in self._get(name, "STRINGS", default)]

    def choice(self, name: str, *options: str) -> str:
        """One of `options`, the first by default."""
        value = self.string(name, options[0])
        if value not in options:
            raise CompileError(f"{name} must be one of {', '.join(options)}, found {value!r}")
        return value

    def element(self, name: str, default: int | None = None) -> Attribute:
        """An element type, given as a `TensorProto.DataType`."""
        from rnnc.frontends.onnx.tensors import dtype_from_onnx

        return element_of(dtype_from_onnx(self.integer(name, default), f"attribute {name!r}"))

    def array(self, name: str, sparse: bool = False) -> Array:
        tensor = self._get(name, "SPARSE_TENSOR" if sparse else "TENSOR", None)
        return self.scope.model.array(tensor)

    def graph(self, name: str) -> GraphProto:
        return self._get(name, "GRAPH", None)

    def _get(self, name: str, kind: str, default: object) -> Any:
        self._read.add(name)
        if (attribute := self.attributes.get(name)) is None:
            if default is None:
                raise CompileError(f"attribute {name!r} is missing")
            return default
        if (found := attribute.AttributeType.Name(attribute.type)) != kind:
            raise CompileError(f"attribute {name!r} must be {kind}, found {found}")
        return getattr(attribute, _FIELDS[kind])


def _text(value: str | bytes) -> str:
    return value if isinstance(value, str) else value.decode(errors="replace")
