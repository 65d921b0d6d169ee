"""Which ops may be removed. Most are `Pure`, which xDSL would find out anew for each."""

from functools import cache

from xdsl.ir import Operation
from xdsl.rewriter import Rewriter
from xdsl.traits import IsTerminator, Pure, SymbolOpInterface
from xdsl.transforms.dead_code_elimination import would_be_trivially_dead

from rnnc.dialects import prim
from rnnc.support.regions import blocks_of


@cache
def is_pure(kind: type[Operation]) -> bool:
    """Whether every op of this class does nothing but give its results."""
    return kind.has_trait(Pure, value_if_unregistered=False) and not (
        kind.has_trait(IsTerminator) or kind.has_trait(SymbolOpInterface)
    )


def is_dead(op: Operation) -> bool:
    for result in op.results:
        if result.first_use is not None:
            return False
    return is_pure(type(op)) or would_be_trivially_dead(op)


def release(op: Operation) -> None:
    """Let go of the bytes of an erased constant, which would wait for the garbage collector."""
    if isinstance(op, prim.ConstantOp):
        op.properties.clear()


def erase_dead_ops(root: Operation) -> None:
    """Erase the ops inside `root` that have no effect, and whose results nothing needs."""
    for block in blocks_of(root):
        for op in reversed(block.ops):
            if is_dead(op):
                Rewriter.erase_op(op)
                release(op)
            elif op.regions:
                erase_dead_ops(op)
