"""Holding a build to an allow-list: the composites and primitives that it may use."""
