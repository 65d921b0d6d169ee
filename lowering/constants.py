"""Constant data, as the flat globals of a module."""

from typing import Any, cast

from xdsl.dialects import memref
from xdsl.dialects.builtin import (
    DenseIntOrFPElementsAttr,
    MemRefType,
    ModuleOp,
    StringAttr,
    TensorType,
    UnitAttr,
)
from xdsl.ir import SSAValue

from rnnc.dialects.elements import Array, stored_type, to_array
from rnnc.support.names import identifier
from rnnc.support.symbols import symbol_names


class Globals:
    def __init__(self, module: ModuleOp):
        self._module = module
        self._names = symbol_names(module)
        self._by_name = {
            op.sym_name.data: op for op in module.ops if isinstance(op, memref.GlobalOp)
        }
        self._by_value: dict[DenseIntOrFPElementsAttr, memref.GlobalOp] = {}

    def add(self, value: DenseIntOrFPElementsAttr, hint: str) -> memref.GlobalOp:
        """A global that shares the bytes of `value`. Equal values share a global."""
        element, shape = stored_type(value.get_element_type()), [len(value)]
        flat = DenseIntOrFPElementsAttr(cast(Any, TensorType(element, shape)), value.data)
        if flat not in self._by_value:
            name = self._names.claim(identifier(hint))
            op = memref.GlobalOp.get(
                StringAttr(name), MemRefType(element, shape), flat, constant=UnitAttr()
            )
            self._by_value[flat] = self._by_name[name] = op
            self._module.body.block.add_op(op)
        return self._by_value[flat]

    def behind(self, buffer: SSAValue) -> memref.GlobalOp | None:
        """The global that `buffer` is, if it is one."""
        op = buffer.owner.source.owner if isinstance(buffer.owner, memref.CastOp) else None
        return (
            self._by_name.get(op.name_.string_value())
            if isinstance(op, memref.GetGlobalOp)
            else None
        )

    def array(self, buffer: SSAValue) -> Array | None:
        op = self.behind(buffer)
        value = None if op is None else op.initial_value
        return to_array(cast(Any, value)) if isinstance(value, DenseIntOrFPElementsAttr) else None

    def remove_unused(self) -> None:
        used: set[str] = set()
        for op in self._module.walk(reverse=True):
            if isinstance(op, memref.CastOp | memref.GetGlobalOp):
                if op.results[0].first_use is None:
                    op.detach()
                    op.erase()
                elif isinstance(op, memref.GetGlobalOp):
                    used.add(op.name_.string_value())
        for name in self._by_name.keys() - used:
            self._module.body.block.erase_op(self._by_name.pop(name))
        self._by_value.clear()
