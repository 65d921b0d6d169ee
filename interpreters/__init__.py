"""What each tensor-level op means, in NumPy."""
