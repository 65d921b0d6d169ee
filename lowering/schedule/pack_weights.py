"""Stores constant operands in the order in which their kernel reads them."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import lru_cache
from io import BytesIO
from typing import NamedTuple, cast

import numpy as np
from xdsl.dialects import memref
from xdsl.dialects.builtin import DenseIntOrFPElementsAttr

from rnnc.dialects import kernel
from rnnc.dialects.elements import dtype_of
from rnnc.dialects.layout import Layout, LayoutError, TensorView, compose_at
from rnnc.dialects.layout.tensor_view import is_one_to_one
from rnnc.dialects.schedule import PANELS, UNPACKED, Schedule
from rnnc.dialects.shape_rules import static_shape
from rnnc.dialects.symbolic import Size, substitute
from rnnc.lowering.emitter.sizes import Sizes
from rnnc.lowering.launch import Access, Launch, Term, Tiling
from rnnc.lowering.memory.constants import Globals
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError

PANEL_LAYOUT = "((W,P),G,K):((1,W*G*K),W,W*G)"
"""For each step of the reduction, the `W` units of a tile of each gate lie side by side."""
GATE_LAYOUT = "((W,P),G,K):((1,W*K),W*K*P,W)"
"""Each gate has its panels to itself."""

_MOST_PADDING = 16
"""The room that a layout may take, over what it holds."""


def is_packable(access: Access, constants: Globals) -> bool:
    """Whether `access` reads constants, known now and none of them twice but by broadcasting."""
    value = constants.value(access.buffer)
    if value is None or access.layout.depth > 1:
        return False
    moving = [size for leaf in access.layout.leaves if leaf[1] != 0 for size in leaf]
    sizes = static_shape([access.offset, *moving])
    return sizes is not None and 0 < math.prod(sizes[1::2]) <= len(value)


class _Packed(NamedTuple):
    data: memref.GlobalOp
    name: str
    layout: Layout
    offsets: Sequence[Size]


class Packer:
    """`panels` is the layout that the schedules' word `panels` stands for."""

    def __init__(self, constants: Globals, panels: str = PANEL_LAYOUT):
        self.constants, self._panels = constants, panels
        self._packed: dict[Hashable, _Packed] = {}
        """An unrolled loop reads the same weights at each of its steps."""

    def pack_launch(self, launch: Launch, schedule: Schedule, sizes: Sizes) -> Launch:
        tiling = launch.tiling
        if tiling is None or (axis := tiling.vector_axis) is None or schedule.weights == UNPACKED:
            return launch
        template = self._panels if schedule.weights == PANELS else schedule.weights
        # An element is read once, so it is worth moving only if it would be gathered.
        strided = [
            [index]
            for index, term in enumerate(launch.terms)
            if term.kind == kernel.ELEMENT and term.operands[0].strides[axis] != 1
        ]
        terms = list(launch.terms)
        for group in (*launch.groups, *strided):
            alike: dict[object, list[Access]] = {}
            for x in launch.operands(group):
                if x.strides[axis] != 0 and is_packable(x, self.constants):
                    alike.setdefault((x.element, *(s == 0 for s in x.strides)), []).append(x)
            for gates in alike.values():
                packed = dict(zip(gates, self._moved(gates, tiling, template, sizes), strict=True))
                for index in group:
                    operands = tuple(packed.get(x, x) for x in terms[index].operands)
                    terms[index] = Term(terms[index].kind, operands)
        return replace(launch, terms=tuple(terms))

    def _moved(
        self, gates: Sequence[Access], tiling: Tiling, template: str, sizes: Sizes
    ) -> list[Access]:
        """Accesses like `gates`, of one new global that holds them all."""
        sources = ((self.constants.behind(x.buffer), x.layout, x.offset) for x in gates)
        if (key := (tiling, template, *sources)) not in self._packed:
            try:
                self._packed[key] = self._pack(gates, tiling, template)
            except LayoutError as error:
                raise CompileError(f"cannot pack weights as {template}: {error.message}") from None
        data, name, layout, offsets = self._packed[key]
        buffer = sizes.e.get_global(data).named(name)
        return [Access(buffer.ssa, layout, offset) for offset in offsets]

    def _pack(self, gates: Sequence[Access], tiling: Tiling, template: str) -> _Packed:
        axis, rank, first = cast(int, tiling.vector_axis), len(tiling.tile), gates[0]
        moving = [a for a, stride in enumerate(first.strides) if stride != 0 and a != axis]
        outer, reduced = [a for a in moving if a < rank], [a for a in moving if a >= rank]
        shape = cast(tuple[int, ...], first.shape)
        copies, steps = (Layout.row_major(shape[a] for a in axes) for axes in (outer, reduced))
        width = min(tiling.tile[axis], math.ceil(shape[axis] / tiling.lanes) * tiling.lanes)
        panels = _panel_layout(
            template, width, math.ceil(shape[axis] / width), len(gates), cast(int, steps.size)
        )

        # Each entry of the other axes, such as a convolution's group, has its own panels.
        whole = Layout.of_modes([Layout(copies.size, panels.cosize), *panels.modes])
        modes = list(first.layout.modes)
        modes[axis] = panels[0]
        for axes, mode, order in ((outer, whole[0], copies), (reduced, panels[2], steps)):
            for a, part in zip(
                axes, compose_at(mode, order, 0)[0].modes if axes else (), strict=True
            ):
                modes[a] = part
        layout, offsets = Layout.of_modes(modes), [panels[1](gate) for gate in range(len(gates))]

        # A stream gives up the bytes that were written into it without copying them.
        dtype = dtype_of(first.element)
        stream = BytesIO(bytes(cast(int, whole.cosize) * dtype.itemsize))
        for gate, offset in zip(gates, offsets, strict=True):
            self._copy(gate, Access(first.buffer, layout, offset), axis, width, stream)
        source = self.constants.behind(first.buffer)
        name = f"{source.sym_name.data}.packed" if source else "packed"
        data = self.constants.add(first.element, stream.getvalue(), name)
        return _Packed(data, name, layout, offsets)

    def _copy(self, source: Access, target: Access, axis: int, width: int, into: BytesIO) -> None:
        """The whole panels straight from `source`, and the last one through a padded copy."""
        dtype, size = dtype_of(source.element), cast(int, source.shape[axis])
        value = cast(DenseIntOrFPElementsAttr, self.constants.value(source.buffer))
        # Booleans are moved as the bytes that they are.
        old, new = (
            np.frombuffer(x, f"u{dtype.itemsize}") for x in (value.data.data, into.getbuffer())
        )
        moving = [a for a, stride in enumerate(source.strides) if stride != 0]

        def view(array: Array, access: Access, start: int, count: int) -> TensorView:
            part = access.part(axis, start, count)
            layout = Layout.of_modes(part.layout.modes[a] for a in moving)
            return TensorView(array, layout, cast(int, part.offset))

        whole, rest = size - size % width, size % width
        if whole:
            view(new, target, 0, whole).write(view(old, source, 0, whole).read(copy=False))
        if rest:
            padding = [(0, width - rest if a == axis else 0) for a in moving]
            last = np.pad(view(old, source, whole, rest).read(), padding)
            view(new, target, whole, width).write(last)


@lru_cache(maxsize=1 << 10)
def _panel_layout(template: str, width: int, panels: int, gates: int, steps: int) -> Layout:
    names = {"W": width, "P": panels, "G": gates, "K": steps}
    layout = Layout.parse(template).map_sizes(lambda size: substitute(size, names))
    if not layout.is_static:
        raise LayoutError("its only symbols may be W, P, G and K")
    if layout.sizes != (width * panels, gates, steps):
        raise LayoutError("its modes must have the sizes W*P, G and K")
    first, last = cast(tuple[int, int], layout.offset_range())
    if first < 0 or last >= _MOST_PADDING * width * panels * gates * steps:
        raise LayoutError(f"its offsets must lie between 0 and {_MOST_PADDING} times its size")
    if not is_one_to_one(layout):
        raise LayoutError("its coordinates share offsets")
    return layout
