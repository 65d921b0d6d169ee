"""What a register tile would cost, in a model of the target's core."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rnnc.dialects import kernel, prim
from rnnc.dialects.elements import compute_type, dtype_of, element_type
from rnnc.dialects.symbolic import Size
from rnnc.lowering.constants import Globals
from rnnc.lowering.launch import ENOUGH_ACCUMULATORS, Access, Launch
from rnnc.lowering.schedule.pack_weights import is_packable
from rnnc.targets import Target

# Costs are in cycles of a core with two FMA units and two load units.
_ARITHMETIC = 0.5
_BROADCAST = 0.5
_VECTOR_ACCESS = 1.0
_STRIDED_LANE = 1.25
_HORIZONTAL = 4.0
_TILE = 2.0
_FAR_ROWS = 0.05
"""The share that rows lose to the caches for each axis that lies between them in memory."""

_LARGEST_EPILOGUE = 2000
"""The body is emitted once for each point of a tile, which must not swamp the compiler."""

_ASSUMED_SIZE = 60
"""What a dynamic size is taken to be."""


def assumed(size: Size) -> int:
    return size if isinstance(size, int) else _ASSUMED_SIZE


class _Operand(NamedTuple):
    strides: tuple[Size, ...]
    packable: bool
    bytes: int


class _Loop(NamedTuple):
    """A group of terms, and the loop over the axes that they reduce."""

    terms: int
    operands: Sequence[_Operand]
    sizes: Sequence[int]


class Choice(NamedTuple):
    """`rows` entries of one axis by `vectors` vectors along another, or along the reduced axis."""

    row_axis: int | None
    rows: int
    vector_axis: int | None
    vectors: int


@dataclass(frozen=True)
class CostModel:
    """All that the choice of a tile depends on, so that equal kernels share one search."""

    registers: int
    lanes: int
    shape: tuple[int, ...]
    loops: tuple[_Loop, ...]
    elements: tuple[_Operand, ...]
    body: float

    @staticmethod
    def of(launch: Launch, target: Target, constants: Globals) -> CostModel:
        def operands(accesses: Sequence[Access]) -> tuple[_Operand, ...]:
            return tuple(
                _Operand(x.strides, is_packable(x, constants), dtype_of(x.element).itemsize)
                for x in accesses
            )

        def loop(group: list[int]) -> _Loop:
            sizes = tuple(map(assumed, launch.reduced(launch.terms[group[0]])))
            return _Loop(len(group), operands(launch.operands(group)), sizes)

        block = launch.body.block
        values = [*block.args, *(result for op in block.ops for result in op.results)]
        widest = max(dtype_of(compute_type(x)).itemsize for x in set(map(element_type, values)))
        elements = (term.operands[0] for term in launch.terms if term.kind == kernel.ELEMENT)
        return CostModel(
            target.vector_registers,
            target.lanes(max(widest, 4)),
            tuple(map(assumed, launch.shape)),
            tuple(map(loop, launch.groups())),
            operands([*elements, *launch.outputs]),
            sum(op.COST for op in block.ops if isinstance(op, prim.ElementwiseOp)),
        )

    def choices(self) -> Iterator[Choice]:
        """The tiles that fit in the registers. On a tie, the first is taken."""
        axes = range(len(self.shape) - 1, -1, -1)
        most_terms = max((loop.terms for loop in self.loops), default=0)
        for vector_axis in (*axes, None):
            across = 1 if vector_axis is None else math.ceil(self.shape[vector_axis] / self.lanes)
            enough = ENOUGH_ACCUMULATORS // most_terms if most_terms else 1 if self.body else 4
            for vectors in range(1, max(1, min(across, enough)) + 1):
                yield Choice(None, 1, vector_axis, vectors)
                for row_axis in axes if self.loops and vectors <= 4 else ():
                    # Rows pay if they share a load, or if the vectors alone are too few.
                    shared = any(
                        x.strides[row_axis] == 0 for loop in self.loops for x in loop.operands
                    )
                    if row_axis != vector_axis and (shared or across < enough // 2):
                        yield from self._with_rows(Choice(row_axis, 1, vector_axis, vectors))

    def _with_rows(self, choice: Choice) -> Iterator[Choice]:
        assert choice.row_axis is not None
        size, most = self.shape[choice.row_axis], 1
        while most < min(size, 14) and self._fits(choice._replace(rows=most + 1)):
            most += 1
        # The most rows, and the fewest that need no more tiles.
        for rows in {most, math.ceil(size / math.ceil(size / most))} - {1}:
            yield choice._replace(rows=rows)

    def _loads(self, operand: _Operand, choice: Choice) -> int:
        """How many different vectors of `operand` a tile needs."""
        rows = choice.row_axis is not None and operand.strides[choice.row_axis] != 0
        vectors = choice.vector_axis is not None and operand.strides[choice.vector_axis] != 0
        return (choice.rows if rows else 1) * (choice.vectors if vectors else 1)

    def _fits(self, choice: Choice) -> bool:
        if choice.rows * choice.vectors * self.body > _LARGEST_EPILOGUE:
            return False
        for loop in self.loops:
            # One side of a product stays in registers while the other passes through.
            shared, *others = (self._loads(operand, choice) for operand in loop.operands)
            held = min(shared, sum(others))
            if loop.terms * choice.rows * choice.vectors + held + 1 > self.registers:
                return False
        return True

    def _access_cost(self, operand: _Operand, choice: Choice, stride: Size) -> float:
        if stride == 0:
            each = _BROADCAST
        elif stride == 1 or (operand.packable and choice.vector_axis is not None):
            each = _VECTOR_ACCESS
        else:
            each = _STRIDED_LANE * self.lanes
        return each * self._loads(operand, choice)

    def _tile_cost(self, choice: Choice) -> float:
        axis, points = choice.vector_axis, choice.rows * choice.vectors
        cost = _TILE + points * self.body
        for x in self.elements:
            cost += self._access_cost(x, choice, 0 if axis is None else x.strides[axis])
        for loop in self.loops:
            steps = math.prod(loop.sizes)
            if axis is None and loop.sizes:
                steps = math.prod(loop.sizes[:-1]) * math.ceil(loop.sizes[-1] / self.lanes)
                cost += _HORIZONTAL * loop.terms * points
            along = axis if axis is not None else -1 if loop.sizes else None
            loads = sum(
                self._access_cost(x, choice, 0 if along is None else x.strides[along])
                for x in loop.operands
            )
            arithmetic = _ARITHMETIC * loop.terms * points
            cost += steps * (max(arithmetic, loads) + 0.1 * min(arithmetic, loads) + 0.1)
        return cost

    def cost(self, choice: Choice) -> float:
        counts = list(self.shape)
        parts = [(choice, 1)]
        if choice.row_axis is not None:
            whole, rest = divmod(counts[choice.row_axis], choice.rows)
            parts = [(choice, whole), (choice._replace(rows=rest), int(rest > 0))]
            counts[choice.row_axis] = 1
        if choice.vector_axis is not None:
            whole, rest = divmod(math.ceil(counts[choice.vector_axis] / self.lanes), choice.vectors)
            tails = [(part._replace(vectors=rest), count * int(rest > 0)) for part, count in parts]
            parts = [(part, count * whole) for part, count in parts] + tails
            counts[choice.vector_axis] = 1
        cycles = math.prod(counts) * sum(self._tile_cost(part) * n for part, n in parts if n)
        return cycles * (1 + _FAR_ROWS * self._axes_inside_rows(choice))

    def _axes_inside_rows(self, choice: Choice) -> int:
        inside = (
            range(0) if choice.row_axis is None else range(choice.row_axis + 1, len(self.shape))
        )
        return sum(axis != choice.vector_axis for axis in inside)

    def panel_bytes(self, constant_along: int) -> int:
        """What the reductions at one point read of the operands that are shared along an axis."""
        return sum(
            x.bytes * math.prod(loop.sizes)
            for loop in self.loops
            for x in loop.operands
            if x.strides[constant_along] == 0
        )


@lru_cache(maxsize=1 << 10)
def cheapest(model: CostModel) -> Choice:
    return min(model.choices(), key=model.cost)
