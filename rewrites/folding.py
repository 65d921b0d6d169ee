"""Folding: the one rule by which an op whose results are known gives way to them.

    add(dense<[1, 2]>, dense<[3, 4]>)     ->  dense<[4, 6]>
    concat(sizes [T], dense<[40]>)        ->  sizes [T, 40]
    mul(broadcast(c1), broadcast(c2))     ->  broadcast(c1 * c2)
    reshape(broadcast(dense<0.0>))        ->  broadcast(dense<0.0>)

An op that may fail at run time is left to do so.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from xdsl.builder import Builder as OpBuilder
from xdsl.dialects.builtin import IndexType, LocationAttr, TensorType, f32, i32, i64
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import InsertPoint
from xdsl.traits import is_side_effect_free

from rnnc.dialects import prim, quant
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import dtype_of, element_type, to_array
from rnnc.dialects.shape_analysis import ShapeAnalysis, wrapping
from rnnc.dialects.shape_rules import TRACKED_ELEMENTS, static_shape
from rnnc.dialects.symbolic import symbols_in
from rnnc.dialects.tensor_op import TensorOp
from rnnc.interpreters import Interpreter, meaning
from rnnc.rewrites.patterns.effects import is_pure
from rnnc.support.arrays import Array
from rnnc.support.element_types import rounded
from rnnc.support.errors import Error
from rnnc.support.limits import MAX_CONSTANT_BYTES, MAX_FOLDED_BYTES, MAX_FOLDED_GROWTH

_ALWAYS_FOLDED = 8 * TRACKED_ELEMENTS
"""Results of this many bytes may be shapes or axes, which an importer has to know."""

LEAST_NARROW = {"int8": 256, "uint8": 256, "int16": 256, "float16": 8192, "bfloat16": 8192}
"""From this many elements on, a constant is widened by the kernels that read it, and not folded."""


def stays_narrow(op: Operation, source: Array) -> bool:
    """Whether `op` would widen the constant `source`, which is large enough to be weights."""
    return (
        isinstance(op, prim.ConvertOp | quant.DequantizeOp)
        and element_type(op.result) in (f32, i32, i64)
        and source.size >= LEAST_NARROW.get(source.dtype.name, math.inf)
    )


class Folder:
    """Folds within the limits on constants, among which it counts those that `root` holds."""

    def __init__(self, root: Operation | None = None):
        ops = () if root is None else root.walk()
        held = sum(len(op.value.data.data) for op in ops if isinstance(op, prim.ConstantOp))
        self._room = MAX_CONSTANT_BYTES - held

    def fold(self, op: TensorOp, b: Builder) -> list[Tensor] | None:
        """Tensors to replace the results of `op` by; or None, and nothing is built."""
        if not may_fold(op, b.shapes) or b.shapes.requirements(op) or b.shapes.has_own_size(op):
            return None
        if len(op.results) == 1 and (tensor := _from_elements(op, b)) is not None:
            return [tensor]
        if isinstance(op, prim.BroadcastOp) and isinstance(op.input.owner, prim.ConstantOp):
            return None
        sources = _constant_operands(op, b)
        if sources is None or not (is_pure(type(op)) or is_side_effect_free(op)):
            return None
        if any(stays_narrow(op, source) for source in sources.values()):
            return None
        if isinstance(op, prim.ElementwiseOp):
            return self._on_sources(op, sources, b)
        if isinstance(op, prim.ViewOp) and sources[op.input].size == 1:
            result = b.tensor(op.result)
            return [b.full(result.shape, sources[op.input], result.element)]
        return None if isinstance(op, prim.BroadcastOp) else self._interpreted(op, sources, b)

    def _admits(self, size: int, sources: Iterable[Array]) -> bool:
        """Whether `size` bytes may be built from `sources`. If so, they are counted."""
        read = [source.nbytes for source in sources]
        if size > min(sum(read), max([MAX_FOLDED_BYTES, *read])) + MAX_FOLDED_GROWTH:
            return False
        if size > max(self._room, _ALWAYS_FOLDED):
            return False
        self._room -= size
        return True

    def _on_sources(
        self, op: prim.ElementwiseOp, sources: dict[SSAValue, Array], b: Builder
    ) -> list[Tensor] | None:
        result = b.tensor(op.result)
        shape = np.broadcast_shapes(*(source.shape for source in sources.values()))
        if not self._admits(_bytes(shape, op.result), sources.values()):
            return None
        arrays = {value: np.broadcast_to(source, shape) for value, source in sources.items()}
        with np.errstate(all="ignore"):
            (values,) = meaning(op, Interpreter(arrays))
            array = rounded(np.asarray(values), dtype_of(result.element))
        return [b.constant(array).broadcast_to(result.shape)]

    def _interpreted(
        self, op: TensorOp, sources: dict[SSAValue, Array], b: Builder
    ) -> list[Tensor] | None:
        size = 0
        for result in op.results:
            if (shape := static_shape(b.shapes.shape(result))) is None:
                return None
            size += _bytes(shape, result)
        if (arrays := _operand_arrays(op, sources, b)) is None:
            return None
        # The interpreter computes on every element, also on those that a broadcast repeats.
        repeated = sum(arrays[value].nbytes - source.nbytes for value, source in sources.items())
        if not isinstance(op, prim.ViewOp) and repeated > MAX_FOLDED_GROWTH:
            return None
        if not self._admits(size, sources.values()):
            return None
        if isinstance(op, prim.ViewOp):
            moved = op.rearrange(b.shapes, arrays[op.input])
            return None if moved is None else [b.constant(moved)]
        try:
            return [b.constant(array) for array in Interpreter(arrays).op(op)]
        except Error:
            return None


class FoldingBuilder(Builder):
    """A builder that folds each op instead of inserting it, where it can."""

    def __init__(
        self,
        where: InsertPoint | OpBuilder,
        shapes: ShapeAnalysis | None = None,
        location: LocationAttr | None = None,
        folder: Folder | None = None,
    ):
        super().__init__(where, shapes, location)
        self._folder = Folder() if folder is None else folder

    def folded(self, op: TensorOp) -> list[Tensor] | None:
        """What an op folds to, whether or not it has been inserted."""
        return self._folder.fold(op, self)

    def finish(self, op: TensorOp) -> Sequence[SSAValue]:
        tensors = self.folded(op)
        if tensors is None:
            # Its users fold on this assumption, which is no rule that the interpreter would check.
            for needed in self.shapes.requirements(op):
                if needed.message == wrapping.OVERFLOW:
                    self.require(needed.margins, f"{op.name}: {needed.message}", *needed.details)
            return super().finish(op)
        op.drop_all_references()
        return [tensor.value for tensor in tensors]


def may_fold(op: TensorOp, shapes: ShapeAnalysis) -> bool:
    """False for most of the ops that do not fold, and quick to tell."""
    if isinstance(op, (prim.ConstantOp, prim.CastOp)) or op.regions or not op.results:
        return False
    result, *_ = op.results
    if not isinstance(result.type, TensorType):
        return False
    fact = shapes.fact(result)
    if 0 in fact.shape or (fact.elements is not None and None not in fact.elements.flat):
        return True
    for value in op.operands:
        owner = value.owner
        if isinstance(owner, prim.ConstantOp):
            # A broadcast costs nothing, and says more than the array that it would make.
            if isinstance(op, prim.BroadcastOp):
                return False
            continue
        while isinstance(owner, (prim.BroadcastOp, prim.CastOp)):
            owner = owner.input.owner
        if not isinstance(owner, prim.ConstantOp) and not isinstance(value.type, IndexType):
            return False
    return True


def constant_source(tensor: Tensor) -> Array | None:
    """The constant that `tensor` is, or that it is sure to be a broadcast of."""
    owner, shapes = tensor.value.owner, tensor.builder.shapes
    while isinstance(owner, (prim.BroadcastOp, prim.CastOp)) and not shapes.requirements(owner):
        owner = owner.input.owner
    return to_array(owner.value) if isinstance(owner, prim.ConstantOp) else None


def constant_array(tensor: Tensor) -> Array | None:
    """The values of a constant or its broadcast, as a read-only array of the tensor's shape."""
    source, shape = constant_source(tensor), static_shape(tensor.shape)
    return None if source is None or shape is None else np.broadcast_to(source, shape)


def splat_value(tensor: Tensor) -> Array | None:
    """The one value, of rank 0, whose bits every element of `tensor` is known to have."""
    source = constant_source(tensor)
    if source is None or not source.size:
        return None
    bits = source.reshape(-1).view(f"u{source.itemsize}")
    uniform = bits[0] == bits[-1] and (bits == bits[0]).all()
    return source.reshape(-1)[0, ...] if uniform else None


def _from_elements(op: TensorOp, b: Builder) -> Tensor | None:
    """A result that has no elements, or whose elements the analysis knows."""
    fact = b.shapes.fact(op.results[0])
    if (shape := static_shape(fact.shape)) is not None and 0 in shape:
        return b.constant(np.empty(shape), fact.element)
    if fact.elements is None or None in fact.elements.flat:
        return None
    sizes = list(fact.elements.flat)
    if static_shape(sizes) is not None:
        return b.constant(fact.elements, fact.element)
    if fact.element != i64 or len(fact.shape) != 1 or isinstance(op, prim.SizesOp):
        return None
    # There is no shorter way to sizes than an op that reads them where they first appear.
    is_direct = all(b.shapes.origins[name].value in op.operands for name in symbols_in(*sizes))
    return None if is_direct else b.sizes(sizes)


def _constant_operands(op: TensorOp, b: Builder) -> dict[SSAValue, Array] | None:
    """The constant behind each tensor operand, if all have one."""
    sources: dict[SSAValue, Array] = {}
    for value in op.operands:
        if not isinstance(value.type, IndexType):
            if (source := constant_source(b.tensor(value))) is None:
                return None
            sources[value] = source
    return sources


def _operand_arrays(
    op: TensorOp, sources: dict[SSAValue, Array], b: Builder
) -> dict[SSAValue, Array] | None:
    """The operands as the interpreter takes them, if their shapes and the op's sizes are static."""
    arrays: dict[SSAValue, Array] = {}
    for value in op.operands:
        is_size = value not in sources
        known = static_shape(b.shapes.items(value) if is_size else b.shapes.shape(value))
        if known is None:
            return None
        arrays[value] = np.array(known[0]) if is_size else np.broadcast_to(sources[value], known)
    return arrays


def _bytes(shape: Sequence[int], like: SSAValue) -> int:
    return math.prod(shape) * dtype_of(element_type(like)).itemsize
