"""Holds the axis maps of a program's ops to what the interpreter computes.

    check_axis_maps(rnnc.load("delta.mlir"), {"input0": x})

First each label must say what is so. Then the op must keep its values when it is batched, sliced
and reordered by the passes' own code, which tries its `properties` too.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple
from typing import TypeAlias, cast

import numpy as np
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation
from xdsl.rewriter import InsertPoint

from rnnc.dialects.builder import Builder, Tensors
from rnnc.dialects.size_syntax import HoldsSizes
from rnnc.dialects.tensor_op import AxisMap, Label, Relation, Scanned, TensorOp, Windowed
from rnnc.interpreters import Interpreter, meaning
from rnnc.rewrites.loops.batching import Batch
from rnnc.rewrites.views.push_slices import Cut, parts_of
from rnnc.rewrites.views.rebuilding import (
    is_custom,
    mapped_operands,
    verify_axis_map,
    with_operands,
)
from rnnc.rewrites.views.reordering import reordered, unit_labels
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError
from rnnc.tools.comparison import disagreement
from rnnc.tools.workbench.execution import Inputs, interpreted

_TRIALS = 6

_Comparison: TypeAlias = tuple[str, Sequence[Array], Sequence[Array]]
"""What it means if these arrays are not those."""


def check_axis_maps(
    module: ModuleOp, inputs: Inputs, chosen: Callable[[Operation], bool] = is_custom
) -> list[Operation]:
    """Check the maps of the `chosen` ops on the operands that they get, and give those ops.

    A wrong map raises `CompileError`. Elements that are all equal, or axes of size 1, hide one.
    """
    if not any(map(chosen, module.walk())):
        return []
    checked: list[Operation] = []
    for op, arrays in interpreted(module, inputs).operands.items():
        run = Interpreter(dict(zip(op.operands, arrays, strict=True)))
        if not isinstance(op, TensorOp) or not chosen(op) or op.regions or not op.results:
            continue
        run.op(op)
        if (axes := op.axis_map(run)) is None:
            continue
        verify_axis_map(op, axes, run)
        for fault, actual, expected in _Trial(op, axes, run).comparisons():
            names = [f"result {position}" for position in range(len(expected))]
            if (problem := disagreement(names, actual, expected)) is not None:
                message = f"{op.name}: its axis map {axes} is wrong: {fault}: {problem}"
                raise CompileError(message, op.location)
        checked.append(op)
    return checked


class _Trial:
    """A copy of an op on constants, in a block of its own."""

    def __init__(self, op: TensorOp, axes: AxisMap, run: Interpreter):
        self.axes, self.block, self.random = axes, Block(), np.random.default_rng(0)
        self.operands = [run[value] for value in mapped_operands(op)]
        self.results = [run[value] for value in op.results]
        self.run = Interpreter()
        self.b = b = Builder(InsertPoint.at_end(self.block), location=op.location)
        properties = {
            name: op.resolve(run, value) if isinstance(value, HoldsSizes) else value
            for name, value in op.own_properties().items()
        }
        groups = with_operands(op, [b.constant(x) for x in self.operands])
        self.op = cast(TensorOp, b.ops(type(op), regions=(), **groups, **properties)[0].value.owner)

    def comparisons(self) -> Iterator[_Comparison]:
        for label in self.axes.labels:
            relation = self.axes.relation(label)
            if isinstance(relation, Scanned):
                yield self._resumed(label, relation)
            elif relation not in (Relation.REDUCED, Relation.MIXED):
                yield from self._moved_along(label)
        yield from self._batched()
        yield from self._sliced()
        yield from self._reordered()

    def _moved_along(self, label: Label) -> Iterator[_Comparison]:
        """With what index `j` reads put where `i` reads, and the rest scrambled, `i` gives `j`."""
        relation = self.axes.relation(label)
        window = relation if isinstance(relation, Windowed) else Windowed()
        extent, stride, offset = cast(tuple[int, int, int], astuple(window))

        def rows(arrays: Sequence[Array]) -> list[Array]:
            pairs = zip(arrays, self.axes.results, strict=True)
            if isinstance(relation, Windowed):
                return [np.moveaxis(y, labels.index(label), 0) for y, labels in pairs]
            return [y.reshape(-1)[_positions(y, labels, label)] for y, labels in pairs]

        operands = zip(self.operands, self.axes.operands, strict=True)
        places = {
            k: _positions(x, own, label) for k, (x, own) in enumerate(operands) if label in own
        }
        if relation is Relation.REPEATED:
            places = {k: place for k, place in places.items() if len(place) != 1}
        expected = rows(self.results)
        starts = np.arange(len(expected[0])) * stride + offset
        size = min(map(len, places.values()), default=len(starts))
        inside = np.flatnonzero((starts >= 0) & (starts + extent <= size))
        for _ in range(_TRIALS if len(inside) and size else 0):
            i, j = map(int, self.random.choice(inside, 2, replace=len(inside) < 2))
            source = self.random.integers(size, size=max(map(len, places.values()), default=size))
            source[starts[i] : starts[i] + extent] = np.arange(starts[j], starts[j] + extent)
            operands = [np.array(x, order="C") for x in self.operands]
            for k, place in places.items():
                np.put(operands[k], place, operands[k].take(place[source[: len(place)]]))
            fault = f"along {label!r}, index {i} is not computed as {j} is, or reads more"
            yield fault, [y[i] for y in rows(self._on(operands))], [y[j] for y in expected]

    def _resumed(self, label: Label, relation: Scanned) -> _Comparison:
        """The second half, from the states that the first leaves, goes on as the whole does."""

        def half(
            arrays: Sequence[Array], tensors: Sequence[Sequence[Label]], i: int
        ) -> list[Array]:
            return [
                np.array_split(x, 2, own.index(label))[i ^ relation.reverse] if label in own else x
                for x, own in zip(arrays, tensors, strict=True)
            ]

        first, second = (half(self.operands, self.axes.operands, i) for i in (0, 1))
        results = zip(self._on(first), self.axes.results, strict=True)
        states = (y for y, own in results if label not in own)
        for position, state in zip(relation.states, states, strict=True):
            second[position] = state
        fault = f"along {label!r}, it cannot go on from its states"
        return fault, self._on(second), half(self.results, self.axes.results, 1)

    def _batched(self) -> Iterator[_Comparison]:
        values, b = list(self.op.operands), self.b
        for varying in dict.fromkeys([tuple(values), *((value,) for value in values)]):
            if (batch := Batch.of(self.op, varying, 2, b)) is None:
                continue
            pairs = list(zip(values, self.operands, strict=True))
            second = [self.random.permuted(x) if v in varying and x.ndim else x for v, x in pairs]
            stacked = {
                value: b.constant(np.stack([x, other]))
                for (value, x), other in zip(pairs, second, strict=True)
                if value in varying
            }
            batch.build(stacked, b)
            expected = [np.stack(two) for two in zip(self.results, self._on(second), strict=True)]
            actual = self._values([stacked[y] for y in self.op.results])
            yield f"it cannot be batched as {batch.new}", actual, expected

    def _sliced(self) -> Iterator[_Comparison]:
        y, *others = self.results
        for axis, size in enumerate(() if others else y.shape):
            cut: Cut = {axis: (1, size - 1, 1)}
            if size > 1 and (parts := parts_of(self.op, self.axes, [cut], self.b)):
                expected = y.take(range(1, size), axis)
                yield f"it cannot be sliced along axis {axis}", self._values(parts), [expected]

    def _reordered(self) -> Iterator[_Comparison]:
        units = unit_labels(self.op, self.axes, self.b)
        for own in dict.fromkeys(self.axes.operands):
            labels = list(dict.fromkeys(own))
            for order in (labels, labels[::-1], labels[1:] + labels[:1], labels[1::-1]):
                if results := reordered(self.op, self.axes, order, units, self.b):
                    yield f"it cannot have the order {order}", self._values(results), self.results

    def _on(self, operands: Sequence[Array]) -> list[Array]:
        # Not `Interpreter.op`, which would hold the results to the sizes in their types.
        run = Interpreter(dict(zip(self.op.operands, operands, strict=True)))
        with np.errstate(all="ignore"):
            pairs = zip(meaning(self.op, run), self.results, strict=True)
            return [np.asarray(y, like.dtype) for y, like in pairs]

    def _values(self, tensors: Tensors) -> list[Array]:
        for op in self.block.ops:
            if op.results[0] not in self.run.arrays:
                self.run.op(op)
        return [self.run[x.value] for x in tensors]


def _positions(x: Array, labels: Sequence[Label], label: Label) -> Array:
    """Where the elements of `x` lie in row-major order, with a row for each index of `label`."""
    axes = [axis for axis, own in enumerate(labels) if own == label]
    moved = np.moveaxis(np.arange(x.size).reshape(x.shape), axes, range(len(axes)))
    return moved.reshape(math.prod(moved.shape[: len(axes)]), *moved.shape[len(axes) :])
