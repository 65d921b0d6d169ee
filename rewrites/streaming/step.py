"""What one step of a stream knows beside its inputs: its state, its number, and the end."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial

import numpy as np
from xdsl.dialects.builtin import i64
from xdsl.ir import Attribute, Block, SSAValue

from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.elements import tensor_type
from rnnc.dialects.module.convention import LENGTHS, TOTALS
from rnnc.dialects.shape_rules import Fact, Shape, unless_empty
from rnnc.dialects.symbolic import Atom, Size, maximum, minimum, symbol
from rnnc.rewrites.streaming.clock import ON_LENGTHS, Checks, map_atoms
from rnnc.support.arrays import Array
from rnnc.support.names import UniqueNames, identifier

_NO_END = 1 << 44
"""The length of a sequence that goes on: eleven years of samples at 48 kHz."""


class Step:
    """Adds arguments to the entry function's block, and ops at `b`."""

    def __init__(self, block: Block, b: Builder, taken: Sequence[str]):
        self.b, self._block, self._names = b, block, UniqueNames(*taken)
        self.states: dict[SSAValue, tuple[str, Array | None]] = {}
        """The name and the initial value of each."""
        self.next: dict[SSAValue, Tensor] = {}

    def argument(self, element: Attribute, shape: Shape, position: int | None = None) -> Tensor:
        position = len(self._block.args) if position is None else position
        value = self._block.insert_arg(tensor_type(element, shape), position)
        self.b.shapes.know(value, Fact(element, shape))
        return self.b.tensor(value)

    def state(self, name: str, element: Attribute, shape: Shape, initial: Array | None) -> Tensor:
        x, name = self.argument(element, shape), self._names.claim(name)
        is_zero = initial is None or not any(initial.tobytes())
        self.states[x.value] = name, None if is_zero else initial
        return x.named(identifier(name))

    def set_next(self, state: Tensor, following: Tensor) -> None:
        self.next[state.value] = self.b.cast(following, state.value.type)

    @cached_property
    def number(self) -> Tensor:
        """How many steps have gone before."""
        return self.state("stream.step", i64, (1,), None)

    def positions(self, rate: int, start: int, count: int) -> Tensor:
        """Which frames these are: at step `k`, `count` numbers from `k * rate + start` on."""
        first = self.number if rate == 1 else self.number * rate
        if (start, count) == (0, 1):
            return first
        return (first + (self.b.iota(count) + start)).named("position")

    def begin(self, frames: Mapping[str, int]) -> None:
        """`frames` has those of a step, by the whole model's symbol for each input's length."""
        self._frames = frames
        self._lengths = self.state(LENGTHS, i64, (len(frames),), np.array(-1))
        self.set_next(self._lengths, self._lengths)

    def size(self, size: Size) -> Size:
        """A size of the whole model. Until the end is known, it is that of a very long sequence."""
        return self._size_if_ended(size)

    @cached_property
    def _size_if_ended(self) -> Callable[[Size], Size]:
        return self._with_lengths(
            self.b.where(self._lengths < 0, _NO_END, self._lengths).named("length")
        )

    def _with_lengths(self, lengths: Tensor) -> Callable[[Size], Size]:
        b, known = self.b, dict(zip(self._frames, lengths.items(), strict=True))

        def value(atom: Atom) -> Size:
            if atom.function is not None:
                return ON_LENGTHS[atom.function](*(map_atoms(x, value) for x in atom.arguments))
            if atom.text in b.shapes.abbreviations and atom.text not in known:
                long = map_atoms(b.shapes.abbreviations[atom.text], value)
                (known[atom.text],) = b.sizes([long]).items()
            return known.get(atom.text, symbol(atom.text, signed=atom.range[0] < 0))

        return partial(map_atoms, value=value)

    def finish(self, totals: Sequence[Size], checks: Checks) -> None:
        """A sequence that is too short for the whole model gives no frames. Other faults fail."""
        b, lengths = self.b, self._lengths
        for check in checks.most:
            so_far = (self.number + 1) * b.constant([*self._frames.values()])
            size = self._with_lengths(b.where(lengths < 0, so_far, lengths))
            with b.located(check.location):
                b.require([*map(size, check.margins)], check.message, *map(size, check.details))
        size = self._with_lengths(lengths)

        def at_end() -> Tensors:
            for check in checks.others:
                margins = [unless_empty(sum(lengths.items()), size(x)) for x in check.margins]
                with b.located(check.location):
                    b.require(margins, check.message, *map(size, check.details))
            return [b.sizes([maximum(size(total), 0) for total in totals])]

        has_ended = b.sizes([minimum(lengths.items()[0], *map(size, checks.least))]) >= 0
        branches = b.branch(at_end), b.branch(lambda: [b.constant([0] * len(totals))])
        (frames,) = b.choose(has_ended.named("has_ended"), *branches)
        self.set_next(self.state(TOTALS, i64, (len(totals),), None), frames.named("totals"))
        if "number" in vars(self):
            self.set_next(self.number, self.number + 1)
