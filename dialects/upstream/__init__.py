"""xDSL's `arith`, `memref` and `vector`, completed for the loops that MLIR's own tools print."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from xdsl.ir import Dialect

from rnnc.dialects.upstream.missing import MISSING
from rnnc.dialects.upstream.stand_ins import STAND_INS


def _completed(load: Callable[[], Dialect]) -> Dialect:
    stock = load()
    ours = [op for op in (*MISSING, *STAND_INS) if op.dialect_name() == stock.name]
    ops = {op.name: op for op in (*stock.operations, *ours)}
    return replace(stock, _operations=list(ops.values()))


def completed(stock: Mapping[str, Callable[[], Dialect]]) -> dict[str, Callable[[], Dialect]]:
    """Those of the `stock` dialects that we add to."""
    names = {op.dialect_name() for op in (*MISSING, *STAND_INS)}
    return {name: partial(_completed, stock[name]) for name in names}
