"""A module's entry function, and the inputs, outputs and state that it has at every level.

At tensor level the entry is `@main`, or else the only public function. Once it works on buffers
it follows `convention.py`, and the module's attributes keep its tensor types.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from xdsl.dialects import func
from xdsl.dialects.builtin import (
    ArrayAttr,
    FunctionType,
    IntegerAttr,
    ModuleOp,
    StringAttr,
)
from xdsl.ir import Attribute

from rnnc.dialects.elements import as_tensor_type, dtype_of, shape_of
from rnnc.dialects.module.convention import State, Timing
from rnnc.dialects.module.state import states_of
from rnnc.dialects.module.timing import timing_of
from rnnc.support.errors import CompileError

# Attributes of the module.
INPUT_NAMES = "rnnc.input_names"
OUTPUT_NAMES = "rnnc.output_names"
TENSOR_TYPES = "rnnc.tensor_types"
WORKSPACE_BYTES = "rnnc.workspace_bytes"
FAILURES = "rnnc.failures"
OPERATORS = "rnnc.operators"
"""Those of the TFLite or Circle file that the module came from."""

ENTRY_NAME = "main"


def entry_function(module: ModuleOp) -> func.FuncOp:
    functions = [op for op in module.ops if isinstance(op, func.FuncOp) and op.body.blocks]
    candidates = [f for f in functions if f.sym_name.data == ENTRY_NAME] or [
        f for f in functions if f.sym_visibility != StringAttr("private")
    ]
    if len(candidates) != 1:
        raise CompileError(
            f"expected a function @{ENTRY_NAME} or one public function, found {len(candidates)}"
        )
    return candidates[0]


def strings(module: ModuleOp, key: str) -> list[str]:
    """The module's attribute `key`, a list of strings; empty if it has none."""
    attribute = module.attributes.get(key, ArrayAttr(()))
    items = cast(ArrayAttr[Attribute], attribute).data if isinstance(attribute, ArrayAttr) else None
    if items is None or not all(isinstance(item, StringAttr) for item in items):
        raise CompileError(f"{key} must be a list of strings, found {attribute}")
    return [cast(StringAttr, item).data for item in items]


def set_strings(module: ModuleOp, key: str, items: Sequence[str]) -> None:
    module.attributes[key] = ArrayAttr([StringAttr(item) for item in items])


@dataclass(frozen=True)
class Port:
    """An input or output of a model. A size that is not static is `None`."""

    name: str
    element: Attribute
    shape: tuple[int | None, ...]

    @property
    def dtype(self) -> np.dtype[Any]:
        return dtype_of(self.element)

    @property
    def dynamic_axes(self) -> list[int]:
        return [axis for axis, size in enumerate(self.shape) if size is None]


@dataclass(frozen=True)
class Signature:
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    states: tuple[State, ...]
    timing: Timing | None

    @staticmethod
    def of(module: ModuleOp) -> Signature:
        """The signature of a module at any level."""
        types = module.attributes.get(TENSOR_TYPES)
        if not isinstance(types, FunctionType):
            types = entry_function(module).function_type
        return Signature(
            _ports("input", strings(module, INPUT_NAMES), types.inputs.data),
            _ports("output", strings(module, OUTPUT_NAMES), types.outputs.data),
            states_of(module),
            timing_of(module),
        )


def _ports(role: str, names: Sequence[str], types: Sequence[Attribute]) -> tuple[Port, ...]:
    if names and len(names) != len(types):
        raise CompileError(f"the module names {len(names)} {role}s, but has {len(types)}")
    ports: list[Port] = []
    for position, type in enumerate(types):
        name = names[position] if names else f"{role}{position}"
        if (tensor := as_tensor_type(type)) is None:
            raise CompileError(f"{role} {name!r} must be a tensor, found {type}")
        ports.append(Port(name, tensor.element_type, shape_of(tensor)))
    return tuple(ports)


def workspace_bytes(module: ModuleOp) -> int:
    """The least workspace of a lowered module: its header and its static arena."""
    attribute = module.attributes.get(WORKSPACE_BYTES)
    if not isinstance(attribute, IntegerAttr):
        raise CompileError(f"the module has no {WORKSPACE_BYTES}: its memory is not planned")
    return attribute.value.data
