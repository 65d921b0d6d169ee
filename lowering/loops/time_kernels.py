"""Makes compiled code report the time that its kernels take."""

from dataclasses import dataclass
from typing import Literal

from xdsl.context import Context
from xdsl.dialects import func
from xdsl.dialects.builtin import FunctionType, ModuleOp, i32, i64
from xdsl.ir import Operation
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint

from rnnc.dialects import buffer, kernel, prim
from rnnc.dialects.elements import dtype_of, tensor_type
from rnnc.dialects.module import entry
from rnnc.dialects.module.target import target_of
from rnnc.dialects.products import BYTE_PRODUCTS
from rnnc.dialects.symbolic import Size, maximum, minimum, product
from rnnc.lowering.emitter import INDEX, Emitter, buffer_type
from rnnc.lowering.emitter.sizes import Sizes
from rnnc.lowering.launch import Launch, launches
from rnnc.lowering.schedule.split_kernels import steps_of
from rnnc.rewrites.contract import BUFFERS_OR_LOOPS, Contract
from rnnc.support.errors import CompileError
from rnnc.support.locations import describe, source_name
from rnnc.support.names import UniqueNames
from rnnc.support.symbols import symbol_names

TIMED_OPS = "rnnc.timed_ops"
"""The module's attribute that names the source op or the kernel of each row of the report."""

COLUMNS = ("nanoseconds", "runs", "flops", "bytes", "steps")
"""A report by source op has only the first two."""

_CLOCK = "clock_gettime"


def _charge_function(name: str, columns: int, clock_id: int) -> func.FuncOp:
    """Add the nanoseconds since the last call to a row of `times`, and count the call."""
    integers = buffer_type(i64)
    e = Emitter.function(name, {"times": integers, "row": INDEX, "clock": integers})
    times, row, clock = e.arguments
    before = e.load(clock, 0) * 10**9 + e.load(clock, 1)
    e.call(_CLOCK, [e.constant(clock_id, i32), clock], [i32])
    elapsed = e.load(clock, 0) * 10**9 + e.load(clock, 1) - before
    e.store(e.load(times, row * columns) + elapsed, times, row * columns)
    e.store(e.load(times, row * columns + 1) + 1, times, row * columns + 1)
    return e.finish()


def _work(launch: Launch) -> tuple[Size, Size, Size]:
    """The arithmetic of one run, the bytes that it must touch at least once, and its steps."""
    reduced = list(map(launch.reduced, launch.terms))
    flops: Size = sum(isinstance(op, prim.ElementwiseOp) for op in launch.body.block.ops)
    for term, sizes in zip(launch.terms, reduced, strict=True):
        if kernel.is_product(term.kind):
            flops += 2 * product(sizes) * (4 if term.kind in BYTE_PRODUCTS else 1)
        elif term.kind != kernel.ELEMENT:
            flops += product(sizes)
    size: Size = 0
    for x in launch.accesses:
        low, high = x.layout.offset_range()
        moving = product([extent for extent, stride in x.layout.leaves if stride != 0])
        size += minimum(moving, maximum(high - low + 1, 0)) * dtype_of(x.element).itemsize
    return product(launch.shape) * flops, size, steps_of(launch.shape, reduced)


def _row_name(work: Operation, by: str) -> str:
    source = source_name(work.location) or describe(work.location) or "(no source)"
    if by == "op":
        return source
    label = work.label if isinstance(work, kernel.LaunchOp) else None
    return f"{source}/call" if label is None else label.data


@dataclass(frozen=True)
class TimeKernelsPass(ModulePass):
    """Add an output with a row (nanoseconds, kernels run) for each source op.

    With `by=kernel` there is a row for each kernel, which also counts its arithmetic, the bytes
    that it touches and the steps of its terms.

    The last row times nothing, and so tells what reading the clock costs. Run the pass between
    `bufferize` and `plan-memory`.
    """

    name = "time-kernels"
    contract = Contract(BUFFERS_OR_LOOPS)

    by: Literal["op", "kernel"] = "op"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        types = op.attributes.get(entry.TENSOR_TYPES)
        if not isinstance(types, FunctionType) or entry.WORKSPACE_BYTES in op.attributes:
            raise CompileError("time-kernels belongs after bufferize and before plan-memory")
        target = target_of(op)
        if (clock_id := target.system.clock) is None:
            raise CompileError(
                f"kernels cannot be timed on {target.triple}: that needs 64-bit Linux or macOS"
            )
        function, outputs = entry.entry_function(op), entry.Signature.of(op).outputs
        columns = 2 if self.by == "op" else len(COLUMNS)
        sources = {
            work: _row_name(work, self.by)
            for work in function.walk()
            if isinstance(work, kernel.LaunchOp | func.CallOp | buffer.ForkOp)
        }
        rows = {source: row for row, source in enumerate(dict.fromkeys(sources.values()))}

        names = [port.name for port in outputs]
        entry.set_strings(op, entry.OUTPUT_NAMES, [*names, UniqueNames(*names).claim("times")])
        entry.set_strings(op, TIMED_OPS, list(rows))
        results = [*types.outputs, tensor_type(i64, (len(rows) + 1, columns))]
        op.attributes[entry.TENSOR_TYPES] = FunctionType.from_lists(types.inputs.data, results)
        block = function.body.block
        times = block.insert_arg(buffer_type(i64), len(block.args) - 1)
        times.name_hint = "times"
        function.update_function_type()

        charge = symbol_names(op).claim("profile.charge")
        clock_function = func.FuncOp.external(_CLOCK, [i32, buffer_type(i64)], [i32])
        op.body.block.add_ops([clock_function, _charge_function(charge, columns, clock_id)])
        start = block.first_op
        e = Emitter(InsertPoint(block, start))
        (clock,) = Sizes(e).insert(buffer.AllocOp, [buffer_type(i64)], shape=[2])
        with e.each(columns * (len(rows) + 1)) as position:
            e.store(0, times, position)
        e.call(_CLOCK, [e.constant(clock_id, i32), clock], [i32])
        e.call(charge, [times, len(rows), clock])
        for work, source in sources.items():
            e.builder.insertion_point = InsertPoint.after(work)
            e.call(charge, [times, rows[source], clock])
        for work, launch, sizes in launches(op) if self.by == "kernel" else ():
            if work in sources:
                for place, size in enumerate(_work(launch), columns * rows[sources[work]] + 2):
                    count = sizes.e.convert("index_cast", sizes(size), i64)
                    sizes.e.store(sizes.e.load(times, place) + count, times, place)
