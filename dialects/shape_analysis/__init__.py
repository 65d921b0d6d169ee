"""Symbolic shapes of a program's values."""

from rnnc.dialects.shape_analysis.analysis import Origin, ShapeAnalysis

__all__ = ["Origin", "ShapeAnalysis"]
