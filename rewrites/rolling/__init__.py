"""Finds the steps of an unrolled loop, and makes them a loop again."""
