"""Holds IR from outside to the limits that the ONNX importer holds a graph to."""

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from rnnc.dialects.module.entry import TENSOR_TYPES
from rnnc.support.limits import check_nesting, check_node_count
from rnnc.support.regions import blocks_of
from rnnc.support.symbols import references, symbols_of


def check_extent(module: ModuleOp) -> None:
    """Refuse tensor-level IR that would be too large or too deep once its calls are inlined."""
    if TENSOR_TYPES in module.attributes:
        return
    symbols = symbols_of(module)
    extents: dict[Operation, tuple[int, int]] = {}

    def measure(owner: Operation, depth: int) -> tuple[int, int]:
        """The number of ops in `owner`, and how many levels lie below its own."""
        if owner not in extents:
            check_nesting(depth)
            count = levels = 0
            for op in (op for block in blocks_of(owner) for op in block.ops):
                count += 1
                for body in [op] if op.regions else _callees(op, symbols):
                    inner_count, inner_levels = measure(body, depth + 1)
                    count, levels = count + inner_count, max(levels, inner_levels + 1)
                check_node_count(count)
            extents[owner] = count, levels
        check_nesting(depth + extents[owner][1])
        return extents[owner]

    for op in module.ops:
        measure(op, 0)


def _callees(op: Operation, symbols: dict[str, Operation]) -> list[Operation]:
    return [x for x in map(symbols.get, references(op)) if isinstance(x, func.FuncOp)]
