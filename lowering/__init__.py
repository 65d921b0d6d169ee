"""From tensors to buffers, vector loops, the llvm dialect and LLVM IR."""
