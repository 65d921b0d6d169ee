"""Single ops, in the forms and at the edges that ONNX's own suite leaves out."""

import itertools

import numpy as np
import onnx.defs
import pytest
from onnx import TensorProto

import rnnc
from rnnc.interpreters import run_module
from tests.frontends.onnx.graphs import (
    assert_as_onnxruntime,
    assert_same,
    engines,
    ints,
    one_node,
    op_names,
    run_in_onnxruntime,
)
from tests.helpers.arrays import normal
from tests.helpers.small_models import parse

X = normal(3, 4, 5)
EMPTY = normal(3, 0, 5)
FAR = 2**63 - 1
SIGNED = ints(7, -7, 7, -7, 0, 6), ints(2, 2, -2, -2, 3, -3)
TIES = np.array([[1, 3, 3, 0], [2, 2, 0, 0]], np.float32)
BOX = np.stack(np.meshgrid([1, 2], [1, 2], indexing="ij"), -1)


def case(op, *inputs, **options):
    return pytest.param(op, inputs, options, id=op)


CASES = [
    # Attributes that later became inputs.
    case("Slice", X, opset=9, starts=[1, -3], ends=[1000, -1], axes=[0, 2]),
    case("Squeeze", normal(1, 3, 1), opset=11, axes=[-1]),
    case("Unsqueeze", X, opset=11, axes=[-1, 1]),
    case("Split", X, opset=11, outputs=2, split=[1, 4], axis=-1),
    case("Split", X, opset=7, outputs=2, axis=1),
    case("Clip", X, opset=7, min=-0.5),
    case("TopK", X, opset=9, outputs=2, k=2, axis=1),
    case("ReduceSum", X, opset=11, axes=[-1, 0], keepdims=0),
    case("ReduceL2", X, opset=13, axes=[1]),
    case("Dropout", X, opset=7, ratio=0.3),
    case("Scatter", X[0], ints([1, 0, 2, 3, 0]), normal(1, 5), opset=9),
    # Broadcasting.
    case("Sub", normal(3, 1, 5), normal(4, 1)),
    case("Max", normal(1), normal(2, 1), normal(3)),
    case("Where", X[:, :1] > 0, normal(4, 1), normal(1)),
    case("Add", EMPTY, normal(1, 5)),
    case("MatMul", normal(3, 1, 2, 4), normal(5, 4, 2)),
    case("MatMul", normal(4), normal(1, 4, 2)),
    case("MatMul", normal(2, 0), normal(0, 3)),
    case(
        "Gemm", normal(4, 3), normal(2, 4), normal(3, 1), transA=1, transB=1, alpha=2.0, beta=-1.0
    ),
    case("Expand", normal(3, 1), ints(2, 1, 4)),
    case("Expand", normal(2, 3, 1), ints(0)),
    case("Einsum", normal(2, 3), normal(3, 4), normal(4, 2), equation="ij,jk,kl->li"),
    case("Einsum", normal(2, 1, 3, 3), normal(1, 4, 3), equation="...ii,...i->..."),
    case("Einsum", normal(2, 3), normal(4), equation="ca,b"),
    # Integers and casts.
    case("Div", *SIGNED),
    case("Mod", *SIGNED),
    case("Mod", *SIGNED, fmod=1),
    case("Div", np.uint8([250, 7]), np.uint8([3, 200])),
    case("Pow", ints(-2, 3, 5), ints(3, 4, 0)),
    case("Pow", X, ints([2])),
    case("ReduceMean", ints([-7, 2], [5, 2]), ints(1)),
    case("Cast", np.float32([-2.7, 2.7, -0.2]), to=TensorProto.INT32),
    case("Cast", np.float32([0, -0.0, 0.1, np.nan]), to=TensorProto.BOOL),
    case("Cast", ints(-1, 256, 300), to=TensorProto.UINT8),
    case("Range", np.int64(10), np.int64(-3), np.int64(-4)),
    case("Range", np.int32(5), np.int32(2), np.int32(1)),
    case("Range", np.float32(0), np.float32(1), np.float32(0.3)),
    # Shapes.
    case("Reshape", X, ints(0, -1)),
    case("Reshape", X, ints(-1, 0, 1, 5)),
    case("Reshape", EMPTY, ints(5, -1)),
    case("Reshape", EMPTY, ints(0, 7), allowzero=1),
    case("Flatten", X, axis=3),
    case("Flatten", EMPTY, axis=-1),
    case("Squeeze", normal(1, 3, 1, 0)),
    case("Tile", normal(2, 1, 3), ints(2, 3, 1)),
    case("Tile", X, ints(1, 0, 2)),
    case("Split", X, outputs=3, num_outputs=3, axis=2),
    case("Split", X, ints(0, 4), outputs=2, axis=-2),
    case("Concat", X, EMPTY, X, axis=-2),
    case("ConstantOfShape", ints(2, 0)),
    case("Size", X),
    # Indices.
    case("Gather", X, np.int64(-1), axis=1),
    case("Gather", X, ints([0, 2], [1, 3], [2, 4]), axis=-1),
    case("Gather", X, ints([0, 2], [1, 3], [2, 0]), axis=-1),
    case("Gather", X, ints(), axis=1),
    case("GatherElements", X, np.int32([[[-1, 0], [3, -4]]]), axis=1),
    case("GatherND", X, ints([[-1, 0]], [[2, -5]], [[0, 1]]), batch_dims=1),
    case("ScatterElements", X[0], ints([-1, 4], [2, 2]), normal(2, 2), axis=1, reduction="add"),
    case("ScatterND", X, BOX, normal(2, 2, 5)),
    case("ScatterND", X, BOX[::-1, :], normal(2, 2, 5)),
    case("ScatterND", X, BOX.transpose(1, 0, 2), normal(2, 2, 5)),
    case("ScatterND", X, ints([-1], [2]), normal(2, 4, 5), reduction="max"),
    case("ReverseSequence", X, ints(3, 1, 2, 3)),
    case("ReverseSequence", X, ints(4, 4, 4), time_axis=1, batch_axis=0),
    case("TopK", TIES, ints(3), outputs=2),
    case("TopK", TIES, ints(0), outputs=2, axis=0, largest=0),
    case("ArgMax", TIES, axis=-1, select_last_index=1, keepdims=0),
    case("ArgMin", TIES, axis=1),
    case("CumSum", X, np.int32(-2), exclusive=1, reverse=1),
    case("CumSum", EMPTY, np.int64(1)),
    case("ReduceMax", EMPTY, ints(1)),
    case("ReduceProd", X, ints(), noop_with_empty_axes=1),
    case("ReduceL1", X, opset=11, axes=[1]),
    case("ReduceSumSquare", X, opset=13, axes=[-1], keepdims=0),
    case("ReduceLogSumExp", np.float32([[1000, 1000], [-1000, -999]]), ints(-1), keepdims=0),
    case("BatchNormalization", normal(3), *[np.float32([2])] * 4, opset=7, spatial=1),
    case("Clip", np.float32([np.inf, -np.inf, 1]), np.float32(0)),
    case("Clip", np.float32([np.inf, -np.inf, 1]), opset=9),
    case("Clip", np.float16([np.inf, -np.inf, 1])),
    case("Clip", np.float16([np.inf, -np.inf, 1]), None, np.float16(0)),
    case("Hardmax", normal(0, 3), axis=0),
    # A result of float32, whatever the inputs' floats.
    case("EyeLike", np.ones((2, 3), np.float16), dtype=1),
    case("DequantizeLinear", np.int8([64, -2]), np.float16(0.3), opset=23, output_dtype=1),
    case("MelWeightMatrix", *np.int64([4, 64, 8000]), *np.float16([0, 3000])),
    case("Squeeze", normal(1, 3, 1), ints()),
    case("Pow", np.float32([-1, -1]), ints(2**24 + 1, 2**24 + 2)),
    # Ops that have no entry, but a function body.
    case("ReduceLogSum", abs(X), ints(1)),
    case("Shrink", X, lambd=0.3),
    case("MeanVarianceNormalization", normal(2, 3, 2, 2), axes=[0, 2]),
]


@engines
@pytest.mark.parametrize("form", ["fed", "dynamic", "stored", "folded"])
@pytest.mark.parametrize(("op", "inputs", "options"), CASES)
def test_op(op, inputs, options, form, engine):
    constant = {"stored": range(1, len(inputs)), "folded": range(len(inputs))}.get(form, ())
    model, feed = one_node(op, inputs, constant, dynamic=form == "dynamic", **options)
    assert_as_onnxruntime(engine, model, feed)


BOUNDS = (-FAR - 1, -7, -5, -2, -1, 0, 1, 4, 5, 7, FAR)


def clamped_slice(x, start, end, step):
    """From the text of the operator. It differs from Python's for a start before the axis."""
    start, end = (index + len(x) if index < 0 else index for index in (start, end))
    if step > 0:
        return x[max(start, 0) : max(end, 0) : step]
    return x[list(range(min(max(start, 0), len(x) - 1), max(min(end, len(x) - 1), -1), step))]


@engines
def test_slice_with_every_bound_at_run_time(engine):
    model, _ = one_node("Slice", [normal(5), ints(0), ints(0), None, ints(1)], dynamic=True)
    model = rnnc.load(model)
    run = engine(model)
    for start, end, step in itertools.product(BOUNDS[::3], BOUNDS[1::3], (-2, 1, FAR)):
        for x in (normal(0), normal(5)):
            feed = {"x0": x, "x1": ints(start), "x2": ints(end), "x4": ints(step)}
            assert_same(run(feed), [clamped_slice(x, start, end, step)])


@pytest.mark.parametrize("step", [-2, 1])
def test_slice_of_a_dynamic_axis_with_constant_bounds(step):
    for start, end in itertools.product(BOUNDS, BOUNDS):
        inputs = [normal(5), ints(start), ints(end), None, ints(step)]
        module = rnnc.load(one_node("Slice", inputs, constant=(1, 2, 4), dynamic=True)[0])
        for x in (normal(0), normal(1), normal(5)):
            assert_same(run_module(module, [x]), [clamped_slice(x, start, end, step)])


REFUSED_AT_RUN_TIME = [
    ("Div", [ints(1, 2), ints(1, 0)], {}, "division by zero"),
    ("Mod", [ints(1, 2), ints(0)], {}, "division by zero"),
    ("Gather", [X, ints(3)], {}, "index 3 is out of range"),
    ("GatherElements", [X[0], ints([5])], {"axis": 1}, "index 5 is out of range"),
    ("GatherND", [X, ints([0, 4])], {}, "index 4 is out of range"),
    ("ScatterND", [X[0], ints([1, -6]), normal(1)], {}, "index -6 is out of range"),
    ("ConstantOfShape", [ints(-2, -3)], {}, "negative"),
    ("Expand", [normal(3), ints(2)], {}, "broadcast"),
    ("Expand", [normal(1), ints(-1)], {}, "negative"),
    ("Tile", [normal(2), ints(-1)], {}, "negative"),
    ("Reshape", [X, ints(7, -1)], {}, "cannot reshape 60"),
    ("Reshape", [X, ints(-1, -1)], {}, "more than one -1"),
    ("Reshape", [X, ints(-2, -30)], {}, "negative"),
    ("Slice", [X, ints(0), ints(1), None, ints(0)], {}, "step"),
    ("Split", [X, ints(1, 1)], {"outputs": 2}, "add up to 2"),
    ("Split", [X, ints(-1, 4)], {"outputs": 2}, "negative size -1"),
    ("Range", [np.int64(0), np.int64(4), np.int64(0)], {}, "delta"),
    ("Range", [np.int64(0), np.int64(2**50), np.int64(2**49)], {}, "apart"),
    ("Range", [np.int64(-(2**63)), np.int64(2**63 - 1), np.int64(2**62)], {}, "apart"),
    ("TopK", [X, ints(6)], {"outputs": 2}, "k is 6"),
    ("ReverseSequence", [X, ints(1, 1, 4, 1)], {}, "sequence_lens"),
    ("Dropout", [X, np.float32(0.5), np.True_], {}, "training_mode"),
]


@engines
@pytest.mark.parametrize(("op", "inputs", "options", "words"), REFUSED_AT_RUN_TIME)
def test_refused_at_run_time(op, inputs, options, words, engine):
    model, feed = one_node(op, inputs, **options)
    run = engine(model)
    with pytest.raises(rnnc.RunError, match=f"{op}#0.*{words}"):
        run(feed)


@pytest.mark.parametrize(
    ("op", "inputs", "options", "words"),
    [
        ("Abs", [X], {"wobble": 1}, "attribute 'wobble' is not supported"),
        ("Shrink", [X], {"wobble": 1}, "attribute 'wobble' is not supported"),
        ("Abs", [X, X], {}, "at most 1 inputs"),
        ("Abs", [X], {"outputs": 2}, "output 1"),
        ("Add", [X], {}, "input 1 is missing"),
        ("Add", [X, normal(4)], {}, "broadcast"),
        ("Add", [X, X], {"opset": 6}, "Add before opset 7"),
        ("Abs", [X], {"opset": 999}, "opset 999"),
        ("Concat", [X], {}, "'axis' is missing"),
        ("Concat", [X], {"axis": 1.0}, "'axis' must be INT"),
        ("Cast", [X], {"to": TensorProto.STRING}, "string is not supported"),
        ("Transpose", [X], {"perm": [0, 1, -1]}, "no permutation"),
        ("Unsqueeze", [X], {"opset": 11, "axes": [1, -4]}, "twice"),
        ("ConstantOfShape", [ints(*[1] * 33)], {"constant": [0]}, "rank 33"),
        ("Reshape", [EMPTY, ints(0, -1)], {"constant": [1], "allowzero": 1}, "any size"),
        ("Split", [normal(5)], {"outputs": 4, "num_outputs": 4}, "Split has the negative size"),
        ("Einsum", [X], {"equation": "ij->i"}, "does not fit"),
        ("ScatterND", [X, ints([0]), X[:1]], {"reduction": "xor"}, "reduction"),
        ("Bernoulli", [X], {}, "RandomUniformLike"),
    ],
)
def test_refused_node(op, inputs, options, words):
    with pytest.raises(rnnc.CompileError, match=words):
        rnnc.load(one_node(op, inputs, **options)[0])


def test_default_of_a_float_attribute_is_a_float32():
    model, feed = one_node("LeakyRelu", [np.float64([-1])])
    default = onnx.defs.get_schema("LeakyRelu").attributes["alpha"].default_value.f
    assert rnnc.interpret(model, feed)[0].item() == -default


@engines
def test_size_that_overflows_is_refused_and_the_model_lives_on(engine):
    model, feed = one_node("ConstantOfShape", [ints(2**32, 2**32)])
    run = engine(model)
    with pytest.raises(rnnc.RunError, match=r"ConstantOfShape#0.*too large"):
        run(feed)
    assert_same(run({"x0": ints(1, 2)}), [np.zeros((1, 2), np.float32)])


@engines
def test_float16_is_rounded_by_a_cast_but_not_between_nodes(engine):
    model = parse("""g (float16[2] x, float16[2] y) => (float16[2] kept, float16[2] lost) {
        sum = Add(x, y)
        kept = Sub(sum, x)
        wide = Cast<to = 1>(sum)
        rounded = Cast<to = 10>(wide)
        lost = Sub(rounded, x)
    }""")
    x, y = np.float16([2048, 1]), np.float16([0.5, 0.5])
    assert_same(engine(model)({"x": x, "y": y}), [y, x + y - x])


def test_shape_arithmetic_leaves_only_the_view():
    model = parse("""g (float[t, b, 6] x) => (float[] y)
        <int64[1] two = {2}, int64[2] rest = {-1, 2}> {
        shape = Shape(x)
        zero = Constant<value_ints = [0]>()
        first = Slice(shape, zero, two)
        target = Concat<axis = 0>(first, rest)
        y = Reshape(x, target)
    }""")
    module = rnnc.load(model)
    assert sorted(op_names(module)) == ["prim.dim", "prim.dim", "prim.reshape"]
    for x in (normal(2, 3, 6), normal(1, 1, 6)):
        assert_same(run_module(module, [x]), run_in_onnxruntime(model, {"x": x}))


def sized_by(nodes, bits, number):
    """A model that computes the length of its output from `size` and the constant `k`."""
    return parse(f"""g (float[n] x) => (float[] y)
        <int{bits}[1] k = {{{number}}}, int{bits}[1] seven = {{7}}> {{
        shape = Shape(x)
        size = CastLike(shape, k)
        {nodes}
        wide = Cast<to = 7>(length)
        y = ConstantOfShape(wide)
    }}""")


@engines
@pytest.mark.parametrize(("bits", "number"), [(32, 1103515245), (64, 6364136223846793005)])
def test_arithmetic_on_a_size_wraps(bits, number, engine):
    model = sized_by("scaled = Mul(size, k) length = Mod(scaled, seven)", bits, number)
    assert_as_onnxruntime(engine, model, *({"x": normal(n)} for n in range(1, 6)))


@engines
def test_int32_arithmetic_that_was_followed_is_refused_where_it_would_wrap(engine):
    model = parse("""g (float[n, 0] x) => (bool[1] y) <int32[1] k = {100}, int32[1] zero = {0}> {
        shape = Shape<end = 1>(x)
        size = Cast<to = 6>(shape)
        scaled = Mul(size, k)
        y = Less(scaled, zero)
    }""")
    run = engine(model)
    assert run({"x": np.empty((2**24, 0), np.float32)})[0].tolist() == [False]
    with pytest.raises(rnnc.RunError, match="3355443200 overflows int32"):
        run({"x": np.empty((2**25, 0), np.float32)})


@engines
def test_a_size_may_be_held_against_the_greatest_integer(engine):
    nodes = "end = Min(size, k) part = Slice(x, seven, end) length = Shape(part)"
    assert_as_onnxruntime(engine, sized_by(nodes, 64, FAR), {"x": normal(9)})


@pytest.mark.parametrize(("bits", "number"), [(32, 100), (64, 2**32)])
def test_arithmetic_on_a_size_that_cannot_wrap_is_followed(bits, number):
    model = sized_by("scaled = Mul(size, k) length = Add(scaled, seven)", bits, number)
    assert "prim.item" not in op_names(rnnc.load(model))


@engines
@pytest.mark.parametrize("constant", [[], [1]])
def test_powers_of_integers_are_exact(constant, engine):
    model, feeds = one_node("Pow", [ints(3, -7, -1, 2), ints(39, 21, -3, -1)], constant=constant)
    assert engine(model)(feeds)[0].tolist() == [3**39, -(7**21), -1, 0]


def test_a_power_of_constant_integers_is_folded():
    model, _ = one_node("Pow", [ints(2), ints(3)], constant=[0, 1])
    assert op_names(rnnc.load(model)) == ["prim.constant"]


def test_regular_constant_indices_need_no_gather_or_scatter():
    windows, _ = one_node("Gather", [X, ints([0, 2], [1, 3])], constant=[1], axis=2)
    box, _ = one_node("ScatterND", [X, BOX, normal(2, 2, 5)], constant=[1])
    assert op_names(rnnc.load(windows)) == ["prim.window"]
    assert set(op_names(rnnc.load(box))) == {"prim.slice", "prim.concat"}


def test_a_constant_beside_a_tensor_that_is_empty_at_every_size():
    model = parse("g (float[n, 0] x) => (float[] y) { y = Mul(x, half) }", half=np.float32(0.5))
    assert rnnc.interpret(model, {"x": normal(3, 0)})[0].shape == (3, 0)
