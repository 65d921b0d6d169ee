"""Passes on tensors, in a folder for each family."""
