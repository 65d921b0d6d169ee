"""A plug-in adds a CPU, or a whole architecture."""

import re
from pathlib import Path

import onnx
import pytest

from rnnc import CompileError
from rnnc.targets import Target, register_cpu
from tests.helpers.commands import printed
from tests.helpers.packages import with_installed
from tests.helpers.small_models import scaled_tanh

pytestmark = pytest.mark.usefixtures("_in_empty_folder")

POWER = """
from rnnc.extend import Architecture, Extension, register_architecture, register_cpu

register_architecture(
    Architecture(
        "powerpc64le",
        aliases=["ppc64le"],
        baseline="pwr8",
        extensions=[
            Extension("vsx", abilities=["round"], vector_bytes=16, registers=64),
            Extension("power9-vector", needs=["vsx"]),
        ],
    )
)
register_cpu("powerpc64le", "pwr8", extensions=["vsx"], l1_kib=64, l2_kib=512)
"""


@pytest.mark.parametrize("flag", ["--cpu=pwr8", "--target=ppc64le-unknown-linux-gnu"])
def test_an_architecture_is_one_file(flag):
    Path("power.py").write_text(POWER)
    onnx.save(scaled_tanh(), "model.onnx")
    build = ["compile", "model.onnx", "--load", "power.py", flag, "--emit"]
    assert re.search(r"xv\w+sp\s", printed(*build, "asm"))
    printed(*build, "obj", "-o", "net.o")
    assert Path("net.o").read_bytes()[18:20] == b"\x15\0"  # ELF's EM_PPC64, little-endian.


def test_a_cpu_is_one_call():
    register_cpu("x86_64", "lab-1", extensions=["fma"], l2_kib=64, tune_for="bdver2")
    target = Target.named("lab-1")
    assert (target.lanes(4), target.l2_bytes, target.can("convert-f16")) == (8, 65536, False)
    assert '"tune-cpu"="bdver2"' in target.function_attributes


@pytest.mark.parametrize(
    ("architecture", "message"),
    [("x86_64", "x86_64 has no extension 'neon'"), ("vax", "of the unknown architecture 'vax'")],
)
def test_a_mistaken_cpu_is_refused(architecture, message):
    register_cpu(architecture, "lab-1", extensions=["neon"])
    with pytest.raises(CompileError, match=message):
        Target.named("lab-1")


@pytest.mark.full
def test_an_installed_package_adds_one():
    Path("power.py").write_text(POWER)
    onnx.save(scaled_tanh(), "model.onnx")
    with_installed("power", "compile", "model.onnx", "--cpu=pwr9", "--emit=asm", "-o", "net.s")
    assert re.search(r"xv\w+sp\s", Path("net.s").read_text())
