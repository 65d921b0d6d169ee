"""No CPU gets an instruction outside its extensions. GNU's assemblers are the judges.

WebAssembly's judge is the engine that runs it, in `tests/backend/wasm`.
"""

import re
import subprocess
from functools import cache

import pytest
from llvmlite import binding
from xdsl.dialects.builtin import f32

from rnnc import Pipeline
from rnnc.backend.machine import assembly
from rnnc.backend.object_file import object_file
from rnnc.dialects import prim
from rnnc.targets import Target, target
from rnnc.targets.description import CPUS
from tests.backend.c_programs import output_of
from tests.helpers.functions import function_of
from tests.targets.every_op import every_op

pytestmark = pytest.mark.usefixtures("_in_empty_folder")

LIBM = {"cos", "erf", "exp", "expm1", "fmod", "log", "log1p", "pow", "sin", "sqrt", "tanh"}
on_x86 = pytest.mark.skipif(not Target.host().triple.startswith("x86_64"), reason="needs its `as`")


def lowered(module, cpu):
    Pipeline.default().for_target(cpu).run(module)
    return module


def sine(cpu):
    return lowered(function_of(lambda b, x: [b.op(prim.SinOp, x)], (f32, [19])), cpu)


@cache
def every_op_lowered(cpu):
    return lowered(every_op(), cpu)


def complaints(text, *assembler):
    """The directives by which the text would choose its own instruction set are left out."""
    text = re.sub(r"^\s*\.(cpu|fpu|arch|eabi_attribute)\b.*", "", text, flags=re.MULTILINE)
    done = subprocess.run(assembler, input=text, capture_output=True, text=True)
    return done.stderr if done.returncode else ""


def assembler_for(architecture, extensions):
    extensions = [name.replace("vnni", "_vnni") for name in extensions]
    return {
        "x86_64": ["as", "-march=" + "+".join(["generic64", *extensions])],
        "aarch64": [
            "aarch64-linux-gnu-as",
            "-march=armv8-a" + "+dotprod" * ("dotprod" in extensions),
        ],
        "thumbv7em": ["arm-none-eabi-as", "-march=armv7e-m", "-mfpu=fpv4-sp-d16"],
    }[architecture]


@pytest.mark.full
@on_x86
@pytest.mark.parametrize(("architecture", "cpu"), [x for x in CPUS if x[0] != "wasm32"])
def test_every_op_on_every_set_of_extensions(architecture, cpu):
    extensions = Target.named(cpu).extensions
    alike = next(name for _, name in CPUS if Target.named(name).extensions == extensions)
    module = every_op_lowered(cpu) if cpu == alike else sine(cpu)
    assert complaints(assembly(module), *assembler_for(architecture, extensions)) == ""


@pytest.mark.full
@pytest.mark.parametrize("cpu", ["x86-64", "generic", "cortex-m4"])
def test_an_object_needs_only_what_the_guide_lists(cpu, tmp_path):
    (tmp_path / "net.o").write_bytes(object_file(every_op_lowered(cpu)).image)
    needed = set(output_of("nm", "-uj", "net.o").split()) - {"memcpy", "memmove", "memset"}
    assert {name for name in needed if not name.startswith("__aeabi_")} <= LIBM


def test_a_cortex_m7_has_the_single_precision_unit_of_an_m4():
    text = assembly(sine("cortex-m7"))
    assert re.findall(r"\.fpu\s+(\S+)", text) == ["fpv4-sp-d16"]
    assert re.findall(r"\.f64|\bv(?:sel|rint|maxnm|minnm)", text) == []
    assert "__aeabi_dmul" in text


@on_x86
def test_a_host_that_hides_an_extension_gets_none_that_need_it(monkeypatch):
    """As a virtual machine may, whose CPU keeps its name."""
    offered = ["sse2", "sse3", "ssse3", "sse4.1", "sse4.2", "avx2", "fma", "vaes", "avx512vl"]
    monkeypatch.setattr(binding, "get_host_cpu_features", lambda: dict.fromkeys(offered, True))
    monkeypatch.setattr(binding, "get_host_cpu_name", lambda: "icelake-server")
    monkeypatch.setattr(target, "_host", target._host.__wrapped__)
    assembler = assembler_for("x86_64", ["sse4.2"])
    assert complaints(assembly(sine("host")), *assembler) == ""
    assert "not supported" in complaints(assembly(sine("sandybridge")), *assembler)
    assert not Target.named("sandybridge").runs_on_host()
