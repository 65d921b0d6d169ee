"""All that the schedule of a kernel depends on, as plain data: equal kernels share one choice."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from xdsl.dialects.builtin import ModuleOp, i64

from rnnc.dialects import kernel, prim
from rnnc.dialects.elements import compute_type, dtype_of, element_type
from rnnc.dialects.layout import Layout
from rnnc.dialects.module.target import target_of, threads_of
from rnnc.dialects.products import PRODUCTS, Product
from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.symbolic import Size, bounds
from rnnc.lowering.launch import Launch, counted_loop, is_in_part, shared_loops
from rnnc.lowering.memory.constants import Globals
from rnnc.lowering.schedule.pack_weights import is_packable
from rnnc.targets import Target

_ASSUMED_SIZE = 60
"""What a dynamic size is taken to be."""
_ASSUMED_BATCH = 16
"""The same for an axis of a kernel in a loop, where it is most likely the batch."""
_ASSUMED_FEW = 4
"""The same for one that is known to be smaller than `_ASSUMED_SIZE`."""


def assumed(size: Size) -> int:
    if isinstance(size, int):
        return size
    return _ASSUMED_FEW if bounds(size)[1] < _ASSUMED_SIZE else _ASSUMED_SIZE


class Operand(NamedTuple):
    layout: Layout
    """A mode for each axis of the kernel, then one for each axis that its term reduces."""
    strides: Shape
    dtype: np.dtype[Any]
    is_packable: bool
    """Whether it is a constant that can be stored in any order."""

    def elements(self) -> int:
        """How many different ones it reads."""
        return math.prod(assumed(extent) for extent, stride in self.layout.leaves if stride != 0)


class TermFacts(NamedTuple):
    kind: str
    operands: tuple[int, ...]
    """Positions in `KernelFacts.operands`."""
    reduced: Shape


@dataclass(frozen=True)
class KernelFacts:
    shape: Shape
    """A dynamic size is an expression."""
    terms: tuple[TermFacts, ...]
    operands: tuple[Operand, ...]
    """What the terms read and the kernel writes, each once."""
    outputs: tuple[int, ...]
    body_ops: int
    body_cost: float
    """The cycles that the body takes for one vector."""
    lanes: int
    """How many of its widest elements one of the target's vectors holds."""
    is_in_loop: bool
    """Whether it runs at each step of a counted loop."""
    target: Target
    threads: int
    is_in_tile: bool = False
    """Whether it works on one tile of a scan's channels."""

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """`shape`, with a guess for each dynamic size."""
        most = _ASSUMED_BATCH if self.is_in_loop else _ASSUMED_SIZE
        return tuple(x if isinstance(x, int) else min(assumed(x), most) for x in self.shape)

    @cached_property
    def elementwise(self) -> list[Operand]:
        """What is read or written once at each point."""
        read = (term.operands[0] for term in self.terms if term.kind == kernel.ELEMENT)
        return [self.operands[position] for position in (*read, *self.outputs)]

    def usual_groups(self) -> tuple[tuple[int, ...], ...]:
        """The terms that reduce, by the loop that they share unless a schedule says otherwise."""
        return shared_loops([(term.kind, term.operands) for term in self.terms])

    def read_by(self, group: Sequence[int]) -> list[Operand]:
        """What some terms read, each once, and first what they share."""
        uses = Counter(position for index in group for position in self.terms[index].operands)
        return [self.operands[position] for position, _ in uses.most_common()]

    def reduced(self, group: Sequence[int]) -> Shape:
        return self.terms[group[0]].reduced

    def words(self, group: Sequence[int]) -> Product | None:
        """The product of words that some terms sum, if they do."""
        return PRODUCTS.get(self.terms[group[0]].kind)


class FactFinder:
    def __init__(self, module: ModuleOp):
        self.target, self.threads = target_of(module), threads_of(module)
        self.constants = Globals(module)

    def __call__(self, op: kernel.LaunchOp, launch: Launch) -> KernelFacts:
        positions = {x: position for position, x in enumerate(launch.accesses)}
        block = launch.body.block
        values = [*block.args, *(result for inner in block.ops for result in inner.results)]
        # The wide product of a requantization takes two vectors, and leaves the sums their lanes.
        terms = zip(block.args, launch.terms, strict=True)
        sums = [x for x, term in terms if term.kind != kernel.ELEMENT]
        results = block.last_op.operands if block.last_op else ()
        values = [*sums, *results, *(x for x in values if element_type(x) != i64)]
        widest = max(dtype_of(compute_type(x)).itemsize for x in set(map(element_type, values)))
        return KernelFacts(
            launch.shape,
            tuple(
                TermFacts(x.kind, tuple(map(positions.__getitem__, x.operands)), launch.reduced(x))
                for x in launch.terms
            ),
            tuple(
                Operand(x.layout, x.strides, dtype_of(x.element), is_packable(x, self.constants))
                for x in positions
            ),
            tuple(positions[x] for x in launch.outputs),
            len(block.ops),
            sum(inner.COST for inner in block.ops if isinstance(inner, prim.ElementwiseOp)),
            self.target.lanes(max(widest, 4)),
            counted_loop(op.parent_op()) is not None,
            self.target,
            self.threads,
            is_in_part(op),
        )
