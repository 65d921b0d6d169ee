"""From `prim` to `linalg` on tensors."""
