"""Packs the right-hand matrix of a product at run time, if enough rows read it to pay for that."""

from dataclasses import dataclass, replace

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects import buffer, kernel
from rnnc.dialects.elements import dtype_of
from rnnc.dialects.layout import Layout
from rnnc.dialects.module.target import target_of
from rnnc.dialects.symbolic import Size, at_least, minimum, product
from rnnc.lowering.emitter.sizes import Sizes
from rnnc.lowering.launch import Access, Launch, erase_launch, launches
from rnnc.lowering.memory.constants import Globals
from rnnc.lowering.schedule.merge_axes import merge_axes
from rnnc.rewrites.contract import BUFFERS, Contract, Form

_LEAST_ROWS = 24
_LEAST_STEPS = 16
_FAR_BYTES = 2048
"""Rows this far apart share few sets of a cache, and each takes an entry of the TLB."""
_PANEL_VECTORS = 2


def _staged_operands(launch: Launch, axis: int, constants: Globals) -> list[Access]:
    """The factor of each product that varies along `axis`, if the kernel is a matrix product."""
    staged: dict[Access, None] = {}
    for term in launch.terms:
        if term.kind == kernel.ELEMENT:
            continue
        varying = [x for x in term.operands if x.strides[axis] != 0]
        steps = launch.reduced(term)
        is_matrix_product = kernel.is_product(term.kind) and len(varying) == len(steps) == 1
        if not is_matrix_product or at_least(_LEAST_STEPS - 1, steps[0]):
            return []
        if any(constants.behind(x.buffer) for x in term.operands):
            return []  # Vectors can lie along that one.
        *_, step = varying[0].strides
        is_near = (
            isinstance(step, int) and abs(step) * dtype_of(varying[0].element).itemsize < _FAR_BYTES
        )
        if varying[0].strides[axis] != 1 or not is_near:
            staged[varying[0]] = None
    return list(staged)


def _in_panels(x: Access, axis: int, first_row: int, width: int) -> Access:
    """The whole panels of `axis`. Their number is a further axis, which comes before the rows."""
    modes = list(x.layout.modes)
    size, stride = x.shape[axis], x.strides[axis]
    modes[axis] = Layout(width, stride)
    modes.insert(first_row, Layout(size // width, width * stride))
    return x.through(Layout.of_modes(modes))


def _copied(x: Access, axis: int, label: str | None, sizes: Sizes) -> Access:
    """A dense copy, in which `axis` comes last, after the reduced axis."""
    moving = [a for a, stride in enumerate(x.strides) if stride != 0 and a != axis] + [axis]
    shape = [x.shape[a] for a in moving]
    (room,) = sizes.insert(buffer.AllocOp, [buffer.buffer_type(x.element)], shape=shape)
    dense = Access(room.named("panels").ssa, Layout.row_major(shape))
    source = x.through(Layout.of_modes(x.layout.modes[a] for a in moving))
    merge_axes(replace(Launch.copy(source, dense), label=label)).emit(sizes)
    modes = dict(zip(moving, dense.layout.modes, strict=True))
    return dense.through(Layout.of_modes(modes.get(a, Layout(n, 0)) for a, n in enumerate(x.shape)))


def _stage(launch: Launch, constants: Globals, lanes: int, sizes: Sizes) -> bool:
    """Emit `launch` with staged operands, or emit nothing and return False."""
    axis = next((a for a, stride in enumerate(launch.outputs[0].strides) if stride == 1), None)
    if axis is None or not (staged := _staged_operands(launch, axis, constants)):
        return False
    row_axes = [a for a in range(len(launch.shape)) if all(x.strides[a] == 0 for x in staged)]
    rows: Size = product(launch.shape[a] for a in row_axes)
    size, width = launch.shape[axis], _PANEL_VECTORS * lanes
    if at_least(_LEAST_ROWS - 1, rows) or at_least(width - 1, size):
        return False
    first_row = min(row_axes[0], axis)

    def emit_staged() -> None:
        panels = {x: _in_panels(x, axis, first_row, width) for x in launch.accesses}
        for number, x in enumerate(staged):
            label = launch.label and f"{launch.label}.pack{number or ''}"
            panels[x] = _copied(panels[x], axis + 1, label, sizes)
        merge_axes(launch.version("panels").map_accesses(panels.__getitem__)).emit(sizes)
        if (rest := size - size // width * width) != 0:
            edge = launch.version("edge").map_accesses(lambda x: x.part(axis, size - rest, rest))
            merge_axes(edge).emit(sizes)

    def with_few_rows(x: Access) -> Access:
        """The same sizes, in a form that tells the cost model how small they are."""
        modes = list(x.layout.modes)
        for a in row_axes:
            modes[a] = Layout(minimum(x.shape[a], _LEAST_ROWS - 1), x.strides[a])
        return x.through(Layout.of_modes(modes))

    def emit_plain() -> None:
        launch.version().map_accesses(with_few_rows).emit(sizes)

    sizes.either(sizes(rows) >= _LEAST_ROWS, emit_staged, emit_plain)
    return True


@dataclass(frozen=True)
class StageOperandsPass(ModulePass):
    """Copy a matrix that is known only at run time into panels, before its product reads it.

    That is done where the matrix is transposed or its rows lie far apart. With a dynamic number of
    rows, the kernel stays as it was for calls that have few.
    """

    name = "stage-operands"
    contract = Contract(BUFFERS, needs=Form.BUFFERIZED)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        constants, lanes = Globals(op), target_of(op).lanes(4)
        for launch_op, launch, sizes in launches(op) if lanes > 1 else ():
            if launch.is_open and _stage(launch, constants, lanes, sizes):
                erase_launch(launch_op)
