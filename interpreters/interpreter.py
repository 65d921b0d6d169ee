"""Runs tensor-level IR on NumPy arrays. Each op's shape rule checks its operands first."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from xdsl.dialects.builtin import IndexType, ModuleOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.traits import IsTerminator

from rnnc.dialects.elements import declared_shape, dtype_of, element_type
from rnnc.dialects.module.entry import entry_function
from rnnc.dialects.shape_rules import SIZE_LIMIT, Fact, ShapeContext, ShapeError, is_small
from rnnc.dialects.size_syntax import SizesAttr
from rnnc.dialects.tensor_op import TensorOp
from rnnc.support.arrays import Array
from rnnc.support.element_types import rounded
from rnnc.support.errors import CompileError, RunError
from rnnc.support.registry import OpFunction

Results: TypeAlias = Sequence[ArrayLike]


def _meaningless(op: Operation, run: Interpreter) -> Results:
    raise CompileError(f"{op.name} has no meaning in the interpreter", op.location)


meaning = OpFunction("rnnc.interpreters", otherwise=_meaningless)
"""`meaning(op, run)` gives the results of `op`, whose operands are `run[op.input]` and so on.

They are rounded to the results' element types afterwards. Give an op its meaning with
`@meaning.register`.
"""


class Interpreter(ShapeContext):
    """The arrays of one call. An index is an int64 array of rank 0."""

    def __init__(self, arrays: dict[SSAValue, Array] | None = None, deadline: float = math.inf):
        self.arrays = {} if arrays is None else arrays
        self.deadline = deadline
        """The `time.monotonic` past which a `prim.while` is given up."""

    def __getitem__(self, value: SSAValue) -> Array:
        return self.arrays[value]

    def fact(self, value: SSAValue) -> Fact:
        array = self[value]
        tracked = array.dtype.kind in "iu" and is_small(array.shape)
        return Fact(element_type(value), array.shape, array.astype(object) if tracked else None)

    def shape(self, value: SSAValue) -> tuple[int, ...]:
        return self[value].shape

    def items(self, value: SSAValue) -> tuple[int, ...]:
        return tuple(max(-SIZE_LIMIT, min(int(x), SIZE_LIMIT)) for x in self[value].flat)

    def integers(self, op: TensorOp, template: SizesAttr) -> tuple[int, ...]:
        """The values of one of the op's lists of sizes."""
        return tuple(size for size in op.resolve(self, template).data if isinstance(size, int))

    def block(self, block: Block, arguments: Sequence[Array]) -> list[Array]:
        """What a block's terminator is given."""
        for argument, array in zip(block.args, arguments, strict=True):
            self.arrays[argument] = array
        for op in block.ops:
            if op.has_trait(IsTerminator):
                return [self[value] for value in op.operands]
            self.op(op)
        return []

    def op(self, op: Operation) -> list[Array]:
        try:
            # The rule of a loop looks into its body, so a loop's meaning does its own checks.
            if isinstance(op, TensorOp) and not op.regions:
                for inferred in op.infer(self):
                    count = math.prod(s for s in inferred.shape if isinstance(s, int) and s)
                    self.expect(count < SIZE_LIMIT, "the result is too large")
            with np.errstate(all="ignore"):
                arrays = list(map(self._stored, op.results, meaning(op, self)))
        except ShapeError as error:
            raise RunError(f"{op.name}: {error.message}", op.location) from None
        except MemoryError:
            raise RunError(f"{op.name}: the result is too large", op.location) from None
        self.arrays.update(zip(op.results, arrays, strict=True))
        return arrays

    def _stored(self, result: SSAValue, values: ArrayLike) -> Array:
        element = element_type(result)
        dtype = np.dtype(np.int64) if isinstance(element, IndexType) else dtype_of(element)
        array = rounded(np.asarray(values), dtype)
        for axis, (size, static) in enumerate(
            zip(array.shape, declared_shape(result), strict=True)
        ):
            if static is not None:
                self.same(size, static, f"axis {axis} has size {{}}, but its type says {{}}")
        return array


def widened(array: Array) -> Array:
    """Floats as float64, in which the interpreter computes before it rounds."""
    return array if array.dtype.kind in "biu" else array.astype(np.float64, copy=False)


def run_module(module: ModuleOp, inputs: Sequence[Array]) -> list[Array]:
    """The results of the entry function, for inputs of the right types."""
    results = Interpreter().block(entry_function(module).body.block, inputs)
    try:
        return [np.array(result, order="C") for result in results]
    except MemoryError:
        raise RunError("cannot allocate the outputs") from None
