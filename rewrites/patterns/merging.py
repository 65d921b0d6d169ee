"""Common subexpression elimination on tensors.

xDSL's `cse` leaves regions out of its hash, so it compares each pair of branches on one condition.
"""

from collections.abc import Hashable

from xdsl.ir import Attribute, Operation
from xdsl.rewriter import Rewriter
from xdsl.traits import IsolatedFromAbove, IsTerminator, is_side_effect_free
from xdsl.transforms.common_subexpression_elimination import OperationInfo

from rnnc.rewrites.patterns.effects import is_pure, release
from rnnc.support.regions import blocks_of, read_by


def merge_equal_ops(root: Operation) -> bool:
    """Replace each op without effects by an equal one that dominates it. True if any was."""
    return _Merger().merge_inside(root, {})


class _Merger:
    def __init__(self) -> None:
        # Attributes are slow to hash, and many ops share them, so each is given a number once.
        self._numbers: dict[Attribute, int] = {}
        self._seen: dict[int, tuple[int, Attribute]] = {}

    def merge_inside(self, parent: Operation, known: dict[Hashable, Operation]) -> bool:
        merged, known = False, {} if parent.has_trait(IsolatedFromAbove) else known
        outside = len(known)
        for block in blocks_of(parent):
            for op in block.ops:
                if op.regions:
                    merged |= self.merge_inside(op, known)
                if (key := self._key(op)) and (first := known.setdefault(key, op)) is not op:
                    for old, new in zip(op.results, first.results, strict=True):
                        old.replace_all_uses_with(new)
                    Rewriter.erase_op(op)
                    release(op)
                    merged = True
            while len(known) > outside:
                known.popitem()
        return merged

    def _key(self, op: Operation) -> Hashable | None:
        if is_pure(type(op)) and not op.regions and not op.attributes:
            numbers = map(self._number, op.properties.values())
            properties = frozenset(zip(op.properties, numbers, strict=True))
            types = [self._number(result.type) for result in op.results]
            return (type(op), properties, *op.operands, *types)
        if op.has_trait(IsTerminator) or not is_side_effect_free(op):
            return None
        return (OperationInfo(op), *read_by(op))

    def _number(self, attribute: Attribute) -> int:
        if (entry := self._seen.get(id(attribute))) is None:
            number = self._numbers.setdefault(attribute, len(self._numbers))
            entry = self._seen[id(attribute)] = (number, attribute)
        return entry[0]
