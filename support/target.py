"""What the lowering knows about the machine that the code will run on."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cache
from numbers import Integral
from pathlib import Path

from llvmlite import binding

from rnnc.support.errors import CompileError
from rnnc.support.names import suggestion

HOST = "host"
"""The name of this machine's CPU."""

MAX_THREADS = 256

_KIB = 1024


def check_threads(threads: object) -> int:
    if not isinstance(threads, Integral) or not 1 <= int(threads) <= MAX_THREADS:
        raise CompileError(f"threads must be an integer from 1 to {MAX_THREADS}, found {threads}")
    return int(threads)


@dataclass(frozen=True)
class Target:
    triple: str
    cpu: str
    features: tuple[str, ...]
    """The extensions of the architecture that code may use, by LLVM's names."""
    vector_bytes: int
    """The width of a vector register; that of one float32 on a CPU that has none."""
    vector_registers: int
    has_fma: bool
    l1_bytes: int = 32 * _KIB
    l2_bytes: int = 256 * _KIB

    @staticmethod
    def host() -> Target:
        return _host()

    @staticmethod
    def named(cpu: str | None, triple: str | None = None) -> Target:
        """The target with this CPU. Each of `cpu` and `triple` gives the other a default."""
        if cpu == HOST or (cpu is None and triple is None):
            target = _host()
        else:
            target = _known_cpu(_BASELINES[_architecture(triple or "")] if cpu is None else cpu)
        if triple is None:
            on_host = target.architecture == _host().architecture
            return replace(target, triple=_host().triple) if on_host else target
        if _architecture(triple) != target.architecture:
            raise CompileError(
                f"the CPU {cpu!r} is {target.architecture}, but the target is {triple!r}"
            )
        return replace(target, triple=_normalized(triple))

    @property
    def architecture(self) -> str:
        return self.triple.partition("-")[0]

    @property
    def pointer_bytes(self) -> int:
        return 4 if self.architecture == "thumbv7em" else 8

    @property
    def converts_f16(self) -> bool:
        """Whether an instruction converts between float16 and float32."""
        return "f16c" in self.features or self.architecture != "x86_64"

    @property
    def rounds_floats(self) -> bool:
        """Whether an instruction rounds a float to an integral one."""
        return "sse4.1" in self.features or "neon" in self.features

    def lanes(self, element_bytes: int) -> int:
        """How many elements of this size fill a vector register."""
        return max(1, self.vector_bytes // element_bytes)

    def runs_on_host(self) -> bool:
        host = _host()
        return self.triple == host.triple and set(self.features) <= set(host.features)


# LLVM ends the process on some of the triples that this leaves out.
_TRIPLE = re.compile(
    r"(x86_64|aarch64|arm64)(-[a-z]+)?"
    r"(-linux(?:-gnu|-musl|-android\d{0,2})?|-none(?:-elf)?|-windows-(?:msvc|gnu)"
    r"|-(?:freebsd|darwin|macosx)(?:[1-9]\d(?:\.\d\d?){0,2})?)"
    r"|(thumbv7em)(-unknown)?(-none-eabi(?:hf)?)"
)


def _normalized(triple: str) -> str:
    """The triple with a vendor, without which LLVM misreads the other parts."""
    if (match := _TRIPLE.fullmatch(triple)) is None:
        raise CompileError(
            f"unknown target {triple!r}: expected a triple such as {_X86}, {_ARM} or {_THUMB}"
        )
    architecture, vendor, system = match.groups()[:3] if match[1] else match.groups()[3:]
    return architecture.replace("arm64", "aarch64") + (vendor or "-unknown") + system


def _architecture(triple: str) -> str:
    return _normalized(triple).partition("-")[0]


def _describe(triple: str, cpu: str, features: tuple[str, ...]) -> Target:
    """A target whose vector unit follows from its features."""
    if "avx512vl" in features:
        vector_bytes, registers = 64, 32
    elif "avx" in features:
        vector_bytes, registers = 32, 16
    elif "sse2" in features:
        vector_bytes, registers = 16, 16
    elif "neon" in features:
        vector_bytes, registers = 16, 32
    else:
        vector_bytes, registers = 4, 32
    has_fma = not {"fma", "neon", "vfp4d16sp"}.isdisjoint(features)
    return Target(_normalized(triple), cpu, features, vector_bytes, registers, has_fma)


_SSE2 = ("sse", "sse2")
_SSE4 = (*_SSE2, "sse3", "ssse3", "sse4.1", "sse4.2", "popcnt")
_AVX = (*_SSE4, "avx")
_AVX2 = (*_AVX, "avx2", "fma", "f16c", "bmi", "bmi2", "lzcnt")
_AVX512 = (*_AVX2, "avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl")
_NEON = ("fp-armv8", "neon")
_X86, _ARM, _THUMB = "x86_64-linux-gnu", "aarch64-linux-gnu", "thumbv7em-none-eabihf"

# Triple, features, KiB of L1 data cache, KiB of L2, and the CPUs of which that is true.
_FAMILIES = (
    (_X86, _SSE2, 32, 256, "x86-64"),
    (_X86, _SSE4, 32, 256, "x86-64-v2 nehalem westmere"),
    (_X86, _AVX, 32, 256, "sandybridge ivybridge"),
    (_X86, _AVX2, 32, 256, "x86-64-v3 haswell broadwell skylake"),
    (_X86, _AVX2, 32, 512, "znver1 znver2 znver3"),
    (_X86, _AVX2, 48, 1280, "alderlake raptorlake"),
    (_X86, _AVX512, 32, 1024, "x86-64-v4 skylake-avx512 cascadelake znver4 znver5"),
    (_X86, _AVX512, 48, 1280, "icelake-server tigerlake sapphirerapids"),
    (_ARM, _NEON, 32, 256, "generic cortex-a53 cortex-a55 cortex-a72"),
    (_ARM, _NEON, 64, 512, "cortex-a76 cortex-a78 neoverse-n1 neoverse-v1 neoverse-v2"),
    (_ARM, _NEON, 128, 4096, "apple-m1 apple-m2 apple-m3"),
    (_THUMB, ("vfp4d16sp",), 16, 64, "cortex-m4 cortex-m7"),
)
CPUS = {
    cpu: replace(_describe(triple, cpu, features), l1_bytes=l1 * _KIB, l2_bytes=l2 * _KIB)
    for triple, features, l1, l2, cpus in _FAMILIES
    for cpu in cpus.split()
}
_BASELINES = {"x86_64": "x86-64", "aarch64": "generic", "thumbv7em": "cortex-m4"}


def _known_cpu(cpu: str) -> Target:
    if cpu in CPUS:
        return CPUS[cpu]
    advice = suggestion(cpu, CPUS) or f": expected one of {', '.join(CPUS)}"
    raise CompileError(f"unknown CPU {cpu!r}{advice}")


@cache
def _host() -> Target:
    triple = binding.get_process_triple()
    if _architecture(triple) == "aarch64":
        features = _NEON  # Every such CPU has them, and not every system lists its features.
    else:
        present: dict[str, bool] = binding.get_host_cpu_features()
        features = tuple(sorted(name for name, is_present in present.items() if is_present))
    target = _describe(triple, binding.get_host_cpu_name(), features)
    sizes = _data_cache_bytes()
    return replace(
        target, l1_bytes=sizes.get(1) or target.l1_bytes, l2_bytes=sizes.get(2) or target.l2_bytes
    )


def _data_cache_bytes() -> dict[int, int]:
    """The size of each level of cache, where Linux tells."""
    sizes: dict[int, int] = {}
    for folder in Path("/sys/devices/system/cpu/cpu0/cache").glob("index*"):
        try:
            level, kind, size = (
                (folder / f).read_text().strip() for f in ("level", "type", "size")
            )
            if kind != "Instruction":
                sizes[int(level)] = int(size.removesuffix("K")) * _KIB
        except (OSError, ValueError):
            continue
    return sizes
