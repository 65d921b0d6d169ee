"""Single ops against LiteRT's reference kernels."""

import math
import os

import numpy as np
import pytest

import rnnc
from rnnc.dialects.module.verification import verify_module
from tests.frontends.tflite.agreement import assert_agrees, assert_close, normal
from tests.helpers.tflite import RELU6, RELU_N1_TO_1, SAME, VALID, Graph, LiteRT


def case(op, *operands, outputs=("float32",), **options):
    """An array among `operands` is an input, one in a tuple is a constant, and so is a list."""
    return pytest.param(op, operands, outputs, options, id=op)


def ints(*values):
    return np.array(values, np.int32)


X, Y, IMAGE = normal(2, 3, 4), normal(3, 1), normal(2, 5, 6, 4)
I, J = ints(7, -7, 7, -7, 3), ints(2, 2, -2, -3, 3)  # noqa: E741
INT, BOOL, STRIDES = ["int32"], ["bool"], {"strideH": 2, "strideW": 1}
CASES = [
    case("FULLY_CONNECTED", X, (normal(5, 4),), (normal(5),), fusedActivationFunction=RELU6),
    case("FULLY_CONNECTED", X, (normal(5, 4),), None, keepNumDims=True),
    case("FULLY_CONNECTED", X, normal(5, 12), None),
    case("RESHAPE", X, [4, -1]),
    case("RESHAPE", X, ints(-1, 2, 2)),
    case("RESHAPE", X, newShape=[24]),
    case("SQUEEZE", normal(1, 3, 1)),
    case("SQUEEZE", normal(1, 3, 1), squeezeDims=[-1]),
    case("EXPAND_DIMS", X, -1),
    case("TRANSPOSE", X, [2, 0, 1]),
    case("BROADCAST_TO", normal(3, 1), [2, 3, 4]),
    case("TILE", X, [1, 2, 3]),
    case("REVERSE_V2", X, [1]),
    case("CONCATENATION", X, normal(2, 1, 4), axis=-2),
    case("PACK", X, -X, axis=-1, valuesCount=2),
    case("UNPACK", X, axis=1, num=3, outputs=["float32"] * 3),
    case("SPLIT", -1, X, numSplits=2, outputs=["float32"] * 2),
    case("SPLIT_V", X, [1, -1], 2, numSplits=2, outputs=["float32"] * 2),
    case("SLICE", X, [0, 1, 1], [1, -1, 2]),
    case("SLICE", X, ints(0, 1, 1), ints(1, -1, 2)),
    case("STRIDED_SLICE", X, [0, -1, 3], [0, 0, 0], [1, 1, -2], endMask=5, shrinkAxisMask=2),
    case("STRIDED_SLICE", X, [0, 0, 1], [0, 0, 9], [1, 1, 2], ellipsisMask=1, newAxisMask=2),
    case("STRIDED_SLICE", X, [0, 0], [0, 0], [-1, -1], beginMask=3, endMask=1),
    case("STRIDED_SLICE", X, ints(1, -2), ints(2, 3), ints(1, 1), shrinkAxisMask=1),
    case("STRIDED_SLICE", X, [1, 1, 1], [1, 2, 2], [1, 1, 1], offset=True),
    case("STRIDED_SLICE", X, [0, -5], [2, -9], [1, -1]),
    *(case(op, X) for op in ("ABS", "CEIL", "COS", "EXP", "FLOOR", "LOGISTIC", "NEG", "ROUND")),
    *(case(op, X) for op in ("SIN", "TANH", "SQUARE", "SIGN", "ELU", "HARD_SWISH", "GELU")),
    *(case(op, 4 * X) for op in ("RELU", "RELU6", "RELU_N1_TO_1", "RELU_0_TO_1", "LOG_SOFTMAX")),
    *(case(op, abs(X)) for op in ("LOG", "SQRT", "RSQRT", "ZEROS_LIKE", "L2_NORMALIZATION")),
    case("GELU", X, approximate=True),
    case("LEAKY_RELU", X, alpha=0.3),
    case("SOFTMAX", X, beta=0.5),
    *(case(op, X, Y, fusedActivationFunction=RELU_N1_TO_1) for op in ("ADD", "SUB", "MUL", "DIV")),
    *(case(op, X, Y) for op in ("MAXIMUM", "MINIMUM", "SQUARED_DIFFERENCE", "PRELU")),
    *(case(op, X, Y) for op in ("FLOOR_DIV", "FLOOR_MOD")),
    case("POW", abs(X), Y),
    case("ATAN2", X, normal(2, 3, 4)),
    case("ADD_N", X, X * X, -X),
    *(case(op, I, J, outputs=INT) for op in ("DIV", "FLOOR_DIV", "FLOOR_MOD", "BITWISE_XOR")),
    case("POW", I, abs(J), outputs=INT),
    case("RIGHT_SHIFT", I, abs(J), outputs=INT),
    *(case(op, I, J, outputs=BOOL) for op in ("EQUAL", "NOT_EQUAL", "LESS", "LESS_EQUAL")),
    *(case(op, I, J, outputs=BOOL) for op in ("GREATER", "GREATER_EQUAL")),
    *(case(op, X > 0, Y > 0, outputs=BOOL) for op in ("LOGICAL_AND", "LOGICAL_OR")),
    case("LOGICAL_NOT", X > 0, outputs=BOOL),
    case("SELECT", np.array([True, False]), X, -X),
    case("SELECT_V2", Y > 0, X, 1.0),
    case("CAST", 3 * X, outputs=INT),
    case("CAST", I, outputs=BOOL),
    case("DEQUANTIZE", (X.astype(np.float16),)),
    case("BATCH_MATMUL", X, normal(3, 5), adjX=True),
    case("BATCH_MATMUL", X, normal(2, 1, 5, 4), adjY=True),
    *(case(op, X, [0, -1, 2]) for op in ("SUM", "MEAN", "REDUCE_PROD")),
    *(case(op, X, 1, keepDims=True) for op in ("MEAN", "REDUCE_MAX", "REDUCE_MIN")),
    *(case(op, X > 0, [1], outputs=BOOL) for op in ("REDUCE_ANY", "REDUCE_ALL")),
    case("MEAN", I, [0], outputs=INT),
    case("ARG_MAX", X, -2, outputs=INT, outputType=2),
    case("ARG_MIN", X, [2], outputs=["int64"], outputType=4),
    case("TOPK_V2", X, 2, outputs=["float32", "int32"]),
    case("CUMSUM", X, 1, exclusive=True, reverse=True),
    case("SHAPE", X, outputs=INT, outType=2),
    case("RANK", X, outputs=INT),
    case("BROADCAST_ARGS", ints(3, 1), ints(2, 1, 4), outputs=INT),
    case("FILL", ints(2, 3), normal()),
    case("RANGE", 7, np.array(-2, np.int32), -3, outputs=INT),
    case("RANGE", 0.5, np.array(2.1, np.float32), 0.25),
    case("PAD", X, [[0, 1], [2, 0], [1, 1]]),
    case("PADV2", X, ints([0, 1], [2, 0], [1, 1]), 1.5),
    *(case("MIRROR_PAD", X, [[0, 1], [2, 0], [1, 3]], mode=mode) for mode in (0, 1)),
    *(case("MIRROR_PAD", X, ints([0, 1], [2, 0], [1, 3]), mode=mode) for mode in (0, 1)),
    case("SPACE_TO_BATCH_ND", IMAGE, [2, 3], [[1, 0], [0, 3]]),
    case("SPACE_TO_BATCH_ND", X, [2], [[1, 0]]),
    case("BATCH_TO_SPACE_ND", normal(12, 2, 3, 2), [2, 3], [[1, 0], [0, 3]]),
    case("SPACE_TO_DEPTH", normal(1, 4, 6, 2), blockSize=2),
    case("DEPTH_TO_SPACE", IMAGE, blockSize=2),
    case("CONV_2D", IMAGE, (normal(3, 2, 3, 4),), (normal(3),), padding=SAME, **STRIDES),
    case("CONV_2D", IMAGE, (normal(6, 2, 2, 2),), (normal(6),), dilationHFactor=2, **STRIDES),
    case("DEPTHWISE_CONV_2D", IMAGE, (normal(1, 2, 3, 8),), (normal(8),), padding=VALID, **STRIDES),
    case("CONV_3D", IMAGE[None], (normal(2, 2, 3, 4, 3),), (normal(3),), strideD=1, **STRIDES),
    case("TRANSPOSE_CONV", [2, 10, 6, 3], (normal(3, 3, 2, 4),), IMAGE, (normal(3),), **STRIDES),
    case("TRANSPOSE_CONV", [2, 12, 7, 3], (normal(3, 3, 2, 4),), IMAGE, padding=VALID, **STRIDES),
    case(
        "CONV_3D_TRANSPOSE",
        *([1, 2, 9, 6, 3], (normal(2, 3, 2, 3, 4),), IMAGE[None]),
        **{"strideD": 1, **STRIDES},
    ),
    *(
        case(f"{kind}_POOL_2D", IMAGE, filterHeight=2, filterWidth=3, padding=padding, **STRIDES)
        for kind in ("MAX", "AVERAGE", "L2")
        for padding in (SAME, VALID)
    ),
    *(
        case(op, IMAGE, size, **options)
        for op in ("RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR")
        for size in ([10, 3], [7, 4])
        for options in ({}, {"alignCorners": True}, {"halfPixelCenters": True})
    ),
    case("GATHER", X, ints([3, 0], [1, 1]), axis=-1),
    case("GATHER", X, ints([3, 0], [1, 1]), axis=2, batchDims=1),
    case("GATHER_ND", X, ints([1, 2], [0, 1])),
    case("EMBEDDING_LOOKUP", ints(1, 0, 1), (X,)),
    case("SCATTER_ND", ints([1], [3], [1]), normal(3, 2), [4, 2]),
    case("SPARSE_TO_DENSE", ints([1, 0], [2, 1]), [3, 2], normal(2), 0.5),
    case("DYNAMIC_UPDATE_SLICE", X, normal(1, 2, 4), ints(1, 5, -1)),
    case("DYNAMIC_UPDATE_SLICE", normal(3, 40), normal(2, 3), ints(1, 5)),
    case("ONE_HOT", J, 4, 2.0, -1.0, axis=0),
    case("REVERSE_SEQUENCE", X, ints(1, 3), seqDim=2, batchDim=0),
    case("WHERE", X > 0, outputs=["int64"]),
    case("UNSORTED_SEGMENT_PROD", I, [0, 1, 1, 2, 2], 3, outputs=INT),
    case("SEGMENT_SUM", normal(4, 2), ints(0, 0, 1, 2)),
    *(
        case(f"UNSORTED_SEGMENT_{kind}", normal(4, 2), ints(2, -1, 0, 2), 3)
        for kind in ("SUM", "PROD", "MAX", "MIN")
    ),
]


each_case = pytest.mark.parametrize(("op", "operands", "outputs", "options"), CASES)


def graph_of(op, operands, outputs, options, is_dynamic=False):
    """And its inputs. Those of floats may have a dynamic first axis."""
    g = Graph()

    def declared(x):
        if not isinstance(x, np.ndarray):
            return x[0] if type(x) is tuple else x
        is_open = is_dynamic and x.dtype.kind == "f" and x.ndim and op != "SQUEEZE"
        return g.input([x.shape[:1], *x.shape[1:]] if is_open else x.shape, x.dtype)

    results = [g.tensor([], dtype) for dtype in outputs]
    g.op(op, list(map(declared, operands)), *results, **options)
    g.returning(*results)
    return g, [x for x in operands if isinstance(x, np.ndarray)]


@each_case
def test_an_op_agrees_with_litert(tmp_path, op, operands, outputs, options):
    g, inputs = graph_of(op, operands, outputs, options)
    assert_agrees(g.write(tmp_path, *g.graph.outputs), inputs)


@pytest.mark.full
@each_case
def test_a_compiled_op_takes_dynamic_sizes(tmp_path, op, operands, outputs, options):
    g, inputs = graph_of(op, operands, outputs, options, is_dynamic=True)
    path = g.write(tmp_path, *g.graph.outputs)
    assert_close(rnnc.compile(path, cache=False)(*inputs), LiteRT(path)(*inputs))


def garble(g, random):
    """Change one thing, so that the file is well formed but makes no sense."""
    operator, numbers = g.graph.operators[0], [-(2**31), -7, -1, 0, 1, 2, 3, 6, 2**31 - 1]
    tensor = random.choice(g.graph.tensors)
    buffer = g.model.buffers[tensor.buffer]
    options = vars(operator.builtinOptions) if operator.builtinOptions else {}
    names = [name for name, x in options.items() if type(x) is int]
    match random.integers(7):
        case 0:
            operator.inputs[random.integers(len(operator.inputs))] = random.integers(
                -1, len(g.graph.tensors)
            )
        case 1:
            random.choice([operator.inputs.pop, operator.outputs.pop])()
        case 2:
            tensor.type = random.choice([0, 1, 2, 3, 4, 6, 8, 9, 13])
        case 3:
            tensor.shape = random.choice([0, 1, 2, 3, 4], random.integers(6)).tolist()
            tensor.shapeSignature = None
        case 4 if names:
            options[random.choice(names)] = random.choice([0, 1, 2, 3, 6, 127])
        case 5 | 4 if tensor.buffer:
            words = np.resize(random.choice(numbers, 9).astype(np.int32), len(buffer.data))
            buffer.data = words.view(np.uint8)[: len(buffer.data)]
        case _:
            tensor.shapeSignature = [random.choice([-1, size]) for size in tensor.shape]
            return
    if tensor.buffer and tensor.type in (0, 2):
        buffer.data = np.resize(buffer.data, 4 * math.prod(tensor.shape))


def test_an_unsigned_integer_is_bounded_below_by_zero(tmp_path):
    g, inputs = graph_of("RELU_N1_TO_1", [np.uint8([0, 5])], ["uint8"], {})
    assert_agrees(g.write(tmp_path, *g.graph.outputs), inputs, oracle=lambda _: [np.uint8([0, 1])])


@pytest.mark.full
@each_case
def test_a_garbled_op_is_imported_or_refused(tmp_path, op, operands, outputs, options):
    """Any exception but a `CompileError` fails the test."""
    for seed in range(*map(int, os.environ.get("RNNC_DAMAGE_SEEDS", "0,8").split(","))):
        g, _ = graph_of(op, operands, outputs, options)
        garble(g, np.random.default_rng([seed, *op.encode()]))
        try:
            module = rnnc.load(g.write(tmp_path, *g.graph.outputs))
        except rnnc.CompileError:
            continue
        verify_module(module)
