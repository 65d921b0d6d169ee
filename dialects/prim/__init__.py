"""The `prim` dialect: the closed set of ops that every model is reduced to.

No op broadcasts by itself. A dynamic size in a property is an expression over `prim.dim` and
`prim.item` values.
"""

from xdsl.ir import Dialect

from rnnc.dialects.prim import elementwise
from rnnc.dialects.prim.dense_file import DenseFileAttr
from rnnc.dialects.prim.elementwise import *  # noqa: F403
from rnnc.dialects.prim.elementwise import ElementwiseOp
from rnnc.dialects.prim.indexing import ArgsortOp, ConcatOp, GatherOp, ScatterOp
from rnnc.dialects.prim.loops import ScanOp, WhileOp, YieldOp
from rnnc.dialects.prim.reductions import ContractOp, ReduceOp
from rnnc.dialects.prim.sizes import CheckOp, DimOp, ItemOp, SizesOp
from rnnc.dialects.prim.sources import ConstantOp, IotaOp, constant_value
from rnnc.dialects.prim.views import (
    NEW_AXIS,
    BroadcastOp,
    CastOp,
    ReshapeOp,
    SliceOp,
    TransposeOp,
    ViewOp,
    WindowOp,
)
from rnnc.dialects.size_syntax import SizesAttr

__all__ = [
    "NEW_AXIS",
    "ArgsortOp",
    "BroadcastOp",
    "CastOp",
    "CheckOp",
    "Computation",
    "ConcatOp",
    "ConstantOp",
    "ContractOp",
    "DimOp",
    "ElementwiseOp",
    "GatherOp",
    "IotaOp",
    "ItemOp",
    "Prim",
    "ReduceOp",
    "ReshapeOp",
    "ScanOp",
    "ScatterOp",
    "SizesOp",
    "SliceOp",
    "TransposeOp",
    "ViewOp",
    "WhileOp",
    "WindowOp",
    "YieldOp",
    "constant_value",
]
__all__ += elementwise.__all__

Computation = ElementwiseOp | ContractOp | ReduceOp
"""The ops that make new values, and that a kernel can hold."""

Prim = Dialect(
    "prim",
    [
        *(ConstantOp, IotaOp),
        *(DimOp, ItemOp, SizesOp, CheckOp),
        *(getattr(elementwise, name) for name in elementwise.__all__),
        *(ReduceOp, ContractOp),
        *(TransposeOp, SliceOp, BroadcastOp, ReshapeOp, WindowOp, CastOp),
        *(ConcatOp, GatherOp, ScatterOp, ArgsortOp),
        *(ScanOp, WhileOp, YieldOp),
    ],
    [SizesAttr, DenseFileAttr],
)
