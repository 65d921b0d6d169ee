"""Writes the body of one function as LLVM IR.

The instructions that `convert-to-llvm` makes by the thousand are written as text, at a fraction of
the cost of llvmlite's objects. Any other is left to xDSL's exporter.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from llvmlite import ir
from xdsl.backend.llvm.convert_op import convert_op, create_constant
from xdsl.backend.llvm.convert_type import convert_type
from xdsl.dialects import arith, llvm
from xdsl.dialects.builtin import DenseArrayBase, IntegerAttr, SymbolRefAttr
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.utils.exceptions import LLVMTranslationException

from rnnc.backend.debug_lines import DebugLines
from rnnc.backend.fork import emit_fork
from rnnc.backend.names import LocalNames
from rnnc.dialects import llvm_extra
from rnnc.support.caching import cached_by_identity
from rnnc.support.errors import CompileError

llvm_type = cached_by_identity(convert_type)

_BINARY = {
    *(llvm.AddOp, llvm.SubOp, llvm.MulOp, llvm.AndOp, llvm.XOrOp),
    *(llvm.FAddOp, llvm.FSubOp, llvm.FMulOp, llvm.FDivOp),
}
_CASTS = (llvm_extra.FPToSIOp, llvm_extra.FPToUIOp, llvm_extra.UIToFPOp)


@cached_by_identity
def _type(type: Attribute) -> str:
    return str(llvm_type(type))


@cached_by_identity
def _constant(value: Any) -> str:
    return create_constant(value.get_type(), value).get_reference()


@cached_by_identity
def _integers(array: Attribute) -> Sequence[int]:
    return cast(DenseArrayBase[Any], array).get_values()


@cached_by_identity
def _flags(flags: Attribute) -> str:
    if isinstance(flags, IntegerAttr):
        flags = llvm.OverflowAttr.from_int(flags.value.data)
    return "".join(sorted(f" {flag.value}" for flag in cast(llvm.FastMathAttr, flags).data))


def _alignment(op: Operation) -> str:
    alignment = cast(IntegerAttr | None, op.properties.get("alignment"))
    return "" if alignment is None else f", align {alignment.value.data}"


class _Written(ir.Value):
    """A value that is text already, as an operand of one of llvmlite's instructions."""

    def __init__(self, type: ir.Type, reference: str):
        self.type, self._reference = type, reference

    def get_reference(self) -> str:
        return self._reference


class BodyWriter:
    def __init__(self, function: ir.Function, symbols: Mapping[str, str], forks_in_turn: bool):
        self._function, self._symbols, self._forks_in_turn = function, symbols, forks_in_turn
        self._references: dict[SSAValue, str] = {}
        self._blocks: dict[Block, ir.Block] = {}
        self._incoming = defaultdict[SSAValue, list[str]](list)

    def write(self, op: llvm.FuncOp, lines: DebugLines | None) -> None:
        names, function = LocalNames(op), self._function
        entry, *others = op.body.blocks
        for block in op.body.blocks:
            self._blocks[block] = function.append_basic_block(names.block(block))
            for index, argument in enumerate(block.args):
                if block is entry:
                    function.args[index].name = names.argument(argument, block)
                    self._references[argument] = function.args[index].get_reference()
                else:
                    self._define(argument, names.argument(argument, block))
        if lines is not None:
            lines.enter(op, function)
        for block, written in self._blocks.items():
            for inner in block.ops:
                try:
                    self._instruction(inner, written, names, lines and lines.line(inner.location))
                except (
                    NotImplementedError,
                    LLVMTranslationException,
                    KeyError,
                    TypeError,
                ) as error:
                    message = f"cannot export {inner.name}: {error}"
                    raise CompileError(message, inner.location) from None
        for block in others:
            self._blocks[block].instructions[:0] = [
                f"{self._references[x]} = phi {_type(x.type)} {', '.join(self._incoming[x])}"
                for x in block.args
            ]

    def _define(self, value: SSAValue, name: str) -> str:
        """`name` is an identifier, and needs no escapes."""
        reference = f'%"{self._function.scope.register(name, deduplicate=True)}"'
        self._references[value] = reference
        return reference

    def _instruction(
        self, op: Operation, block: ir.Block, names: LocalNames, line: ir.DIValue | None
    ) -> None:
        kind = type(op)
        if kind is llvm.ConstantOp:
            self._references[op.results[0]] = _constant(op.properties["value"])
        elif kind is llvm.AddressOfOp:
            self._references[op.results[0]] = self._global(op.properties["global_name"])
        elif (rule := _RULES.get(kind)) and (text := rule(self, op, list(op.operands))):
            for result in op.results:
                text = f"{self._define(result, names.result(op))} = {text}"
            block.instructions.append(f"{text}, !dbg {line.get_reference()}" if line else text)
        else:
            builder = ir.IRBuilder(block)
            builder.debug_metadata = line
            self._build(op, builder, names)

    def _build(self, op: Operation, builder: ir.IRBuilder, names: LocalNames) -> None:
        values: dict[SSAValue, ir.Value] = {
            x: _Written(llvm_type(x.type), self._references[x]) for x in op.operands
        }
        if isinstance(op, llvm_extra.ForkOp) and op.operands:
            callee = builder.module.get_global(self._symbols[op.callee.string_value()])
            emit_fork(builder, callee, [values[x] for x in op.operands], self._forks_in_turn)
            return
        convert_op(op, builder, values)
        for result in op.results:
            if isinstance(value := values[result], ir.Instruction):
                value.name = names.result(op)
            self._references[result] = value.get_reference()

    def _global(self, name: Attribute) -> str:
        return f'@"{self._symbols[cast(SymbolRefAttr, name).root_reference.data]}"'

    def typed(self, *values: SSAValue) -> str:
        return ", ".join([f"{_type(x.type)} {self._references[x]}" for x in values])

    # The rules. Each gives the text of an instruction, or None to leave it to xDSL.

    def plain(self, op: Operation, x: Sequence[SSAValue]) -> str:
        return f"{op.name.rpartition('.')[2]} {self.typed(*x)}"

    def binary(self, op: Operation, x: Sequence[SSAValue]) -> str:
        flags = "".join(map(_flags, op.properties.values()))
        return f"{op.name.rpartition('.')[2]}{flags} {self.typed(x[0])}, {self._references[x[1]]}"

    def convert(self, op: Operation, x: Sequence[SSAValue]) -> str:
        return f"{self.plain(op, x)} to {_type(op.results[0].type)}"

    def icmp(self, op: llvm.ICmpOp, x: Sequence[SSAValue]) -> str:
        predicate = llvm.ICmpPredicateFlag.from_int(op.predicate.value.data).value
        return f"icmp {predicate} {self.typed(x[0])}, {self._references[x[1]]}"

    def fcmp(self, op: llvm_extra.FCmpOp, x: Sequence[SSAValue]) -> str | None:
        if op.predicate.data not in arith.CMPF_COMPARISON_OPERATIONS:
            return None
        return f"fcmp {op.predicate.data} {self.typed(x[0])}, {self._references[x[1]]}"

    def extract(self, op: llvm_extra.ExtractElementOp, x: Sequence[SSAValue]) -> str:
        return f"{self.plain(op, x)}, i32 {op.position.value.data}"

    def shuffle(self, op: Operation, x: Sequence[SSAValue]) -> str:
        lanes = _integers(op.properties["mask"])
        mask = f"<{', '.join(f'i32 {i}' for i in lanes)}>" if any(lanes) else "zeroinitializer"
        return f"{self.plain(op, x)}, <{len(lanes)} x i32> {mask}"

    def address(self, op: Operation, x: Sequence[SSAValue]) -> str:
        dynamic = iter(x[1:])
        indices = [
            self.typed(next(dynamic)) if index == llvm.GEP_USE_SSA_VAL else f"i32 {index}"
            for index in _integers(op.properties["rawConstantIndices"])
        ]
        element = _type(op.properties["elem_type"])
        return ", ".join([f"getelementptr {element}", self.typed(x[0]), *indices])

    def lane_addresses(self, op: llvm_extra.LaneAddressesOp, x: Sequence[SSAValue]) -> str:
        return f"getelementptr {_type(op.element)}, {self.typed(*x)}"

    def load(self, op: Operation, x: Sequence[SSAValue]) -> str:
        return f"load {_type(op.results[0].type)}, {self.typed(*x)}{_alignment(op)}"

    def store(self, op: Operation, x: Sequence[SSAValue]) -> str:
        return self.plain(op, x) + _alignment(op)

    def call(self, op: Operation, x: Sequence[SSAValue], callee: str | None = None) -> str:
        type = _type(op.results[0].type) if op.results else "void"
        return f"call {type} {callee or self._global(op.properties['callee'])}({self.typed(*x)})"

    def intrinsic(self, op: llvm.CallIntrinsicOp, x: Sequence[SSAValue]) -> str | None:
        """xDSL declares it at its first call."""
        declared = self._function.module.globals.get(op.intrin.data)
        return declared and self.call(op, x, declared.get_reference())

    def jump(self, op: llvm.BrOp, x: Sequence[SSAValue]) -> str:
        return f"br {self._edge(op, op.successor, x)}"

    def branch(self, op: llvm.CondBrOp, x: Sequence[SSAValue]) -> str:
        if_true, if_false = op.successors
        first = 1 + len(if_true.args)
        edges = self._edge(op, if_true, x[1:first]), self._edge(op, if_false, x[first:])
        return f"br {self.typed(x[0])}, {', '.join(edges)}"

    def _edge(self, op: Operation, target: Block, values: Sequence[SSAValue]) -> str:
        source = self._blocks[cast(Block, op.parent)].get_reference()
        for argument, value in zip(target.args, values, strict=False):
            self._incoming[argument].append(f"[{self._references[value]}, {source}]")
        return f"label {self._blocks[target].get_reference()}"


_RULES: dict[type[Operation], Callable[[BodyWriter, Any, Sequence[SSAValue]], str | None]] = {
    **dict.fromkeys(_BINARY, BodyWriter.binary),
    **dict.fromkeys((llvm.SelectOp, llvm_extra.SelectOp, llvm.InsertElementOp), BodyWriter.plain),
    **dict.fromkeys(_CASTS, BodyWriter.convert),
    llvm.ICmpOp: BodyWriter.icmp,
    llvm_extra.FCmpOp: BodyWriter.fcmp,
    llvm_extra.ExtractElementOp: BodyWriter.extract,
    llvm.ShuffleVectorOp: BodyWriter.shuffle,
    llvm.GEPOp: BodyWriter.address,
    llvm_extra.LaneAddressesOp: BodyWriter.lane_addresses,
    llvm.LoadOp: BodyWriter.load,
    llvm.StoreOp: BodyWriter.store,
    llvm.CallOp: BodyWriter.call,
    llvm.CallIntrinsicOp: BodyWriter.intrinsic,
    llvm.BrOp: BodyWriter.jump,
    llvm.CondBrOp: BodyWriter.branch,
}
