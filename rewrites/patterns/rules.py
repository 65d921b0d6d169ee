"""Rewrite rules written as functions, and the driver that applies them.

For example:

    @rule
    def cancel_negation(op: prim.NegOp, b: Builder) -> Tensor | None:
        '''-(-x) -> x'''
        inner = op.input.owner
        return b.tensor(inner.input) if isinstance(inner, prim.NegOp) else None

    apply_patterns(module, [cancel_negation])
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, OpResult, SSAValue
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern
from xdsl.rewriter import InsertPoint

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.rewrites.patterns.effects import is_dead, release
from rnnc.rewrites.patterns.firings import Firings
from rnnc.rewrites.patterns.merging import merge_equal_ops
from rnnc.support.errors import Error
from rnnc.support.locations import inherit_location
from rnnc.support.registry import annotated_ops
from rnnc.support.users_code import with_users_line

Replacement: TypeAlias = Tensor | Sequence[Tensor | None] | None
"""A tensor for each result of an op, or None for a result that is not used."""

_Op = TypeVar("_Op", bound=Operation)


@dataclass(frozen=True)
class Rule(Generic[_Op]):
    """A function that gives the tensors to replace an op by, or builds nothing and gives None."""

    matches: type[_Op] | tuple[type[_Op], ...]
    rewrite: Callable[[_Op, Builder], Replacement]


def rule(function: Callable[[_Op, Builder], Replacement]) -> Rule[_Op]:
    """A rule for the ops that the annotation of the function's first parameter names."""
    return Rule(annotated_ops(function), function)


def _name(pattern: Rule[Any] | RewritePattern) -> str:
    if isinstance(pattern, RewritePattern):
        return getattr(pattern, "name", type(pattern).__name__)
    rewrite: object = getattr(pattern.rewrite, "func", pattern.rewrite)
    return getattr(rewrite, "__name__", type(rewrite).__name__)


class _Driver:
    """Visits ops in the order of xDSL's `PatternRewriteWalker`, at a fraction of its cost for each.

    That walker also wraps an error in a print of the whole module.
    """

    def __init__(
        self,
        root: ModuleOp | func.FuncOp,
        patterns: Sequence[Rule[Any] | RewritePattern],
        once: bool,
    ):
        self.root, self.patterns, self.once = root, patterns, once
        self.by_type: dict[type[Operation], list[Rule[Any] | RewritePattern]] = {}
        self.firings = Firings()
        self.inserted: list[Operation] = []
        self.pending: dict[Operation, None] = {}
        """A stack that holds no op twice."""
        self.rewriter = rewriter = PatternRewriter(InsertPoint.at_start(root.body.blocks[0]))
        rewriter.operation_insertion_handler += self.inserted.append, self._visit_again
        rewriter.operation_modification_handler.append(self._visit_again)
        rewriter.operation_replacement_handler.append(self._replaced)
        rewriter.operation_removal_handler.append(self._removed)
        self.b = Builder(rewriter)

    def _visit_again(self, op: Operation) -> None:
        if not self.once:
            self.pending[op] = None

    def _replaced(self, op: Operation, values: Sequence[SSAValue | None]) -> None:
        for value in values:
            if isinstance(value, OpResult):
                inherit_location(value.op, op.location)
        for result in op.results:
            for use in result.uses:
                self._visit_again(use.operation)

    def _removed(self, op: Operation) -> None:
        self.b.shapes.forget(op)
        for operand in op.operands:
            if operand.has_one_use() and isinstance(operand, OpResult):
                self._visit_again(operand.op)
        for inner in op.walk() if op.regions else (op,):
            self.pending.pop(inner, None)

    def sweep(self) -> bool:
        """Visit every op, and those that change. True if any did."""
        changed, rewriter = False, self.rewriter
        self.pending = pending = dict.fromkeys(reversed([*self.root.body.walk()]))
        self.firings.expect(pending)
        while pending:
            op, _ = pending.popitem()
            rewriter.has_done_action = False
            if is_dead(op):
                rewriter.erase(op)
                release(op)
            elif patterns := self._patterns_for(op):
                self._visit(op, patterns)
            changed |= rewriter.has_done_action
        return changed

    def _patterns_for(self, op: Operation) -> Sequence[Rule[Any] | RewritePattern]:
        if (patterns := self.by_type.get(type(op))) is None:
            patterns = self.by_type[type(op)] = [
                p for p in self.patterns if not isinstance(p, Rule) or isinstance(op, p.matches)
            ]
        return patterns

    def _visit(self, op: Operation, patterns: Sequence[Rule[Any] | RewritePattern]) -> None:
        b, rewriter, is_open = self.b, self.rewriter, False
        rewriter.insertion_point, b.location = InsertPoint.before(op), op.location
        for pattern in patterns:
            try:
                if not isinstance(pattern, Rule):
                    rewriter.current_operation = op
                    pattern.match_and_rewrite(op, rewriter)
                    rewriter.name_hint = None
                elif (is_open := is_open or not b.shapes.has_own_size(op)) and (
                    tensors := pattern.rewrite(op, b)
                ) is not None:
                    self._replace(op, [tensors] if isinstance(tensors, Tensor) else tensors)
            except Error as error:
                raise with_users_line(error) from None
            if rewriter.has_done_action:
                self.firings.record(_name(pattern), op, self.inserted)
                self.inserted.clear()
                return

    def _replace(self, op: Operation, tensors: Sequence[Tensor | None]) -> None:
        # Users were checked against the old types.
        pairs = zip(tensors, op.results, strict=True)
        values = [None if x is None else self.b.cast(x, old.type).value for x, old in pairs]
        self.rewriter.replace(op, (), values)


def apply_patterns(
    root: ModuleOp | func.FuncOp, patterns: Sequence[Rule[Any] | RewritePattern], once: bool = False
) -> bool:
    """Apply rules and xDSL patterns until none matches, and say whether any did.

    Dead ops are erased, and new ops take the location of the op that they replace. With `once`,
    the ops are visited once each in program order, and new ones not at all. Patterns that would
    never finish are refused by name.
    """
    if not root.body.blocks:
        return False
    driver = _Driver(root, patterns, once)
    changed = driver.sweep()
    while changed and not once and driver.sweep():
        pass
    return changed


def apply_and_merge(function: func.FuncOp, rules: Sequence[Rule[Any]]) -> None:
    """Apply rules and merge equal ops in turn, until neither finds anything."""
    driver = _Driver(function, rules, once=False)
    merge_equal_ops(function)
    while driver.sweep():
        if merge_equal_ops(function):
            driver.b.shapes = ShapeAnalysis()
