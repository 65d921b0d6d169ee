"""DWARF line tables, which lead from machine code to the line of an `.mlir` file."""

from llvmlite import ir
from xdsl.dialects import llvm
from xdsl.dialects.builtin import FileLineColLoc, LocationAttr, ModuleOp

from rnnc.dialects import llvm_extra
from rnnc.support.locations import file_position

_WARN_ON_MISMATCH = 2


def _first_calls(module: ModuleOp) -> dict[str, FileLineColLoc]:
    """The position of the first call of each function, among the calls that have one."""
    positions: dict[str, FileLineColLoc] = {}
    for op in module.walk():
        is_call = isinstance(op, llvm.CallOp | llvm_extra.ForkOp)
        if is_call and op.callee is not None and (position := file_position(op.location)):
            positions.setdefault(op.callee.string_value(), position)
    return positions


class DebugLines:
    """The debug information of one LLVM module."""

    def __init__(self, source: ModuleOp, module: ir.Module):
        self._first_calls = _first_calls(source)
        self._module = module
        self._unit: ir.DIValue | None = None
        self._scope: ir.DIValue | None = None
        self._path = ""
        self._default: FileLineColLoc | None = None

    def enter(self, op: llvm.FuncOp, function: ir.Function) -> None:
        """Start a function.

        One with no position of its own, such as a kernel that several ops share, takes that of its
        first call. One that is always inlined is left to take that of each call.
        """
        positions = (file_position(inner.location) for inner in op.walk())
        position = next((found for found in positions if found is not None), None)
        self._scope = self._default = None
        if position is None and llvm_extra.ALWAYS_INLINE not in op.attributes:
            position = self._default = self._first_calls.get(op.sym_name.data)
        if position is None:
            return
        self._path, file = position.filename.data, self._file(position)
        no_types = {"types": self._module.add_metadata([])}
        fields = {
            "name": function.name,
            "file": file,
            "line": position.line.data,
            "type": self._module.add_debug_info("DISubroutineType", no_types),
            "isDefinition": True,
            "unit": self._compile_unit(file),
        }
        self._scope = self._module.add_debug_info("DISubprogram", fields, is_distinct=True)
        function.set_metadata("dbg", self._scope)

    def line(self, location: LocationAttr) -> ir.DIValue | None:
        """What to attach to the instructions of an op. Line 0 is DWARF's "unknown"."""
        if self._scope is None:
            return None
        scope, line, column = self._scope, 0, 0
        if (position := file_position(location) or self._default) is not None:
            line, column = position.line.data % 2**32, min(position.column.data, 2**16 - 1)
            if position.filename.data != self._path:
                fields = {"scope": scope, "file": self._file(position), "discriminator": 0}
                scope = self._module.add_debug_info("DILexicalBlockFile", fields)
        fields = {"line": line, "column": column, "scope": scope}
        return self._module.add_debug_info("DILocation", fields)

    def _file(self, position: FileLineColLoc) -> ir.DIValue:
        fields = {"filename": position.filename.data, "directory": ""}
        return self._module.add_debug_info("DIFile", fields)

    def _compile_unit(self, file: ir.DIValue) -> ir.DIValue:
        if self._unit is None:
            fields = {
                "language": ir.DIToken("DW_LANG_C"),
                "file": file,
                "producer": "rnnc",
                "isOptimized": True,
                "emissionKind": ir.DIToken("FullDebug"),
            }
            self._unit = self._module.add_debug_info("DICompileUnit", fields, is_distinct=True)
            self._module.add_named_metadata("llvm.dbg.cu", self._unit)
            word = ir.IntType(32)
            for key, version in (("Dwarf Version", 4), ("Debug Info Version", 3)):
                flag = [word(_WARN_ON_MISMATCH), key, word(version)]
                self._module.add_named_metadata("llvm.module.flags", flag)
        return self._unit
