"""`fuse-into-scans`: a tensor with a state's worth of elements for every step is never stored.

decays = exp(delta[t, d] * a[d, n])         scan(h, delta, c) {
hs = scan(h, decays) { h = decay * h }  ->    h = exp(delta[d] * a[d, n]) * h
y = contract("tdn,tn->td", hs, c)             yield contract("dn,n->d", h, c) }
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.tensor_op import AxisMap, Relation, TensorOp
from rnnc.rewrites.composites.functions import replace_results
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.loops.loop_body import LoopBody
from rnnc.rewrites.patterns import apply_patterns
from rnnc.rewrites.simplify.control_flow import trim_loop
from rnnc.rewrites.views.axes import estimate
from rnnc.rewrites.views.rebuilding import accepts, mapped_operands, mapped_shapes, rebuilt

Series = tuple[SSAValue, int | None]
"""A tensor, and its axis of steps. With none, it is the same at every step."""

_MOVED = (prim.ElementwiseOp, prim.TransposeOp, prim.BroadcastOp, prim.ContractOp, prim.ReduceOp)
_SAVING = 2
"""How many times less must be stored."""
_MAX_OPS = 32
"""That are moved for one input or output."""


@dataclass(frozen=True)
class _Step:
    """An op on all the steps, as it is for one."""

    op: TensorOp
    axes: AxisMap
    shape: Shape
    operands: list[Series]


class _Fusion:
    def __init__(self, scan: prim.ScanOp, b: Builder):
        self.scan, self.b, self.body = scan, b, LoopBody(scan)
        self.steps: dict[Series, _Step] = {}
        self.collected: dict[Series, SSAValue] = {
            (y, 0): row
            for y, row in zip(scan.results[len(scan.states) :], self.body.output_rows, strict=True)
        }
        self.reduced: list[Series] = []

    def _size(self, value: SSAValue, axis: int | None) -> int:
        return estimate([n for at, n in enumerate(self.b.shapes.shape(value)) if at != axis])

    def _step(self, value: SSAValue, axis: int | None) -> _Step | None:
        op, shapes = value.owner, self.b.shapes
        if axis is None or not isinstance(op, _MOVED) or op.parent is not self.scan.parent:
            return None
        axes, old = op.axis_map(shapes), mapped_shapes(op, shapes)
        assert axes is not None
        time = axes.results[0][axis]
        is_repeated = axes.relation(time) is Relation.REPEATED and old[0][axis] == 1
        if not axes.carries(time) and not is_repeated:
            return None
        labels = [[label for label in own if label != time] for own in axes.tensors]
        new = axes.changed(labels[:-1], labels[-1:])
        sizes = [
            tuple(n for label, n in zip(own, shape, strict=True) if label != time)
            for own, shape in zip(axes.tensors, old, strict=True)
        ]
        operands: list[Series] = [
            (x, own.index(time) if time in own else None)
            for x, own in zip(mapped_operands(op), axes.operands, strict=True)
        ]
        return (
            _Step(op, new, sizes[-1], operands) if accepts(op, axes, new, sizes, self.b) else None
        )

    def _sums(self, step: _Step) -> bool:
        return Relation.REDUCED in map(step.axes.relation, step.axes.labels)

    def _varies(self, value: SSAValue, axis: int | None) -> bool:
        return axis is not None and self.b.shapes.shape(value)[axis] != 1

    def _grown(self, root: Series, steps: dict[Series, _Step]) -> Iterator[Series]:
        """Adds to `steps` the ops that make `root` at its full size. Gives what they start from."""
        pending, size = [root], self._size(*root)
        while pending:
            if (x := pending.pop()) in steps or not self._varies(*x):
                continue
            step = self._step(*x) if len(steps) < _MAX_OPS else None
            is_view = step is not None and isinstance(step.op, prim.ViewOp)
            if step is None or self._sums(step) or not (is_view or self._size(*x) >= size):
                yield x
            else:
                steps[x] = step
                pending += step.operands

    def _blown_up(self, root: Series) -> dict[Series, _Step]:
        """The ops that make `root`, if what they start from is much smaller."""
        steps: dict[Series, _Step] = {}
        stored = sum(self._size(*x) for x in set(self._grown(root, steps)))
        computes = any(not isinstance(step.op, prim.ViewOp) for step in steps.values())
        return steps if computes and _SAVING * stored <= self._size(*root) else {}

    def _slice_first(self, value: SSAValue, axis: int | None) -> None:
        """f(x, y)[some steps] -> f(x[some steps], y[some steps]), if `f` blows them up"""
        op, b = value.owner, self.b
        if axis is None or not isinstance(op, prim.SliceOp) or op.parent is not self.scan.parent:
            return
        if set(op.axis_map(b.shapes).relations) != {axis}:
            return
        steps, (start, count, stride) = self._blown_up((op.input, axis)), op.ranges(b.shapes)[axis]

        @cache
        def sliced(x: Series) -> Tensor:
            whole, time = b.tensor(x[0]), x[1]
            if time is None or (step := steps.get(x)) is None:
                return whole.narrow(time or 0, start, count, stride) if self._varies(*x) else whole
            axes, operands = step.op.axis_map(b.shapes), list(map(sliced, step.operands))
            assert axes is not None
            shape = (*whole.shape[:time], count, *whole.shape[time + 1 :])
            with b.located(step.op.location):
                return rebuilt(step.op, axes, operands, shape)[0]

        if steps:
            with b.at(InsertPoint.before(op)), b.located(op.location):
                value.replace_all_uses_with(b.cast(sliced((op.input, axis)), value.type).value)

    def take_producers(self) -> None:
        for position in range(len(self.scan.inputs)):
            for x in dict.fromkeys(self._grown((self.scan.inputs[position], 0), {})):
                self._slice_first(*x)
            self.steps |= self._blown_up((self.scan.inputs[position], 0))

    def take_consumers(self) -> None:
        for output in self.collected:
            steps: dict[Series, _Step] = {}
            if (end := self._reduction(output, steps)) is not None:
                self.steps |= steps
                self.reduced.append(end)

    def _reduction(self, output: Series, steps: dict[Series, _Step]) -> Series | None:
        """The first small tensor that `output` alone leads to. No weights may be on the way."""
        x = output
        while _SAVING * self._size(*x) > self._size(*output):
            user = x[0].get_user_of_unique_use()
            if not isinstance(user, _MOVED) or len(steps) >= _MAX_OPS:
                return None
            ends = [(user.results[0], axis) for axis in range(self.b.tensor(user.results[0]).rank)]
            found = ((end, step) for end in ends if (step := self._step(*end)))
            end, step = next(((y, s) for y, s in found if x in s.operands), (x, None))
            if step is None or (
                self._sums(step) and not all(self._varies(*y) for y in step.operands)
            ):
                return None
            for other in step.operands:
                if other != x and not self._look_through(other, steps):
                    return None
            steps[x := end] = step
        return None if isinstance(x[0].owner, prim.ViewOp) else x

    def _look_through(self, x: Series, steps: dict[Series, _Step]) -> bool:
        """Whether `x` is there before the scan, or is a view of something that is."""
        if isinstance(x[0].owner, prim.ViewOp) and self._varies(*x) and (step := self._step(*x)):
            steps[x] = step
            return self._look_through(step.operands[0], steps)
        return self._is_early(x[0])

    def _is_early(self, value: SSAValue) -> bool:
        op = value.owner
        if not isinstance(op, Operation) or op.parent is not self.scan.parent:
            return True
        return op.is_before_in_block(self.scan)

    def rebuild(self) -> None:
        b, scan, body = self.b, self.scan, self.body
        inputs: list[Series] = [(value, 0) for value in scan.inputs]
        read = dict.fromkeys([*inputs, *(x for step in self.steps.values() for x in step.operands)])
        given = [
            x
            for x in read
            if x not in self.steps and x not in self.collected and (x in inputs or self._varies(*x))
        ]

        def step(states: Tensors, rows: Tensors) -> tuple[Tensors, Tensors]:
            known = dict(zip(given, rows, strict=True))

            def row(x: Series) -> Tensor:
                if x not in known and (own := self.steps.get(x)) is not None:
                    operands = list(map(row, own.operands))
                    with b.located(own.op.location):
                        (known[x],) = rebuilt(own.op, own.axes, operands, own.shape)
                elif x not in known:
                    whole = b.tensor(x[0])
                    return whole.transpose(*(n for n in range(whole.rank) if n != x[1]))
                return known[x]

            tensors = (*states, *map(row, inputs))
            arguments = dict[SSAValue, Tensor](zip(body.block.args, tensors, strict=True))
            results = body.copy(b, body.end.operands, arguments)
            known.update(zip(self.collected, results[len(states) :], strict=True))
            return results[: len(states)], [*results[len(states) :], *map(row, self.reduced)]

        sequences = [b.tensor(value).move_axis(axis or 0, 0) for value, axis in given]
        starts = list(map(b.tensor, scan.states))
        last, outputs = b.scan(step, starts, sequences, scan.step_count(b.shapes), body.is_reverse)
        count = len(self.collected)
        for (value, axis), y in zip(self.reduced, outputs[count:], strict=True):
            value.replace_all_uses_with(b.cast(y.move_axis(0, axis or 0), value.type).value)
        replace_results(scan, [y.value for y in (*last, *outputs[:count])], b)


@dataclass(frozen=True)
class FuseIntoScansPass(ModulePass):
    """Move into a scan the ops that blow its inputs up, and those that sum its outputs down.

    Run `insert-checks` or `simplify` first.
    """

    name = "fuse-into-scans"
    contract = Contract(TENSORS, acts_on=(prim.ScanOp,))

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        shapes, changed = ShapeAnalysis(), False
        for scan in [x for x in op.walk(region_first=True) if isinstance(x, prim.ScanOp)]:
            fusion = _Fusion(scan, Builder(InsertPoint.before(scan), shapes, scan.location))
            fusion.take_producers()
            fusion.take_consumers()
            if fusion.steps:
                fusion.rebuild()
                changed = True
        if changed:
            apply_patterns(op, [trim_loop])
