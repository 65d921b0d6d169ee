"""Each of onert-micro's operators, as the only line of a list, builds a model of only that op."""

import numpy as np
import pytest

import rnnc
from benchmarks.layers import Layer
from rnnc.allowlist.hold import held_to
from rnnc.allowlist.onert import ONERT_OPERATORS
from rnnc.allowlist.reader import AllowList
from tests.helpers.arrays import ramp
from tests.helpers.small_models import parse

INPUTS = """float[n, 4] x, float[n, 4] z, int32[n, 4] i, int32[n, 4] j, bool[n, 4] p, bool[n, 4] q,
    float[n, 2, 4, 4] image, float[n, 2, 4, 4, 4] volume, float s, int64 count, bool going,
    int64[3] rows, int64[3, 2] places, float[3] updates"""
CONSTANTS = {
    "w": ramp(4, 4),
    "bias": ramp(4),
    "gain": ramp(2),
    "filters": ramp(2, 2, 3, 3),
    "depthwise": ramp(2, 1, 3, 3),
    "cubes": ramp(2, 2, 3, 3, 3),
    "zero": np.float32(0),
    "one": np.float32(1),
    "six": np.float32(6),
    **{name: np.array([k]) for name, k in {"first": 0, "second": 1, "two": 2, "last": -1}.items()},
    "pads": np.array([0, 1, 0, 2]),
    "pair": np.array([2, 2]),
    "larger": np.array([3, 1, 4]),
}


def on_each(types, op):
    return [f"y = {op}({operands})" for operands in types]


NUMBERS, BOOLS = ("x, z", "i, j"), ("p, q",)
BRANCH = "g () => (float[n, 4] r) {{ r = Identity({}) }}"
LOOP = """y = Loop<body = g (int64 k, bool c, float[n, 4] a) => (bool d, float[n, 4] b) {{
    d = Identity({}) b = Identity(z) }}>({}, going, x)"""
MODELS = {
    **{name: [f"y = {name.title()}(x)"] for name in ("CEIL", "COS", "EXP", "FLOOR", "LOG", "SIN")},
    **{name: [f"y = {name.title()}(x)"] for name in ("SQRT", "TANH", "RELU", "ELU", "GELU")},
    **{name: on_each("xi", name.title()) for name in ("ABS", "NEG", "SHAPE", "TRANSPOSE")},
    **{name: on_each(NUMBERS, name.title()) for name in ("ADD", "SUB", "MUL", "DIV", "POW")},
    **{name: on_each(NUMBERS, name.title()) for name in ("EQUAL", "GREATER", "LESS")},
    **{
        name: on_each("x", name.title().replace("_", ""))
        for name in ("SOFTMAX", "LOG_SOFTMAX", "LEAKY_RELU", "HARD_SWISH", "ARG_MAX", "ARG_MIN")
    },
    **{
        f"REDUCE_{kind.upper()}": on_each(("x, last", "i, first"), f"Reduce{kind}")
        for kind in ("Max", "Min", "Prod")
    },
    "GREATER_EQUAL": on_each(NUMBERS, "GreaterOrEqual"),
    "LESS_EQUAL": on_each(NUMBERS, "LessOrEqual"),
    "NOT_EQUAL": ["e = Equal(x, z) y = Not(e)"],
    "MAXIMUM": on_each(NUMBERS, "Max"),
    "MINIMUM": on_each(NUMBERS, "Min"),
    "FLOOR_MOD": ["y = Mod(i, j)", "y = Mod<fmod = 1>(x, z)"],
    "FLOOR_DIV": ["d = Div(x, z) y = Floor(d)"],
    "LOGICAL_AND": on_each(BOOLS, "And"),
    "LOGICAL_OR": on_each(BOOLS, "Or"),
    "LOGICAL_NOT": ["y = Not(p)"],
    "LOGISTIC": ["y = Sigmoid(x)"],
    "RELU6": ["y = Clip(x, zero, six)"],
    "PRELU": ["y = PRelu(x, bias)"],
    "ADD_N": ["y = Sum(x, z, x)"],
    "SQUARE": ["y = Mul(x, x)"],
    "SQUARED_DIFFERENCE": ["d = Sub(x, z) y = Mul(d, d)"],
    "RSQRT": ["r = Sqrt(x) y = Reciprocal(r)"],
    "SELECT": ["y = Where(p, x, z)"],
    "SELECT_V2": ["y = Where(going, x, s)"],
    "CAST": ["y = Cast<to = 1>(i)", "y = Cast<to = 6>(x)", "y = Cast<to = 9>(x)"],
    "SUM": on_each(("x, last", "i, first"), "ReduceSum"),
    "MEAN": on_each(("x, last", "x, first", "i, first"), "ReduceMean"),
    "REDUCE_ANY": ["y = ReduceMax(p, last)"],
    "REDUCE_ALL": ["y = ReduceMin(p, last)"],
    "ROUND": ["y = Round(x)"],
    "CUMSUM": ["y = CumSum(x, first)", "y = CumSum<exclusive = 1, reverse = 1>(i, last)"],
    "L2_NORMALIZATION": ["y = LpNormalization(x)"],
    "L2_POOL_2D": ["y = LpPool<kernel_shape = [2, 2]>(image)"],
    "QUANTIZE": ["y = QuantizeLinear(x, six)"],
    "DEQUANTIZE": ["y = DequantizeLinear(i, six)"],
    "SPACE_TO_DEPTH": ["y = SpaceToDepth<blocksize = 2>(image)"],
    "DEPTH_TO_SPACE": [
        "a = Transpose<perm = [0, 2, 1, 3]>(image) y = DepthToSpace<blocksize = 2>(a)"
    ],
    "TOPK_V2": ["y, where = TopK(x, two)"],
    "FULLY_CONNECTED": ["y = Gemm<transB = 1>(x, w, bias)"],
    "BATCH_MATMUL": ["y = MatMul(image, image)"],
    "CONV_2D": ["y = Conv<pads = [1, 1, 1, 1]>(image, filters, gain)"],
    "DEPTHWISE_CONV_2D": ["y = Conv<group = 2>(image, depthwise)"],
    "CONV_3D": ["y = Conv(volume, cubes)"],
    "TRANSPOSE_CONV": ["y = ConvTranspose<strides = [2, 2]>(image, filters)"],
    "AVERAGE_POOL_2D": ["y = AveragePool<kernel_shape = [2, 2], pads = [0, 0, 1, 1]>(image)"],
    "MAX_POOL_2D": ["y = MaxPool<kernel_shape = [2, 2]>(image)"],
    "INSTANCE_NORM": ["y = InstanceNormalization(image, gain, gain)"],
    "RMS_NORM": ["y = RMSNormalization(x, bias)"],
    "PAD": ["y = Pad(x, pads)"],
    "PADV2": ["y = Pad(x, pads, s)"],
    "MIRROR_PAD": ['y = Pad<mode = "reflect">(x, pads)'],
    "CONCATENATION": ["y = Concat<axis = 0>(x, z)"],
    "PACK": ["a = Unsqueeze(x, first) b = Unsqueeze(z, first) y = Concat<axis = 0>(a, b)"],
    "GATHER": ["y = Gather(x, rows)", "y = Gather<axis = 1>(x, i)"],
    "EMBEDDING_LOOKUP": ["y = Gather(w, rows)"],
    "GATHER_ND": ["y = GatherND(x, places)"],
    "SCATTER_ND": ['y = ScatterND<reduction = "add">(x, places, updates)'],
    "RANGE": ["y = Range(zero, s, one)", "y = Range(s, six, s)", "y = Range(count, count, count)"],
    "WHILE": [LOOP.format("c", "count"), LOOP.format("going", '""')],
    "IF": [
        f"y = If<then_branch = {BRANCH.format('x')}, else_branch = {BRANCH.format('z')}>(going)"
    ],
    "RESHAPE": ["y = Reshape(x, last)"],
    "SQUEEZE": ["y = Squeeze(x, first)"],
    "EXPAND_DIMS": ["y = Unsqueeze(x, second)"],
    "SLICE": ["y = Slice(x, second, last)"],
    "STRIDED_SLICE": ["y = Slice(x, first, last, second, two)"],
    "REVERSE_V2": ["y = Slice(x, last, first, second, last)"],
    "SPLIT": ["y, other = Split<axis = 1, num_outputs = 2>(x)"],
    "SPLIT_V": ["y, other = Split<axis = 1>(x, pair)"],
    "UNPACK": ["a, b = Split<axis = 1, num_outputs = 2>(image) y = Squeeze(a, second)"],
    "BROADCAST_TO": ["y = Expand(x, larger)"],
    "TILE": ["y = Tile(x, pair)"],
    "FILL": ["y = Expand(s, larger)"],
    "ZEROS_LIKE": ["sizes = Shape(x) y = ConstantOfShape(sizes)"],
    **{kind: [Layer(kind, 3, 1, 2, 2)] for kind in ("LSTM", "GRU", "RNN")},
    **{
        f"{prefix}DIRECTIONAL_SEQUENCE_{kind}": [Layer(kind, 3, 1, 2, 2, directions=directions)]
        for kind in ("LSTM", "RNN")
        for prefix, directions in (("UNI", 1), ("BI", 2))
    },
}


def load(model):
    if isinstance(model, Layer):
        return rnnc.load(model.onnx_model())
    outputs = "y, where" if "where" in model else "y"
    return rnnc.load(parse(f"g ({INPUTS}) => ({outputs}) {{ {model} }}", 23, **CONSTANTS))


@pytest.mark.parametrize("name", sorted(ONERT_OPERATORS.keys() | MODELS.keys()))
def test_an_operator_builds_its_own_op(name, tmp_path):
    (tmp_path / "list").write_text(f"REGISTER_KERNEL({name}, Name)")
    allowed = AllowList.read(tmp_path / "list")
    assert allowed.note is None
    for model in MODELS[name]:
        held_to(allowed, rnnc.Pipeline.default(), load(model))


@pytest.mark.parametrize("name", ["ARG_MAX", "DIV", "FLOOR_MOD"])
def test_an_operator_lends_its_helpers_to_no_other_node(name, tmp_path):
    (tmp_path / "list").write_text(f"REGISTER_KERNEL({name}, Name)")
    model = load(f"{MODELS[name][-1]} [own] where = ReduceSum(z)")
    with pytest.raises(rnnc.CompileError, match=r"needs:\n  reduce, for node 'own': [^\n]*$"):
        rnnc.compile(model, allow_list=tmp_path / "list")
