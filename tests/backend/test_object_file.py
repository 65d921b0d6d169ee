"""Object files, linked into C programs and run, against the interpreter."""

import ctypes
import re
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest

from rnnc.backend.object_file import object_file
from rnnc.support.errors import CompileError
from tests.backend.c_programs import (
    assert_prints,
    built,
    linked,
    output_of,
    program,
    static_call,
)
from tests.helpers.arrays import normal
from tests.helpers.models import input_shapes, model_path
from tests.helpers.small_models import classifier, parse, quoted

X = normal(28, 1, 28)


@pytest.fixture(scope="module")
def net():
    return built(classifier())


def test_two_models_link_into_one_program(net, tmp_path):
    objects = {"net": net, "other": built(classifier(seed=2), "other")}
    source = program(objects, X, "".join(map(static_call, objects)))
    printed = output_of(linked(tmp_path, objects, source))
    assert_prints(printed, classifier(), classifier(seed=2), x=X)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the symbols as ELF names them")
def test_a_static_model_has_one_symbol_no_writable_data_and_no_library(net, tmp_path):
    (tmp_path / "net.o").write_bytes(net.image)
    symbols = [line.split()[-2:] for line in output_of("nm", tmp_path / "net.o").splitlines()]
    assert [name for kind, name in symbols if kind not in "trU"] == ["net_run"]
    assert {name for kind, name in symbols if kind == "U"} <= {"memcpy", "memmove", "memset"}
    assert 4 * (80 * 48 + 200) <= net.weight_bytes < len(net.image) - net.code_bytes


@pytest.mark.full
def test_another_process_writes_the_same_bytes(net, tmp_path):
    """It has other hashes of strings, and so another order in any set."""
    onnx.save(classifier(), tmp_path / "model.onnx")
    arguments = ["compile", "model.onnx", "--emit", "obj", "-o", "net.o"]
    printed = output_of(Path(sys.executable).with_name("rnnc"), *arguments, folder=tmp_path)
    assert (tmp_path / "net.o").read_bytes() == net.image
    assert (tmp_path / "net.h").read_text() == net.header
    assert re.findall(r"\d+", printed)[0] == str(net.code_bytes)


def test_shared_library(net, tmp_path):
    (tmp_path / "net.so").write_bytes(net.shared_library("net.so"))
    y = np.empty(280, np.float32)
    memory = np.empty(net.workspace_bytes + 64, np.uint8)
    arrays = X, y, memory[-memory.ctypes.data % 64 :]
    assert ctypes.CDLL(str(tmp_path / "net.so")).net_run(*(array.ctypes for array in arrays)) == 0
    assert_prints(y.tobytes().hex(), classifier(), x=X)


def test_a_missing_linker_is_an_error(net, monkeypatch, tmp_path):
    monkeypatch.setenv("CC", str(tmp_path / "absent"))
    with pytest.raises(CompileError, match="needs a C compiler"):
        net.shared_library("net.so")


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
    model, x = classifier("T"), normal(50, 1, 28)
    printed = output_of(linked(tmp_path, {"net": built(model)}, program(["net"], x, body)))
    assert_prints(printed, model, x=x)


def test_names_stay_text_and_a_status_has_a_message(tmp_path):
    hostile = 'é */ "\n#error ??/'
    name = quoted(hostile)
    ports = f'(float[3] "int", int64[1] {name}) => (float[] INT)'
    model = parse(f'g {ports} {{ [{name}] INT = Gather("int", {name}) }}')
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
    printed = output_of(linked(tmp_path, {"net": built(model)}, source))
    assert printed.startswith(f"77 node {hostile!r}: ")
    assert "{0}" in printed


@pytest.mark.parametrize("name", ["", "2fast", "a b", "net();"])
def test_the_name_is_an_identifier(name):
    with pytest.raises(CompileError, match="must be a letter"):
        object_file(None, name)


@pytest.mark.full
def test_the_code_for_a_microcontroller_is_small():
    assert built(classifier(), cpu="cortex-m4").code_bytes <= 8 * 1024


@pytest.mark.full
def test_the_code_of_a_published_model_is_small():
    compiled = built(model_path("dtln_1"), cpu="x86-64-v3", shapes=input_shapes("dtln_1"))
    assert compiled.code_bytes <= 32 * 1024


@pytest.mark.full
def test_the_streaming_example(tmp_path):
    path = model_path("silero_stream")
    source = (Path(__file__).parents[2] / "examples" / "vad.c").read_text()
    vad = built(path, "vad", shapes=input_shapes("silero_stream"), state={"stateN": "state"})
    binary = linked(tmp_path, {"vad": vad}, source)
    time = np.arange(512 * 12) / 16000
    samples = (8000 * np.sin(2 * np.pi * 180 * time * (1 + time)) ** 5).astype(np.int16)
    found = [
        float(line.split()[-1]) for line in output_of(binary, input=samples.tobytes()).splitlines()
    ]

    session = onnxruntime.InferenceSession(str(path))
    padded, state = np.pad(samples / np.float32(32768), (64, 0)), np.zeros((2, 1, 128), np.float32)
    expected = []
    for start in range(0, len(samples), 512):
        feeds = {"input": padded[None, start : start + 576], "state": state, "sr": np.array(16000)}
        probability, state = session.run(None, feeds)
        expected.append(probability.item())
    np.testing.assert_allclose(found, expected, atol=2e-4)
