"""Computes on the few rows of a constant table now, instead of on each row that is looked up.

An embedding that feeds a recurrent layer thus absorbs the layer's whole input product.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from xdsl.context import Context
from xdsl.dialects.builtin import LocationAttr, ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import is_float
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.folding import Folder, constant_source, stays_narrow
from rnnc.rewrites.patterns import apply_patterns, rule
from rnnc.rewrites.views.rebuilding import rebuilt
from rnnc.support.arrays import Array

SMALL_TABLE = 1 << 18
"""A new table may have this many elements, or as many as the constants that it replaces."""
_DEEPEST = 12


@dataclass(frozen=True)
class _Lookup:
    """`table[indices]`, for a matrix. The indices are built only when they are asked for."""

    table: Array
    indices: Callable[[], Tensor]
    location: LocationAttr
    """That of the gather, which a wrong index must still name."""


def _as_lookup(x: Tensor, depth: int = _DEEPEST) -> _Lookup | None:
    """Sees through the views that leave the rows whole, since they can act on the indices."""
    b, op = x.builder, x.value.owner
    if isinstance(op, prim.GatherOp):
        table = prim.constant_value(op.input)
        if table is None or table.ndim != 2 or op.axis.value.data != 0:
            return None
        return _Lookup(table, lambda: b.tensor(op.indices), op.location)
    if not isinstance(op, prim.ViewOp) or not depth:
        return None
    if (inner := _as_lookup(b.tensor(op.input), depth - 1)) is None:
        return None
    if (axes := op.axis_map(b.shapes)) is None or x.shape[-1:] != inner.table.shape[1:]:
        return None
    (*old, row), (*new, last) = axes.tensors
    if row != last or not axes.carries(row):
        return None
    on_indices = axes.changed([old], [new])
    return replace(
        inner, indices=lambda: rebuilt(op, on_indices, [inner.indices()], x.shape[:-1])[0]
    )


@rule
def multiply_table(op: prim.ContractOp, b: Builder) -> Tensor | None:
    """table[i] @ w -> (table @ w)[i]"""
    side = int(isinstance(op.lhs.owner, prim.ConstantOp))
    x, weights = b.tensor(op.operands[side]), prim.constant_value(op.operands[1 - side])
    if weights is None or not is_float(x.element) or (lookup := _as_lookup(x)) is None:
        return None
    own, matrix, result = op.labels[side], op.labels[1 - side], op.labels[2]
    summed, column = own[-1], result[-1:]
    if matrix not in (summed + column, column + summed) or column in own or summed in result:
        return None
    weights = weights if matrix[0] == summed else weights.T
    if len(lookup.table) * weights.shape[1] > max(SMALL_TABLE, lookup.table.size + weights.size):
        return None
    with np.errstate(all="ignore"):
        table = b.constant(lookup.table.astype(np.float64) @ weights.astype(np.float64), x.element)
    with b.located(lookup.location):
        return table.take(lookup.indices().transpose(*map(own.index, result[:-1])))


@rule
def map_table(op: prim.ElementwiseOp, b: Builder) -> Tensor | None:
    """f(table[i], c) -> f(table, c)[i], where `c` is a constant row"""
    rows = {value: constant_source(b.tensor(value)) for value in op.operands}
    varying = [value for value, row in rows.items() if row is None]
    if len(varying) != 1 or not isinstance(gather := varying[0].owner, prim.GatherOp):
        return None
    # A table that something else reads would be held twice.
    if not gather.input.has_one_use() or any(use.operation is not op for use in gather.result.uses):
        return None
    if (lookup := _as_lookup(b.tensor(gather.result))) is None or stays_narrow(op, lookup.table):
        return None
    if any(row is not None and set(row.shape[:-1]) - {1} for row in rows.values()):
        return None
    operands = [
        b.tensor(gather.input) if row is None else b.constant(row.reshape(1, -1))
        for row in map(rows.__getitem__, op.operands)
    ]
    table = b.elementwise(type(op), *operands, **op.own_properties())
    with b.located(lookup.location):
        return table.take(b.tensor(gather.indices))


@dataclass(frozen=True)
class FoldLookupsPass(ModulePass):
    """Apply constant products and elementwise ops to a table, not to the rows read from it."""

    name = "fold-lookups"
    contract = Contract(TENSORS, acts_on=(prim.GatherOp,))

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        apply_patterns(op, [multiply_table, map_table, rule(Folder(op).fold)])
