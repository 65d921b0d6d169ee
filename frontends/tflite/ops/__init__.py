"""The entries for ops on floats and plain integers."""
