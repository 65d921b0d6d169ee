"""Our ops for each operator of onert-micro, which has the names of TensorFlow Lite.

The first of ours is the one that it stands for; any others are needed for the same work.
"""

_SAME_NAME = """ABS ADD CEIL COS DIV EXP FLOOR LOG MUL NEG PAD POW ROUND SIN SQRT SUB TANH
    GATHER SELECT SHAPE SOFTMAX LOG_SOFTMAX PRELU GRU LSTM RNN RMS_NORM QUANTIZE DEQUANTIZE"""
_COMPARISONS = "EQUAL GREATER GREATER_EQUAL LESS LESS_EQUAL"
_ACTIVATIONS = "RELU LEAKY_RELU ELU GELU HARD_SWISH"
_REDUCTIONS = "SUM REDUCE_MAX REDUCE_MIN REDUCE_PROD REDUCE_ANY REDUCE_ALL"
_FREE = """RESHAPE TRANSPOSE SQUEEZE EXPAND_DIMS SLICE STRIDED_SLICE SPLIT SPLIT_V UNPACK
    BROADCAST_TO TILE REVERSE_V2 FILL ZEROS_LIKE IF SPACE_TO_DEPTH DEPTH_TO_SPACE"""

ONERT_OPERATORS: dict[str, tuple[str, ...]] = {
    "UNIDIRECTIONAL_SEQUENCE_LSTM": ("lstm",),
    "BIDIRECTIONAL_SEQUENCE_LSTM": ("lstm",),
    "UNIDIRECTIONAL_SEQUENCE_RNN": ("rnn",),
    "BIDIRECTIONAL_SEQUENCE_RNN": ("rnn",),
    **{name: (name.lower(),) for name in _SAME_NAME.split()},
    **dict.fromkeys(_COMPARISONS.split(), ("compare",)),
    **dict.fromkeys(_ACTIVATIONS.split(), ("activation",)),
    **dict.fromkeys(_REDUCTIONS.split(), ("reduce",)),
    **dict.fromkeys(_FREE.split(), ()),
    "FULLY_CONNECTED": ("contract", "add"),
    "BATCH_MATMUL": ("contract",),
    "CONV_2D": ("conv",),
    "DEPTHWISE_CONV_2D": ("conv",),
    "CONV_3D": ("conv",),
    "TRANSPOSE_CONV": ("conv_transpose",),
    "AVERAGE_POOL_2D": ("average_pool",),
    "L2_POOL_2D": ("average_pool",),
    "MAX_POOL_2D": ("max_pool",),
    "INSTANCE_NORM": ("group_norm",),
    "PADV2": ("pad",),
    "MIRROR_PAD": ("pad",),
    "LOGISTIC": ("sigmoid",),
    "MAXIMUM": ("max",),
    "MINIMUM": ("min",),
    "RELU6": ("max", "min"),
    "ADD_N": ("add",),
    "SQUARE": ("mul",),
    "SQUARED_DIFFERENCE": ("sub", "mul"),
    "RSQRT": ("sqrt", "div"),
    "MEAN": ("reduce", "div"),
    "NOT_EQUAL": ("compare", "not"),
    "LOGICAL_AND": ("and",),
    "LOGICAL_OR": ("or",),
    "LOGICAL_NOT": ("not",),
    "SELECT_V2": ("select",),
    "CAST": ("convert",),
    "CONCATENATION": ("concat",),
    "PACK": ("concat",),
    "GATHER_ND": ("gather",),
    "EMBEDDING_LOOKUP": ("gather",),
    "SCATTER_ND": ("scatter",),
    "RANGE": ("iota", "mul", "add", "convert"),
    "TOPK_V2": ("argsort", "gather"),
    "ARG_MAX": (),
    "ARG_MIN": (),
    "FLOOR_MOD": ("rem",),
    "FLOOR_DIV": ("div", "floor"),
    "WHILE": ("while", "scan"),
    "CUMSUM": (),
    "L2_NORMALIZATION": (),
}

_DIVISOR_CHECK = "compare convert reduce"
_OFFSETS = "iota gather mul add convert"

ONERT_HELPERS: dict[str, tuple[str, str]] = {
    "ARG_MAX": ("reduce select", "compare iota or shape convert"),
    "ARG_MIN": ("reduce select", "compare iota or shape convert"),
    "CUMSUM": ("scan add", ""),
    "DIV": ("div", _DIVISOR_CHECK),
    "FLOOR_DIV": ("div", f"{_DIVISOR_CHECK} rem and add sub select"),
    "FLOOR_MOD": ("rem", f"{_DIVISOR_CHECK} add select"),
    "GATHER_ND": ("gather", f"{_OFFSETS} shape"),
    "L2_NORMALIZATION": ("mul reduce sqrt div", "compare select"),
    "MEAN": ("reduce", "convert shape"),
    "POW": ("rem mul", "abs and compare convert div iota scan select"),
    "RANGE": ("iota", "ceil compare div sub"),
    "RMS_NORM": ("reduce sqrt mul", "add div convert shape"),
    "SCATTER_ND": ("scatter", f"{_OFFSETS} shape"),
    "TOPK_V2": ("argsort", f"{_OFFSETS} shape"),
    "WHILE": ("while", "add and compare"),
}
"""For operators that an importer builds from several primitives: those that mark such a source op,
and the others that it may then use. No other source op gains them.
"""

_SPELLINGS = {
    "BATCH_MATMUL": "BatchMatMul",
    "L2_NORMALIZATION": "L2Normalize",
    "PADV2": "PadV2",
    "PRELU": "PRelu",
    "REDUCE_PROD": "ReduceCommon",
}
_CAPITALS = ("GRU", "LSTM", "ND", "RNN", "SVDF")


def registration(operator: str) -> str:
    """Its line in `KernelsToBuild.lst`. The second name is that of the kernel's source file."""
    words = (word if word in _CAPITALS else word.title() for word in operator.split("_"))
    return f"REGISTER_KERNEL({operator}, {_SPELLINGS.get(operator) or ''.join(words)})"
