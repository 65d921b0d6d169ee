"""A model's inputs and outputs, as C has them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rnnc.dialects.module.entry import Port
from rnnc.support.arrays import Array
from rnnc.support.element_types import ELEMENT_TYPES
from rnnc.support.names import UniqueNames, identifier


@dataclass(frozen=True)
class CPort:
    name: str
    port: Port

    @property
    def c_type(self) -> str:
        return ELEMENT_TYPES[self.port.dtype.name].c

    @property
    def size_fields(self) -> list[str]:
        return [f"{self.name}_size{axis}" for axis in self.port.dynamic_axes]

    def describe(self, macro: str) -> str:
        dynamic = iter(self.size_fields)
        shape = ", ".join(next(dynamic) if size is None else str(size) for size in self.port.shape)
        comment = f"/* {self.name}: {self.port.dtype.name} [{shape}] */"
        if self.port.dynamic_axes:
            return comment
        count = math.prod(size or 0 for size in self.port.shape)
        return f"{comment}\n#define {macro}_{self.name.upper()}_ELEMENTS {count}"


def c_ports(role: str, ports: Sequence[Port]) -> list[CPort]:
    """The role comes first, so that no name is a keyword of C."""
    names = UniqueNames()
    words = (f"{role}.{identifier(port.name)}".lower() for port in ports)
    unique = (names.claim(word.replace("_", ".")).replace(".", "_") for word in words)
    return [CPort(name, port) for name, port in zip(unique, ports, strict=True)]


def repeated_bytes(value: Array) -> bytes:
    """Those of one element if all are the same, and else of all."""
    content = value.tobytes()
    first = content[: value.itemsize]
    return first if content == first * value.size else content
