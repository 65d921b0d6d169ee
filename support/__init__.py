"""Errors, locations, names, files, limits, element types, walks over IR, and the registry."""
