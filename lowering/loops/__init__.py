"""Emits the loops level: the vector loops of each kernel, checks and index arithmetic."""
