"""The `nn` dialect: the layers that deserve a name. Each has a decomposition into `prim`.

Tensors are channels-first. float16 and bfloat16 are computed in float32, and rounded once.
"""

from xdsl.ir import Dialect

from rnnc.dialects.nn.activation import ACTIVATIONS, SELU_PARAMETERS, ActivationOp, PReluOp
from rnnc.dialects.nn.convolution import ConvolutionOp, ConvOp, ConvTransposeOp
from rnnc.dialects.nn.fourier import DFTOp, InverseSTFTOp, OverlapAddOp, STFTOp
from rnnc.dialects.nn.normalization import (
    BatchNormOp,
    GroupNormOp,
    LayerNormOp,
    LogSoftmaxOp,
    NormOp,
    RMSNormOp,
    SoftmaxOp,
)
from rnnc.dialects.nn.pad import PadOp
from rnnc.dialects.nn.pooling import ArgMaxPoolOp, AveragePoolOp, MaxPoolOp, PoolOp
from rnnc.dialects.nn.shape import ShapeOp
from rnnc.dialects.nn.windows import Window, window_fields

__all__ = [
    "ACTIVATIONS",
    "NN",
    "SELU_PARAMETERS",
    "ActivationOp",
    "ArgMaxPoolOp",
    "AveragePoolOp",
    "BatchNormOp",
    "ConvOp",
    "ConvTransposeOp",
    "ConvolutionOp",
    "DFTOp",
    "GroupNormOp",
    "InverseSTFTOp",
    "LayerNormOp",
    "LogSoftmaxOp",
    "MaxPoolOp",
    "NormOp",
    "OverlapAddOp",
    "PReluOp",
    "PadOp",
    "PoolOp",
    "RMSNormOp",
    "STFTOp",
    "ShapeOp",
    "SoftmaxOp",
    "Window",
    "window_fields",
]

NN = Dialect(
    "nn",
    [
        *(ConvOp, ConvTransposeOp),
        *(MaxPoolOp, ArgMaxPoolOp, AveragePoolOp),
        *(SoftmaxOp, LogSoftmaxOp, BatchNormOp, GroupNormOp, LayerNormOp, RMSNormOp),
        *(ActivationOp, PReluOp),
        *(DFTOp, STFTOp, InverseSTFTOp, OverlapAddOp),
        *(PadOp, ShapeOp),
    ],
)
