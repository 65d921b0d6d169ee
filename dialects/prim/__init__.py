"""The `prim` dialect: the closed set of ops that every model is reduced to.

No op broadcasts by itself. A dynamic size in a property is an expression over `prim.dim` and
`prim.item` values.
"""

from xdsl.ir import Dialect

from rnnc.dialects.prim.elementwise import (
    AbsOp,
    AddOp,
    AndOp,
    CeilOp,
    CompareOp,
    ConvertOp,
    CosOp,
    DivOp,
    ElementwiseOp,
    ErfOp,
    Expm1Op,
    ExpOp,
    FloorOp,
    Log1pOp,
    LogOp,
    MaxOp,
    MinOp,
    MulOp,
    NegOp,
    NotOp,
    OrOp,
    PowOp,
    RemOp,
    SelectOp,
    SigmoidOp,
    SinOp,
    SqrtOp,
    SubOp,
    TanhOp,
    XorOp,
)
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
    "AbsOp",
    "AddOp",
    "AndOp",
    "ArgsortOp",
    "BroadcastOp",
    "CastOp",
    "CeilOp",
    "CheckOp",
    "CompareOp",
    "Computation",
    "ConcatOp",
    "ConstantOp",
    "ContractOp",
    "ConvertOp",
    "CosOp",
    "DimOp",
    "DivOp",
    "ElementwiseOp",
    "ErfOp",
    "ExpOp",
    "Expm1Op",
    "FloorOp",
    "GatherOp",
    "IotaOp",
    "ItemOp",
    "Log1pOp",
    "LogOp",
    "MaxOp",
    "MinOp",
    "MulOp",
    "NegOp",
    "NotOp",
    "OrOp",
    "PowOp",
    "Prim",
    "ReduceOp",
    "RemOp",
    "ReshapeOp",
    "ScanOp",
    "ScatterOp",
    "SelectOp",
    "SigmoidOp",
    "SinOp",
    "SizesOp",
    "SliceOp",
    "SqrtOp",
    "SubOp",
    "TanhOp",
    "TransposeOp",
    "ViewOp",
    "WhileOp",
    "WindowOp",
    "XorOp",
    "YieldOp",
    "constant_value",
]

Computation = ElementwiseOp | ContractOp | ReduceOp
"""The ops that make new values, and that a kernel can hold."""

Prim = Dialect(
    "prim",
    [
        *(ConstantOp, IotaOp),
        *(DimOp, ItemOp, SizesOp, CheckOp),
        *(NegOp, AbsOp, FloorOp, CeilOp, SqrtOp, NotOp),
        *(ExpOp, Expm1Op, LogOp, Log1pOp, TanhOp, SigmoidOp, ErfOp, SinOp, CosOp),
        *(AddOp, SubOp, MulOp, DivOp, RemOp, PowOp, MaxOp, MinOp, AndOp, OrOp, XorOp),
        *(CompareOp, SelectOp, ConvertOp),
        *(ReduceOp, ContractOp),
        *(TransposeOp, SliceOp, BroadcastOp, ReshapeOp, WindowOp, CastOp),
        *(ConcatOp, GatherOp, ScatterOp, ArgsortOp),
        *(ScanOp, WhileOp, YieldOp),
    ],
    [SizesAttr],
)
