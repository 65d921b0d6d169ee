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


class Signatures:
    """Keys that are equal for ops which do the same to their operands."""

    def __init__(self) -> None:
        # Attributes are slow to hash, and many ops share them, so each is given a number once.
        self._numbers: dict[Attribute, int] = {}
        self._seen: dict[int, tuple[int, Attribute]] = {}

    def of(self, op: Operation) -> Hashable | None:
        """None for an op that has effects, regions or attributes."""
        if not is_pure(type(op)) or op.regions or op.attributes:
            return None
        numbers = map(self._number, op.properties.values())
        properties = frozenset(zip(op.properties, numbers, strict=True))
        return (type(op), properties, *[self._number(result.type) for result in op.results])

    def _number(self, attribute: Attribute) -> int:
        if (entry := self._seen.get(id(attribute))) is None:
            number = self._numbers.setdefault(attribute, len(self._numbers))
            entry = self._seen[id(attribute)] = (number, attribute)
        return entry[0]


class _Merger:
    def __init__(self) -> None:
        self._signatures = Signatures()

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
        if (signature := self._signatures.of(op)) is not None:
            return (signature, *op.operands)
        if op.has_trait(IsTerminator) or not is_side_effect_free(op):
            return None
        return (OperationInfo(op), *read_by(op))
