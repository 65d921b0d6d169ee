"""The JIT, compiled models and streams.

Loading a model from the cache imports this, so only the functions that compile import xDSL.
"""
