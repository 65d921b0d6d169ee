"""Tensor-level passes: shapes, folding, composites and fusion."""
