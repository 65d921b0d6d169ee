"""Ops on quantized tensors against LiteRT's reference kernels."""

import zlib
from dataclasses import dataclass

import numpy as np
import pytest

import rnnc
from tests.frontends.tflite.agreement import interpreted
from tests.helpers.tflite import RELU, RELU6, RELU_N1_TO_1, SAME, VALID, Graph, LiteRT


@dataclass
class Q:
    """A tensor of random integers, or of floats if it has no scale."""

    dtype: str
    shape: tuple = ()
    scale: object = None
    zero_point: int = 0
    axis: int = 0
    is_constant: bool = False

    def drawn(self, random):
        if self.scale is None:
            return random.normal(size=self.shape).astype(self.dtype)
        limits = np.iinfo("int16" if self.dtype in ("int32", "int64") else self.dtype)
        low = limits.min + (self.is_constant and limits.min < 0)
        return random.integers(low, limits.max + 1, self.shape).astype(self.dtype)

    def fields(self):
        return {"scale": self.scale, "zero_point": self.zero_point, "axis": self.axis}


def weights(*shape, dtype="int8", scale=0.0031, zero_point=0, axis=None):
    scales = scale if axis is None else scale * np.linspace(0.3, 1.7, shape[axis])
    return Q(dtype, shape, scales, zero_point, axis or 0, is_constant=True)


def bias(x, w, dtype="int32"):
    scales = np.float32(x.scale) * np.float32(w.scale)
    return Q(dtype, (w.shape[w.axis],), scales, is_constant=True)


def case(op, *operands, to, within=0, **options):
    """`within` is in steps, and for floats relative to the largest output."""
    types = "-".join(x.dtype for x in (*operands[:3], to) if isinstance(x, Q))
    return pytest.param(op, operands, to, within, options, id=f"{op}-{types}")


def activations(dtype, *shape, scale=0.0371):
    zero_point = {"int8": -11, "uint8": 120, "int16": 0}[dtype]
    return Q(dtype, shape, scale / (256 if dtype == "int16" else 1), zero_point)


STRIDES = {"strideH": 2, "strideW": 1}
BOOL, FLOAT = Q("bool"), Q("float32")


def products(dtype, sums, axis):
    """`axis` is 0 for a scale for each channel."""
    stored = {"dtype": "uint8", "zero_point": 131} if dtype == "uint8" else {}
    to = activations(dtype, scale=0.117)
    x, w = activations(dtype, 40, 37), weights(11, 37, axis=axis, **stored)
    yield case("FULLY_CONNECTED", x, w, bias(x, w, sums), to=to, **sums_of(sums))
    x, w = activations(dtype, 2, 9, 7, 6), weights(8, 3, 2, 6, axis=axis, **stored)
    options = {**STRIDES, **sums_of(sums), "fusedActivationFunction": RELU6}
    yield case("CONV_2D", x, w, bias(x, w, sums), to=to, padding=SAME, dilationWFactor=2, **options)
    if (dtype, sums) != ("int16", "int32"):
        shape = [2, 18, 7, 8]
        yield case("TRANSPOSE_CONV", shape, w, x, bias(x, w, sums), to=to, padding=SAME, **options)
        w = weights(1, 3, 3, 12, axis=None if axis is None else 3, **stored)
        each = Q(sums, (12,), np.float32(x.scale) * np.float32(w.scale), is_constant=True)
        options = {**STRIDES, "padding": VALID, "depthMultiplier": 2}
        yield case("DEPTHWISE_CONV_2D", x, w, each, to=to, **options)


def sums_of(dtype):
    return {"quantizedBiasType": {"int32": 2, "int64": 4}[dtype]}


def others(dtype):
    x, y = activations(dtype, 2, 16, 17), activations(dtype, 16, 1, scale=0.0213)
    to, image = activations(dtype, scale=0.0493), activations(dtype, 2, 7, 6, 5)
    yield case("ADD", x, y, to=to, fusedActivationFunction=RELU)
    yield case("SUB", y, x, to=to)
    yield case("MUL", x, y, to=to, fusedActivationFunction=RELU6)
    yield case("MEAN", x, [-1], to=activations(dtype, scale=0.009))
    yield case("MEAN", image, [1, 2], to=image, keepDims=True)
    yield case("SUM", x, [0], to=to)
    yield case("REDUCE_MAX", x, [1], to=x)
    yield case("MAXIMUM", x, x, to=x)
    yield case("CONCATENATION", x, x, to=x, axis=1)
    yield case("PAD", x, [[0, 0], [2, 1], [0, 3]], to=x)
    window = {**STRIDES, "filterHeight": 3, "filterWidth": 2, "padding": SAME}
    yield case("AVERAGE_POOL_2D", image, to=image, **window)
    yield case("MAX_POOL_2D", image, to=image, fusedActivationFunction=RELU_N1_TO_1, **window)
    yield case("QUANTIZE", Q("float32", (600,)), to=activations(dtype, scale=0.011))
    yield case("DEQUANTIZE", x, to=FLOAT)
    yield case("QUANTIZE", x, to=activations("int8", scale=0.021))
    yield case("RELU", x, to=activations(dtype, scale=0.02))
    yield case("LEAKY_RELU", x, to=to, alpha=0.3)
    low, steps = (0, 2**15) if dtype == "int16" else (int(np.iinfo(dtype).min), 256)
    within, wide = int(dtype == "int16"), activations(dtype, 3000, scale=0.09)
    yield case("LOGISTIC", wide, to=Q(dtype, (), 1 / steps, low))
    signed = Q(dtype, (), 2**-15) if dtype == "int16" else Q(dtype, (), 1 / 128, low + 128)
    yield case("TANH", wide, to=signed)
    yield case("SOFTMAX", x, to=Q(dtype, (), 1 / steps, low), within=1, beta=1.3)
    if dtype != "uint8":
        yield case(
            "BATCH_MATMUL",
            x,
            activations(dtype, 9, 17),
            to=activations(dtype, scale=0.5),
            adjY=True,
        )
        yield case("ABS", x, to=to)
        yield case("EXP", x, to=activations(dtype, scale=0.4), within=within)
        yield case("GELU", x, to=to, within=within)
    if dtype != "int16":
        yield case("RELU6", x, to=to)
        yield case("PRELU", x, y, to=to)
        yield case("LESS", x, y, to=BOOL)
        yield case("ARG_MAX", x, 1, to=Q("int32"), outputType=2)
        yield case("HARD_SWISH", x, to=to, within=1)
        yield case("L2_NORMALIZATION", x, to=Q(dtype, (), 1 / 128, low + 128), within=1)
        yield case("LOG_SOFTMAX", x, to=Q(dtype, (), 1 / 16, low + 255), within=1)
        yield case("RESIZE_BILINEAR", image, [11, 9], to=image, within=1)


def with_floats(axis):
    x = Q("float32", (3, 37))
    w = weights(11, 37, axis=axis)
    b = Q("float32", (11,), is_constant=True)
    close = {"to": FLOAT, "within": 1e-5}
    for is_asymmetric in (False, True):
        yield case("FULLY_CONNECTED", x, w, b, asymmetricQuantizeInputs=is_asymmetric, **close)
    x, options = Q("float32", (2, 6, 5, 11)), {**STRIDES, **close, "padding": SAME}
    yield case("CONV_2D", x, weights(11, 3, 2, 11, axis=axis), b, **options)
    yield case("EMBEDDING_LOOKUP", [3, 0, 3], w, **close)
    if axis is None:
        yield case("EMBEDDING_LOOKUP", [3, 0], weights(4, 5, dtype="uint8"), **close)
        # With four axes, LiteRT takes the wrong rows' scales, and is far from the float product.
        yield case("BATCH_MATMUL", Q("float32", (6, 5, 11)), weights(11, 7), **close)
    else:
        yield case("TRANSPOSE_CONV", [2, 12, 5, 11], weights(11, 3, 2, 11, axis=0), x, b, **options)
        yield case("DEPTHWISE_CONV_2D", x, weights(1, 3, 2, 11, axis=3), b, **options)


BYTES, WORDS = activations("int8", 40, 17), activations("int16", 40, 17)
MANY = activations("int16", 60000)
LONG, POSITIVE = activations("int16", 3, 1500), Q("int8", (600,), 0.05, -128)
CASES = [
    *products("int8", "int32", None),
    *products("int8", "int32", 0),
    *products("uint8", "int32", None),
    *products("int16", "int32", 0),
    *products("int16", "int64", 0),
    *(x for dtype in ("int8", "uint8", "int16") for x in others(dtype)),
    *with_floats(None),
    *with_floats(0),
    case("FULLY_CONNECTED", LONG, weights(5, 1500), None, to=activations("int16", scale=0.9)),
    case(
        "FULLY_CONNECTED",
        Q("int8", (99, 1), 0.5),
        weights(9, 1, scale=0.125),
        None,
        to=Q("int8", (), 0.75),
    ),
    case("BATCH_MATMUL", BYTES, weights(2, 40, 6), to=activations("int8", scale=0.1), adjX=True),
    case(
        "ADD",
        *(Q("int16", (600,), 2.0**n) for n in (-12, -15)),
        to=Q("int16", (), 2**-12),
        potScaleInt16=True,
    ),
    case(
        "SQUARED_DIFFERENCE",
        BYTES,
        activations("int8", 17, scale=0.05),
        to=activations("int8", scale=0.3),
    ),
    case("QUANTIZE", BYTES, to=activations("uint8")),
    case("QUANTIZE", BYTES, to=WORDS),
    case("QUANTIZE", WORDS, to=Q("int32", (), 1e-5)),
    case("QUANTIZE", np.arange(-9, 9, dtype="float32") / 4, to=Q("int8", (), 0.5)),
    case("SOFTMAX", BYTES, to=Q("int16", (), 2**-16, -(2**15)), within=1, beta=1.0),
    case(
        "CONCATENATION",
        *(activations("uint8", 300, scale=x) for x in (0.1, 0.07)),
        to=Q("uint8", (), 0.08, 99),
    ),
    case("RSQRT", POSITIVE, to=Q("int8", (), 0.02, -128), within=1),
    # So many show whether a ratio of scales was taken in float32 or in float64.
    *(case(op, MANY, to=Q("int16", (), 1.7e-4)) for op in ("RELU", "ABS", "QUANTIZE")),
    case("LEAKY_RELU", MANY, to=Q("int16", (), 1.7e-4), alpha=0.7),
    case("MUL", MANY, MANY, to=Q("int16", (), 4.7e-4)),
    case("ELU", BYTES, to=BYTES),
    case("SQRT", POSITIVE, to=Q("int8", (), 0.02, -128), within=1),
    case("LOG", POSITIVE, to=BYTES, within=1),
    # These hold no 0, whose quotient LiteRT gets wrong.
    case("DIV", *[weights(200, scale=0.05, zero_point=-128)] * 2, to=BYTES, within=1),
    case("FULLY_CONNECTED", WORDS, weights(9, 17, dtype="int16", scale=1e-5), None, to=WORDS),
]


def written(folder, op, operands, to, options):
    """The file and its inputs."""
    g, random = Graph(), np.random.default_rng(zlib.crc32(op.encode()))
    indices, inputs = [], []
    for x in operands:
        if isinstance(x, np.ndarray):
            inputs.append(x)
            x = g.input(x.shape)
        elif isinstance(x, Q) and x.is_constant:
            x = g.constant(x.drawn(random), **x.fields())
        elif isinstance(x, Q):
            inputs.append(x.drawn(random))
            x = g.input(x.shape, x.dtype, **x.fields())
        indices.append(x)
    result = g.op(op, indices, g.tensor([], to.dtype, **to.fields()), **options)
    return g.write(folder, result), inputs


def assert_within(found, expected, within):
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    assert len(np.unique(expected)) > min(expected.size // 4, 1 if found.dtype == bool else 8)
    allowed = within * abs(expected).max() if found.dtype.kind == "f" else within
    np.testing.assert_allclose(found.astype(float), expected.astype(float), rtol=0, atol=allowed)


@pytest.mark.parametrize(("op", "operands", "to", "within", "options"), CASES)
def test_an_op_agrees_with_litert(tmp_path, op, operands, to, within, options):
    path, inputs = written(tmp_path, op, operands, to, options)
    assert_within(*interpreted(path)(*inputs), *LiteRT(path)(*inputs), within)


@pytest.mark.full
@pytest.mark.parametrize(("op", "operands", "to", "within", "options"), CASES)
def test_compiled_code_agrees_with_litert(tmp_path, op, operands, to, within, options):
    path, inputs = written(tmp_path, op, operands, to, options)
    (found,) = rnnc.compile(path, cache=False).stream()(*inputs)
    assert_within(found, *LiteRT(path)(*inputs), within)


def test_dynamic_sizes(tmp_path):
    """The count of a mean is then known only at run time."""
    g, random = Graph(), np.random.default_rng(0)
    x = g.input([(1,), (4,), 20], "int8", scale=0.03, zero_point=5)
    w = g.constant(random.integers(-127, 128, (30, 20), np.int8), scale=0.004)
    y = g.op("FULLY_CONNECTED", [x, w, None], g.tensor([], "int8", 0.05, -9), keepNumDims=True)
    path = g.write(tmp_path, g.op("MEAN", [y, [1]], g.tensor([], "int8", 0.02, 3)))
    ours, theirs = rnnc.compile(path, cache=False).stream(), LiteRT(path)
    for shape in [(2, 7, 20), (3, 1, 20), (1, 33, 20)]:
        x = random.integers(-128, 128, shape, np.int8)
        assert_within(*ours(x), *theirs(x), 0)


@pytest.mark.parametrize(
    ("op", "operands", "to", "message"),
    [
        ("ADD", [BYTES, Q("float32", (17,))], BYTES, "must be quantized"),
        ("ADD", [BYTES, WORDS], BYTES, "must be INT8, found INT16"),
        ("RELU", [BYTES], Q("int8", (), 0.0), "must have one scale, from"),
        ("RELU", [BYTES], Q("int8", (), np.nan), "scale"),
        ("RELU", [BYTES], Q("int8", (), 0.1, 300), "does not fit in INT8"),
        ("TANH", [WORDS], WORDS, "the output's scale 2\\^-15"),
        ("FULLY_CONNECTED", [BYTES, weights(3, 17, axis=1), None], BYTES, "the output's channels"),
        ("FLOOR", [BYTES], BYTES, "FLOOR on quantized tensors"),
    ],
)
def test_refusals(tmp_path, op, operands, to, message):
    with pytest.raises(rnnc.CompileError, match=message):
        rnnc.load(written(tmp_path, op, operands, to, {})[0])


def test_a_zero_point_for_each_channel(tmp_path):
    """Circle's quantizer writes these. LiteRT is given the same weights about 0."""
    random = np.random.default_rng(0)
    w, x = random.integers(-60, 60, (9, 1, 3, 12)), random.integers(-128, 128, (2, 1, 8, 12), "i1")

    def convolution(dtype, zero_point):
        g, stored = Graph(), (w + zero_point[:, None, None, None]).astype(dtype)
        filters = g.constant(stored, scale=np.linspace(0.002, 0.005, 9), zero_point=zero_point)
        operands = [g.input(x.shape, "int8", scale=0.03, zero_point=7), filters, np.zeros(9, "i4")]
        y = g.tensor([], "int8", 0.04)
        return g.write(tmp_path, g.op("CONV_2D", operands, y, padding=SAME, **STRIDES))

    found = rnnc.compile(convolution("uint8", random.integers(60, 190, 9)), cache=False).stream()(x)
    assert_within(*found, *LiteRT(convolution("int8", np.zeros(9, int)))(x), 0)
