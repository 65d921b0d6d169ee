"""A `kernel.launch` as plain values, which the passes on kernels read and write."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TypeAlias, cast

from xdsl.dialects import scf
from xdsl.dialects.builtin import LocationAttr, MemRefType, ModuleOp, StringAttr
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.rewriter import Rewriter

from rnnc.dialects import kernel, prim
from rnnc.dialects.buffer import PARTS
from rnnc.dialects.elements import tensor_type
from rnnc.dialects.layout import Layout
from rnnc.dialects.layout.ops import AccessOp, AccessType, MapAttr
from rnnc.dialects.layout.views import narrow
from rnnc.dialects.schedule import FieldsAttr, Schedule
from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.size_syntax import SizesAttr
from rnnc.dialects.symbolic import Size
from rnnc.lowering.emitter.sizes import Sizes
from rnnc.lowering.emitter.walking import visit
from rnnc.support.caching import cached_by_identity
from rnnc.support.errors import CompileError

Groups: TypeAlias = tuple[tuple[int, ...], ...]

_LARGEST_GROUP = 4


@dataclass(frozen=True)
class Access:
    """Where a tensor lies: element `(i, j, ..)` is `buffer[offset + layout(i, j, ..)]`."""

    buffer: SSAValue
    layout: Layout
    offset: Size = 0

    def __hash__(self) -> int:
        return hash((id(self.buffer), self.layout.leaves, self.offset))

    @property
    def element(self) -> Attribute:
        return cast(MemRefType[Attribute], self.buffer.type).element_type

    @property
    def shape(self) -> Shape:
        return self.layout.sizes

    @cached_property
    def strides(self) -> Shape:
        """The distance from the first entry of each mode to its second."""
        return tuple(mode.leaves[0][1] if mode.leaves else 0 for mode in self.layout.modes)

    def through(self, layout: Layout, offset: Size = 0) -> Access:
        """The same buffer under another layout, `offset` further on."""
        return Access(self.buffer, layout, self.offset + offset)

    def permuted(self, axes: list[int]) -> Access:
        """With `axes` first, then any further modes as they are."""
        if axes == sorted(axes):
            return self
        modes = self.layout.modes
        return self.through(Layout.of_modes([*(modes[a] for a in axes), *modes[len(axes) :]]))

    def part(self, axis: int, start: Size, count: Size) -> Access:
        """A range of one axis. Raises `LayoutError` if it cuts across a nested mode."""
        modes = list(self.layout.modes)
        modes[axis], offset = narrow(modes[axis], start, count)
        return self.through(Layout.of_modes(modes), offset)

    def at(self, axis: int, index: Size) -> Access:
        """One entry of an axis, without that axis."""
        modes = list(self.layout.modes)
        mode = modes.pop(axis)
        return self.through(Layout.of_modes(modes), mode(index))


@dataclass(frozen=True)
class Term:
    kind: str
    operands: tuple[Access, ...]


def shared_loops(terms: Sequence[tuple[str, Sequence[Hashable]]]) -> Groups:
    """Products that share an operand share a loop, as the gates of a cell do.

    So do groups whose other operands are all the same, as the halves of a complex product do.
    """
    uses = Counter(x for kind, operands in terms if kernel.is_product(kind) for x in operands)
    groups: dict[object, list[int]] = {}
    for index, (kind, operands) in enumerate(terms):
        if kind != kernel.ELEMENT:
            key = max(operands, key=uses.__getitem__) if kernel.is_product(kind) else (kind, index)
            groups.setdefault(key, []).append(index)
    loops: dict[object, list[int]] = {}
    for key, group in groups.items():
        others = {(terms[i][0], x) for i in group for x in terms[i][1] if x != key}
        loops.setdefault(frozenset(others) if len(others) > 1 and key in uses else key, []).extend(
            group
        )
    return tuple(
        tuple(group[start : start + _LARGEST_GROUP])
        for group in loops.values()
        for start in range(0, len(group), _LARGEST_GROUP)
    )


@dataclass(frozen=True)
class Tiling:
    """As in `kernel.launch`."""

    tile: tuple[int, ...]
    lanes: int
    vector_axis: int | None
    turn: Size = 0
    split_axis: int | None = None
    parts: Size = 1


@dataclass(frozen=True)
class Launch:
    terms: tuple[Term, ...]
    outputs: tuple[Access, ...]
    body: Region
    tiling: Tiling | None = None
    label: str | None = None
    settings: FieldsAttr | None = None
    """The op's `schedule`, which may leave fields open."""

    @property
    def schedule(self) -> Schedule | None:
        return None if self.settings is None else self.settings.schedule

    @property
    def shape(self) -> Shape:
        return self.outputs[0].shape

    @property
    def is_open(self) -> bool:
        """Whether nothing has been decided about it, and each of its modes is one loop."""
        is_flat = all(x.layout.depth <= 1 for x in self.accesses)
        return self.tiling is None and self.settings is None and is_flat

    @property
    def operands_in_order(self) -> list[Access]:
        return [*(x for term in self.terms for x in term.operands), *self.outputs]

    @staticmethod
    def copy(source: Access, target: Access) -> Launch:
        block = Block(arg_types=[tensor_type(source.element, ())])
        block.add_op(prim.YieldOp.create(operands=block.args))
        return Launch((Term(kernel.ELEMENT, (source,)),), (target,), Region(block))

    def version(self, name: str | None = None) -> Launch:
        """With a body of its own, and `name` at the end of its label."""
        label = self.label if name is None else self.label and f"{self.label}.{name}"
        return replace(self, body=self.body.clone(), label=label)

    @cached_property
    def accesses(self) -> list[Access]:
        """The inputs, then the outputs, each once."""
        return list(dict.fromkeys(self.operands_in_order))

    def reduced(self, term: Term) -> Shape:
        """The sizes of the further axes of `term`."""
        return term.operands[0].shape[self.outputs[0].layout.rank :]

    def map_accesses(self, function: Callable[[Access], Access]) -> Launch:
        new = {access: function(access) for access in self.accesses}
        terms = tuple(Term(t.kind, tuple(new[x] for x in t.operands)) for t in self.terms)
        return replace(self, terms=terms, outputs=tuple(new[x] for x in self.outputs))

    def with_tiling(self, **changes: Size) -> Launch:
        assert self.tiling is not None
        return replace(self, tiling=replace(self.tiling, **changes))

    def refusal(self, reason: str, location: LocationAttr) -> CompileError:
        name = "a kernel" if self.label is None else f"the kernel {self.label!r}"
        return CompileError(f"cannot schedule {name}: {reason}", location)

    @property
    def groups(self) -> Groups:
        """The terms that reduce, by the loop that computes them."""
        if self.schedule is not None:
            return self.schedule.groups
        return shared_loops([(term.kind, term.operands) for term in self.terms])

    def operands(self, group: Sequence[int]) -> list[Access]:
        """What the terms of a group read, each once, and first what they share."""
        uses = Counter(operand for index in group for operand in self.terms[index].operands)
        return [operand for operand, _ in uses.most_common()]

    @staticmethod
    def read(op: kernel.LaunchOp, sizes: Sizes) -> Launch:
        values, kinds = _access_operands(op), op.term_kinds
        found = {value: _read_access(value, sizes) for value in dict.fromkeys(values)}
        accesses = [found[value] for value in values]
        terms = tuple(map(Term, kinds, kernel.by_term(kinds, accesses)))
        tiling = None
        if op.tile is not None and op.lanes is not None:
            axis, split = (
                None if a is None else a.value.data for a in (op.vector_axis, op.split_axis)
            )
            turn, parts = (sizes.resolve(op, size).data[0] for size in (op.turn, op.parts))
            tile = tuple(op.tile.get_values())
            tiling = Tiling(tile, op.lanes.value.data, axis, turn, split, parts)
        outputs = tuple(accesses[sum(map(kernel.arity, kinds)) :])
        label = None if op.label is None else op.label.data
        return Launch(terms, outputs, op.regions[0], tiling, label, op.schedule)

    def emit(self, sizes: Sizes, present: Mapping[Access, SSAValue] = {}) -> None:
        """Emit the op, which takes the body over, and the accesses that are not `present`."""
        values = {x: present.get(x) or _emit_access(x, sizes) for x in self.accesses}
        inputs = [values[operand] for term in self.terms for operand in term.operands]
        outputs = [values[output] for output in self.outputs]
        properties, indices = sizes.bind(_properties(self.tiling, *(t.kind for t in self.terms)))
        if self.label is not None:
            properties["label"] = StringAttr(self.label)
        if self.settings is not None:
            properties["schedule"] = self.settings
        body = Region()
        self.body.move_blocks(body)
        operands = {"inputs": inputs, "outputs": outputs, "sizes": indices}
        sizes.e.insert(kernel.LaunchOp.assemble(operands, properties, [body]))


@lru_cache(maxsize=1 << 10)
def _properties(tiling: Tiling | None, *terms: str) -> Mapping[str, Attribute]:
    fields = {**vars(tiling), "turn": [tiling.turn], "parts": [tiling.parts]} if tiling else {}
    return kernel.LaunchOp.sort_fields((), {"terms": terms, **fields})[1]


@cached_by_identity
def _access_type(element: Attribute) -> AccessType:
    return AccessType(element)


def _emit_access(x: Access, sizes: Sizes) -> SSAValue:
    properties, indices = {"layout": MapAttr(x.layout), "offset": SizesAttr((x.offset,))}, []
    if not x.layout.is_static or not isinstance(x.offset, int):
        properties, indices = sizes.bind(properties)
    operands, types = [x.buffer, *indices], [_access_type(x.element)]
    op = AccessOp.create(operands=operands, result_types=types, properties=properties)
    sizes.e.insert(op)
    op.results[0].name_hint = x.buffer.name_hint
    return op.results[0]


def _read_access(value: SSAValue, sizes: Sizes) -> Access:
    op = cast(AccessOp, value.owner)
    layout, offset, (buffer, *indices) = op.layout, op.offset, op.operands
    if indices:
        layout, offset = sizes.resolve(op, layout), sizes.resolve(op, offset)
    modes = layout.data if layout.data.depth else Layout.of_modes([layout.data])
    return Access(buffer, modes, offset.data[0])


def _access_operands(op: kernel.LaunchOp) -> list[SSAValue]:
    """The inputs, then the outputs."""
    return [value for value in op.operands if type(value.type) is AccessType]


def launches(module: ModuleOp) -> Iterator[tuple[kernel.LaunchOp, Launch, Sizes]]:
    for op, sizes in visit(module, kernel.LaunchOp):
        yield op, Launch.read(op, sizes), sizes


def counted_loop(op: Operation | None) -> scf.ForOp | None:
    """`op` if it is a counted loop; of a branch, the counted loop that it stands in."""
    while isinstance(op, scf.IfOp):
        op = op.parent_op()
    return op if isinstance(op, scf.ForOp) else None


def is_in_part(op: Operation) -> bool:
    """Whether `op` stands in a loop over parts, at any depth."""
    parent = op.parent_op()
    return parent is not None and (PARTS in parent.attributes or is_in_part(parent))


def erase_launch(op: kernel.LaunchOp) -> None:
    operands = set(_access_operands(op))
    Rewriter.erase_op(op)
    for value in operands:
        if value.first_use is None:
            Rewriter.erase_op(cast(AccessOp, value.owner))


def replace_launch(op: kernel.LaunchOp, old: Launch, new: Launch, sizes: Sizes) -> None:
    """Put `new` in the place of `op`, which was read as `old`."""
    if new is not old and new != old:
        new.emit(sizes, dict(zip(old.operands_in_order, _access_operands(op), strict=True)))
        erase_launch(op)
