"""A plug-in adds a CPU, or a whole architecture."""

import re
import subprocess
from pathlib import Path

import onnx
import pytest

from rnnc import CompileError
from rnnc.targets import Target, register_cpu
from tests.helpers.commands import printed
from tests.helpers.packages import with_installed
from tests.helpers.small_models import scaled_tanh

pytestmark = pytest.mark.usefixtures("_in_empty_folder")

RISCV = """
from rnnc.extend import Architecture, Extension, register_architecture, register_cpu

register_architecture(
    Architecture(
        "riscv64",
        aliases=["riscv64gc"],
        baseline="generic-rv64",
        extensions=[Extension("m"), Extension("f", registers=32), Extension("d", needs=["f"])],
        abi="lp64d",
    )
)
register_cpu("riscv64", "generic-rv64", "sifive-u74", extensions=["m", "d"])
"""


@pytest.mark.parametrize("flag", ["--cpu=sifive-u74", "--target=riscv64gc-unknown-linux-gnu"])
def test_an_architecture_is_one_file(flag):
    Path("riscv.py").write_text(RISCV)
    onnx.save(scaled_tanh(), "model.onnx")
    build = ["compile", "model.onnx", "--load", "riscv.py", flag, "--emit"]
    assert re.search(r"fmadd\.s\s+f", printed(*build, "asm"))
    printed(*build, "obj", "-o", "net.o")
    header = subprocess.check_output(["readelf", "-h", "net.o"], text=True)
    assert re.search(r"Machine: +RISC-V.*double-float ABI", header, re.DOTALL)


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
    Path("riscv.py").write_text(RISCV)
    onnx.save(scaled_tanh(), "model.onnx")
    with_installed(
        "riscv", "compile", "model.onnx", "--cpu=sifive-u74", "--emit=asm", "-o", "net.s"
    )
    assert re.search(r"fmadd\.s\s+f", Path("net.s").read_text())
