"""Which of two ops comes first, in a block that is being changed."""

from collections.abc import Iterable

from xdsl.ir import Block, Operation, SSAValue


class Order(dict[object, tuple[int, ...]]):
    """Positions that compare as tuples, so that new ops fit in between without renumbering."""

    def __init__(self, block: Block):
        super().__init__((op, (position,)) for position, op in enumerate(block.ops))
        self.block = block

    def from_the_end(self, value: SSAValue) -> tuple[int, ...]:
        """A key by which the latest value is the least."""
        return (*(-n for n in self[value.owner]), 1)

    def put_at(self, old: Operation, ops: Iterable[Operation]) -> None:
        """`ops` take the place of `old`."""
        place = self.pop(old)
        self.update((op, (*place, position)) for position, op in enumerate(ops))

    def users(self, op: Operation) -> Iterable[Operation]:
        """The ops of the block that read a result of `op`, perhaps inside their regions."""
        for result in op.results:
            for use in result.uses:
                if (user := self.block.find_ancestor_op_in_block(use.operation)) is not None:
                    yield user
