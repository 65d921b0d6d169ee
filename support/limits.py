"""The limits on a model, far above real use, that keep a small file from costing without bound."""

from rnnc.support.errors import CompileError

MAX_NODES = 1_000_000
"""With the body of a function counted at each call."""
MAX_NESTING = 64
"""Of control flow and calls. Passes recurse, and must stay within Python's stack."""
MAX_FOLDED_GROWTH = 1 << 16
"""The results of a folded op hold at most this many bytes more than the constants that it read."""
MAX_FOLDED_BYTES = 1 << 26
"""Folding joins constants into one of at most this size: each join may double the last."""

MAX_CONSTANT_BYTES = 1 << 31
"""Neither folding nor the splats of a text take a program's constants past this many bytes."""


def check_node_count(count: int) -> None:
    if count > MAX_NODES:
        raise CompileError(f"the model has more than {MAX_NODES:,} nodes")


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise CompileError(
            f"control flow and calls nest more than {MAX_NESTING} deep, or a function calls itself"
        )
