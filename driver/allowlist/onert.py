"""Our kernels for each of onert-micro's, which are named after TensorFlow Lite's operators.

The first of ours is the one that it stands for; any others are needed for the same work.
"""

_SAME_NAME = """ABS ADD CEIL COS DIV EXP FLOOR LOG MUL NEG PAD POW SIN SQRT SUB TANH
    GATHER SELECT SHAPE SOFTMAX LOG_SOFTMAX PRELU GRU LSTM RNN RMS_NORM"""
_COMPARISONS = "EQUAL GREATER GREATER_EQUAL LESS LESS_EQUAL"
_ACTIVATIONS = "RELU LEAKY_RELU ELU GELU HARD_SWISH"
_REDUCTIONS = "SUM REDUCE_MAX REDUCE_MIN REDUCE_PROD REDUCE_ANY REDUCE_ALL"
_FREE = """RESHAPE TRANSPOSE SQUEEZE EXPAND_DIMS SLICE STRIDED_SLICE SPLIT SPLIT_V UNPACK
    BROADCAST_TO TILE REVERSE_V2 FILL ZEROS_LIKE IF"""

ONERT_KERNELS: dict[str, tuple[str, ...]] = {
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
    "WHILE": ("while", "scan"),
}
