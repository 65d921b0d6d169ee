"""Gives a dynamic kernel further versions, for the sizes at which its one loop nest is poor.

Each version is a guess at the sizes and strides, behind a test that the guess is right. So a wrong
guess costs only code.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, i1
from xdsl.passes import ModulePass

from rnnc.dialects.layout import Layout, LayoutError
from rnnc.dialects.symbolic import (
    Size,
    as_atom,
    bounds,
    factors_of,
    product,
    substitute,
    symbols_in,
    terms_of,
    total,
)
from rnnc.lowering.emitter import Value
from rnnc.lowering.emitter.sizes import Sizes
from rnnc.lowering.launch import Access, Launch, erase_launch, launches
from rnnc.lowering.schedule.merge_axes import merge_axes
from rnnc.rewrites.contract import BUFFERS, Contract, Form


def _unflagged(stride: Size) -> Size:
    """Without the factors of 0 or 1 by which an operand may broadcast at run time."""
    return total(
        coefficient * product(x for x in factors_of(monomial) if bounds(x) != (0, 1))
        for monomial, coefficient in terms_of(stride)
    )


def _equated(launch: Launch) -> dict[str, Size]:
    """Values for symbols, with which the sizes that are broadcast together are equal."""
    values: dict[str, Size] = {}
    for atom in map(as_atom, launch.shape):
        if atom is not None and atom.function == "broadcast":
            first, *others = (substitute(size, values) for size in atom.arguments)
            for other in map(as_atom, others):
                if other is not None and other.function is None:
                    values = {k: substitute(x, {other.text: first}) for k, x in values.items()}
                    values[other.text] = first
    return values


def _guessed(launch: Launch, values: dict[str, Size], unflagged: Sequence[int]) -> Launch | None:
    """None if the symbols cannot have these values, since a size would be negative."""

    def mode(axis: int, old: Layout) -> Layout:
        ((extent, stride),) = old.leaves
        stride = _unflagged(stride) if axis in unflagged else stride
        return Layout(substitute(extent, values), substitute(stride, values))

    def guessed(x: Access) -> Access:
        return x.through(Layout.of_modes(mode(*pair) for pair in enumerate(x.layout.modes)))

    try:
        return launch.map_accesses(guessed)
    except LayoutError:
        return None


def _inner_axes(launch: Launch) -> list[int]:
    """The output's contiguous axis, and the one that is so if that has size 1."""
    shape, strides = launch.shape, launch.outputs[0].strides
    inner = [axis for axis, stride in enumerate(strides) if stride == 1][:1]
    return inner + [
        a for axis in inner for a, stride in enumerate(strides) if stride == shape[axis]
    ]


def _guesses(launch: Launch) -> Iterator[tuple[str, Launch]]:
    """From the most to the least special."""
    axes = _inner_axes(launch)
    if not axes or isinstance(size := launch.shape[axes[0]], int):
        return
    may_broadcast = any(
        _unflagged(x.strides[axes[0]]) != x.strides[axes[0]] for x in launch.accesses
    )
    if may_broadcast and len(launch.shape) > 1:
        dense = _guessed(launch, _equated(launch), range(len(launch.shape)))
        if dense and len(merge_axes(dense).shape) == 1:
            yield "dense", dense
    atom = as_atom(size)
    if len(launch.shape) > 1 and atom is not None and atom.function in (None, "broadcast"):
        unit = _guessed(launch, dict.fromkeys(symbols_in(size), 1), axes)
        if unit and unit.shape[axes[0]] == 1:
            yield "unit", unit
    if may_broadcast and (contiguous := _guessed(launch, {}, axes[:1])):
        yield "contiguous", contiguous


def _is_right(old: Launch, guess: Launch, sizes: Sizes) -> Value:
    """Whether the two walk the same elements. An axis of one entry may have any stride."""
    pairs = dict.fromkeys(
        leaves
        for x, y in zip(old.operands_in_order, guess.operands_in_order, strict=True)
        for leaves in zip(x.layout.leaves, y.layout.leaves, strict=True)
    )
    flags = [
        sizes(a).equals(sizes(b)) for a, b in {(a, b): 0 for (a, _), (b, _) in pairs} if a != b
    ]
    flags += [
        sizes(stride).equals(sizes(guessed)) | (sizes(extent) <= 1)
        for (_, stride), (extent, guessed) in pairs
        if stride != guessed and extent != 1
    ]
    return reduce(Value.__and__, flags) if flags else sizes.e.constant(True, i1)


def _emit_versions(old: Launch, guesses: Sequence[tuple[str, Launch]], sizes: Sizes) -> None:
    if not guesses:
        old.version().emit(sizes)
        return
    (name, guess), *others = guesses
    sizes.either(
        _is_right(old, guess, sizes).named(f"is_{name}"),
        lambda: merge_axes(guess.version(name)).emit(sizes),
        lambda: _emit_versions(old, others, sizes),
    )


@dataclass(frozen=True)
class SpecializeKernelsPass(ModulePass):
    """Add versions of each kernel whose output's contiguous axis is dynamic.

    `dense` is one flat loop, for operands that might broadcast and do not. `unit` is for an axis of
    size 1, as in a stream of single frames. `contiguous` is for operands that broadcast only along
    other axes.
    """

    name = "specialize-kernels"
    contract = Contract(BUFFERS, needs=Form.BUFFERIZED)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for launch_op, launch, sizes in launches(op):
            if launch.is_open and (guesses := list(_guesses(launch))):
                _emit_versions(launch, guesses, sizes)
                erase_launch(launch_op)
