"""One CPU under one system, and what the compiler may assume of it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from numbers import Integral
from pathlib import Path
from typing import NamedTuple

from llvmlite import binding

from rnnc.support.errors import CompileError
from rnnc.targets.cpus import find_cpu
from rnnc.targets.description import (
    ARCHITECTURES,
    CPUS,
    Ability,
    Architecture,
    DotProduct,
    Extension,
)
from rnnc.targets.systems import System

HOST = "host"
"""The name of this machine's CPU. Other compilers call it `native`."""

MAX_THREADS = 256

LINE_BYTES = 64
"""What a cache line is taken to be on every machine."""


def check_threads(threads: object) -> int:
    if not isinstance(threads, Integral) or not 1 <= int(threads) <= MAX_THREADS:
        raise CompileError(f"threads must be an integer from 1 to {MAX_THREADS}, found {threads}")
    return int(threads)


@dataclass(frozen=True)
class Target:
    """Its fields are plain data. The rest is looked up when asked for, which imports plug-ins."""

    triple: str
    cpu: str
    tuning: str
    """LLVM's name for the CPU."""
    offered: str
    """All the features that the CPU has, with commas between them."""
    l1_bytes: int
    l2_bytes: int

    @staticmethod
    def host() -> Target:
        return _host()

    @staticmethod
    def named(cpu: str | None, triple: str | None = None) -> Target:
        """The target with this CPU. Each of `cpu` and `triple` gives the other a default."""
        cpu = HOST if cpu == "native" else cpu
        if triple is None:
            return _host() if cpu in (None, HOST) else _with_cpu(cpu, ())
        readings = _readings(triple)
        if cpu is None:
            architecture = readings[0].architecture
            usual = architecture.default_cpus.get(architecture.name, architecture.baseline)
            cpu = architecture.default_cpus.get(triple.partition("-")[0], usual)
        target = _host() if cpu == HOST else _with_cpu(cpu, [x.architecture for x in readings])
        reading = next((x for x in readings if x.architecture is target.architecture), None)
        if reading is None:
            found = target.architecture.name
            raise CompileError(f"the CPU {cpu!r} is {found}, but the target is {triple!r}")
        if not target.extensions.keys() >= set(reading.system.needs):
            raise CompileError(
                f"{triple!r} passes arguments in registers that the CPU {cpu!r} lacks: "
                f"its triple is {target.triple}"
            )
        return replace(target, triple=reading.normalized)

    @property
    def architecture(self) -> Architecture:
        return _read_triple(self.triple).architecture

    @property
    def system(self) -> System:
        return _read_triple(self.triple).system

    @cached_property
    def extensions(self) -> dict[str, Extension]:
        """Those that code may use. A virtual machine may offer one and hide what it needs."""
        architecture = self.architecture
        least = architecture.implied(CPUS[architecture.name, architecture.baseline].extensions)
        offered = least.union(self.offered.split(","))
        if not self.offered and (cpu := CPUS.get((architecture.name, self.cpu))):
            offered |= architecture.implied(cpu.extensions)  # A host whose system lists none.
        usable: dict[str, Extension] = {}
        for extension in architecture.extensions:
            if extension.name in offered and usable.keys() >= set(extension.needs):
                usable[extension.name] = extension
        return usable

    def can(self, ability: Ability) -> bool:
        return any(ability in extension.abilities for extension in self.extensions.values())

    def dot_products(self, lanes: int) -> list[DotProduct]:
        """Those for vectors of so many words, the fastest first."""
        offered = [x for extension in self.extensions.values() for x in extension.dot_products]
        return [x for x in reversed(offered) if x.lanes == lanes]

    @cached_property
    def vector_bytes(self) -> int:
        """The width of a vector register; that of one float32 on a CPU that has none."""
        return max([4, *(extension.vector_bytes for extension in self.extensions.values())])

    @cached_property
    def vector_registers(self) -> int:
        """Those of the widest kind."""
        kinds = [(x.vector_bytes, x.registers) for x in self.extensions.values() if x.registers]
        return max(8, max(kinds, default=(0, 0))[1])

    @cached_property
    def index_bits(self) -> int:
        """The width of a pointer, and so of the indices of a kernel."""
        stated = re.search(r"-p:(\d+)", str(target_machine(self).target_data))
        return int(stated[1]) if stated else 64

    def lanes(self, element_bytes: int) -> int:
        """How many elements of this size fill a vector register."""
        return max(1, self.vector_bytes // element_bytes)

    @property
    def function_attributes(self) -> list[str]:
        """Those of each function in LLVM IR."""
        needed = (x for extension in self.extensions.values() for x in extension.attributes)
        architecture, tuning = self.architecture, self.tuning
        if architecture.tunes_only_described and (architecture.name, self.cpu) not in CPUS:
            tuning = architecture.baseline
        return ["nounwind", f'"tune-cpu"="{tuning}"', *needed]

    def has_platform(self, triple: str) -> bool:
        """Whether a compiler's triple names this architecture and system."""
        with suppress(CompileError):
            return any(x[:2] == (self.architecture, self.system) for x in _readings(triple))
        return False

    def runs_on_host(self) -> bool:
        host = _host()
        return self == host or (
            _read_triple(self.triple).normalized == _read_triple(host.triple).normalized
            and self.extensions.keys() <= host.extensions.keys()
        )


@cache
def target_machine(target: Target, anywhere: bool = False) -> binding.TargetMachine:
    """LLVM's code generator, which uses the target's extensions and no others.

    With `anywhere`, code reaches symbols at any distance, and llvmlite on Windows writes it as ELF.
    """
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    architecture = target.architecture
    try:
        llvm_target = binding.Target.from_triple(target.triple)
    except RuntimeError as error:
        raise CompileError(f"unknown target {target.triple!r}: {error}") from None
    return llvm_target.create_target_machine(
        cpu=target.tuning if architecture.tunes_by_cpu else architecture.baseline,
        features=",".join(
            ("+" if extension.name in target.extensions else "-") + extension.name
            for extension in architecture.extensions
        ),
        opt=2,
        reloc="static" if anywhere else architecture.relocation,
        codemodel="jitdefault" if anywhere else architecture.code_model,
        jit=anywhere,
        abiname=[architecture.abi, *(x.abi for x in target.extensions.values() if x.abi)][-1],
    )


class _Triple(NamedTuple):
    architecture: Architecture
    system: System
    normalized: str


def _readings(triple: str) -> list[_Triple]:
    """All that a triple may mean, the usual meaning first."""
    first, _, rest = triple.partition("-")
    named = [x for x in ARCHITECTURES.values() if first in (x.name, *x.aliases, *x.default_cpus)]
    related = [x for x in ARCHITECTURES.values() if first in x.family and x not in named]
    readings = [
        _Triple(architecture, system, f"{architecture.name}-{words}")
        for architecture in named + related
        for system in architecture.systems
        if (words := system.read(rest)) is not None
    ]
    if not readings:
        examples = ", ".join(x.default_triple() for x in named or ARCHITECTURES.values())
        raise CompileError(f"unknown target {triple!r}: expected a triple such as {examples}")
    return readings


def _read_triple(triple: str) -> _Triple:
    return _readings(triple)[0]


def _with_cpu(name: str, wanted: Sequence[Architecture]) -> Target:
    """The CPU of this name: that of a `wanted` architecture, if several have one."""
    architecture, cpu = find_cpu(name, wanted)
    extensions = sorted(architecture.implied(cpu.extensions))
    is_hosts = architecture is _host().architecture
    triple = _host().triple if is_hosts else architecture.default_triple(extensions)
    return Target(triple, name, cpu.tuning, ",".join(extensions), cpu.l1_bytes, cpu.l2_bytes)


@cache
def _host() -> Target:
    present: dict[str, bool] = {}
    with suppress(RuntimeError):  # Not every system lists its features.
        present = binding.get_host_cpu_features()
    offered = ",".join(sorted(name for name, is_present in present.items() if is_present))
    name, sizes = binding.get_host_cpu_name(), _data_cache_bytes()
    caches = sizes.get(1) or 32 << 10, sizes.get(2) or 256 << 10
    return Target(binding.get_process_triple(), name, name, offered, *caches)


def _data_cache_bytes() -> dict[int, int]:
    """The size of each level of cache, where Linux tells."""
    sizes: dict[int, int] = {}
    for folder in Path("/sys/devices/system/cpu/cpu0/cache").glob("index*"):
        try:
            level, kind, size = (
                (folder / f).read_text().strip() for f in ("level", "type", "size")
            )
            if kind != "Instruction":
                sizes[int(level)] = int(size.removesuffix("K")) << 10
        except (OSError, ValueError):
            continue
    return sizes
