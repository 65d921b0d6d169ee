"""Rewrite rules written as functions, and the driver that applies them."""

from rnnc.rewrites.patterns.rules import (
    Replacement,
    Rule,
    apply_patterns,
    erase_dead_ops,
    rule,
)

__all__ = ["Replacement", "Rule", "apply_patterns", "erase_dead_ops", "rule"]
