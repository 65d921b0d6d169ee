"""Checks each access at run time against the bounds of its buffer, and against what was written.

A buffer gets companions that say where it lies in its allocation. Each byte of the workspace and of
the outputs gets a *mark*: the number of the buffer that wrote it last. These are the notes:

    | the program's own workspace | first fault | marks of the outputs | marks of the workspace |

An access that is at fault is left out, and the call goes on to its end, which reports the first.
"""

import math
from dataclasses import dataclass
from functools import cache, reduce
from itertools import accumulate
from typing import cast

from xdsl.context import Context
from xdsl.dialects import func, memref
from xdsl.dialects.builtin import IntegerAttr, MemRefType, ModuleOp, StringAttr, i1, i8, i32, i64
from xdsl.ir import Attribute, BlockArgument, Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

from rnnc.dialects import buffer
from rnnc.dialects.buffer import FRESH, NARROW_INDICES, buffer_type
from rnnc.dialects.elements import dtype_of
from rnnc.dialects.module import convention, entry
from rnnc.dialects.module.convention import WORKSPACE_ALIGNMENT, Header
from rnnc.dialects.vec import split_type, vector_type
from rnnc.lowering.emitter import INDEX, Emitter, Operand, Value
from rnnc.lowering.emitter.walking import visit
from rnnc.lowering.memory.accesses import ACCESSES, lanes_touched
from rnnc.lowering.memory.companions import Companions, add_companions
from rnnc.lowering.memory.workspace import load_slot, store_slot
from rnnc.rewrites.contract import LOOPS, Contract, Form
from rnnc.support.errors import CompileError
from rnnc.support.locations import describe
from rnnc.support.regions import function_around
from rnnc.support.symbols import symbol_names

_COMPANIONS = ("offset", "size", "name", "marks", "rule")
"""`name` is the status of a message, and `marks` the first of the allocation's, or -1."""
_READ_ONLY, _MUST_BE_WRITTEN, _ANY = range(3)
"""The values of `rule`."""

_FAULTS = (
    "{0:m} reads element {1} of {2:m}, which has {3}",
    "{0:m} writes element {1} of {2:m}, which has {3}",
    "{0:m} writes element {1} of {2:m}, which is read-only",
    "{0:m} reads element {1} of {2:m}, which was never written, or which another overwrote",
)
_REPORT_BYTES = WORKSPACE_ALIGNMENT
_MARK_BYTES = 4


@dataclass(frozen=True)
class SanitizePass(ModulePass):
    """Make a call fail if it leaves a buffer, writes an input, or reads what it never wrote.

    The message names the op and the buffer. The workspace grows fivefold.
    """

    name = "sanitize"
    contract = Contract(LOOPS, needs=Form.PLANNED | Form.GUARDED | Form.INDEXED)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if entry.TENSOR_TYPES in op.attributes and _FAULTS[0] not in entry.strings(
            op, entry.FAILURES
        ):
            _Sanitizer(op).run()


def _width(buffer: Attribute) -> int:
    element = cast(MemRefType[Attribute], buffer).element_type
    return 8 if element == INDEX else dtype_of(element).itemsize


def _count(e: Emitter, port: entry.Port, slots: tuple[int, ...]) -> Value:
    static = e.constant(math.prod(size for size in port.shape if size is not None))
    return reduce(Value.__mul__, (load_slot(e, slot) for slot in slots), static)


class _Sanitizer:
    def __init__(self, module: ModuleOp):
        self._module, self._names = module, symbol_names(module)
        self._main, self._signature = entry.entry_function(module), entry.Signature.of(module)
        self._header, self._static_bytes = Header.of(self._signature), entry.workspace_bytes(module)
        self._messages = entry.strings(module, entry.FAILURES)
        self._first_fault = self._status(*_FAULTS)
        self._outputs = [port for port in self._signature.outputs if not port.dynamic_axes]
        sizes = (math.prod(cast(list[int], x.shape)) * x.dtype.itemsize for x in self._outputs)
        *self._output_marks, self._workspace_marks = accumulate(sizes, initial=0)
        self._output_names = {
            x: self._status(f"the output {x.name!r}") for x in self._signature.outputs
        }
        views = (op for op in module.walk() if isinstance(op, memref.ViewOp))
        self._grows = any(isinstance(op.byte_shift.owner, func.CallOp) for op in views)
        self._helpers: list[func.FuncOp] = []
        self._checker = cache(self._new_checker)
        self._site = cache(self._status)

    def _status(self, *messages: str) -> int:
        self._messages += messages
        return convention.FIRST_FAILURE + len(self._messages) - len(messages)

    def run(self) -> None:
        for function in self._module.ops:
            function.attributes.pop(NARROW_INDICES, None)  # A wild index must not wrap into range.
        companions = add_companions(self._module, _COMPANIONS, self._origin)
        notes = self._pass_notes_along()
        for op, sizes in visit(self._module, *ACCESSES):
            self._guard(op, sizes.e, companions, notes[cast(func.FuncOp, function_around(op))])
        self._module.body.block.add_ops([self._entry(), *self._helpers])
        entry.set_strings(self._module, entry.FAILURES, self._messages)

    # What is known of each buffer

    def _origin(self, e: Emitter, value: SSAValue, known: Companions) -> list[Operand]:
        op = value.owner
        if isinstance(value, BlockArgument):
            return self._argument(e, value)
        if isinstance(op, buffer.AdvanceOp | memref.CastOp):
            offset, *rest = known[op.source]
            return [e.value(offset) + (op.offset if isinstance(op, buffer.AdvanceOp) else 0), *rest]
        count = cast(MemRefType, value.type).element_count()
        if isinstance(op, memref.GetGlobalOp):
            name = self._site(f"the constant @{op.name_.string_value()}")
            return [0, count, name, -1, _READ_ONLY]
        assert isinstance(op, Operation)
        where = describe(op.location)
        text = "a buffer" if value.name_hint is None else f"the buffer %{value.name_hint}"
        text += where and f" ({where})"
        if isinstance(op, memref.AllocaOp):
            return [0, count, self._site(text), -1, _ANY]
        if not isinstance(op, memref.ViewOp):
            raise CompileError(f"cannot tell the size of a buffer from {op.name}", op.location)
        offset, size, name, marks, rule = map(e.value, known[op.source])
        start = offset + op.byte_shift
        # Of a view that leaves its source, only what lies inside counts.
        room = e.select(start < 0, 0, e.max(size - start, 0)) // _width(value.type)
        size = e.min(room, op.sizes[0] if op.sizes else count)
        marks = e.select(marks < 0, marks, marks + start)
        if FRESH in op.attributes:
            return [0, size, self._status(text), marks, _MUST_BE_WRITTEN]
        return [0, size, name, marks, rule]

    def _argument(self, e: Emitter, value: BlockArgument) -> list[Operand]:
        inputs = self._signature.inputs
        if value.block.parent_op() is not self._main:
            raise CompileError("only the entry function may be public", e.location)
        if value.index < len(inputs):
            port, slots = inputs[value.index], self._header.input_sizes[value.index]
            return [
                0,
                _count(e, port, slots),
                self._site(f"the input {port.name!r}"),
                -1,
                _READ_ONLY,
            ]
        if (position := value.index - len(inputs)) < len(self._outputs):
            port, marks = self._outputs[position], self._output_marks[position]
            return [0, _count(e, port, ()), self._output_names[port], marks, _MUST_BE_WRITTEN]
        size = load_slot(e, Header.CAPACITY) if self._grows else self._static_bytes
        return [0, size, self._site("the workspace"), self._workspace_marks, _ANY]

    def _pass_notes_along(self) -> dict[func.FuncOp, SSAValue]:
        """Each function's new first argument: the first fault and the marks."""
        functions = [
            op for op in self._module.ops if isinstance(op, func.FuncOp) and op.body.blocks
        ]
        names, notes = {f.sym_name.data for f in functions}, dict[func.FuncOp, SSAValue]()
        for function in functions:
            block, type = function.body.blocks[0], function.function_type
            notes[function] = block.insert_arg(buffer_type(i8), 0)
            notes[function].name_hint = "notes"
            function.function_type = type.from_lists(block.arg_types, type.outputs.data)
            function.arg_attrs = None
            for op in function.walk():
                if (
                    isinstance(op, func.CallOp | buffer.ForkOp)
                    and op.callee.string_value() in names
                ):
                    op.operands = [notes[function], *op.operands]
        return notes

    # The checks

    def _guard(self, op: Operation, e: Emitter, companions: Companions, notes: SSAValue) -> None:
        position = ACCESSES[type(op)].buffer
        source, start = op.operands[position : position + 2]
        if source not in companions or op.parent is None:
            return
        function, where = cast(func.FuncOp, function_around(op)), describe(op.location)
        site = self._site(f"{op.name} in @{function.sym_name.data}{where and f' ({where})'}")
        offset, *known = companions[source]
        distances, mask = lanes_touched(e, op)
        access = [notes, site, e.constant(not op.results, i1), _width(source.type), *known]
        operands = [*access, distances + (e.value(offset) + start), mask]
        (is_fine,) = e.call(self._checker(mask.lanes), operands, [i1])
        zeros = [e.constant(0, *split_type(type)) for type in op.result_types]
        if not zeros:
            with e.when(is_fine):
                e.insert(op.clone())
        results = zeros and e.branch(is_fine, lambda: e.insert(op.clone()), lambda: zeros)
        Rewriter.replace_op(op, (), [x.ssa for x in results])

    def _new_checker(self, lanes: int | None) -> str:
        """A function that tells whether an access may go ahead."""
        name = self._names.claim(f"sanitize.{'element' if lanes is None else f'v{lanes}'}")
        arguments = {"notes": buffer_type(i8), "site": INDEX, "writes": i1, "width": INDEX}
        arguments |= dict.fromkeys(_COMPANIONS[1:], INDEX)
        arguments |= {"index": vector_type(INDEX, lanes), "active": vector_type(i1, lanes)}
        e = Emitter.function(name, arguments)
        *access, index, active = e.arguments
        if lanes is None:
            is_fine = e.branch(active, lambda: [self._check(e)], lambda: [e.constant(True, i1)])[0]
        else:
            each = ([*access, e.lane(index, i), e.lane(active, i)] for i in range(lanes))
            is_fine = reduce(Value.__and__, (e.call(self._checker(None), x, [i1])[0] for x in each))
        self._helpers.append(e.finish(is_fine))
        return name

    def _check(self, e: Emitter) -> Value:
        notes, site, writes, width, size, name, marks, rule, index, _ = e.arguments
        outside = e.compare("uge", index, size)
        protected = writes & rule.equals(_READ_ONLY)

        def is_unwritten() -> list[Value]:
            at = _REPORT_BYTES + (marks + index * width) * _MARK_BYTES
            own, mark = e.view(notes, at, i32, width), e.convert("index_cast", name, i32)
            with e.when(writes), e.each(width, name="byte") as byte:
                e.store(mark, own, byte)
            return [rule.equals(_MUST_BE_WRITTEN) & e.load(own, 0).differs(mark)]

        (unwritten,) = e.branch(
            outside | (marks < 0), lambda: [e.constant(False, i1)], is_unwritten
        )
        report = e.view(notes, 0, i64, 1 + len(Header.DETAILS))
        with e.when(outside | protected | unwritten), e.when(e.load(report, 0).equals(0)):
            fault = e.select(outside, e.select(writes, 1, 0), e.select(protected, 2, 3))
            for slot, x in enumerate((fault + self._first_fault, site, index, name, size)):
                e.store(e.convert("index_cast", x, i64), report, slot)
        return ~(outside | protected)

    # The entry function

    def _entry(self) -> func.FuncOp:
        """It sets room aside for the notes, calls the old one, and reads every output."""
        inner = self._main
        names = [f"argument{i}" for i in range(len(inner.args) - 2)]
        types = dict(zip([*names, "workspace"], inner.function_type.inputs.data[1:], strict=True))
        e = Emitter.function(inner.sym_name.data, types, inner.location)
        inner.sym_name = StringAttr(self._names.claim("unsanitized"))
        inner.sym_visibility = StringAttr("private")

        fixed, ratio = _REPORT_BYTES + _MARK_BYTES * self._workspace_marks, 1 + _MARK_BYTES
        least = -(-self._static_bytes // WORKSPACE_ALIGNMENT) * WORKSPACE_ALIGNMENT
        self._module.attributes[entry.WORKSPACE_BYTES] = IntegerAttr(fixed + ratio * least, i64)
        capacity = load_slot(e, Header.CAPACITY) if self._grows else e.value(fixed + ratio * least)
        room = ((capacity - fixed) // ratio & -WORKSPACE_ALIGNMENT).named("room")
        notes = e.view(e.last_argument, room, i8, size := room * _MARK_BYTES + fixed)
        with e.each(size, name="byte") as byte:
            e.store(0, notes, byte)

        store_slot(e, Header.CAPACITY, room)
        (status,) = e.call(inner.sym_name.data, [notes, *e.arguments], [i32])
        store_slot(e, Header.CAPACITY, capacity)
        with e.when(status.equals(convention.WORKSPACE_TOO_SMALL)):
            needed = load_slot(e, Header.DETAILS[0]) + WORKSPACE_ALIGNMENT
            store_slot(e, Header.DETAILS[0], needed * ratio + fixed)
        with e.when(status.equals(convention.SUCCESS)):
            self._read_outputs(e, notes, room)

        report = e.view(notes, 0, i64, 1 + len(Header.DETAILS))
        fault = e.convert("trunci", e.load(report, 0), i32)
        with e.when(fault.differs(0)):
            for position, slot in enumerate(Header.DETAILS, 1):
                store_slot(e, slot, e.load(report, position))
        function = e.finish(e.select(fault.differs(0), fault, status))
        function.sym_visibility = None
        return function

    def _read_outputs(self, e: Emitter, notes: Value, room: Value) -> None:
        site, static = self._site("the caller"), iter(self._output_marks)
        for port, slots in zip(self._signature.outputs, self._header.outputs, strict=True):
            count, width = _count(e, port, slots[1:]), port.dtype.itemsize
            name, size = e.value(self._output_names[port]), count
            if slots:
                start = load_slot(e, slots[0])
                size = e.select(
                    e.compare("ule", start, room), e.min((room - start) // width, count), 0
                )
                marks = start + self._workspace_marks
            else:
                marks = e.value(next(static))
            with e.each(count, name="element") as index:
                if slots:
                    # Its buffer has its own name, with which it marked the first element.
                    at = _REPORT_BYTES + e.select(size > 0, marks, 0) * _MARK_BYTES
                    first = e.convert("index_cast", e.load(e.view(notes, at, i32, 1), 0), INDEX)
                    name = e.select(first.equals(0), name, first)
                access = [notes, site, e.constant(False, i1), width, size, name, marks]
                e.call(
                    self._checker(None),
                    [*access, _MUST_BE_WRITTEN, index, e.constant(True, i1)],
                    [i1],
                )
