"""Whole files and graphs: external data, and what is damaged, unsupported or past a limit."""

import random

import numpy as np
import onnx
import pytest

import rnnc
from rnnc.dialects.module.entry import Signature
from rnnc.dialects.module.verification import verify_module
from rnnc.frontends.onnx.files import external_files
from tests.frontends.onnx.graphs import assert_same, op_names
from tests.frontends.onnx.nested_models import FUNCTIONS, branching, looping
from tests.helpers.arrays import normal
from tests.helpers.small_models import parse

X = normal(3)


def weighted():
    model = parse("g (float[3] x, float[3] w) => (float[9] y) { y = Mul(x, w) }")
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.float32([1, 2, 3]), "w"))
    return model


def external(folder, location, **fields):
    model = weighted()
    (tensor,) = model.graph.initializer
    tensor.ClearField("raw_data")
    tensor.data_location = onnx.TensorProto.EXTERNAL
    for key, value in {"location": location, **fields}.items():
        tensor.external_data.add(key=key, value=str(value))
    path = folder / "model" / "m.onnx"
    path.parent.mkdir()
    path.write_bytes(model.SerializeToString())
    for file in (path.with_name("w.bin"), folder / "other.bin"):
        file.write_bytes(np.float32([9, 1, 2, 3, 9]).tobytes())
    path.with_name("link.bin").symlink_to(folder / "other.bin")
    return path


def test_initialized_inputs_are_constants_and_declared_outputs_are_hints():
    signature = Signature.of(rnnc.load(weighted()))
    assert [(port.name, port.shape) for port in (*signature.inputs, *signature.outputs)] == [
        ("x", (3,)),
        ("y", (3,)),
    ]


@pytest.mark.parametrize("length", [{"length": 12}, {"length": 0}, {}])
def test_external_data(tmp_path, length):
    path = external(tmp_path, "w.bin", offset=4, **length)
    assert external_files(path) == [path.with_name("w.bin").resolve()]
    assert_same(rnnc.interpret(path, {"x": X}), [X * np.float32([1, 2, 3])])


def test_external_data_in_every_place_that_holds_a_tensor(tmp_path):
    model = parse("""g (float[3] x, bool c) => (float[3] y) {
        y = If(c) <then_branch = a () => (float[3] p) { p = local.F(x) },
                   else_branch = b () => (float[3] q) <float[3] w = {0, 0, 0}> { q = Sub(x, w) }>
    }
    <domain: "local", opset_import: ["" : 20]> F <v: tensor = float[3] {0, 0, 0}> (a) => (c) {
        v = Constant<value: tensor = @v>()
        w = Constant<value = float[3] {0, 0, 0}>()
        b = Mul(a, v)
        c = Add(b, w)
    }""")
    (function,), values = model.functions, normal(3, 3)
    tensors = [function.attribute_proto[0].t, function.node[1].attribute[0].t]
    for row, tensor in enumerate([*tensors, model.graph.node[0].attribute[1].g.initializer[0]]):
        tensor.ClearField("float_data")
        tensor.data_location = onnx.TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="w.bin")
        tensor.external_data.add(key="offset", value=str(12 * row))
    (tmp_path / "w.bin").write_bytes(values.tobytes())
    (path := tmp_path / "m.onnx").write_bytes(model.SerializeToString())
    assert_same(rnnc.interpret(path, {"x": X, "c": True}), [X * values[0] + values[1]])
    assert_same(rnnc.interpret(path, {"x": X, "c": False}), [X - values[2]])


@pytest.mark.parametrize(
    ("location", "fields", "words"),
    [
        ("../other.bin", {}, "outside the model's folder"),
        ("link.bin", {}, "outside the model's folder"),
        ("absent.bin", {}, "'absent.bin', is missing"),
        ("w.bin", {"offset": 12, "length": 12}, "has 20 bytes"),
        ("w.bin", {"offset": 12}, "has 20 bytes, not 12 from offset 12"),
        ("w.bin", {"length": "many"}, "no number"),
        ("w.bin", {"length": 8}, "data of tensor 'w' does not fit"),
    ],
)
def test_bad_external_data(tmp_path, location, fields, words):
    with pytest.raises(rnnc.CompileError, match=words):
        rnnc.load(external(tmp_path, location, **fields))


def test_external_data_needs_a_path(tmp_path):
    with pytest.raises(rnnc.CompileError, match="not loaded"):
        rnnc.load(onnx.load(external(tmp_path, "w.bin"), load_external_data=False))


def test_sparse_initializer():
    model = parse("g (float[3] x) => (float[3] y) { y = Add(x, w) }")
    values = onnx.numpy_helper.from_array(np.float32([5]), "w")
    indices = onnx.numpy_helper.from_array(np.int64([1]))
    model.graph.sparse_initializer.append(onnx.helper.make_sparse_tensor(values, indices, [3]))
    assert_same(rnnc.interpret(model, {"x": X}), [X + np.float32([0, 5, 0])])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS"),
        (b"\x89PNG\r\n\x1a\n" + bytes(40), "another kind"),
    ],
)
def test_foreign_file(tmp_path, content, words):
    (tmp_path / "m.onnx").write_bytes(content)
    with pytest.raises(rnnc.CompileError, match=rf"m\.onnx.*{words}"):
        rnnc.load(tmp_path / "m.onnx")


def test_file_cut_anywhere(tmp_path):
    model = weighted()
    del model.opset_import[1:]
    content = model.SerializeToString()
    for length in range(1, len(content)):
        (tmp_path / "m.onnx").write_bytes(content[:length])
        with pytest.raises(rnnc.CompileError, match=r"m\.onnx.*truncated"):
            rnnc.load(tmp_path / "m.onnx")


@pytest.mark.parametrize(
    "model",
    [
        weighted(),
        parse(FUNCTIONS),
        looping("n, c", again="Less(i, three)"),
        branching("Neg(x)", "Transpose(x)"),
    ],
)
def test_flipped_bit_gives_valid_ir_or_a_refusal(tmp_path, model):
    content, rng, refused = model.SerializeToString(), random.Random(0), 0
    for _ in range(150):
        damaged = bytearray(content)
        damaged[rng.randrange(len(content))] ^= 1 << rng.randrange(8)
        (tmp_path / "m.onnx").write_bytes(damaged)
        try:
            module = rnnc.load(tmp_path / "m.onnx")
        except rnnc.CompileError:
            refused += 1
        else:
            verify_module(module)
    assert refused > 50


def test_nodes_in_any_order():
    model = parse("g (float[3] x) => (float[3] y) { y = Sub(a, b) a = Abs(b) b = Neg(x) }")
    assert_same(rnnc.interpret(model, {"x": X}), [abs(X) + X])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("g (float[3] x) => (float[3] y) { y = Add(x, a) a = Neg(y) }", "cycle"),
        ("g (float[3] x) => (float[3] y) { y = Abs(x) y = Neg(x) }", "defines 'y' twice"),
        ("g (float[3] x) => (float[3] y) { y = Add(x, z) }", "nothing defines the tensor 'z'"),
        ("g (float[3] x) => (float[3] y) { z = Abs(x) }", "nothing defines the output 'y'"),
        ("g (string[3] x) => (string[3] y) { y = Identity(x) }", "input 'x'.*string"),
        ("g (seq(float[3]) x) => (float[3] y) { y = Identity(x) }", "'x' must be a tensor"),
    ],
)
def test_bad_graph(text, words):
    with pytest.raises(rnnc.CompileError, match=words):
        rnnc.load(parse(text))


def test_one_error_lists_all_unsupported_ops():
    model = branching("Det(x)", "local.Frobnicate(x)", "Unique(c)")
    with pytest.raises(rnnc.CompileError, match=r"ops: Det, Unique, local\.Frobnicate$"):
        rnnc.load(model)


def calling(bodies):
    header = '<domain: "local", opset_import: ["" : 20, "local" : 1]>'
    functions = [f"{header} F{i} (a) => (c) {{ {body} }}" for i, body in enumerate(bodies)]
    return parse("g (float[3] x) => (float[3] y) { y = local.F0(x) }" + "\n".join(functions))


def test_recursive_function():
    with pytest.raises(rnnc.CompileError, match="calls itself"):
        rnnc.load(calling(["c = local.F1(a)", "c = local.F0(a)"]))


def test_functions_that_expand_past_the_limit():
    doubling = [f"b = local.F{i}(a) c = local.F{i}(b)" for i in range(1, 40)]
    with pytest.raises(rnnc.CompileError, match="more than 1,000,000 nodes"):
        rnnc.load(calling([*doubling, "c = Neg(a)"]))


def test_long_chain_in_reverse_order():
    nodes = "\n".join(f"x{i + 1} = Neg(x{i})" for i in reversed(range(5001)))
    module = rnnc.load(parse(f"g (float[n] x0) => (float[n] x5001) {{ {nodes} }}"))
    assert op_names(module) == ["prim.neg"] * 5001


def test_sizes_stay_short_along_a_chain():
    def length(count):
        nodes = "\n".join(f"x{i + 1} = Slice(x{i}, start, end)" for i in range(count))
        header = f"g (float[n] x0, int64[1] start, int64[1] end) => (float[] x{count})"
        return len(str(rnnc.load(parse(f"{header} {{ {nodes} }}"))))

    assert length(6) < 3 * length(3)
