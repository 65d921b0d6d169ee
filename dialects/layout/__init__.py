"""Hierarchical layouts."""
