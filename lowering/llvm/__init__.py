"""From the loops level to machine code.

`convert` is the pass to the llvm dialect; its rules are in `control_flow`, `arithmetic` and
`memory`. `export` writes LLVM IR, and `machine` has LLVM optimise and compile it.
"""
