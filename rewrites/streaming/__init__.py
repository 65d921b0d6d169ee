"""Streams: declaring the state of a module, and deriving a step from a model of whole sequences."""
