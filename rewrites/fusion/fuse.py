"""Makes a `kernel.fused` of each group of elementwise ops, products and reductions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from string import ascii_letters

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, f32, f64
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter

from rnnc.dialects import kernel, prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import element_type, tensor_type
from rnnc.dialects.schedule import ValueOp
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.rewrites.contract import TENSORS, Contract, Form
from rnnc.rewrites.folding import splat_value
from rnnc.rewrites.fusion.grouping import Stored, ordered_groups
from rnnc.rewrites.patterns import Rule, apply_patterns, erase_dead_ops
from rnnc.rewrites.requests import held_back
from rnnc.support.regions import blocks_of


class _KernelBuilder:
    """Collects the terms and the body of one group's kernel."""

    def __init__(self, b: Builder, group: Sequence[Operation]):
        self.b = b
        self.shape = b.shapes.shape(group[-1].results[0])
        self.terms: list[str] = []
        self.inputs: list[Tensor] = []
        self.body = Builder(InsertPoint.at_end(block := Block()), location=b.location)
        self.block = block
        self.scalars: dict[SSAValue, SSAValue] = {}
        for op in group:
            self.body.location = op.location
            (result,) = op.results
            self.scalars[result] = self._translate(op)
            self.scalars[result].name_hint = result.name_hint

    def build(self, results: Sequence[SSAValue]) -> list[Tensor]:
        self.body.insert(prim.YieldOp(*(self.scalars[result] for result in results)))
        regions = [Region(self.block)]
        return self.b.ops(
            kernel.FusedOp, self.inputs, shape=self.shape, terms=self.terms, regions=regions
        )

    def _translate(self, op: Operation) -> SSAValue:
        if isinstance(op, prim.ContractOp):
            return self._dot(op)
        if isinstance(op, kernel.ProductOp):
            return self._term(op.kind.data, op.result, *map(self.b.tensor, op.inputs))
        if isinstance(op, prim.ReduceOp):
            x, axes = self._stored(op.input), op.axes.get_values()
            kept = [axis for axis in range(x.rank) if axis not in axes]
            return self._term(op.kind.data, op.result, x.transpose(*kept, *sorted(axes)))
        scalar = type(op).create(
            operands=[self._scalar(operand) for operand in op.operands],
            result_types=[tensor_type(element_type(op.results[0]), ())],
            properties=op.properties,
        )
        return self.body.insert(scalar).results[0]

    def _dot(self, op: prim.ContractOp) -> SSAValue:
        *operands, result = op.labels
        letters = result + "".join(letter for letter in operands[0] if letter not in result)
        sizes = dict(zip(operands[0], self.b.shapes.shape(op.lhs), strict=True))
        sizes |= zip(result, self.b.shapes.shape(op.result), strict=True)
        views: list[Tensor] = []
        for value, labels in zip(op.operands, operands, strict=True):
            x = self._stored(value).transpose(*(labels.find(letter) for letter in letters))
            shape = zip(letters, x.shape, strict=True)
            views.append(x.broadcast_to([s if c in labels else sizes[c] for c, s in shape]))
        return self._term(kernel.DOT, op.result, *views)

    def _scalar(self, value: SSAValue) -> SSAValue:
        """An operand of an elementwise op, inside the body."""
        if value not in self.scalars:
            source, _ = _viewed(value)
            is_constant = isinstance(source.owner, prim.ConstantOp)
            if is_constant and (number := splat_value(self.b.tensor(source))) is not None:
                self.scalars[value] = self.body.constant(number).value
            else:
                self.scalars[value] = self._term(kernel.ELEMENT, value, self._stored(value))
                self.scalars[value].name_hint = source.name_hint
        return self.scalars[value]

    def _stored(self, value: SSAValue) -> Tensor:
        """`value` without a conversion from a narrower type, which a load does for nothing."""
        source, views = _viewed(value)
        op = source.owner
        if not isinstance(op, prim.ConvertOp) or not kernel.widens(element_type(op.input), op.to):
            return self.b.tensor(value)
        narrow = self.b.tensor(op.input)
        for view in reversed(views):
            (narrow,) = self.b.rebuild(view, input=narrow)
        return narrow

    def _term(self, kind: str, value: SSAValue, *operands: Tensor) -> SSAValue:
        self.terms.append(kind)
        self.inputs += operands
        return self.block.insert_arg(tensor_type(element_type(value), ()), len(self.block.args))


def _viewed(value: SSAValue) -> tuple[SSAValue, list[prim.ViewOp]]:
    """What `value` is a view of, and the views that lead there."""
    views: list[prim.ViewOp] = []
    while isinstance(op := value.owner, prim.ViewOp) and not isinstance(op, prim.CastOp):
        views.append(op)
        value = op.input
    return value, views


def _fuse_group(group: Sequence[Operation], shapes: ShapeAnalysis) -> None:
    members = set(group)
    results = [
        op.results[0]
        for op in group
        if any(use.operation not in members for use in op.results[0].uses)
    ]
    if results:
        heaviest = next((op for op in group if not isinstance(op, prim.ElementwiseOp)), group[-1])
        b = Builder(InsertPoint.before(group[0]), shapes, heaviest.location)
        for old, new in zip(results, _KernelBuilder(b, group).build(results), strict=True):
            new.value.name_hint = old.name_hint
            old.replace_all_uses_with(b.cast(new, old.type).value)
    for op in reversed(group):
        shapes.forget(op)
        Rewriter.erase_op(op)


def _sum_of_products(stored: Stored, op: prim.ReduceOp, b: Builder) -> Tensor | None:
    """sum(x * y) -> contract(x, y), so that the products are never stored"""
    product = op.input.owner
    if op.kind.data != "sum" or not isinstance(product, prim.MulOp) or not op.input.has_one_use():
        return None
    if product in stored or op in stored:
        return None
    # A factor that nothing else reads would be stored in their place.
    unstored = {
        x
        for x in product.operands
        if isinstance(x.owner, kernel.Fusable) and all(use.operation is product for use in x.uses)
    }
    x, y = map(b.tensor, product.operands)
    if len(unstored) > 1 or x.element not in (f32, f64) or x.rank > len(ascii_letters):
        return None
    letters, summed = ascii_letters[: x.rank], op.axes.get_values()
    kept = "".join(letter for axis, letter in enumerate(letters) if axis not in summed)
    return b.contract(f"{letters},{letters}->{kept}", x, y)


def _fuse_block(block: Block, shapes: ShapeAnalysis, stored: Stored) -> None:
    # Loops go first, so that their kernels still see the conversions in front of them.
    for op in block.ops:
        if not isinstance(op, kernel.FusedOp | kernel.LaunchOp):
            for inner in blocks_of(op):
                _fuse_block(inner, shapes, stored)
    if any(isinstance(op, kernel.Fusable) for op in block.ops):
        groups = ordered_groups(block, stored)
        end = block.last_op
        for op in (op for group in groups for op in group if op is not end):
            op.detach()
            Rewriter.insert_op(op, InsertPoint(block, end))
        # From the last, so that a kernel still sees the conversions that it can absorb.
        for group in reversed(groups):
            if isinstance(group[0], kernel.Fusable):
                _fuse_group(group, shapes)


@dataclass(frozen=True)
class FuseKernelsPass(ModulePass):
    """Put every elementwise op, product and reduction into a `kernel.fused`.

    A product or a reduction shares its kernel with the elementwise ops that follow it, so a whole
    recurrent step is one kernel, unless a `schedule.value` op forbids it. Run `insert-checks`
    first.
    """

    name = "fuse-kernels"
    contract = Contract(
        TENSORS, prefers=Form.SHAPED | Form.DECOMPOSED, leaves=Form.FUSED, keeps_checks=True
    )

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        requests = [inner for inner in op.ops if isinstance(inner, ValueOp)]
        if requests and not any(isinstance(x, prim.ScanOp | prim.WhileOp) for x in op.walk()):
            held_back(op, "hoist")  # No other pass has checked its names.
        stored = held_back(op, "fuse")
        if any(type(inner) is prim.ReduceOp for inner in op.walk()):
            apply_patterns(
                op, [Rule((prim.ReduceOp,), partial(_sum_of_products, stored))], once=True
            )
        _fuse_block(op.body.block, ShapeAnalysis(), stored)
        for request in requests:
            Rewriter.erase_op(request)
        erase_dead_ops(op)
