"""A module's entry function, and how compiled code is called.

At tensor level the entry is `@main`, or else the only public function. Once it works on buffers
it is `i32 main(inputs..., outputs of static shape..., workspace)`, and the module's attributes
keep its tensor types. The workspace is 64-byte aligned and starts with a `Header` of int64 slots.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from xdsl.dialects import func
from xdsl.dialects.builtin import (
    ArrayAttr,
    FunctionType,
    IntegerAttr,
    ModuleOp,
    StringAttr,
)
from xdsl.ir import Attribute

from rnnc.dialects.elements import as_tensor_type, shape_of
from rnnc.support.errors import CompileError

# Attributes of the module.
INPUT_NAMES = "rnnc.input_names"
OUTPUT_NAMES = "rnnc.output_names"
TENSOR_TYPES = "rnnc.tensor_types"
WORKSPACE_BYTES = "rnnc.workspace_bytes"
FAILURES = "rnnc.failures"

ENTRY_NAME = "main"
WORKSPACE_ALIGNMENT = 64

# Statuses. From `FIRST_FAILURE` on, each has a message in `FAILURES`.
SUCCESS = 0
WORKSPACE_TOO_SMALL = 1
FIRST_FAILURE = 2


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
    def dynamic_axes(self) -> list[int]:
        return [axis for axis, size in enumerate(self.shape) if size is None]


@dataclass(frozen=True)
class Signature:
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]

    @staticmethod
    def of(module: ModuleOp) -> Signature:
        """The signature of a module at any level."""
        types = module.attributes.get(TENSOR_TYPES)
        if not isinstance(types, FunctionType):
            types = entry_function(module).function_type
        return Signature(
            _ports("input", strings(module, INPUT_NAMES), types.inputs.data),
            _ports("output", strings(module, OUTPUT_NAMES), types.outputs.data),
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


@dataclass(frozen=True)
class Header:
    """Which int64 slot at the start of the workspace holds what.

    The caller fills `CAPACITY` and `input_sizes`. A model whose buffers are all static reads
    neither.
    """

    input_sizes: tuple[tuple[int, ...], ...]
    """For each input, the slots of its dynamic sizes."""
    outputs: tuple[tuple[int, ...], ...]
    """For each output with a dynamic size, the slot of its byte offset in the workspace, then
    those of its dynamic sizes. Empty for the others, which are arguments."""
    slots: int

    CAPACITY = 0
    """The size of the workspace in bytes."""
    DETAILS = range(1, 5)
    """The values for the `{0}`, `{1}`... of a failure's message, or the bytes needed so far."""

    @staticmethod
    def of(signature: Signature) -> Header:
        counts = [len(port.dynamic_axes) for port in signature.inputs]
        counts += [len(p.dynamic_axes) + bool(p.dynamic_axes) for p in signature.outputs]
        groups: list[tuple[int, ...]] = []
        slots = Header.DETAILS.stop
        for count in counts:
            groups.append(tuple(range(slots, slots + count)))
            slots += count
        inputs = len(signature.inputs)
        return Header(tuple(groups[:inputs]), tuple(groups[inputs:]), slots)


def workspace_bytes(module: ModuleOp) -> int:
    """The least workspace of a lowered module: its header and its static arena."""
    attribute = module.attributes.get(WORKSPACE_BYTES)
    if not isinstance(attribute, IntegerAttr):
        raise CompileError(f"the module has no {WORKSPACE_BYTES}: its memory is not planned")
    return attribute.value.data
