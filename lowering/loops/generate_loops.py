"""Turns each `kernel.launch` into a call of a function of vector loops."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace
from operator import attrgetter

from xdsl.context import Context
from xdsl.dialects import func, memref
from xdsl.dialects.builtin import LocationAttr, ModuleOp, SymbolRefAttr, UnitAttr
from xdsl.ir import Attribute, Region, SSAValue
from xdsl.passes import ModulePass

from rnnc.dialects import buffer, kernel
from rnnc.dialects.buffer import NARROW_INDICES
from rnnc.dialects.layout import LayoutError
from rnnc.dialects.llvm_extra import ALWAYS_INLINE
from rnnc.dialects.module import entry
from rnnc.dialects.module.target import target_of
from rnnc.dialects.symbolic import Expr, Size, maximum, symbol
from rnnc.lowering.emitter import INDEX, Emitter
from rnnc.lowering.emitter.sizes import Sizes
from rnnc.lowering.emitter.walking import visit
from rnnc.lowering.launch import Access, Launch, Tiling, erase_launch, launches
from rnnc.lowering.loops.interleaving import interleaved_outputs
from rnnc.lowering.loops.loop_nest import PART, PARTS, LoopNest
from rnnc.lowering.loops.lower_checks import Failures
from rnnc.lowering.schedule.apply_schedules import check_reductions
from rnnc.lowering.schedule.choose_schedules import choose_schedules
from rnnc.lowering.schedule.names import name_kernels, role_of
from rnnc.rewrites.contract import BUFFERS, Contract, Form
from rnnc.support.errors import CompileError
from rnnc.support.names import identifier
from rnnc.support.symbols import symbol_names

# This leaves room to round a length up to whole tiles.
_LONGEST_NARROW_AXIS = 1 << 30


def _parameters(launch: Launch) -> dict[Size, Expr]:
    """The dynamic extents and strides of `launch`, and the symbol for each inside its function."""
    leaves = [leaf for access in launch.accesses for leaf in access.layout.leaves]
    parameters: dict[Size, Expr] = {}
    for role, sizes in (
        ("size", [extent for extent, _ in leaves]),
        ("stride", [stride for _, stride in leaves]),
        ("turn", [launch.tiling.turn] if launch.tiling else []),
    ):
        for size in sizes:
            if isinstance(size, Expr) and size not in parameters:
                parameters[size] = symbol(f"{role}{len(parameters)}", signed=role != "size")
    return parameters


def _tiling_inside(tiling: Tiling, parameters: dict[Size, Expr]) -> Tiling:
    parts = 1 if tiling.split_axis is None else PARTS
    return replace(tiling, turn=parameters.get(tiling.turn, tiling.turn), parts=parts)


_emitted_fields = attrgetter(
    "edge_tile", "groups", "splits", "edge_splits", "unroll", "prefetch", "prefetch_body"
)
"""The other fields of a schedule are in the layouts and the tiling by now."""


def _body_key(body: Region) -> Hashable:
    numbers: dict[SSAValue, int] = {value: i for i, value in enumerate(body.block.args)}
    key: list[Hashable] = [body.block.arg_types]
    for op in body.block.ops:
        key.append((op.name, *op.properties.items(), *(numbers[value] for value in op.operands)))
        numbers.update({result: len(numbers) for result in op.results})
    return tuple(key)


def _uses_stack(launch: Launch) -> bool:
    """Such a buffer becomes registers only if all the kernels on it are inlined."""
    casts = (x.buffer.owner for x in launch.accesses if isinstance(x.buffer.owner, memref.CastOp))
    return any(isinstance(op.source.owner, memref.AllocaOp) for op in casts)


def _key(launch: Launch) -> Hashable:
    """Equal for launches that one function can serve."""
    accesses = {x: position for position, x in enumerate(launch.accesses)}
    parameters = _parameters(launch)
    return (
        tuple((x.element, x.layout.map_sizes(lambda s: parameters.get(s, s))) for x in accesses),
        tuple((term.kind, *map(accesses.get, term.operands)) for term in launch.terms),
        tuple(map(accesses.get, launch.outputs)),
        interleaved_outputs(launch),
        _uses_stack(launch),
        launch.tiling and _tiling_inside(launch.tiling, parameters),
        launch.schedule and _emitted_fields(launch.schedule),
        _body_key(launch.body),
    )


def _function(name: str, launch: Launch, location: LocationAttr | None) -> func.FuncOp:
    assert launch.tiling is not None
    assert launch.schedule is not None
    check_reductions(launch, launch.schedule)
    accesses, parameters = launch.accesses, _parameters(launch)
    outputs = set(launch.outputs)
    arguments: dict[str, Attribute] = {
        f"{'out' if x in outputs else 'in'}{i}": x.buffer.type for i, x in enumerate(accesses)
    }
    tiling = _tiling_inside(launch.tiling, parameters)
    indices = [*parameters.values(), *(() if tiling.split_axis is None else (PART, PARTS))]
    e = Emitter.function(name, arguments | dict.fromkeys(map(str, indices), INDEX), location)
    sizes, values = Sizes(e), e.arguments
    buffers = dict(zip(accesses, values, strict=False))
    for index, value in zip(indices, values[len(accesses) :], strict=True):
        sizes.define(str(index), value)

    def inside(x: Access) -> Access:
        layout = x.layout.map_sizes(lambda size: parameters.get(size, size))
        return Access(buffers[x].ssa, layout)

    pairs = interleaved_outputs(launch)
    LoopNest(launch.map_accesses(inside), tiling, sizes, location is not None, pairs).emit()
    function = e.finish()
    if _uses_stack(launch):
        function.attributes[ALWAYS_INLINE] = UnitAttr()
    return function


def _limit_axes(launch: Launch, sizes: Sizes, failures: Failures, location: LocationAttr) -> None:
    """Memory bounds most axes, but not one along which every operand is broadcast."""
    message = "an axis of {} elements is too long for a 32-bit machine"
    for size in dict.fromkeys(mode.size for x in launch.accesses for mode in x.layout.modes):
        if not isinstance(size, int):
            failures.require(sizes, [_LONGEST_NARROW_AXIS - size], message, [size], location)
        elif size > _LONGEST_NARROW_AXIS:
            raise CompileError(message.format(size), location)


@dataclass(frozen=True)
class GenerateLoopsPass(ModulePass):
    """Replace each tiled `kernel.launch` by a call. Equal kernels share one function.

    On a 32-bit target a kernel gets indices of that width, and its caller checks that they fit.
    """

    name = "generate-loops"
    contract = Contract(BUFFERS, needs=Form.TILED, leaves=Form.LOOPED)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if any(
            x.schedule is None or not x.schedule.schedule for x, _ in visit(op, kernel.LaunchOp)
        ):
            choose_schedules(op, only_tiled=True)  # Release 0.1 gave a kernel only its tile.
        name_kernels(op)
        keys = {launch_op: _key(launch) for launch_op, launch, _ in launches(op)}
        uses, names = Counter(keys.values()), symbol_names(op)
        functions: dict[Hashable, str] = {}
        failures = Failures(op)
        has_narrow_pointers = target_of(op).index_bits == 32 and entry.TENSOR_TYPES in op.attributes
        for launch_op, launch, sizes in launches(op):
            key, location = keys[launch_op], launch_op.location
            if launch.tiling is None:
                raise CompileError("kernel.launch has no tile: run tile-kernels first", location)
            # A fork passes the number of its part in 64 bits.
            is_narrow = has_narrow_pointers and launch.tiling.split_axis is None
            if is_narrow:
                _limit_axes(launch, sizes, failures, location)
            if key not in functions:
                # A function that several ops share is named from its role alone.
                label = launch.label if uses[key] == 1 else None
                name = names.claim(identifier(label or f"kernel/{role_of(launch_op)}"))
                try:
                    function = _function(name, launch, location if uses[key] == 1 else None)
                except (CompileError, LayoutError) as error:
                    raise launch.refusal(error.message, location) from None
                if is_narrow:
                    function.attributes[NARROW_INDICES] = UnitAttr()
                op.body.block.add_op(function)
                functions[key] = name
            buffers = [sizes.e.advance(x.buffer, sizes(x.offset)) for x in launch.accesses]
            arguments = [*buffers, *map(sizes, _parameters(launch))]
            if launch.tiling.split_axis is None:
                sizes.e.call(functions[key], arguments)
            else:
                sizes.insert(
                    buffer.ForkOp,
                    arguments=[argument.ssa for argument in arguments],
                    parts=sizes(maximum(launch.tiling.parts, 1)).ssa,
                    callee=SymbolRefAttr(functions[key]),
                )
            erase_launch(launch_op)
        failures.store()
