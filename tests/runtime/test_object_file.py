"""Object files, linked into C programs and run, against the interpreter."""

import ctypes
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper

import rnnc
from rnnc.frontends.mlir import format_mlir
from rnnc.lowering.llvm.machine import llvm_ir
from rnnc.runtime.object_file import object_file
from rnnc.support.errors import CompileError
from tests.models import input_shapes, model_path

C_FLAGS = ["-O1", "-std=c11", "-Wall", "-Wextra", "-Werror"]
BARE_METAL = Path(__file__).parent / "cortex_m4"


def onnx_model(nodes, inputs, output, constants=None):
    graph = helper.make_graph(
        nodes,
        "model",
        [helper.make_tensor_value_info(*input) for input in inputs],
        [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
        [numpy_helper.from_array(value, name) for name, value in (constants or {}).items()],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)])


def classifier(steps=28, seed=0):
    """An LSTM of 20 units, then a softmax over 10 classes after each step."""
    rng = np.random.default_rng(seed)
    shapes = {"W": (1, 80, 28), "R": (1, 80, 20), "B": (1, 160), "dense": (20, 10)}
    constants = {k: rng.normal(0, 0.3, shape).astype(np.float32) for k, shape in shapes.items()}
    nodes = [
        helper.make_node("LSTM", ["x", "W", "R", "B"], ["h"], "lstm", hidden_size=20),
        helper.make_node("MatMul", ["h", "dense"], ["logits"], "dense"),
        helper.make_node("Softmax", ["logits"], ["y"], "softmax"),
    ]
    return onnx_model(nodes, [("x", TensorProto.FLOAT, (steps, 1, 28))], "y", constants)


def sequence(steps=28):
    return np.random.default_rng(1).normal(size=(steps, 1, 28)).astype(np.float32)


def built(source, name="net", cpu=None, shapes=None, debug=False):
    module = rnnc.load(source, shapes)
    rnnc.Pipeline.default().for_target(cpu).run(module)
    return object_file(module, name, debug)


def command(*words, folder=None, input=None):
    done = subprocess.run(
        list(map(str, words)), cwd=folder, input=input, capture_output=True, timeout=120
    )
    assert done.returncode == 0, done.stderr.decode()
    return (done.stdout or done.stderr).decode()


def linked(folder, objects, source, compiler=("cc",)):
    for name, compiled in objects.items():
        (folder / f"{name}.o").write_bytes(compiled.image)
        (folder / f"{name}.h").write_text(compiled.header)
    (folder / "main.c").write_text(source)
    files = ["main.c", *(f"{name}.o" for name in objects)]
    command(compiler[0], *C_FLAGS, *files, *compiler[1:], "-o", "main", folder=folder)
    return folder / "main"


def program(names, x, body):
    """C that has `x`, and a `print` of floats as hexadecimal bytes."""
    includes = "".join(f'#include "{name}.h"\n' for name in names)
    return f"""{includes}
int putchar(int);
static const float x[] = {{{", ".join(float(value).hex() for value in x.flat)}}};
static void print(const void *floats, int count) {{
  const unsigned char *bytes = floats;
  for (int i = 0; i < 8 * count; i++)
    putchar("0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15]);
}}
int main(void) {{ {body} return 0; }}
"""


def static_call(name):
    return f"""{{
  static _Alignas(64) char workspace[{name.upper()}_WORKSPACE_BYTES];
  static float y[{name.upper()}_OUT_Y_ELEMENTS];
  if ({name}_run(x, y, workspace)) return 1;
  print(y, {name.upper()}_OUT_Y_ELEMENTS);
}}"""


def assert_prints(text, *models, x):
    expected = np.concatenate([rnnc.interpret(model, {"x": x})[0].ravel() for model in models])
    np.testing.assert_allclose(np.frombuffer(bytes.fromhex(text), np.float32), expected, atol=2e-6)


@pytest.fixture(scope="module")
def net():
    return built(classifier())


def test_two_models_link_into_one_program(net, tmp_path):
    objects = {"net": net, "other": built(classifier(seed=2), "other")}
    source = program(objects, sequence(), "".join(map(static_call, objects)))
    printed = command(linked(tmp_path, objects, source))
    assert_prints(printed, classifier(), classifier(seed=2), x=sequence())


def test_a_static_model_has_one_symbol_no_writable_data_and_no_library(net, tmp_path):
    (tmp_path / "net.o").write_bytes(net.image)
    symbols = [line.split()[-2:] for line in command("nm", tmp_path / "net.o").splitlines()]
    assert [name for kind, name in symbols if kind not in "trU"] == ["net_run"]
    assert {name for kind, name in symbols if kind == "U"} <= {"memcpy", "memmove", "memset"}
    assert 4 * (80 * 48 + 200) <= net.weight_bytes < len(net.image) - net.code_bytes


def test_another_process_writes_the_same_bytes(net, tmp_path):
    """It has other hashes of strings, and so another order in any set."""
    onnx.save(classifier(), tmp_path / "model.onnx")
    arguments = ["compile", "model.onnx", "--emit", "obj", "-o", "net.o"]
    printed = command(Path(sys.executable).with_name("rnnc"), *arguments, folder=tmp_path)
    assert (tmp_path / "net.o").read_bytes() == net.image
    assert (tmp_path / "net.h").read_text() == net.header
    assert re.findall(r"\d+", printed)[0] == str(net.code_bytes)


def test_shared_library(net, tmp_path):
    (tmp_path / "net.so").write_bytes(net.shared_library())
    x, y = sequence(), np.empty(280, np.float32)
    memory = np.empty(net.workspace_bytes + 64, np.uint8)
    arrays = x, y, memory[-memory.ctypes.data % 64 :]
    assert ctypes.CDLL(str(tmp_path / "net.so")).net_run(*(array.ctypes for array in arrays)) == 0
    assert_prints(y.tobytes().hex(), classifier(), x=x)


def test_a_missing_linker_is_an_error(net, monkeypatch, tmp_path):
    monkeypatch.setenv("CC", str(tmp_path / "absent"))
    with pytest.raises(CompileError, match="needs a C compiler"):
        net.shared_library()


def test_dynamic_sizes_and_a_growing_workspace(tmp_path):
    body = """
  static _Alignas(64) char memory[1 << 20];
  net_workspace *workspace = (net_workspace *)memory;
  int status, attempts = 0;
  workspace->capacity = NET_WORKSPACE_BYTES;
  workspace->in_x_size0 = 50;
  while ((status = net_run(x, workspace)) == NET_WORKSPACE_TOO_SMALL && attempts++ < 100)
    workspace->capacity = workspace->details[0];
  if (status != NET_SUCCESS || attempts == 0) return 1;
  print(memory + workspace->out_y_offset, workspace->out_y_size0 * 10);
"""
    model, x = classifier("T"), sequence(50)
    printed = command(linked(tmp_path, {"net": built(model)}, program(["net"], x, body)))
    assert_prints(printed, model, x=x)


def test_names_stay_text_and_a_status_has_a_message(tmp_path):
    hostile = 'é */ "\n#error ??/'
    nodes = [helper.make_node("Gather", ["int", hostile], ["INT"], hostile)]
    inputs = [("int", TensorProto.FLOAT, (3,)), (hostile, TensorProto.INT64, (1,))]
    source = r"""
#include <stdio.h>
#include "net.h"
int main(void) {
  static _Alignas(64) char workspace[NET_WORKSPACE_BYTES];
  float x[NET_IN_INT_ELEMENTS] = {0}, y;
  int64_t index = 77;
  const char *message = net_message(net_run(x, &index, &y, workspace));
  printf("%d %s", (int)((net_workspace *)workspace)->details[0], message);
}
"""
    printed = command(linked(tmp_path, {"net": built(onnx_model(nodes, inputs, "INT"))}, source))
    assert printed.startswith(f"77 node {hostile!r}: ")
    assert "{0}" in printed


@pytest.mark.parametrize("name", ["", "2fast", "a b", "net();"])
def test_the_name_is_an_identifier(name):
    with pytest.raises(CompileError, match="must be a letter"):
        object_file(None, name)


def test_llvm_values_are_named_after_their_source_or_role():
    module = rnnc.load(classifier())
    rnnc.Pipeline.default().run(module)
    names = re.findall(r"%(\S+) = ", llvm_ir(module))
    meaningful = re.compile(r"(lstm|dense|softmax|tanh|sigmoid|exp|in\d+|out\d+)[._]")
    assert sum(bool(meaningful.match(name)) for name in names) >= 0.95 * len(names)


def test_debug_lines_lead_to_the_mlir_file(tmp_path):
    text = format_mlir(rnnc.load(classifier()))
    source = tmp_path / "modèle 1.mlir"
    source.write_text(text)
    plain, debug = built(source), built(source, debug=True)
    code = set()
    for compiled in (plain, debug):
        (tmp_path / "net.o").write_bytes(compiled.image)
        code.add(command("readelf", "--hex-dump=.text", tmp_path / "net.o"))
    assert len(code) == 1
    places = command(
        "addr2line", "-e", tmp_path / "net.o", *map(hex, range(0, debug.code_bytes, 16))
    )
    lines = {int(line) for line in re.findall(re.escape(str(source)) + r":([1-9]\d*)", places)}
    assert any("rnn.lstm" in text.splitlines()[line - 1] for line in lines)


@pytest.mark.full
@pytest.mark.parametrize("name", ["dtln_1", "silero_stream", "thai2rom_enc"])
def test_published_models_have_names_and_lines_in_every_kernel(name, tmp_path):
    source = tmp_path / "model.mlir"
    module = rnnc.load(model_path(name), input_shapes(name))
    source.write_text(format_mlir(module, source_names=True))
    module = rnnc.load(source)
    rnnc.Pipeline.default().run(module)
    text = llvm_ir(module, debug=True)

    # A name that is only an instruction's says nothing.
    names = re.findall(r"^ +%(\S+) = ", text, re.MULTILINE)
    vague = re.compile(r"(main\.|kernel\.).*|(add|sub|mul|select|compare|load|address)?[._\d]*")
    assert sum(not vague.fullmatch(name) for name in names) >= 0.95 * len(names)

    (tmp_path / "net.o").write_bytes(object_file(module, debug=True).image)
    symbols = command("nm", "--print-size", tmp_path / "net.o")
    kernels = re.findall(r"(\w+) (\w+) t (net\.\S+)", symbols)
    assert any("kernel.copy" in kernel for _, _, kernel in kernels)
    for start, size, kernel in kernels:
        addresses = range(int(start, 16), int(start, 16) + int(size, 16), 4)
        places = command("addr2line", "-e", tmp_path / "net.o", *map(hex, addresses))
        assert re.search(r"model\.mlir:[1-9]", places), kernel


@pytest.mark.full
def test_aarch64_under_qemu(tmp_path):
    objects = {"net": built(classifier(), cpu="cortex-a72")}
    source = program(objects, sequence(), static_call("net"))
    binary = linked(tmp_path, objects, source, ["aarch64-linux-gnu-gcc", "-static"])
    assert_prints(command("qemu-aarch64", binary), classifier(), x=sequence())


@pytest.mark.full
def test_bare_cortex_m4_under_qemu(tmp_path):
    objects = {"net": built(classifier(), cpu="cortex-m4")}
    assert objects["net"].code_bytes <= 8 * 1024
    compiler = ["arm-none-eabi-gcc", "-mcpu=cortex-m4", "-mfloat-abi=hard", "-ffreestanding"]
    compiler += ["-nostdlib", BARE_METAL / "start.c", "-T", BARE_METAL / "memory.ld", "-lgcc"]
    binary = linked(tmp_path, objects, program(objects, sequence(), static_call("net")), compiler)
    emulator = ["qemu-system-arm", "-M", "mps2-an386", "-nodefaults", "-display", "none"]
    emulator += ["-chardev", "stdio,id=out", "-semihosting-config", "enable=on,chardev=out"]
    assert_prints(command(*emulator, "-kernel", binary, input=b""), classifier(), x=sequence())


@pytest.mark.full
def test_the_code_of_a_published_model_is_small():
    compiled = built(model_path("dtln_1"), cpu="x86-64-v3", shapes=input_shapes("dtln_1"))
    assert compiled.code_bytes <= 32 * 1024


@pytest.mark.full
def test_the_streaming_example(tmp_path):
    path = model_path("silero_stream")
    source = (Path(__file__).parents[2] / "examples" / "vad.c").read_text()
    binary = linked(
        tmp_path, {"vad": built(path, "vad", shapes=input_shapes("silero_stream"))}, source
    )
    time = np.arange(512 * 12) / 16000
    samples = (8000 * np.sin(2 * np.pi * 180 * time * (1 + time)) ** 5).astype(np.int16)
    found = [
        float(line.split()[-1]) for line in command(binary, input=samples.tobytes()).splitlines()
    ]

    session = onnxruntime.InferenceSession(str(path))
    padded, state = np.pad(samples / np.float32(32768), (64, 0)), np.zeros((2, 1, 128), np.float32)
    expected = []
    for start in range(0, len(samples), 512):
        feeds = {"input": padded[None, start : start + 576], "state": state, "sr": np.array(16000)}
        probability, state = session.run(None, feeds)
        expected.append(probability.item())
    np.testing.assert_allclose(found, expected, atol=2e-4)
