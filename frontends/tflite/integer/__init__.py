"""The entries for ops on quantized tensors."""
