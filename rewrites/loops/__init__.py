"""Optimisations of `prim.scan` and `prim.while`."""
