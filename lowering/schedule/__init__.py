"""Decides how each kernel runs: its axes, tiles, packed weights and threads."""
