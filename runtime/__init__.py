"""The JIT, compiled models and streams."""
