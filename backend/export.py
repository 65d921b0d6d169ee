"""From the llvm dialect to the text of LLVM IR.

xDSL's own exporter drops names, locations, linkage and function attributes, so this one
declares the symbols, and `instructions.py` writes the bodies op by op.
"""

import re
from dataclasses import dataclass

from llvmlite import ir
from xdsl.dialects import llvm
from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, ModuleOp
from xdsl.utils.hints import isa

from rnnc.backend.debug_lines import DebugLines
from rnnc.backend.fork import FORK_SYMBOL
from rnnc.backend.instructions import BodyWriter, llvm_type
from rnnc.dialects import llvm_extra
from rnnc.dialects.module.convention import GLOBAL_ALIGNMENT
from rnnc.dialects.module.entry import ENTRY_NAME
from rnnc.dialects.module.target import target_of
from rnnc.support.errors import CompileError
from rnnc.support.names import UniqueNames, identifier
from rnnc.targets import DotProduct, Target

# LLVM folds the loads of a constant that it can see, but its parser is slow.
_MAX_VISIBLE_BYTES = 256

_C_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


@dataclass(frozen=True)
class Exported:
    target: Target
    text: str
    """The IR. It ends with the declarations of `weights`, unless it is standalone."""
    weights: dict[str, bytes]
    """The contents of each large constant, by its symbol."""
    symbols: dict[str, str]
    """The LLVM symbol of each function and global of the module."""


def export(
    module: ModuleOp,
    *,
    prefix: str = "rnnc",
    keep_linkage: bool = True,
    standalone: bool = False,
    debug: bool = False,
) -> Exported:
    """Internal symbols start with `prefix` and a dot, so that none is the name of a C function.

    Without `keep_linkage` every definition is internal: the caller appends its own entry point.
    `standalone` code needs no JIT: its forks run in turn, and the caller defines its weights.
    """
    exporter = _Exporter(module, standalone, debug)
    names = UniqueNames(FORK_SYMBOL)
    extensions = exporter.target.extensions.values()
    dot_products = {x.symbol: x for extension in extensions for x in extension.dot_products}
    for op in module.ops:
        if not isinstance(op, llvm.FuncOp | llvm.GlobalOp):
            raise CompileError(f"expected the llvm dialect, found {op.name}", op.location)
        name = op.sym_name.data
        if isinstance(op, llvm.GlobalOp):
            exporter.define_global(op, names.claim(f"{prefix}.{identifier(name)}"))
        elif op.body.blocks and not (keep_linkage and op.linkage.linkage.data == "external"):
            exporter.declare(op, names.claim(f"{prefix}.{identifier(name)}"), "internal")
        elif op.body.blocks:
            exporter.declare(op, names.claim(identifier(name)), "")
        elif (instructions := dot_products.get(name)) is not None:
            exporter.define_dot_product(op, names.claim(f"{prefix}.{name}"), instructions)
        elif _C_NAME.fullmatch(c_name := name.removeprefix(llvm_extra.LIBM_PREFIX)):
            exporter.declare(op, names.claim(c_name), "")
        else:
            raise CompileError(f"the external function {name!r} has no C name", op.location)
    for op in module.ops:
        if isinstance(op, llvm.FuncOp) and op.body.blocks:
            exporter.define(op)
    lines = [str(exporter.module)]
    if not standalone:
        lines += [
            f'@"{symbol}" = external constant [{len(data)} x i8], align {GLOBAL_ALIGNMENT}'
            for symbol, data in exporter.weights.items()
        ]
    return Exported(exporter.target, "\n".join(lines) + "\n", exporter.weights, exporter.symbols)


def entry_of(module: ModuleOp) -> llvm.FuncOp:
    """The entry function, which takes pointers, and returns an i32."""
    defined = [op for op in module.ops if isinstance(op, llvm.FuncOp) and op.body.blocks]
    candidates = [op for op in defined if op.sym_name.data == ENTRY_NAME] or [
        op for op in defined if op.linkage.linkage.data == "external"
    ]
    if len(candidates) != 1:
        raise CompileError(
            f"expected an llvm.func @{ENTRY_NAME} or one external one, found {len(candidates)}"
        )
    type = candidates[0].function_type
    if str(type.output) != "i32" or set(type.inputs) - {llvm.LLVMPointerType()}:
        raise CompileError(f"the entry must take buffers and return an i32 status, found {type}")
    return candidates[0]


class _Attributes(ir.FunctionAttributes):
    """llvmlite's own class refuses every attribute that has a value."""

    def add(self, name: str) -> None:
        set[str].add(self, name)


class _Verbatim(ir.Function):
    """A function whose body is text."""

    text = ""

    def descr_body(self, buf: list[str]) -> None:
        buf.append(self.text)


class _Exporter:
    def __init__(self, module: ModuleOp, standalone: bool, debug: bool):
        self.target = target_of(module)
        self.module = ir.Module("rnnc")
        self.module.triple = self.target.triple
        self.weights: dict[str, bytes] = {}
        self.symbols: dict[str, str] = {}
        self._standalone = standalone
        self._lines = DebugLines(module, self.module) if debug else None

    def define_global(self, op: llvm.GlobalOp, symbol: str) -> None:
        if op.constant is None or not isa(op.value, DenseIntOrFPElementsAttr):
            raise CompileError(f"the global @{op.sym_name.data} is no dense constant", op.location)
        self.symbols[op.sym_name.data] = symbol
        data = op.value.data.data
        if len(data) > _MAX_VISIBLE_BYTES:
            self.weights[symbol] = data
            return
        type = ir.ArrayType(ir.IntType(8), len(data))
        variable = ir.GlobalVariable(self.module, type, symbol)
        variable.linkage, variable.global_constant = "internal", True
        variable.initializer = ir.Constant(type, bytearray(data))
        variable.align = GLOBAL_ALIGNMENT if op.alignment is None else op.alignment.value.data

    def declare(self, op: llvm.FuncOp, symbol: str, linkage: str) -> None:
        self.symbols[op.sym_name.data] = symbol
        function = ir.Function(self.module, llvm_type(op.function_type), symbol)
        function.linkage = linkage
        function.attributes = _Attributes(self.target.function_attributes)
        if llvm_extra.ALWAYS_INLINE in op.attributes:
            function.attributes.add("alwaysinline")
        elif llvm_extra.NO_INLINE in op.attributes:
            function.attributes.add("noinline")
        if op.sym_name.data.startswith(llvm_extra.LIBM_PREFIX):
            # LLVM would call others in its place, such as `exp2`, which the linker may lack.
            function.attributes.add("nobuiltin")
        for argument, attributes in zip(function.args, op.arg_attrs or (), strict=False):
            if "llvm.noalias" in attributes.data:
                argument.add_attribute("noalias")

    def define_dot_product(self, op: llvm.FuncOp, symbol: str, instructions: DotProduct) -> None:
        self.symbols[op.sym_name.data] = symbol
        function = _Verbatim(self.module, llvm_type(op.function_type), symbol)
        function.linkage, function.text = "internal", instructions.text
        function.attributes = _Attributes([*self.target.function_attributes, "alwaysinline"])
        for argument, name in zip(function.args, ("total", "x", "w"), strict=False):
            argument.name = name
        function.append_basic_block()

    def define(self, op: llvm.FuncOp) -> None:
        function = self.module.get_global(self.symbols[op.sym_name.data])
        BodyWriter(function, self.symbols, self._standalone).write(op, self._lines)
