"""Rewrite rules written as functions, and the driver that applies them."""

from rnnc.rewrites.patterns.effects import erase_dead_ops
from rnnc.rewrites.patterns.rules import Replacement, Rule, apply_patterns, rule

__all__ = ["Replacement", "Rule", "apply_patterns", "erase_dead_ops", "rule"]
