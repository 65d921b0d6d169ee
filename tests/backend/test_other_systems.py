"""Objects and libraries for systems that are not the host's."""

from pathlib import Path

import onnx
import pytest
from llvmlite import binding

from tests.backend.c_programs import built, output_of
from tests.helpers.arrays import normal
from tests.helpers.commands import command, printed
from tests.helpers.small_models import parse, scaled_tanh

pytestmark = pytest.mark.usefixtures("_in_empty_folder")

MINGW = "x86_64-w64-mingw32"


@pytest.mark.parametrize(
    ("triple", "magic", "symbol"),
    [
        (MINGW, "6486", b"net_run"),
        ("aarch64-pc-windows-msvc", "64aa", b"net_run"),
        ("x86_64-apple-darwin", "cffaedfe07000001", b"_net_run"),
        ("arm64-apple-macos14", "cffaedfe0c000001", b"_net_run"),
    ],
)
def test_coff_and_mach_o_hold_the_function_and_the_weights(triple, magic, symbol):
    w = normal(256)
    model = parse("g (float[256] x) => (float[] y) { y = Mul(x, w) }", w=w)
    compiled = built(model, triple=triple, debug=True)
    assert compiled.image.startswith(bytes.fromhex(magic))
    assert symbol + b"\0" in compiled.image
    with binding.ObjectFileRef.from_data(compiled.image) as parsed:
        holders = [s.name() for s in parsed.sections() if w.tobytes() in (s.data() or b"")]
    assert holders in ([b".rdata"], [b"__const"])
    assert compiled.weight_bytes >= w.nbytes
    assert compiled.code_bytes > 0


@pytest.mark.parametrize(
    ("triple", "message"),
    [
        ("x86_64-pc-windows-gnu", "set CC to one that links for x86_64-w64-windows-gnu"),
        ("x86_64-pc-windows-msvc", "set CC"),
        ("x86_64-apple-ios", "set CC"),
        ("x86_64-unknown-freebsd", "set CC"),
        ("aarch64-linux-android", "set CC"),
        ("x86_64-unknown-none", "has no shared libraries"),
        ("arm-none-eabi", "has no shared libraries"),
    ],
)
def test_the_hosts_compiler_makes_no_library_for_another_system(triple, message, monkeypatch):
    monkeypatch.setenv("CC", "cc")
    onnx.save(scaled_tanh(), "model.onnx")
    outcome = command("compile", "model.onnx", "--target", triple, "--emit", "so", "-o", "net.dll")
    assert outcome.status != 0
    assert message in outcome.errors
    assert [path.name for path in Path().iterdir()] == ["model.onnx"]


@pytest.mark.full
def test_a_cross_compiler_links_the_library(monkeypatch):
    monkeypatch.setenv("CC", "aarch64-linux-gnu-gcc")
    onnx.save(scaled_tanh(), "model.onnx")
    printed("compile", "model.onnx", "--cpu", "cortex-a53", "--emit", "so", "-o", "net.so")
    assert "AArch64" in output_of("readelf", "-h", "net.so")
    assert "T net_run" in output_of("nm", "-D", "net.so")
