"""Rebuilds the entry function on buffers, to be called as in `dialects/module/entry.py`."""

from dataclasses import dataclass
from functools import cache, partial

from xdsl.context import Context
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, i8, i32
from xdsl.ir import Attribute, OpResult, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

from rnnc.dialects import prim
from rnnc.dialects.buffer import buffer_type
from rnnc.dialects.elements import as_tensor_type, element_type
from rnnc.dialects.layout import Layout
from rnnc.dialects.module import convention, entry
from rnnc.dialects.module.levels import level_of
from rnnc.dialects.shape_rules import SIZE_LIMIT
from rnnc.dialects.symbolic import Size, symbols_in
from rnnc.lowering.bufferize.bufferizer import Bufferizer
from rnnc.lowering.emitter import Emitter, Value
from rnnc.lowering.launch import Access
from rnnc.lowering.memory.constants import Globals
from rnnc.lowering.memory.workspace import load_slot, store_slot
from rnnc.rewrites.contract import TENSORS, Contract, Form
from rnnc.rewrites.patterns.effects import release
from rnnc.support.errors import CompileError
from rnnc.support.names import UniqueNames, identifier


def _input_size(b: Bufferizer, slot: int) -> Value:
    """A size that the caller wrote, and that may be anything if the caller is a C program."""
    value = load_slot(b.e, slot)
    size = b.sizes.symbol_for(value)
    margins = [size, SIZE_LIMIT - 1 - size]
    message = "an input's size, {}, is negative or too large"
    b.sizes.insert(prim.CheckOp, margins=margins, message=message, details=[size])
    return value


def _write_output_size(b: Bufferizer, slot: int, size: Size) -> None:
    """A size that was read from a tensor may have saturated, which no empty room has shown."""
    if any(b.shapes.origins[name].is_element for name in symbols_in(size)):
        message = "a size of an output is too large"
        b.sizes.insert(prim.CheckOp, margins=[SIZE_LIMIT - 1 - size], message=message)
    store_slot(b.e, slot, b.sizes(size))


def _bufferize(function: func.FuncOp, module: ModuleOp) -> func.FuncOp:
    signature, end = entry.Signature.of(module), function.get_return_op()
    if len(function.body.blocks) != 1 or end is None:
        raise CompileError("the entry function must be one block", function.location)
    header, names = convention.Header.of(signature), UniqueNames("workspace")
    ports = [*signature.inputs, *(port for port in signature.outputs if not port.dynamic_axes)]
    arguments: dict[str, Attribute] = {
        names.claim(identifier(port.name)): buffer_type(port.element) for port in ports
    }
    e = Emitter.function(
        entry.ENTRY_NAME, arguments | {"workspace": buffer_type(i8)}, function.location
    )
    b, buffers = Bufferizer(e, Globals(module)), iter(e.arguments)

    def dense(value: SSAValue) -> Access:
        return Access(next(buffers).ssa, Layout.row_major(b.shape(value)))

    for value, slots in zip(function.args, header.input_sizes, strict=True):
        b.places[value] = dense(value)
        for name, slot in zip(b.unknown_sizes(value).values(), slots, strict=True):
            b.sizes.define(name, _input_size(b, slot).named(name))
    given = {i: dense(value) for i, value in enumerate(end.operands) if not header.outputs[i]}

    @cache
    def output(index: int) -> Access:
        value, slots = end.operands[index], header.outputs[index]
        if not slots:
            return given[index]
        # If the room is too large, the error names the op whose result it is.
        here, e.location = e.location, value.op.location if isinstance(value, OpResult) else None
        room = b.allocate(b.shape(value), element_type(value), value.name_hint, publish=slots[0])
        e.location = here
        return room

    def home(index: int) -> Access | None:
        return output(index) if b.is_settled(b.shape(end.operands[index])) else None

    b.wanted |= {(end, index): partial(home, index) for index in range(len(end.operands))}
    for index, value in enumerate(b.block(function.body.block)):
        b.copy(b.places[value], output(index))
        axes = signature.outputs[index].dynamic_axes
        for slot, axis in zip(header.outputs[index][1:], axes, strict=True):
            _write_output_size(b, slot, b.shape(value)[axis])
    bufferized = e.finish(e.constant(convention.SUCCESS, i32))
    bufferized.sym_visibility = None
    return bufferized


@dataclass(frozen=True)
class BufferizePass(ModulePass):
    """Give every tensor of the entry function a place in a buffer, and drop other tensor functions.

    A view costs nothing, a kernel writes where its result is wanted, and a loop's state is updated
    in place where nothing reads it later. Run `insert-checks` and `fuse-kernels` first.
    """

    name = "bufferize"
    contract = Contract(
        TENSORS,
        needs=Form.CHECKED | Form.INLINED | Form.FUSED | Form.VIEWED,
        leaves=Form.BUFFERIZED,
    )

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if not level_of(op).has_tensors:
            return
        function = entry.entry_function(op)
        # Its scalars and empty tensors come first, and their errors would hide the cause.
        if linalg := next((x for x in function.walk() if x.dialect_name() == "linalg"), None):
            raise CompileError(
                f"{linalg.name}: rnnc writes linalg for other compilers, and does not compile it",
                linalg.location,
            )
        bufferized = _bufferize(function, op)
        op.attributes[entry.TENSOR_TYPES] = function.function_type
        Rewriter.replace_op(function, bufferized)
        for old in function.walk():
            release(old)
        for other in list(op.ops):
            if isinstance(other, func.FuncOp):
                types = (*other.function_type.inputs, *other.function_type.outputs)
                if any(map(as_tensor_type, types)):
                    Rewriter.erase_op(other)
