"""The meaning of the `prim` ops that have no regions."""

from typing import Any

import numpy as np

from rnnc.dialects import prim
from rnnc.dialects.elements import dtype_of, element_type, is_float, is_integer, to_array
from rnnc.dialects.prim.elementwise import PREDICATES
from rnnc.dialects.prim.indexing import OUT_OF_RANGE
from rnnc.dialects.prim.reductions import REDUCTIONS, identity
from rnnc.dialects.symbolic import at_least
from rnnc.interpreters.interpreter import Interpreter, Results, meaning, widened
from rnnc.support.arrays import Array
from rnnc.support.errors import RunError

COMBINERS: dict[str, Any] = {kind: op.NUMPY for kind, op in REDUCTIONS.items()}


@meaning.register
def constant(op: prim.ConstantOp, run: Interpreter) -> Results:
    return [to_array(op.value)]


@meaning.register
def iota(op: prim.IotaOp, run: Interpreter) -> Results:
    return [np.arange(run.integers(op, op.shape)[0])]


@meaning.register
def dim(op: prim.DimOp, run: Interpreter) -> Results:
    return [run.shape(op.input)[op.axis.value.data]]


@meaning.register
def item(op: prim.ItemOp, run: Interpreter) -> Results:
    return [run.items(op.input)[op.position.value.data]]


@meaning.register
def sizes(op: prim.SizesOp, run: Interpreter) -> Results:
    return [np.array(run.integers(op, op.values), np.int64)]


@meaning.register
def check(op: prim.CheckOp, run: Interpreter) -> Results:
    requirement = op.requirement(run)
    if not all(at_least(margin, 0) for margin in requirement.margins):
        raise RunError(requirement.describe(), op.location)
    return []


@meaning.register
def elementwise(op: prim.ElementwiseOp, run: Interpreter) -> Results:
    return [type(op).NUMPY(*(widened(run[value]) for value in op.operands))]


@meaning.register
def compare(op: prim.CompareOp, run: Interpreter) -> Results:
    return [PREDICATES[op.predicate.data](widened(run[op.lhs]), widened(run[op.rhs]))]


@meaning.register
def convert(op: prim.ConvertOp, run: Interpreter) -> Results:
    x = widened(run[op.input])
    if not (is_float(element_type(op.input)) and is_integer(op.to)):
        return [x]
    dtype = dtype_of(op.to)
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    inside = np.where(x < float(high), np.maximum(x, float(low)), 0).astype(dtype)
    return [np.where(x >= float(high), dtype.type(high), inside)]


@meaning.register
def reduce(op: prim.ReduceOp, run: Interpreter) -> Results:
    x, kind = widened(run[op.input]), op.kind.data
    initial = identity(kind, element_type(op.input))
    return [COMBINERS[kind].reduce(x, tuple(op.axes.get_values()), x.dtype, initial=initial)]


@meaning.register
def contract(op: prim.ContractOp, run: Interpreter) -> Results:
    lhs, rhs = widened(run[op.lhs]), widened(run[op.rhs])
    return [np.einsum(op.equation.data, lhs, rhs, optimize=lhs.size * rhs.size > 1 << 20)]


@meaning.register
def view(op: prim.ViewOp, run: Interpreter) -> Results:
    array = op.rearrange(run, run[op.input])
    assert array is not None
    return [array]


@meaning.register
def concat(op: prim.ConcatOp, run: Interpreter) -> Results:
    return [np.concatenate([run[value] for value in op.inputs], op.axis.value.data)]


def _in_range(run: Interpreter, indices: Array, size: int) -> Array:
    for index in indices[(indices < -size) | (indices >= size)].flat:
        run.require(-1, OUT_OF_RANGE, int(index), size)
    return indices


@meaning.register
def gather(op: prim.GatherOp, run: Interpreter) -> Results:
    x, axis = run[op.input], op.axis.value.data
    return [np.take(x, _in_range(run, run[op.indices], x.shape[axis]), axis)]


@meaning.register
def scatter(op: prim.ScatterOp, run: Interpreter) -> Results:
    result = run[op.input].copy()
    indices, updates = _in_range(run, run[op.indices], len(result)), run[op.updates]
    if op.kind.data == "replace":
        result[indices] = updates
    else:
        COMBINERS[op.kind.data].at(result, indices, updates)
    return [result]


@meaning.register
def argsort(op: prim.ArgsortOp, run: Interpreter) -> Results:
    x = widened(run[op.input])
    if not op.descending.value.data:
        return [np.argsort(x, kind="stable")]
    return [x.shape[-1] - 1 - np.argsort(x[..., ::-1], kind="stable")[..., ::-1]]
