"""Computations that can be done on the weights, once."""
