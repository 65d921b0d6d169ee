"""Canonical forms: the pass `simplify`, and its rules by family."""
