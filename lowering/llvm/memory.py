"""The rules of `convert-to-llvm` for buffers. Accesses assume only an element's alignment."""

from typing import NamedTuple

from xdsl.dialects import llvm, memref, vector
from xdsl.dialects.builtin import i1, i8, i32
from xdsl.ir import Attribute, Operation, OpResult, SSAValue

from rnnc.dialects import buffer, llvm_extra, vec
from rnnc.dialects.vec import lane_type, lanes_of, vector_type
from rnnc.lowering.llvm.instructions import Instructions, Rules, known_integer
from rnnc.lowering.llvm.types import POINTER, bits_of, llvm_type, mangled, memory_type, with_element
from rnnc.support.caching import cached_by_identity

RULES = Rules()


class _Place(NamedTuple):
    """The address of an element of a buffer."""

    address: SSAValue
    element: Attribute

    @property
    def alignment(self) -> int:
        return max(1, bits_of(self.element) // 8)


def place_of(b: Instructions, buffer: SSAValue, offset: SSAValue) -> _Place:
    element = memory_type(buffer.type)
    if known_integer(offset) == 0:
        return _Place(b[buffer], element)
    address = b.address(b[buffer], offset, element)
    return _Place(_named_after(b[buffer], "address", address), element)


def _named_after(pointer: SSAValue, role: str, value: SSAValue) -> SSAValue:
    if pointer.name_hint is not None:
        value.name_hint = f"{pointer.name_hint.removesuffix('.address')}.{role}"
    return value


@cached_by_identity
def _is_mask(type: Attribute) -> bool:
    return lane_type(type) == i1


def _to_memory(b: Instructions, value: SSAValue) -> SSAValue:
    if not _is_mask(value.type):
        return b.resized(b[value], llvm_type(value.type))
    return b.emit(llvm.ZExtOp, (b[value],), with_element(value.type, i8))


def _from_memory(b: Instructions, loaded: SSAValue, op: Operation, buffer: SSAValue) -> SSAValue:
    if op.results[0].name_hint is None:
        _named_after(b[buffer], "value", loaded)
    if not _is_mask(op.results[0].type):
        return b.resized(loaded, b.type_of(op.results[0].type))
    return b.icmp("ne", loaded, b.integer(0, loaded.type))


@RULES.of(buffer.AdvanceOp)
def _advance(b: Instructions, op: buffer.AdvanceOp) -> SSAValue:
    address = b.address(b[op.source], op.offset, memory_type(op.source.type))
    return address if op.result.name_hint else _named_after(b[op.source], "address", address)


@RULES.of(memref.ViewOp)
def _view(b: Instructions, op: memref.ViewOp) -> SSAValue:
    b.type_of(op.result.type)
    return b.address(b[op.source], op.byte_shift, i8)


@RULES.of(memref.CastOp)
def _cast(b: Instructions, op: memref.CastOp) -> SSAValue:
    b.type_of(op.dest.type)
    return b[op.source]


@RULES.of(memref.GetGlobalOp)
def _get_global(b: Instructions, op: memref.GetGlobalOp) -> SSAValue:
    return b.emit(llvm.AddressOfOp, (), b.type_of(op.memref.type), {"global_name": op.name_})


@RULES.of(memref.LoadOp, vector.LoadOp)
def _load(b: Instructions, op: Operation) -> SSAValue:
    source, offset = op.operands
    place = place_of(b, source, offset)
    type = llvm_type(op.results[0].type)
    if _is_mask(type):
        type = with_element(type, i8)
    return _from_memory(b, b.load(place.address, type, place.alignment), op, source)


@RULES.of(memref.StoreOp, vector.StoreOp)
def _store(b: Instructions, op: Operation) -> None:
    value, target, offset = op.operands
    place = place_of(b, target, offset)
    b.store(_to_memory(b, value), place.address, place.alignment)


@RULES.of(vector.CreateMaskOp)
def _create_mask(b: Instructions, op: vector.CreateMaskOp) -> SSAValue:
    return _mask(b, op.mask_dim_sizes[0], lanes_of(b.type_of(op.mask_vector.type)) or 1)


def _mask(b: Instructions, count: SSAValue, lanes: int) -> SSAValue:
    if (known := known_integer(count)) is not None:
        return b.integer(tuple(int(lane < known) for lane in range(lanes)), vector_type(i1, lanes))
    # Clamped first, so that the lanes can be compared in 32 bits.
    clamped = b.intrinsic("smax", b[count], b.integer(0, b[count].type))
    clamped = b.intrinsic("smin", clamped, b.integer(lanes, clamped.type))
    counts = b.splat(b.resized(clamped, i32), lanes)
    return b.icmp("slt", b.integer(tuple(range(lanes)), counts.type), counts)


def _narrow_lanes(mask: SSAValue, masking_is_cheap: bool) -> int | None:
    """How many lanes a plain access takes in place of this mask, if that is better."""
    if not isinstance(mask, OpResult) or not isinstance(mask.op, vector.CreateMaskOp):
        return None
    count = known_integer(mask.op.mask_dim_sizes[0])
    if count is None or not 0 < count <= (lanes_of(mask.type) or 0):
        return None
    is_one_instruction = count.bit_count() == 1
    return count if is_one_instruction or not masking_is_cheap else None


@RULES.of(vector.MaskedLoadOp)
def _masked_load(b: Instructions, op: vector.MaskedLoadOp) -> SSAValue:
    place = place_of(b, op.base, op.indices[0])
    others = _to_memory(b, op.pass_thru)
    count = _narrow_lanes(op.mask, b.target.can("masked-load") and place.alignment >= 4)
    if count is None:
        loaded = _masked(b, "load", place, b[op.mask], others)[0]
    elif count == 1:
        loaded = b.insert(others, 0, b.load(place.address, place.element, place.alignment))
    else:
        lanes = range(lanes_of(others.type) or 1)
        narrow = b.load(place.address, vector_type(place.element, count), place.alignment)
        wide = b.shuffle(narrow, [min(lane, count) for lane in lanes])
        loaded = b.shuffle(wide, [i if i < count else len(lanes) + i for i in lanes], others)
    return _from_memory(b, loaded, op, op.base)


@RULES.of(vector.MaskedStoreOp)
def _masked_store(b: Instructions, op: vector.MaskedStoreOp) -> None:
    place = place_of(b, op.base, op.indices[0])
    value = _to_memory(b, op.value_to_store)
    count = _narrow_lanes(op.mask, b.target.can("masked-store"))
    if count is None:
        _masked(b, "store", place, b[op.mask], value)
    elif count == 1:
        b.store(b.extract(value, 0), place.address, place.alignment)
    else:
        b.store(b.shuffle(value, range(count)), place.address, place.alignment)


def _masked(
    b: Instructions, kind: str, place: _Place, mask: SSAValue, value: SSAValue
) -> list[SSAValue]:
    """`llvm.masked.<kind>`. `value` is what a store writes, or a load's inactive lanes."""
    name = f"llvm.masked.{kind}.{mangled(value.type)}.{mangled(place.address.type)}"
    where = (place.address, b.integer(place.alignment, i32), mask)
    if kind in ("load", "gather"):
        return list(b.call_intrinsic(name, (*where, value), (value.type,)))
    return list(b.call_intrinsic(name, (value, *where), ()))


_Strided = vec.LoadStridedOp | vec.StoreStridedOp


def _scalar_places(b: Instructions, op: _Strided, lanes: int) -> list[_Place]:
    """The element of each active lane, where their number is a constant."""
    count = lanes if op.count is None else min(lanes, known_integer(op.count) or 0)
    places = [place_of(b, op.buffer, op.offset)] if count > 0 else []
    while len(places) < count:
        last = places[-1]
        address = b.address(last.address, op.stride, last.element)
        places.append(_Place(_named_after(last.address, "address", address), last.element))
    return places


def indexed_access(
    b: Instructions,
    op: Operation,
    buffer: SSAValue,
    offset: SSAValue,
    indices: SSAValue,
    mask: SSAValue,
    value: SSAValue | None,
) -> SSAValue | None:
    """A scatter of `value` if `op` has no result, and else a gather, with it or 0 in idle lanes."""
    first, lanes = place_of(b, buffer, offset), lanes_of(indices.type)
    type, properties = vector_type(POINTER, lanes), {"element": first.element}
    addresses = b.emit(llvm_extra.LaneAddressesOp, (first.address, indices), type, properties)
    place = _Place(addresses, first.element)
    stored = b.zero(vector_type(first.element, lanes)) if value is None else _to_memory(b, value)
    results = _masked(b, "gather" if op.results else "scatter", place, mask, stored)
    return _from_memory(b, results[0], op, buffer) if results else None


def _counted(b: Instructions, op: _Strided, lanes: int, value: SSAValue | None) -> SSAValue | None:
    """A strided access whose number of lanes is known only at run time."""
    assert op.count is not None
    strides = b.splat(b[op.stride], lanes)
    indices = b.emit(llvm.MulOp, (b.integer(tuple(range(lanes)), strides.type), strides))
    return indexed_access(b, op, op.buffer, op.offset, indices, _mask(b, op.count, lanes), value)


def _shuffled(b: Instructions, op: vec.LoadStridedOp, lanes: int, stride: int) -> SSAValue:
    """Lanes that lie close are picked from whole vectors, which end with the outermost lanes."""
    first = place_of(b, op.buffer, op.offset)
    type, distance = vector_type(first.element, lanes), lanes - 1 if stride > 0 else 1 - lanes
    other = b.load(b.advanced(first.address, distance, first.element), type, first.alignment)
    if stride < 0:
        return b.shuffle(other, range(lanes - 1, -1, -1))
    picked = [2 * lane + (2 * lane >= lanes) for lane in range(lanes)]
    return b.shuffle(b.load(first.address, type, first.alignment), picked, other)


@RULES.of(vec.LoadStridedOp)
def _load_strided(b: Instructions, op: vec.LoadStridedOp) -> SSAValue | None:
    lanes = lanes_of(b.type_of(op.result.type)) or 1
    if op.count is not None and known_integer(op.count) is None:
        return _counted(b, op, lanes, None)
    if op.count is None and lanes > 2 and (stride := known_integer(op.stride)) in (2, -1):
        return _from_memory(b, _shuffled(b, op, lanes, stride), op, op.buffer)
    loaded = b.zero(vector_type(memory_type(op.buffer.type), lanes))
    for lane, place in enumerate(_scalar_places(b, op, lanes)):
        loaded = b.insert(loaded, lane, b.load(place.address, place.element, place.alignment))
    return _from_memory(b, loaded, op, op.buffer)


@RULES.of(vec.StoreStridedOp)
def _store_strided(b: Instructions, op: vec.StoreStridedOp) -> None:
    lanes = lanes_of(op.value.type) or 1
    if op.count is not None and known_integer(op.count) is None:
        _counted(b, op, lanes, op.value)
        return
    value = _to_memory(b, op.value)
    for lane, place in enumerate(_scalar_places(b, op, lanes)):
        b.store(b.extract(value, lane), place.address, place.alignment)
