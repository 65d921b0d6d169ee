"""Scans whose channels do not mix: their tiles, the sums in a tile, and their threads."""
