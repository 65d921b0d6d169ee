"""From tensors to buffers: where each value lies, and the loops of `prim` as `scf`."""
