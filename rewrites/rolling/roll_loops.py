"""`roll-loops`: the steps of an unrolled loop become one `prim.scan`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass

from rnnc.dialects import prim
from rnnc.dialects.module.levels import is_tensor_function
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.patterns import erase_dead_ops
from rnnc.rewrites.rolling.loop import Loop
from rnnc.rewrites.rolling.order import Order
from rnnc.rewrites.rolling.steps import Matcher, may_vary
from rnnc.rewrites.views.rebuilding import is_named
from rnnc.rewrites.views.storage_order import viewed
from rnnc.support.regions import blocks_of

_SWEEPS = 4
"""A loop may leave a concat or slices from which the next sweep finds its neighbour."""
_WASTE = 16
"""How many comparisons wrong guesses may cost for each op, so that a sweep takes linear time."""
_PARTNERS = 8
"""How many earlier ops that look like one are tried as its place in the step before."""
_NAMED_SIZE = 8
"""About how many primitives an op of `rnn` or `nn` stands for."""
_TRIES = 3
"""How many ops of one look are tried in vain."""


@dataclass(frozen=True)
class RollLoopsPass(ModulePass):
    """Make a `prim.scan` of each run of equal steps, of at least `min_steps` and `min_ops` in all.

    Steps may hand values on, and read rows or windows of a tensor in either direction. A first or
    last step that differs stays outside the loop. Run `simplify` first, so that what the steps
    share is one value.
    """

    name = "roll-loops"
    contract = Contract(TENSORS)

    min_steps: int = 8
    min_ops: int = 48

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for function in filter(is_tensor_function, op.ops):
            self._roll_inside(function)

    def _roll_inside(self, parent: Operation) -> None:
        for block in blocks_of(parent):
            for _ in range(_SWEEPS):
                if _size(block.ops) < self.min_ops or not _Sweep(block, self).run():
                    break
                erase_dead_ops(parent)
            for op in block.ops:
                if op.regions and not op.name.startswith("kernel."):
                    self._roll_inside(op)


class _Sweep:
    """Guesses, from the end of a block, which two values are one step apart."""

    def __init__(self, block: Block, limits: RollLoopsPass):
        self.ops, self.order = list(block.ops), Order(block)
        self.min_steps, self.min_ops = max(limits.min_steps, 2), limits.min_ops
        self.matcher = Matcher(self.order, ShapeAnalysis())
        self.budget = _WASTE * len(self.ops)

    def run(self) -> bool:
        # What is collected comes first: it shows where a step ends.
        concats = [op for op in reversed(self.ops) if isinstance(op, prim.ConcatOp)]
        rolled = [self._roll_pieces(op) for op in concats if op in self.order]
        return any(rolled) or self._roll_recurrences()

    def _roll_pieces(self, op: prim.ConcatOp) -> bool:
        groups = defaultdict[Hashable, list[SSAValue]](list)
        for piece in dict.fromkeys(op.inputs if len(op.inputs) >= self.min_steps else ()):
            if isinstance(piece.owner, Operation) and viewed(piece).owner in self.order:
                groups[self.matcher.signature(piece.owner)].append(piece)
        for pieces in groups.values():
            pieces.sort(key=lambda piece: self.order.from_the_end(viewed(piece)))
            for at in range(len(pieces) - self.min_steps + 1):
                results = (pieces[n] for n in range(at, len(pieces)))
                if self._try(pieces[at], pieces[at + 1], results):
                    return True
        return False

    def _roll_recurrences(self) -> bool:
        looks, rolled = self._looks(), False
        alike, failures = defaultdict[int, list[Operation]](list), Counter[int]()
        for op, look in looks.items():
            alike[look].append(op)
        for op, look in reversed(looks.items()):
            earlier = alike[look]
            earlier.pop()
            if op in self.order and len(earlier) + 1 >= self.min_steps // 2 > 0:
                last, others = op.results[0], earlier[: -1 - _PARTNERS : -1]
                if failures[look] < _TRIES and any(
                    self._try(last, other.results[0], iter([last])) for other in others
                ):
                    rolled = True
                else:
                    failures[look] += 1
        return rolled

    def _looks(self) -> dict[Operation, int]:
        """A number for each op, the same for ops that are made alike from the same weights."""
        looks: dict[Operation, int] = {}
        for op in self.ops:
            if self.matcher.signature(op) is not None and not isinstance(op, prim.ConstantOp):
                is_slice = isinstance(op, prim.SliceOp)
                own = op.result_types if is_slice else self.matcher.signature(op)
                looks[op] = hash((own, *(x for x in op.operands if not may_vary(op, x))))
        for _ in range(self.min_steps // 2):
            looks = {op: hash((look, *_of(op.operands, looks))) for op, look in looks.items()}
        return looks

    def _try(self, last: SSAValue, before: SSAValue, results: Iterator[SSAValue]) -> bool:
        if self.budget <= 0 or last.owner not in self.order or last.first_use is None:
            return False
        start = self.matcher.work
        pattern = self.matcher.pattern(last, before)
        steps = self.matcher.steps(pattern, results)
        if len(steps) >= self.min_steps and len(steps) * _size(pattern.ops) >= self.min_ops:
            # A loop in the other direction may read the same rows, or what was made of them.
            for shared in (prim.ViewOp, Operation):
                loop = Loop(pattern, steps, self.matcher, shared)
                if loop.is_a_gain() and loop.can_be_one_op():
                    loop.roll()
                    return True
        self.budget -= self.matcher.work - start
        return False


def _size(ops: Iterable[Operation]) -> int:
    return sum(_NAMED_SIZE if is_named(op) else 1 for op in ops)


def _of(values: Sequence[SSAValue], looks: dict[Operation, int]) -> Iterator[int | None]:
    return (looks.get(x.owner) if isinstance(x.owner, Operation) else None for x in values)
