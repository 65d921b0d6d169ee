"""The commands `rnnc` and `rnnc-opt`."""
