"""Finds how each node is imported: by its entry, or else by PyTorch's decomposition of it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from rnnc.frontends.torch.pairs import entry_of
from rnnc.frontends.torch.program import Decomposition, Node, walk
from rnnc.frontends.torch.table import TRAINING_MODE
from rnnc.support.errors import CompileError

if TYPE_CHECKING:
    from rnnc.frontends.torch.decompositions import Decompositions

_MAX_DEPTH = 6
"""Some decompositions lead back to their own op."""


def decompose_or_refuse(nodes: Sequence[Node]) -> dict[int, Decomposition]:
    """The decomposition of each node that needs one, by its `id`. One error lists all the rest."""
    search, places = _Search(), dict[str, dict[str, None]]()
    for node, objection in search.unsupported(nodes, 0):
        places.setdefault(f"{node.title} {objection}".strip(), {})[node.module_path] = None
    if not places:
        return search.found
    listed = (f"{op} (in {', '.join(paths)})" for op, paths in places.items())
    # Among in-place ops, PyTorch spells dropout out.
    hint = f". If that is dropout: {TRAINING_MODE}" if "aten.bernoulli" in places else ""
    if any(op.partition(".")[0] not in ("aten", "python", "higher_order") for op in places):
        hint += ". A custom op needs a rnnc.extend.torch_op that names its arguments"
    raise CompileError(f"unsupported ops: {'; '.join(listed)}{hint}")


class _Search:
    def __init__(self) -> None:
        self.found: dict[int, Decomposition] = {}

    @cached_property
    def _decompositions(self) -> "Decompositions":
        from rnnc.frontends.torch.decompositions import Decompositions

        return Decompositions()

    def unsupported(self, nodes: Sequence[Node], depth: int) -> Iterator[tuple[Node, str]]:
        for node in walk(nodes):
            entry = entry_of(node)
            objection = "" if entry is None else entry.objection(node)
            if objection is not None and not self._decompose(node, depth):
                yield node, objection

    def _decompose(self, node: Node, depth: int) -> bool:
        if id(node) in self.found:
            return True
        if depth < _MAX_DEPTH:
            for option in self._decompositions.of(node):
                if not any(self.unsupported(option.program.nodes, depth + 1)):
                    self.found[id(node)] = option
                    return True
        return False
