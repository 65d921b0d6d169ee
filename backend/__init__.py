"""From the llvm dialect to LLVM IR, machine code, object files and their headers."""
