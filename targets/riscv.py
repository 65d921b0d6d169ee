"""RISC-V of 32 and 64 bits, with or without floats and the vector extension."""

from collections.abc import Sequence

from rnnc.targets.description import Architecture, Extension, register_architecture, register_cpu
from rnnc.targets.systems import BARE, LINUX, System


def _register(bits: int, abi: str, systems: Sequence[System], usual: str, *others: str) -> None:
    """Each set of letters is a CPU, as in `rv32imc`, and starts a triple, as in `riscv32imc`."""
    name, generic = f"riscv{bits}", f"generic-rv{bits}"
    cpus = {letters: f"rv{bits}{letters}" for letters in (usual, *others)}
    register_architecture(
        Architecture(
            name,
            systems=systems,
            baseline=generic,
            default_cpus={name: cpus[usual]} | {name + x: cpu for x, cpu in cpus.items()},
            extensions=[
                *map(Extension, ["m", "a", "c", "zba", "zbb"]),
                Extension("f", registers=32, abi=f"{abi}f"),
                Extension("d", ["f"], abi=f"{abi}d"),
                # Vectors have the least length that the CPU promises, and work on any longer.
                Extension(
                    "v", ["d"], ["masked-load", "masked-store"], vector_bytes=16, registers=32
                ),
                Extension("zvl256b", ["v"], vector_bytes=32),
                Extension("zvl512b", ["zvl256b"], vector_bytes=64),
            ],
            marks=[f"{bits}bit", "i"],
            abi=abi,
        )
    )
    register_cpu(name, generic)
    for letters, cpu in cpus.items():
        extensions = letters.replace("g", "imafd").removeprefix("i")
        register_cpu(name, cpu, extensions=list(extensions), tune_for=generic)


_register(32, "ilp32", [BARE], "imac", "i", "im", "imc", "imafc", "gc")
_register(64, "lp64", [LINUX, BARE], "gc", "gcv", "imac")
