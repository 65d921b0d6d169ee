"""The tables of ops. Every module of `ops/` adds to one, and every one of `integer/` to the other.

    @entry("TANH")                      @quantized_entry("TANH")
    def tanh(node, b): ...              def tanh(node, b): ...

An operator that reads or writes a quantized tensor takes the entry of the second table. Where it
has none, the first serves only if the op was registered with `moves=True`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from rnnc.dialects.builder import Builder
from rnnc.frontends.tflite.model import Operator
from rnnc.frontends.tflite.node import Node
from rnnc.support.registry import Table

if TYPE_CHECKING:
    from rnnc.frontends.tflite.scope import Value

Made: TypeAlias = "Value | Sequence[Value]"
Entry: TypeAlias = Callable[[Node, Builder], Made]
_Entry = TypeVar("_Entry", bound=Entry)

ENTRIES = Table[str, Entry]("rnnc.frontends.tflite.ops")
QUANTIZED_ENTRIES = Table[str, Entry]("rnnc.frontends.tflite.integer")
MOVES: set[str] = set()


def entry(*ops: str, moves: bool = False) -> Callable[[_Entry], _Entry]:
    """With `moves`, the ops only copy or choose elements, whatever these stand for."""
    MOVES.update(ops if moves else ())
    return _adding(ENTRIES, ops)


def quantized_entry(*ops: str) -> Callable[[_Entry], _Entry]:
    return _adding(QUANTIZED_ENTRIES, ops)


def _adding(table: Table[str, Entry], ops: Sequence[str]) -> Callable[[_Entry], _Entry]:
    def register(function: _Entry) -> _Entry:
        for op in ops:
            table.add(op, function)
        return function

    return register


def has_entry(op: str) -> bool:
    return op in ENTRIES or op in QUANTIZED_ENTRIES


def is_quantized(operator: Operator) -> bool:
    slots = (*operator.inputs, *operator.outputs)
    return any(slot is not None and slot.quantization is not None for slot in slots)


def entry_of(operator: Operator) -> Entry | None:
    plain = ENTRIES.get(operator.op)
    if not is_quantized(operator):
        return plain
    return QUANTIZED_ENTRIES.get(operator.op, plain if operator.op in MOVES else None)
