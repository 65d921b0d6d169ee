"""The `quant` dialect: floats that are held as integers, `x = (q - zero_point) * scale`.

Each op has a decomposition into `prim`. Those of `quant.rescale` and of the layers hold no float.
"""

from xdsl.ir import Dialect

from rnnc.dialects.quant.layers import IntegerLayerOp, IntegerLstmOp, IntegerSvdfOp
from rnnc.dialects.quant.rescale import RescaleOp
from rnnc.dialects.quant.scaling import DequantizeOp, QuantizeOp, RangeOp, ScaledOp, ui8

__all__ = [
    "DequantizeOp",
    "IntegerLayerOp",
    "IntegerLstmOp",
    "IntegerSvdfOp",
    "Quant",
    "QuantizeOp",
    "RangeOp",
    "RescaleOp",
    "ScaledOp",
    "ui8",
]

Quant = Dialect(
    "quant", [QuantizeOp, DequantizeOp, RangeOp, RescaleOp, IntegerLstmOp, IntegerSvdfOp]
)
