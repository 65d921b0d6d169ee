"""Between a value for each step and one tensor with a row for each, in as few ops as can be."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from xdsl.ir import SSAValue

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.shape_rules import ShapeContext


@dataclass
class Run:
    """`count` slices of one tensor, from `first` on, `stride` apart. Or one value of any kind."""

    first: SSAValue
    count: int = 1
    axis: int = 0
    stride: int = 0


def runs_of(values: Sequence[SSAValue], shapes: ShapeContext) -> list[Run]:
    runs = [Run(values[0])]
    for before, value in pairwise(values):
        run, shift = runs[-1], _shift(before, value, shapes)
        if shift is not None and (run.count == 1 or shift == (run.axis, run.stride)):
            run.count += 1
            run.axis, run.stride = shift
        else:
            runs.append(Run(value))
    return runs


def _shift(before: SSAValue, value: SSAValue, shapes: ShapeContext) -> tuple[int, int] | None:
    """The axis and the distance by which one slice is moved against another."""
    old, new = before.owner, value.owner
    if not (isinstance(old, prim.SliceOp) and isinstance(new, prim.SliceOp)):
        return None
    ranges = enumerate(zip(old.ranges(shapes), new.ranges(shapes), strict=False))
    moved = [(axis, x, y) for axis, (x, y) in ranges if x != y]
    if old.input is not new.input or len(moved) != 1:
        return None
    ((axis, (start, count, step), (following, *rest)),) = moved
    is_forward = count == 1 or (isinstance(count, int) and isinstance(step, int) and step > 0)
    distance = following - start
    if rest != [count, step] or count == 0 or not is_forward or not isinstance(distance, int):
        return None
    return axis, distance


def are_constant(values: Sequence[SSAValue]) -> bool:
    return all(isinstance(value.owner, prim.ConstantOp) for value in values)


def stacked(values: Sequence[SSAValue], b: Builder) -> Tensor:
    """The tensor whose rows are `values`."""
    if are_constant(values):
        return b.constant(np.stack([np.asarray(prim.constant_value(value)) for value in values]))
    return b.concat([_rows(run, b) for run in runs_of(values, b.shapes)], 0)


def _rows(run: Run, b: Builder) -> Tensor:
    first, axis = run.first.owner, run.axis
    if run.count == 1 or not isinstance(first, prim.SliceOp):
        return b.tensor(run.first)[None]
    x, ranges = b.tensor(first.input), first.ranges(b.shapes)
    start, size, step = ranges[axis]
    if size == 1:
        ranges[axis] = (start, run.count, run.stride)
        within = (prim.NEW_AXIS if own == axis else own for own in range(x.rank))
        return x.slice(ranges).transpose(axis, *within)
    reach = (run.count - 1) * run.stride
    ranges[axis] = (start + min(reach, 0), abs(reach) + (size - 1) * step + 1, 1)
    rows = x.slice(ranges).window(axis, run.count, size, abs(run.stride), step).move_axis(axis, 0)
    return rows if run.stride > 0 else rows.flip(0)


Row = tuple[Tensor, int]


def joined(op: prim.ConcatOp, rows: Mapping[SSAValue, Row], b: Builder) -> Tensor:
    """The result of `op`, some of whose pieces are now `rows` of other tensors."""
    axis = op.axis.value.data
    return b.concat(list(_pieces(list(op.inputs), axis, rows, b)), axis)


def _pieces(
    values: Sequence[SSAValue], axis: int, rows: Mapping[SSAValue, Row], b: Builder
) -> Iterator[Tensor]:
    at = 0
    while at < len(values):
        if values[at] not in rows:
            yield b.tensor(values[at])
            at += 1
            continue
        x, start = rows[values[at]]
        step = -1 if at + 1 < len(values) and rows.get(values[at + 1]) == (x, start - 1) else 1
        count = 1
        while at + count < len(values) and rows.get(values[at + count]) == (
            x,
            start + count * step,
        ):
            count += 1
        yield concatenated_rows(x.narrow(0, start, count, step), axis)
        at += count


def concatenated_rows(x: Tensor, axis: int) -> Tensor:
    """concat(x[0], x[1], ...) along `axis` of the rows."""
    count, *row = x.shape
    if row[axis] == 1:
        return x.transpose(*(0 if own == axis else own + 1 for own in range(len(row))))
    return x.move_axis(0, axis).reshape(*row[:axis], count * row[axis], *row[axis + 1 :])
