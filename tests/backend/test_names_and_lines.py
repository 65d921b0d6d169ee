"""LLVM's names and the debug lines of an object file lead back to the ops of a whole model."""

import re

import pytest

import rnnc
from rnnc.backend.machine import llvm_ir
from rnnc.backend.object_file import object_file
from rnnc.frontends.mlir import format_mlir
from tests.backend.c_programs import built, output_of
from tests.helpers.models import input_shapes, model_path
from tests.helpers.small_models import classifier


def test_llvm_values_are_named_after_their_source_or_role():
    module = rnnc.load(classifier())
    rnnc.Pipeline.default().run(module)
    names = re.findall(r"%(\S+) = ", llvm_ir(module))
    meaningful = re.compile(r"(lstm|dense|softmax|tanh|sigmoid|exp|in\d+|out\d+)[._]")
    assert sum(bool(meaningful.match(name)) for name in names) >= 0.95 * len(names)


@pytest.mark.full
def test_debug_lines_lead_to_the_mlir_file(tmp_path):
    text = format_mlir(rnnc.load(classifier()))
    source = tmp_path / "modèle 1.mlir"
    source.write_text(text)
    plain, debug = built(source), built(source, debug=True)
    code = set()
    for compiled in (plain, debug):
        (tmp_path / "net.o").write_bytes(compiled.image)
        code.add(output_of("readelf", "--hex-dump=.text", tmp_path / "net.o"))
    assert len(code) == 1
    places = output_of(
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
    symbols = output_of("nm", "--print-size", tmp_path / "net.o")
    kernels = re.findall(r"(\w+) (\w+) t (net\.\S+)", symbols)
    assert any("kernel.copy" in kernel for _, _, kernel in kernels)
    for start, size, kernel in kernels:
        addresses = range(int(start, 16), int(start, 16) + int(size, 16), 4)
        places = output_of("addr2line", "-e", tmp_path / "net.o", *map(hex, addresses))
        assert re.search(r"model\.mlir:[1-9]", places), kernel
