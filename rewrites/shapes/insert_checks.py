"""Turns what shape rules cannot prove into `prim.check` ops, and keeps those few."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from xdsl.context import Context
from xdsl.dialects.builtin import LocationAttr, ModuleOp
from xdsl.ir import Block, Operation
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import IsolatedFromAbove

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder
from rnnc.dialects.prim.sizes import MAX_DETAILS
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.shape_rules import Requirement, unless_empty
from rnnc.dialects.tensor_op import TensorOp
from rnnc.rewrites.contract import TENSORS, Contract, Form
from rnnc.rewrites.shapes.known_margins import KnownMargins
from rnnc.support.regions import blocks_of


@dataclass(frozen=True)
class InsertChecksPass(ModulePass):
    """Check at run time what an op requires of sizes, unless earlier checks imply it.

    A check that earlier ones imply is removed, and one that is the same at every step of a scan
    is made once, before it.
    """

    name = "insert-checks"
    contract = Contract(TENSORS, leaves=Form.CHECKED)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        insert_checks(op, ShapeAnalysis())


def insert_checks(root: Operation, shapes: ShapeAnalysis) -> None:
    """After this, any op inside `root` may be removed without losing a refusal of sizes."""
    for block in blocks_of(root):
        _Scope(shapes).visit(block)


@dataclass
class _Scope:
    """A block, with what the checks so far have established in it."""

    shapes: ShapeAnalysis
    known: KnownMargins = field(default_factory=KnownMargins)
    scan: tuple[prim.ScanOp, _Scope] | None = None
    """The scan whose body this is, and the scope around it."""

    def visit(self, block: Block) -> None:
        for op in block.ops:
            if isinstance(op, prim.CheckOp):
                if self._remainder(op.requirement(self.shapes), op.location) is None:
                    Rewriter.erase_op(op)
            elif isinstance(op, TensorOp):
                if self.shapes.requirements(op) or op.regions:
                    self._visit_op(op)
            elif op.has_trait(IsolatedFromAbove):
                insert_checks(op, self.shapes)
            else:
                self._visit_op(op)

    def _visit_op(self, op: Operation) -> None:
        on_body: list[Requirement] = []
        for requirement in self.shapes.requirements(op) if isinstance(op, TensorOp) else ():
            named = replace(requirement, message=f"{op.name}: {requirement.message}")
            if op.regions and self._is_local(named, op):
                on_body.append(named)
            else:
                self._check(named, op, op.location)
        scan = (op, self) if isinstance(op, prim.ScanOp) else None
        for block in blocks_of(op):
            inner = _Scope(self.shapes, self.known.copy(), scan)
            inner.visit(block)
            for requirement in on_body:
                inner._check(requirement, block.last_op or op, op.location)

    def _check(self, requirement: Requirement, before: Operation, location: LocationAttr) -> None:
        if (rest := self._remainder(requirement, location)) is not None:
            b = Builder(InsertPoint.before(before), self.shapes, location)
            details = rest.details[:MAX_DETAILS]
            b.ops(prim.CheckOp, margins=rest.margins, message=rest.message, details=details)

    def _remainder(self, requirement: Requirement, location: LocationAttr) -> Requirement | None:
        """What must be checked in this very block for `requirement` to hold from now on."""
        margins = tuple(m for m in dict.fromkeys(requirement.margins) if not self.known.implies(m))
        if not margins:
            return None
        for margin in margins:
            self.known.learn(margin)
        if self.scan is None or self._is_local(requirement, self.scan[0]):
            return replace(requirement, margins=margins)
        scan, outer = self.scan
        steps = scan.step_count(self.shapes)
        guarded = tuple(unless_empty(steps, margin) for margin in margins)
        outer._check(replace(requirement, margins=guarded), scan, location)
        return None

    def _is_local(self, requirement: Requirement, op: Operation) -> bool:
        sizes = (*requirement.margins, *requirement.details)
        return any(self.shapes.is_local(size, op) for size in sizes)
