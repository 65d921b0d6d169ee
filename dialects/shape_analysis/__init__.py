"""Symbolic shapes of a program's values."""

from rnnc.dialects.shape_analysis.analysis import MAX_ATOMS, Origin, ShapeAnalysis

__all__ = ["MAX_ATOMS", "Origin", "ShapeAnalysis"]
