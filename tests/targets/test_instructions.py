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
from tests.helpers.arrays import normal
from tests.helpers.functions import function_of
from tests.targets.every_op import every_op

pytestmark = pytest.mark.usefixtures("_in_empty_folder")

LIBM = {"cos", "erf", "exp", "expm1", "fmod", "log", "log1p", "pow", "sin", "sqrt", "tanh"}
M_PROFILES = {
    "thumbv6m": "armv6-m",
    "thumbv7m": "armv7-m",
    "thumbv7em": "armv7e-m",
    "thumbv8m.base": "armv8-m.base",
    "thumbv8m.main": "armv8-m.main",
    "thumbv8.1m.main": "armv8.1-m.main",
}
on_x86 = pytest.mark.skipif(not Target.host().triple.startswith("x86_64"), reason="needs its `as`")


def lowered(module, cpu, triple=None):
    Pipeline.default().for_target(cpu, triple).run(module)
    return module


def sine(cpu, triple=None):
    return lowered(function_of(lambda b, x: [b.op(prim.SinOp, x)], (f32, [19])), cpu, triple)


@cache
def every_op_lowered(cpu):
    return lowered(every_op(), cpu)


def complaints(text, *assembler):
    """The directives by which the text would choose its own instruction set are left out."""
    text = re.sub(
        r"^\s*\.(cpu|fpu|arch|arch_extension|(eabi_)?attribute|option)\b.*",
        "",
        text,
        flags=re.MULTILINE,
    )
    text = re.sub(r"(v(?:ldr|str)\s+)p0", r"\1P0", text)  # GNU's spelling of Helium's predicate.
    done = subprocess.run(assembler, input=text, capture_output=True, text=True)
    return done.stderr if done.returncode else ""


def assembler_for(architecture, extensions):
    if architecture == "x86_64":
        return ["as", "-march=" + "+".join(["generic64", *extensions]).replace("vnni", "_vnni")]
    if architecture == "aarch64":
        return ["aarch64-linux-gnu-as", "-march=armv8-a" + "+dotprod" * ("dotprod" in extensions)]
    if architecture.startswith("riscv"):
        letters = "".join(x for x in "mafdcv" if x in extensions)
        return ["riscv64-unknown-elf-as", f"-march=rv{architecture[-2:]}i{letters}"]
    if architecture == "armv7":
        march = "armv7ve" if "hwdiv-arm" in extensions else "armv7-a"
        return [
            "arm-none-eabi-as",
            f"-march={march}",
            "-mfpu=neon" + "-vfpv4" * ("vfp4" in extensions),
        ]
    march = M_PROFILES[architecture]
    march += "+dsp" * ("dsp" in extensions and ".main" in march)
    march += "+mve.fp" if "mve.fp" in extensions else "+fp" * ("fpregs" in extensions)
    return ["arm-none-eabi-as", f"-march={march}"]


def described():
    """Each CPU that GNU's assemblers can judge, and whether it is the first with its extensions."""
    seen = set()
    for (home, name), cpu in CPUS.items():
        if home != "wasm32":
            kind = home, tuple(cpu.extensions)
            yield pytest.param(home, name, kind not in seen, id=f"{home}-{name}")
            seen.add(kind)


@pytest.mark.full
@on_x86
@pytest.mark.parametrize(("architecture", "cpu", "is_first"), list(described()))
def test_every_op_on_every_set_of_extensions(architecture, cpu, is_first):
    """Boards get one kind of element here, and the others under QEMU, in `test_boards.py`."""
    triple = "armv7-linux-gnueabihf" if architecture == "armv7" else None
    if not is_first:
        module = sine(cpu, triple)
    elif architecture in ("x86_64", "aarch64") or cpu == "cortex-m4":
        module = every_op_lowered(cpu)
    else:
        module = lowered(every_op([f32]), cpu, triple)
    extensions = Target.named(cpu, triple).extensions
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


def test_the_sums_of_a_product_fit_in_heliums_eight_registers():
    module = function_of(
        lambda b, x: [b.contract("ik,kj->ij", x, b.constant(normal(64, 128)))], (f32, [1, 64])
    )
    text = assembly(lowered(module, "cortex-m55"))
    assert re.search(r"vfma\.f32\s+q", text)
    assert not re.search(r"vstrw.*\bsp\b", text)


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
