"""Conversions to MLIR's own dialects, for its tools to take over."""
