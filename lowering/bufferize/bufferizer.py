"""The state of bufferization, and the steps that the lowering of every op is made of."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from xdsl.ir import Attribute, Block, Operation, OpResult, SSAValue
from xdsl.traits import IsTerminator

from rnnc.dialects import buffer, prim
from rnnc.dialects.elements import element_type
from rnnc.dialects.layout import Layout, LayoutError
from rnnc.dialects.layout.views import common_leaves, compose_flat
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.symbolic import Size, at_least, symbols_in
from rnnc.lowering.bufferize.stores import Store
from rnnc.lowering.elementwise.expansions import emit_index
from rnnc.lowering.emitter import Emitter, Value
from rnnc.lowering.emitter.sizes import Sizes
from rnnc.lowering.launch import Access, Launch, Term
from rnnc.lowering.memory.constants import Globals
from rnnc.support.errors import CompileError
from rnnc.support.registry import OpFunction


def _refuse(op: Operation, b: Bufferizer) -> None:
    raise CompileError(f"{op.name} cannot be lowered to loops", op.location)


lower = OpFunction("rnnc.lowering.bufferize", otherwise=_refuse)
"""`lower(op, b)` emits `op`, and says in `b.places` where its results lie."""


class Bufferizer:
    """Emits a function on buffers while it walks one on tensors."""

    def __init__(self, e: Emitter, constants: Globals):
        self.e = e
        self.constants = constants
        self.shapes = ShapeAnalysis()
        self.sizes = Sizes(e, self._read_symbol)
        self.places: dict[SSAValue, Access] = {}
        self.flags: dict[SSAValue, Value] = {}
        """The value of each `i1`."""
        self.reserved: dict[SSAValue, Access] = {}
        """Where a tensor will lie, if that was settled before its op was reached."""
        self.wanted: dict[tuple[Operation, int], Callable[[], Access | None]] = {}
        """Where a terminator would like its operand to lie."""
        self.concats: dict[prim.ConcatOp, tuple[list[tuple[Size, Size]], list[Size]]] = {}
        """The spans of each, and their distinct sizes: every one of its inputs asks for them."""
        self.stores: dict[Operation, list[Store]] = {}
        """Those that an op updates in place."""
        self.reached: set[Operation] = set()
        self.positions: dict[Operation, int] = {}
        """Of each op in its block, for which xDSL would walk the block."""
        self._checked = ChainMap[Size, None]()
        self._moved: dict[SSAValue, Access] = {}

    @contextmanager
    def scope(self) -> Generator[None]:
        self._checked = self._checked.new_child()
        outer, self._moved = self._moved, {}
        with self.sizes.scope():
            yield
        self.places |= self._moved
        self._checked, self._moved = self._checked.parents, outer

    @contextmanager
    def each(self, stop: Size, name: str) -> Generator[Size]:
        """A loop, and its counter as a size."""
        with self.e.each(self.sizes(stop), name=name) as index, self.scope():
            yield self.sizes.symbol_for(index, signed=False)

    def block(self, block: Block) -> Sequence[SSAValue]:
        """Lower the ops of `block`, and give the operands of its terminator."""
        outer = self.e.location
        # Analysing the arguments forgets the block's ops, and a lowered kernel has lost its body.
        for argument in block.args:
            self.shapes.fact(argument)
        self.positions |= {op: position for position, op in enumerate(block.ops)}
        for op in block.ops:
            if op.has_trait(IsTerminator):
                self.e.location = outer
                return op.operands
            self.e.location = op.location
            self.reached.add(op)
            for result in op.results:
                self._checked.update(dict.fromkeys(self.shapes.shape(result)))
            lower(op, self)
        return ()

    def shape(self, value: SSAValue) -> Shape:
        return self.shapes.shape(value)

    def is_settled(self, sizes: Sequence[Size]) -> bool:
        """Whether `sizes` can be computed here, and are known by now not to be negative."""
        origins = (self.shapes.origins[name] for name in symbols_in(*sizes))
        return all(origin.value in self.places for origin in origins) and all(
            size in self._checked or at_least(size, 0) for size in sizes
        )

    def unknown_sizes(self, value: SSAValue) -> dict[int, str]:
        """The axes of `value` whose sizes nothing else tells, and their symbols."""
        names = {axis: symbols_in(size) for axis, size in enumerate(self.shape(value))}
        return {
            axis: found[0]
            for axis, found in names.items()
            if found and self.shapes.origins[found[0]].value is value
        }

    # Buffers

    def allocate(
        self, shape: Shape, element: Attribute, name: str | None = None, publish: int | None = None
    ) -> Access:
        types = [buffer.buffer_type(element)]
        (room,) = self.sizes.insert(buffer.AllocOp, types, shape=shape, publish=publish)
        room.ssa.name_hint = name
        return Access(room.ssa, Layout.row_major(shape))

    def resize(self, room: Access, shape: Shape, keep: bool = False) -> Access:
        types = [room.buffer.type]
        (moved,) = self.sizes.insert(
            buffer.ResizeOp, types, source=room.buffer, shape=shape, keep=keep
        )
        return Access(moved.ssa, Layout.row_major(shape))

    def copied(self, source: Access) -> Access:
        """A dense copy."""
        if 0 in source.shape:
            return source.through(Layout.row_major(source.shape))
        target = self.allocate(source.shape, source.element, source.buffer.name_hint)
        self.copy(source, target)
        return target

    def move_out(self, value: SSAValue) -> None:
        """Let `value` lie in a copy of its own, until the end of the scope."""
        self._moved.setdefault(value, self.places[value])
        part, room, self.places[value] = self._stand_in(self.places[value])
        self.copy(part, room)

    def store_of(self, result: OpResult) -> Store | None:
        """The store in which `result` updates a loop's state, if it does."""
        return next(
            (x for x in self.stores.get(result.op, ()) if x.updates[result.op] is result), None
        )

    def dense_buffer(self, source: Access) -> Value:
        """The elements of `source` in row-major order, copied only if they do not lie so."""
        dense = Layout.row_major(source.shape).modes
        if any(a != b and a.size != 1 for a, b in zip(source.layout.modes, dense, strict=True)):
            source = self.copied(source)
        return self.e.advance(source.buffer, self.sizes(source.offset))

    def load(self, scalar: Access) -> Value:
        return self.e.load(scalar.buffer, self.sizes(scalar.offset))

    def load_index(self, scalar: Access, element: Attribute) -> Value:
        return emit_index(self.e, self.load(scalar), element)

    def item(self, value: SSAValue, position: int) -> Access:
        place = self.places[value]
        return place.through(*compose_flat(place.layout, Layout((), ()), position))

    def _read_symbol(self, name: str) -> Value:
        if name in self.shapes.abbreviations:
            return self.sizes(self.shapes.abbreviations[name])
        origin = self.shapes.origins[name]
        item = self.item(origin.value, origin.position)
        return self.load_index(item, element_type(origin.value)).named(name)

    # Kernels

    def copy(self, source: Access, target: Access) -> None:
        if source != target and 0 not in source.shape:
            self.launch(Launch.copy(source, target))

    def launch(self, launch: Launch) -> None:
        """Emit a kernel with its nested modes as axes of their own."""
        if 0 in launch.shape:
            return
        try:
            _flattened(launch).emit(self.sizes)
        except LayoutError:
            # Leaves that do not divide each other, as (4,6) and (6,4), meet through a copy.
            nested = (x for x in launch.accesses if x.layout.depth > 1)
            stand_ins = {x: self._stand_in(x, x in launch.outputs) for x in nested}
            for x, (part, room, _) in stand_ins.items():
                if any(x in term.operands for term in launch.terms):
                    self.copy(part, room)
            self.launch(launch.map_accesses(lambda x: stand_ins[x][2] if x in stand_ins else x))
            for x in launch.outputs:
                if x in stand_ins:
                    self.copy(stand_ins[x][1], stand_ins[x][0])

    def _stand_in(self, access: Access, is_written: bool = False) -> tuple[Access, Access, Access]:
        """`access` without its broadcast modes, dense room for that, and the room broadcast.

        What is written has none: a mode of stride 0 has at most one entry there, and may be empty.
        """
        modes = access.layout.modes
        moving = [
            a
            for a, mode in enumerate(modes)
            if is_written or any(stride != 0 for _, stride in mode.leaves)
        ]
        part = access.through(Layout.of_modes(modes[a] for a in moving))
        room = self.allocate(part.shape, part.element)
        dense = dict(zip(moving, room.layout.modes, strict=True))
        spread = [dense.get(a, Layout(mode.size, 0)) for a, mode in enumerate(modes)]
        return part, room, room.through(Layout.of_modes(spread))


def _split_axes(accesses: Sequence[Access], first: int, sizes: Shape) -> dict[Access, Access]:
    """The accesses, with the leaves of the modes from `first` on as modes, the same in all."""
    modes = [x.layout.modes for x in accesses]
    split: list[list[Layout]] = [[] for _ in accesses]
    for axis, size in enumerate(sizes, first):
        for own, mode in zip(split, common_leaves([m[axis] for m in modes], size), strict=True):
            own += reversed(mode.modes)
    return {
        x: x.through(Layout.of_modes([*old[:first], *new, *old[first + len(sizes) :]]))
        for x, old, new in zip(accesses, modes, split, strict=True)
    }


def _flattened(launch: Launch) -> Launch:
    if all(
        x.layout.depth == 1 and x.shape[: len(launch.shape)] == launch.shape
        for x in launch.accesses
    ):
        pairs = (term.operands for term in launch.terms)
        if all(x.shape == pair[0].shape for pair in pairs for x in pair):
            return launch
    terms: list[Term] = []
    for term in launch.terms:
        split = _split_axes(term.operands, len(launch.shape), launch.reduced(term))
        terms.append(Term(term.kind, tuple(split[x] for x in term.operands)))
    launch = replace(launch, terms=tuple(terms))
    return launch.map_accesses(_split_axes(launch.accesses, 0, launch.shape).__getitem__)
