"""Errors, locations, names and the target description."""
