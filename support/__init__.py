"""Errors, locations, names, files, limits, walks over IR, and the target description."""
