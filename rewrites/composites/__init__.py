"""Forming composites, and inlining them and other functions."""
