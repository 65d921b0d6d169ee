"""`rnnc-opt`."""
