from pathlib import Path

import numpy as np
import onnx
import pytest

import rnnc
from benchmarks.layers import Layer
from rnnc.rewrites.claims import Kernel, register_kernel, unregister_kernel
from tests.helpers.arrays import ramp
from tests.helpers.commands import command, printed
from tests.helpers.models import input_shapes, model_path
from tests.helpers.small_models import parse, scaled_tanh

pytestmark = pytest.mark.usefixtures("_in_empty_folder")

X = ramp(2, 3)
SOFTMAX = "g (float[2, 3] x) => (float[2, 3] y) { [attention] y = Softmax(x) }"
PRIMITIVES_OF_SOFTMAX = "reduce sub exp div mul"


def listing(names):
    Path("list.txt").write_text("\n".join(names.split()))
    return "list.txt"


def names_in(text):
    return [line for line in text.splitlines() if not line.startswith("#")]


def test_a_list_is_not_passed_by_a_model_in_the_cache():
    rnnc.compile(scaled_tanh())
    model = rnnc.compile(scaled_tanh(), allow_list=listing("mul tanh"))
    np.testing.assert_allclose(model(X)[0], np.tanh(2 * X), atol=1e-6)
    with pytest.raises(rnnc.CompileError, match=r"tanh, for node 'squash': add the line `tanh`$"):
        rnnc.compile(scaled_tanh(), allow_list=listing("mul"))


def test_the_names_of_the_first_release():
    onnx.save(scaled_tanh(), "m.onnx")
    assert names_in(printed("kernels", "m.onnx")) == ["mul", "tanh"]
    assert command("compile", "m.onnx", "--emit", "prim", "--kernels", listing("mul")).status == 1
    with pytest.raises(rnnc.CompileError, match="add the line `tanh`"):
        rnnc.compile("m.onnx", kernels="list.txt")
    with pytest.raises(rnnc.CompileError, match="not both"):
        rnnc.compile("m.onnx", kernels="list.txt", allow_list="list.txt")


def test_a_composite_that_is_off_is_not_claimed_but_decomposed():
    kernel = register_kernel(Kernel("copy", "softmax", lambda call, b: b.tensor(call.operands[0])))
    try:
        (claimed,) = rnnc.compile(parse(SOFTMAX), allow_list=listing("softmax"))(X)
        (decomposed,) = rnnc.compile(parse(SOFTMAX), allow_list=listing(PRIMITIVES_OF_SOFTMAX))(X)
        onnx.save(parse(SOFTMAX), "m.onnx")
        assert names_in(printed("allow-list", "m.onnx")) == ["softmax"]
    finally:
        unregister_kernel(kernel)
    np.testing.assert_array_equal(claimed, X)
    np.testing.assert_allclose(decomposed, np.exp(X) / np.exp(X).sum(1, keepdims=True), atol=1e-6)


def test_a_composite_does_not_lend_its_primitives_to_other_ops():
    model = parse("g (float[2, 3] x) => (float[2, 3] y) { s = Softmax(x) [own] y = Exp(s) }")
    with pytest.raises(rnnc.CompileError, match=r"needs:\n  exp, for node 'own': [^\n]*$"):
        rnnc.compile(model, allow_list=listing("softmax"))


def test_a_layer_is_one_name_with_all_that_its_importer_adds():
    onnx.save(Layer("LSTM", 3, 1, 2, 2, directions=2).onnx_model(), "m.onnx")
    assert names_in(printed("allow-list", "m.onnx")) == ["lstm"]


def test_operators_that_we_lack_are_noted():
    with pytest.warns(UserWarning, match="ROPE"):
        rnnc.compile(scaled_tanh(), allow_list=listing("mul tanh REGISTER_KERNEL(ROPE,RoPE)"))


def test_ir_on_buffers_cannot_be_held_to_a_list():
    module = rnnc.load(scaled_tanh())
    rnnc.Pipeline.default(until="loops").run(module)
    with pytest.raises(rnnc.CompileError, match="needs tensor-level IR"):
        rnnc.compile(module, allow_list=listing(""))


def test_the_full_list_has_every_composite_and_is_read_back():
    everything = printed("allow-list")
    assert {"lstm", "gru", "rnn", "pad", "shape", "conv", "contract"} < set(names_in(everything))
    Path("all.txt").write_text(everything)
    (y,) = rnnc.compile(parse(SOFTMAX), allow_list="all.txt")(X)
    np.testing.assert_allclose(y, np.exp(X) / np.exp(X).sum(1, keepdims=True), atol=1e-6)


def test_the_smallest_list_serves_several_models_and_has_no_spare_line():
    relu = "g (float[3] v) => (float[3] y) { r = Relu(v) n = Neg(v) y = Max(r, n) }"
    for path, model in (("a.onnx", scaled_tanh()), ("b.onnx", parse(relu))):
        onnx.save(model, path)
    names = names_in(printed("allow-list", "a.onnx", "b.onnx", "--shape", "x=2x3"))
    assert names == ["max", "mul", "neg", "tanh"]
    assert command("allow-list", "b.onnx", "--shape", "x=2x3").status == 1

    def statuses(names):
        flags = ["--emit", "prim", "--allow-list", listing(" ".join(names))]
        return {command("compile", path, *flags).status for path in ("a.onnx", "b.onnx")}

    assert statuses(names) == {0}
    assert all(1 in statuses(set(names) - {name}) for name in names)


@pytest.mark.full
@pytest.mark.parametrize("name", ["silero_stream", "dtln_2", "thai2rom_enc"])
def test_a_published_model_is_built_from_its_smallest_list_as_from_none(name):
    shapes = [f"--shape={k}={'x'.join(map(str, v))}" for k, v in input_shapes(name).items()]
    model = [str(model_path(name)), *shapes]
    printed("allow-list", *model, "-o", "list.txt")
    build = ["compile", *model, "--emit", "prim", "--elide-constants"]
    assert printed(*build, "--allow-list", "list.txt") == printed(*build)
