"""Rewrite rules written as functions, and the driver that applies them.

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
from xdsl.ir import Operation, SSAValue
from xdsl.pattern_rewriter import (
    PatternRewriter,
    PatternRewriterListener,
    PatternRewriteWalker,
    RewritePattern,
)
from xdsl.rewriter import Rewriter
from xdsl.transforms.dead_code_elimination import is_trivially_dead

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.rewrites.patterns.firings import Firings
from rnnc.support.errors import Error
from rnnc.support.locations import inherit_location
from rnnc.support.regions import blocks_of
from rnnc.support.registry import annotated_ops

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


class _Refusal(BaseException):
    """Carries an error past the walker, which would wrap it in a print of the whole module."""

    def __init__(self, error: Error):
        self.error = error


class _Applier(RewritePattern):
    def __init__(self, patterns: Sequence[Rule[Any] | RewritePattern], root: Operation):
        self.patterns = patterns
        self.shapes = ShapeAnalysis()
        self.firings = Firings(root)
        self.inserted: list[Operation] = []
        self.by_type: dict[type[Operation], list[Rule[Any] | RewritePattern]] = {}

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        if not any(result.first_use for result in op.results) and is_trivially_dead(op):
            rewriter.erase(op)
            return
        if type(op) not in self.by_type:
            self.by_type[type(op)] = [
                p for p in self.patterns if not isinstance(p, Rule) or isinstance(op, p.matches)
            ]
        for pattern in self.by_type[type(op)]:
            try:
                self._try(pattern, op, rewriter)
                if rewriter.has_done_action:
                    self.firings.record(_name(pattern), op, self.inserted)
                    self.inserted.clear()
                    return
            except Error as error:
                raise _Refusal(error) from None

    def _try(
        self, pattern: Rule[Any] | RewritePattern, op: Operation, rewriter: PatternRewriter
    ) -> None:
        if isinstance(pattern, RewritePattern):
            pattern.match_and_rewrite(op, rewriter)
            return
        if self.shapes.has_own_size(op):
            return
        b = Builder(rewriter, self.shapes, op.location)
        tensors = pattern.rewrite(op, b)
        if tensors is None:
            return
        tensors = [tensors] if isinstance(tensors, Tensor) else tensors
        # Users were checked against the old types.
        pairs = zip(tensors, op.result_types, strict=True)
        values = [None if x is None else b.cast(x, type).value for x, type in pairs]
        rewriter.replace(op, (), values)


def apply_patterns(
    root: ModuleOp | func.FuncOp, patterns: Sequence[Rule[Any] | RewritePattern], once: bool = False
) -> bool:
    """Apply rules and xDSL patterns until none matches, and say whether any did.

    Dead ops are erased, and new ops take the location of the op that they replace. With `once`,
    the ops are visited once each in program order, and new ones not at all. Patterns that would
    never finish are refused by name.
    """
    applier = _Applier(patterns, root)

    def pass_location_on(op: Operation, values: Sequence[SSAValue | None]) -> None:
        for value in values:
            if value is not None and isinstance(value.owner, Operation):
                inherit_location(value.owner, op.location)

    listener = PatternRewriterListener(
        operation_insertion_handler=[applier.inserted.append],
        operation_removal_handler=[applier.shapes.forget],
        operation_replacement_handler=[pass_location_on],
    )
    try:
        walker = PatternRewriteWalker(applier, apply_recursively=not once, listener=listener)
        return walker.rewrite_region(root.body)
    except _Refusal as refusal:
        raise refusal.error from None


def erase_dead_ops(root: Operation) -> None:
    """Erase the ops inside `root` that have no effect, and whose results nothing needs."""
    for block in blocks_of(root):
        for op in reversed(block.ops):
            if is_trivially_dead(op):
                Rewriter.erase_op(op)
            elif op.regions:
                erase_dead_ops(op)
