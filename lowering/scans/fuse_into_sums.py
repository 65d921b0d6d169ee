"""`fuse-into-sums`: a matrix is summed row by row as it is made, so one pass updates and reads it.

s = s + k[i] * e[j]                     s, y = scan (y = 0; s, k, q):
y = contract("i,ij->j", q, s)     ->        row = s[j] + k * e[j]
                                            y = y + q * row; yield row
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import partial
from typing import cast

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, f32, f64
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import Pure

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.elements import element_type
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.tensor_op import AxisMap
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.patterns import Rule, apply_patterns, rule
from rnnc.rewrites.requests import held_back
from rnnc.rewrites.views.rebuilding import rebuilt
from rnnc.support.regions import read_by


def _factor(op: prim.ContractOp, index: int, letters: str, shape: Shape, b: Builder) -> Tensor:
    """An operand of `op`, as a matrix whose axes have these letters."""
    x = b.tensor(op.operands[index])
    return x.transpose(*map(op.labels[index].find, letters)).broadcast_to(shape)


@rule
def outer_product(op: prim.ContractOp, b: Builder) -> Tensor | None:
    """contract("i,j->ij", x, y) -> x[i] * y[j], in a tile"""
    (*operands, letters), scan = op.labels, op.parent_op()
    is_outer = len(letters) == 2 and set("".join(operands)) == set(letters)
    if not is_outer or not isinstance(scan, prim.ScanOp) or not scan.is_in_tile():
        return None
    x, y = (_factor(op, index, letters, b.shapes.shape(op.result), b) for index in range(2))
    return x * y


def _summed_matrix(op: Operation, shapes: ShapeAnalysis) -> Shape | None:
    """The shape of the matrix whose rows `op` adds up, perhaps each times a factor."""
    if isinstance(op, prim.ReduceOp):
        is_sum = op.kind.data == "sum"
    else:
        is_sum = isinstance(op, prim.ContractOp)
    if not isinstance(op, prim.ReduceOp | prim.ContractOp) or not is_sum:
        return None
    axes = op.axis_map(shapes)
    if element_type(op.result) not in (f32, f64) or len(axes.labels) != 2:
        return None
    # A factor that is a matrix too must lie in the same order.
    matrices = {own: x for x, own in zip(op.operands, axes.operands, strict=True) if len(own) == 2}
    if len(matrices) != 1:
        return None
    ((labels, matrix),) = matrices.items()
    return shapes.shape(matrix) if labels[1:] == axes.results[0] else None


def _group(
    ops: Sequence[Operation], shape: Shape, shapes: ShapeAnalysis, stored: set[Operation]
) -> list[Operation]:
    """The sums and the elementwise ops on matrices of `shape` that one pass can do."""
    group, late = dict[Operation, None](), set[SSAValue]()
    for op in ops:
        is_sum = _summed_matrix(op, shapes) == shape
        is_alike = isinstance(op, prim.ElementwiseOp) and shapes.shape(op.results[0]) == shape
        if (is_sum or is_alike) and op not in stored and late.isdisjoint(op.operands):
            group[op] = None
            late.update(op.results if is_sum else ())
        elif any(x in late or x.owner in group for x in read_by(op)):
            late.update(op.results)
    # What only later ops need is better computed with them, and never stored.
    for op in reversed(list(group)):
        users = (use.operation for use in op.results[0].uses)
        is_needed = any(user in group or isinstance(user, prim.YieldOp) for user in users)
        if isinstance(op, prim.ElementwiseOp) and not is_needed:
            del group[op]
    return list(group)


def _make_room(block: Block, group: Sequence[Operation]) -> InsertPoint:
    """Moves the readers of `group` to the end of the block, and gives the place before them."""
    late, members, end = {op.results[0] for op in group}, set(group), block.last_op
    first = end
    for op in list(block.ops)[:-1]:
        if op not in members and not late.isdisjoint(read_by(op)):
            late.update(op.results)
            op.detach()
            Rewriter.insert_op(op, InsertPoint(block, end))
            first = op if first is end else first
    return InsertPoint(block, first)


def _multiply_add(loops: Container[object], op: prim.AddOp, b: Builder) -> Tensor | None:
    """x * y + z -> fma(x, y, z), in the loop over the rows, as it was in the product"""
    for product, addend in (op.operands, op.operands[::-1]) if op.parent_op() in loops else ():
        is_alone = product.has_one_use() and element_type(product) in (f32, f64)
        if is_alone and isinstance(product.owner, prim.MulOp):
            return b.op(prim.FmaOp, *product.owner.operands, addend)
    return None


def _fuse(group: Sequence[Operation], shape: Shape, b: Builder) -> Operation:
    sums = [op for op in group if not isinstance(op, prim.ElementwiseOp)]
    results = [op.results[0] for op in group if op not in sums]
    kept = [x for x in results if any(use.operation not in group for use in x.uses)]
    inputs: dict[tuple[Operation, int], Tensor] = {}
    for op in group:
        for index in (i for i, x in enumerate(op.operands) if x not in results):
            if isinstance(op, prim.ContractOp):
                inputs[op, index] = _factor(op, index, max(op.labels, key=len), shape, b)
            else:
                inputs[op, index] = b.tensor(op.operands[index])
    matrices = {x.value: x for x in inputs.values()}

    def step(totals: Tensors, rows: Tensors) -> tuple[Tensors, Tensors]:
        row, following = dict(zip(matrices, rows, strict=True)), list(totals)
        for op in group:
            given = (
                inputs[op, i].value if (op, i) in inputs else x for i, x in enumerate(op.operands)
            )
            first, *others = operands = [row[x] for x in given]
            b.location = op.location
            if op in sums:
                following[sums.index(op)] += first * others[0] if others else first
            else:
                assert isinstance(op, prim.ElementwiseOp)
                axes = AxisMap.alike(1, len(operands))
                (row[op.results[0]],) = rebuilt(op, axes, operands, shape[1:])
        return following, [row[x] for x in kept]

    zeros = [b.full(shape[1:], 0, element_type(op.results[0])) for op in sums]
    totals, outputs = b.scan(step, zeros, list(matrices.values()), shape[0])
    for old, new in zip((*(op.results[0] for op in sums), *kept), (*totals, *outputs), strict=True):
        new.value.name_hint = old.name_hint
        old.replace_all_uses_with(b.cast(new, old.type).value)
    for op in reversed(group):
        b.shapes.forget(op)
        Rewriter.erase_op(op)
    return cast(Operation, totals[0].value.owner)


@dataclass(frozen=True)
class FuseIntoSumsPass(ModulePass):
    """In a tile of a scan, add up the rows of a matrix in the loop that computes them."""

    name = "fuse-into-sums"
    contract = Contract(TENSORS, acts_on=(prim.ScanOp,))

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        scans = [x for x in op.walk() if isinstance(x, prim.ScanOp) and x.is_in_tile()]
        if scans:
            apply_patterns(op, [outer_product], once=True)
        shapes, stored, loops = ShapeAnalysis(), held_back(op, "fuse"), set[Operation]()
        for scan in scans:
            block, done = scan.body.block, set(stored)
            if not all(x.has_trait(Pure) for x in block.ops):
                continue
            for first in [x for x in block.ops if _summed_matrix(x, shapes)]:
                if first in done or (shape := _summed_matrix(first, shapes)) is None:
                    continue
                group = _group(list(block.ops), shape, shapes, done)
                sums = [x for x in group if not isinstance(x, prim.ElementwiseOp)]
                done.update(sums)
                if sums and len(sums) < len(group):
                    b = Builder(_make_room(block, group), shapes, first.location)
                    loops.add(_fuse(group, shape, b))
        if loops:
            apply_patterns(op, [Rule((prim.AddOp,), partial(_multiply_add, loops))])
