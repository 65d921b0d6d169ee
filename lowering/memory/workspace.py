"""The int64 slots at the start of the workspace, which is a function's last argument."""

from xdsl.dialects.builtin import i64

from rnnc.lowering.emitter import INDEX, Emitter, Operand, Value

SLOT_BYTES = 8


def _slot(e: Emitter, slot: Operand) -> Value:
    return e.view(e.last_argument, e.value(slot) * SLOT_BYTES, i64, 1)


def load_slot(e: Emitter, slot: Operand) -> Value:
    return e.convert("index_cast", e.load(_slot(e, slot), 0), INDEX)


def store_slot(e: Emitter, slot: Operand, value: Operand) -> None:
    e.store(e.convert("index_cast", value, i64), _slot(e, slot), 0)
