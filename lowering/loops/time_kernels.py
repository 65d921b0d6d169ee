"""Makes compiled code report the time that the kernels of each source op take."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects import func
from xdsl.dialects.builtin import FunctionType, ModuleOp, i32, i64
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint

from rnnc.dialects import buffer, kernel
from rnnc.dialects.elements import tensor_type
from rnnc.dialects.module import entry
from rnnc.lowering.emitter import INDEX, Emitter, buffer_type
from rnnc.lowering.sizes import Sizes
from rnnc.rewrites.contract import BUFFERS_OR_LOOPS, Contract
from rnnc.support.errors import CompileError
from rnnc.support.locations import describe, source_name
from rnnc.support.names import UniqueNames
from rnnc.support.symbols import symbol_names

TIMED_OPS = "rnnc.timed_ops"
"""The module's attribute that names the source op of each row of the report."""

_CLOCK, _MONOTONIC = "clock_gettime", 1


def _charge_function(name: str) -> func.FuncOp:
    """Add the nanoseconds since the last call to a row of `times`, and count the call."""
    integers = buffer_type(i64)
    e = Emitter.function(name, {"times": integers, "row": INDEX, "clock": integers})
    times, row, clock = e.arguments
    before = e.load(clock, 0) * 10**9 + e.load(clock, 1)
    e.call(_CLOCK, [e.constant(_MONOTONIC, i32), clock], [i32])
    elapsed = e.load(clock, 0) * 10**9 + e.load(clock, 1) - before
    e.store(e.load(times, row * 2) + elapsed, times, row * 2)
    e.store(e.load(times, row * 2 + 1) + 1, times, row * 2 + 1)
    return e.finish()


@dataclass(frozen=True)
class TimeKernelsPass(ModulePass):
    """Add an output with a row (nanoseconds, kernels run) for each source op.

    Its last row times nothing, and so tells what reading the clock costs. Run the pass between
    `bufferize` and `plan-memory`.
    """

    name = "time-kernels"
    contract = Contract(BUFFERS_OR_LOOPS)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        types = op.attributes.get(entry.TENSOR_TYPES)
        if not isinstance(types, FunctionType) or entry.WORKSPACE_BYTES in op.attributes:
            raise CompileError("time-kernels needs buffers whose memory is not planned yet")
        function, outputs = entry.entry_function(op), entry.Signature.of(op).outputs
        sources = {
            work: source_name(work.location) or describe(work.location) or "(no source)"
            for work in function.walk()
            if isinstance(work, kernel.LaunchOp | func.CallOp)
        }
        rows = {source: row for row, source in enumerate(dict.fromkeys(sources.values()))}

        names = [port.name for port in outputs]
        entry.set_strings(op, entry.OUTPUT_NAMES, [*names, UniqueNames(*names).claim("times")])
        entry.set_strings(op, TIMED_OPS, list(rows))
        results = [*types.outputs, tensor_type(i64, (len(rows) + 1, 2))]
        op.attributes[entry.TENSOR_TYPES] = FunctionType.from_lists(types.inputs.data, results)
        block = function.body.block
        times = block.insert_arg(buffer_type(i64), len(block.args) - 1)
        times.name_hint = "times"
        function.update_function_type()

        charge = symbol_names(op).claim("profile.charge")
        clock_function = func.FuncOp.external(_CLOCK, [i32, buffer_type(i64)], [i32])
        op.body.block.add_ops([clock_function, _charge_function(charge)])
        start = block.first_op
        e = Emitter(InsertPoint(block, start))
        (clock,) = Sizes(e).insert(buffer.AllocOp, [buffer_type(i64)], shape=[2])
        with e.each(2 * len(rows) + 2) as position:
            e.store(0, times, position)
        e.call(_CLOCK, [e.constant(_MONOTONIC, i32), clock], [i32])
        e.call(charge, [times, len(rows), clock])
        for work, source in sources.items():
            e.builder.insertion_point = InsertPoint.after(work)
            e.call(charge, [times, rows[source], clock])
