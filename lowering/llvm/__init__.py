"""From the loops level to the llvm dialect.

`convert` is the pass; its rules are in `control_flow`, `arithmetic` and `memory`.
"""
