"""An ONNX node, as an entry of the table sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from onnx import AttributeProto, GraphProto, helper
from xdsl.ir import Attribute

from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import Array
from rnnc.frontends.onnx.tensors import array_from_onnx, element_from_onnx
from rnnc.support.errors import CompileError


class Surroundings(Protocol):
    """The graph that holds a node."""

    def import_graph(self, graph: GraphProto, inputs: Sequence[Tensor]) -> list[Tensor]: ...


@dataclass(frozen=True)
class Node:
    """An attribute is required unless a default is given. Ask `has` of one that has neither."""

    op_type: str
    opset: int
    inputs: Sequence[Tensor | None]
    output_names: Sequence[str]
    attributes: Mapping[str, AttributeProto]
    surroundings: Surroundings
    _read: set[str] = field(default_factory=set[str])

    def input(self, position: int) -> Tensor:
        tensor = self.optional(position)
        if tensor is None:
            raise CompileError(f"input {position} is missing")
        return tensor

    def optional(self, position: int) -> Tensor | None:
        return self.inputs[position] if position < len(self.inputs) else None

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
        return [name for name in self.attributes if name not in self._read]

    def integer(self, name: str, default: int | None = None) -> int:
        return self._get(name, AttributeProto.INT, default)

    def flag(self, name: str, default: bool = False) -> bool:
        return self.integer(name, int(default)) != 0

    def integers(self, name: str, default: Sequence[int] | None = None) -> list[int]:
        return list(self._get(name, AttributeProto.INTS, default))

    def number(self, name: str, default: float | None = None) -> float:
        """A default is a float32, as a given value is."""
        return float(np.float32(self._get(name, AttributeProto.FLOAT, default)))

    def numbers(self, name: str, default: Sequence[float] | None = None) -> list[float]:
        return list(self._get(name, AttributeProto.FLOATS, default))

    def string(self, name: str, default: str | None = None) -> str:
        return _text(self._get(name, AttributeProto.STRING, default))

    def strings(self, name: str, default: Sequence[str] | None = None) -> list[str]:
        return [_text(item) for item in self._get(name, AttributeProto.STRINGS, default)]

    def choice(self, name: str, *options: str) -> str:
        """One of `options`, the first by default."""
        value = self.string(name, options[0])
        if value not in options:
            raise CompileError(f"{name} must be one of {', '.join(options)}, found {value!r}")
        return value

    def element(self, name: str, default: int | None = None) -> Attribute:
        """An element type, given as a `TensorProto.DataType`."""
        return element_from_onnx(self.integer(name, default))

    def array(self, name: str, sparse: bool = False) -> Array:
        kind = AttributeProto.SPARSE_TENSOR if sparse else AttributeProto.TENSOR
        return array_from_onnx(self._get(name, kind, None))

    def graph(self, name: str) -> GraphProto:
        return self._get(name, AttributeProto.GRAPH, None)

    def _get(self, name: str, kind: int, default: object) -> Any:
        self._read.add(name)
        if name not in self.attributes:
            if default is None:
                raise CompileError(f"attribute {name!r} is missing")
            return default
        attribute = self.attributes[name]
        if attribute.type != kind:
            wanted, found = (AttributeProto.AttributeType.Name(k) for k in (kind, attribute.type))
            raise CompileError(f"attribute {name!r} must be {wanted}, found {found}")
        return helper.get_attribute_value(attribute)


def _text(value: str | bytes) -> str:
    return value if isinstance(value, str) else value.decode(errors="replace")
