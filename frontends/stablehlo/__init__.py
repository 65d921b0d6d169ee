"""StableHLO, as JAX exports it. Only `bridge.py` imports JAX, and the rest works on plain data."""
