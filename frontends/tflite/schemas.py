"""The two schemas, as their makers' packages have them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from rnnc.support.errors import CompileError

_MODULES = {
    b"TFL3": ("TFLite", "ai_edge_litert.schema_py_generated"),
    b"CIR0": ("Circle", "circle_schema.v0_10.circle"),
}


@dataclass(frozen=True)
class Schema:
    format: str
    module: Any

    def __getitem__(self, name: str) -> Any:
        """A generated class. Circle has each in a module, which a table shares with its `T`."""
        if self.format == "TFLite":
            return getattr(self.module, name)
        return getattr(import_module(f"{self.module.__name__}.{name.removesuffix('T')}"), name)

    @cache  # noqa: B019 (there are two schemas)
    def names(self, enum: str) -> dict[int, str]:
        members: dict[str, int] = self[enum].__dict__
        return {code: name for name, code in members.items() if name[0] != "_"}


@cache
def schema_of(identifier: bytes) -> Schema:
    format, module = _MODULES[identifier]
    try:
        return Schema(format, import_module(module))
    except ImportError:
        raise CompileError(
            f"reading {format} needs its schema: pip install 'rnnc[tflite]'"
        ) from None
