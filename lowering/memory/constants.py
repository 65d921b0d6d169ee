"""Constant data, as the flat globals of a module."""

from functools import lru_cache
from typing import Any, cast

from xdsl.dialects import memref
from xdsl.dialects.builtin import (
    BytesAttr,
    DenseIntOrFPElementsAttr,
    MemRefType,
    ModuleOp,
    StringAttr,
    TensorType,
    UnitAttr,
)
from xdsl.ir import Attribute, SSAValue

from rnnc.dialects.elements import dtype_of, stored_type
from rnnc.support.names import identifier
from rnnc.support.symbols import symbol_names

_PRIVATE_CONSTANT = {"sym_visibility": StringAttr("private"), "constant": UnitAttr()}


@lru_cache(maxsize=1 << 10)
def _flat_types(element: Attribute, count: int) -> tuple[Any, MemRefType]:
    return TensorType(element, [count]), MemRefType(element, [count])


class Globals:
    def __init__(self, module: ModuleOp):
        self._module = module
        self._names = symbol_names(module)
        self._by_name = {
            op.sym_name.data: op for op in module.ops if isinstance(op, memref.GlobalOp)
        }
        self._by_hash: dict[tuple[Attribute, int], memref.GlobalOp] = {}
        """Keys that held the data would keep it until the garbage collector ran."""

    def add(self, element: Attribute, data: bytes, hint: str) -> memref.GlobalOp:
        """A global that shares `data`. Equal values share a global."""
        element = stored_type(element)
        op = self._by_hash.get(key := (element, hash(data)))
        if op is None or cast(Any, op.initial_value).data.data != data:
            name = self._names.claim(identifier(hint))
            tensor, type = _flat_types(element, len(data) // dtype_of(element).itemsize)
            value = DenseIntOrFPElementsAttr(tensor, BytesAttr(data))
            properties = {"sym_name": StringAttr(name), "type": type, "initial_value": value}
            op = memref.GlobalOp.create(properties=properties | _PRIVATE_CONSTANT)
            self._by_hash[key] = self._by_name[name] = op
            self._module.body.block.add_op(op)
        return op

    def behind(self, buffer: SSAValue) -> memref.GlobalOp | None:
        """The global that `buffer` is, if it is one."""
        op = buffer.owner.operands[0].owner if type(buffer.owner) is memref.CastOp else None
        if type(op) is not memref.GetGlobalOp:
            return None
        return self._by_name.get(op.name_.root_reference.data)

    def value(self, buffer: SSAValue) -> DenseIntOrFPElementsAttr | None:
        op = self.behind(buffer)
        value = None if op is None else op.initial_value
        return cast(Any, value) if type(value) is DenseIntOrFPElementsAttr else None

    def remove_unused(self) -> None:
        used: set[str] = set()
        for op in self._module.walk(reverse=True):
            if type(op) in (memref.CastOp, memref.GetGlobalOp):
                if op.results[0].first_use is None:
                    op.detach()
                    op.erase()
                elif isinstance(op, memref.GetGlobalOp):
                    used.add(op.name_.string_value())
        for name in self._by_name.keys() - used:
            self._module.body.block.erase_op(op := self._by_name.pop(name))
            op.properties.clear()  # Its data need not wait for the garbage collector.
        self._by_hash.clear()
