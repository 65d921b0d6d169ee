"""Bufferization of the ops that make, view and move data."""

from contextlib import ExitStack

from xdsl.dialects import arith
from xdsl.dialects.builtin import IntegerAttr, i1, i64
from xdsl.ir import Block, Region
from xdsl.rewriter import InsertPoint

from rnnc.dialects import kernel, prim
from rnnc.dialects.builder import Builder
from rnnc.dialects.elements import element_type, tensor_type
from rnnc.dialects.layout import Layout, LayoutError
from rnnc.dialects.layout.views import view_through
from rnnc.dialects.prim.indexing import OUT_OF_RANGE
from rnnc.dialects.prim.reductions import REDUCTIONS
from rnnc.dialects.symbolic import Size
from rnnc.lowering.bufferize.bufferizer import Bufferizer, lower
from rnnc.lowering.bufferize.destinations import destination
from rnnc.lowering.launch import Access, Launch, Term
from rnnc.support.errors import CompileError
from rnnc.support.locations import source_name


@lower.register
def constant(op: prim.ConstantOp, b: Bufferizer) -> None:
    shape, name = b.shape(op.result), op.result.name_hint or source_name(op.location) or "constant"
    if 0 in shape:
        b.places[op.result] = b.allocate(shape, element_type(op.result))
        return
    data = b.constants.add(element_type(op.result), op.value.data.data, name)
    buffer = b.e.get_global(data).named(data.sym_name.data)
    b.places[op.result] = Access(buffer.ssa, Layout.row_major(shape))


@lower.register
def integer(op: arith.ConstantOp, b: Bufferizer) -> None:
    if not isinstance(op.value, IntegerAttr):
        raise CompileError("arith.constant: only integers can be used with tensors", op.location)
    b.flags[op.result] = b.e.constant(op.value.value.data, op.result.type)


@lower.register
def dim(op: prim.DimOp, b: Bufferizer) -> None:
    """The analysis knows it as a size already."""


@lower.register
def item(op: prim.ItemOp, b: Bufferizer) -> None:
    if op.result.type == i1:
        b.flags[op.result] = b.load(b.item(op.input, op.position.value.data))
    else:
        # Read now: a loop may update the tensor in place later.
        b.sizes(b.shapes.items(op.result)[0])


@lower.register
def check(op: prim.CheckOp, b: Bufferizer) -> None:
    b.sizes.insert(prim.CheckOp, **vars(op.requirement(b.shapes)))


def _store_index(b: Bufferizer, size: Size, scalar: Access) -> None:
    b.e.store(b.e.convert("index_cast", b.sizes(size), i64), scalar.buffer, b.sizes(scalar.offset))


@lower.register
def sizes(op: prim.SizesOp, b: Bufferizer) -> None:
    result = b.places[op.result] = destination(b, op.result)
    for position, size in enumerate(op.resolve(b.shapes, op.values).data):
        _store_index(b, size, result.at(0, position))


@lower.register
def iota(op: prim.IotaOp, b: Bufferizer) -> None:
    if all(isinstance(use.operation, prim.GatherOp) and use.index == 0 for use in op.result.uses):
        return
    result = b.places[op.result] = destination(b, op.result)
    with b.each(result.shape[0], "position") as position:
        _store_index(b, position, result.at(0, position))


@lower.register
def view(op: prim.ViewOp, b: Bufferizer) -> None:
    source = b.places[op.input]
    if op.result in b.reserved:
        b.places[op.result] = b.reserved[op.result]
        return
    try:
        b.places[op.result] = source.through(*view_through(op, source.layout, b.shapes))
    except LayoutError:
        source = b.copied(source)
        b.places[op.result] = source.through(*view_through(op, source.layout, b.shapes))


@lower.register
def fused(op: kernel.FusedOp, b: Bufferizer) -> None:
    operands = kernel.by_term(op.term_kinds, [b.places[value] for value in op.inputs])
    outputs = tuple(destination(b, result) for result in op.outputs)
    b.launch(Launch(tuple(map(Term, op.term_kinds, operands)), outputs, op.body))
    b.places.update(zip(op.outputs, outputs, strict=True))


@lower.register
def call(op: kernel.CallOp, b: Bufferizer) -> None:
    inputs = [b.dense_buffer(b.places[value]) for value in op.inputs]
    for result in op.outputs:
        b.places[result] = b.allocate(b.shape(result), element_type(result), result.name_hint)
    outputs = [b.places[result].buffer for result in op.outputs]
    arguments = map(b.sizes, op.resolve(b.shapes, op.arguments).data)
    b.e.call(op.callee.string_value(), [*inputs, *outputs, *arguments])


@lower.register
def concat(op: prim.ConcatOp, b: Bufferizer) -> None:
    axis = op.axis.value.data
    if (store := b.store_of(op.result)) is not None:
        sources = [b.places[value] for value in op.inputs]
        store.evict(op)
        store.admit(op.result, store.put(sources, axis, b.shape(op.result)))
        return
    result = destination(b, op.result)

    def pieces(whole: Access) -> list[Access]:
        return [whole.part(axis, *span) for span in op.spans(b.shapes)]

    try:
        whole, targets = result, pieces(result)
    except LayoutError:
        whole = b.allocate(result.shape, result.element)
        targets = pieces(whole)
    for value, target in zip(op.inputs, targets, strict=True):
        b.copy(b.places[value], target)
    b.copy(whole, result)
    b.places[op.result] = result


def _checked_index(
    b: Bufferizer, op: prim.GatherOp | prim.ScatterOp, scalar: Access, size: Size
) -> Size:
    e, loaded = b.e, b.load_index(scalar, element_type(op.indices)).named("index")
    index = b.sizes.symbol_for(loaded)
    margins, message = [index + size, size - 1 - index], f"{op.name}: {OUT_OF_RANGE}"
    b.sizes.insert(prim.CheckOp, margins=margins, message=message, details=[index, size])
    return b.sizes.symbol_for(e.select(loaded < 0, loaded + b.sizes(size), loaded))


@lower.register
def gather(op: prim.GatherOp, b: Bufferizer) -> None:
    axis, indices = op.axis.value.data, b.places[op.indices]
    row = b.places[op.result] = destination(b, op.result)
    with ExitStack() as loops:
        for count in b.shape(op.indices):
            position = loops.enter_context(b.each(count, "position"))
            indices, row = indices.at(0, position), row.at(axis, position)
        index = _checked_index(b, op, indices, b.shape(op.input)[axis])
        if isinstance(op.input.owner, prim.IotaOp):
            _store_index(b, index, row)
        else:
            b.copy(b.places[op.input].at(axis, index), row)


@lower.register
def scatter(op: prim.ScatterOp, b: Bufferizer) -> None:
    result, store = b.places[op.input], b.store_of(op.result)
    if store is not None and store.can_overwrite(result):
        store.evict(op, (op.indices, op.updates))
        store.admit(op.result, result)
    else:
        result = b.places[op.result] = destination(b, op.result)
        b.copy(b.places[op.input], result)
    with b.each(b.shape(op.indices)[0], "position") as position:
        index = _checked_index(b, op, b.places[op.indices].at(0, position), result.shape[0])
        row, update = result.at(0, index), b.places[op.updates].at(0, position)
        if op.kind.data not in REDUCTIONS:
            b.copy(update, row)
            return
        block = Block(arg_types=[tensor_type(element_type(op.input), ())] * 2)
        body = Builder(InsertPoint.at_end(block))
        kind = REDUCTIONS[op.kind.data]
        if element_type(op.input) == i1:
            kind = prim.OrOp if kind is prim.MaxOp else prim.AndOp
        body.insert(prim.YieldOp(body.op(kind, *block.args).value))
        terms = Term(kernel.ELEMENT, (row,)), Term(kernel.ELEMENT, (update,))
        b.launch(Launch(terms, (row,), Region(block)))
