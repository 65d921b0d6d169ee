"""How a pass of the loops level visits the ops that it replaces."""

from collections.abc import Iterator
from typing import TypeVar, cast

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation
from xdsl.rewriter import InsertPoint

from rnnc.dialects import kernel
from rnnc.lowering.emitter import Emitter
from rnnc.lowering.emitter.sizes import Sizes
from rnnc.support.regions import blocks_of

_Op = TypeVar("_Op", bound=Operation)


def visit(module: ModuleOp, *kinds: type[_Op]) -> Iterator[tuple[_Op, Sizes]]:
    """Each op of `kinds`, with an emitter in front of it. The op may be erased.

    A size that was computed for an earlier op is used again where it dominates.
    """

    def walk(block: Block, sizes: Sizes) -> Iterator[tuple[_Op, Sizes]]:
        with sizes.scope():
            for op in list(block.ops):
                if type(op) in kinds:
                    sizes.e.builder.insertion_point = InsertPoint.before(op)
                    sizes.e.location = op.location
                    yield cast(_Op, op), sizes
                elif op.regions and type(op) is not kernel.LaunchOp:
                    for inner in blocks_of(op):
                        yield from walk(inner, sizes)

    for function in list(module.ops):
        if isinstance(function, func.FuncOp) and function.body.blocks:
            sizes = Sizes(Emitter(InsertPoint.at_start(function.body.blocks[0])))
            for block in function.body.blocks:
                yield from walk(block, sizes)
