"""From tensors to buffers, vector loops and the llvm dialect."""
