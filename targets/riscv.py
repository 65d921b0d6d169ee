"""RISC-V of 32 and 64 bits, with or without floats and the vector extension."""

import re
from collections.abc import Sequence
from functools import partial

from rnnc.targets.description import Architecture, Extension, register_architecture, register_cpu
from rnnc.targets.systems import BARE, LINUX, System

_ABBREVIATED = {"g": ["m", "a", "f", "d"], "b": ["zba", "zbb"]}
_KNOWN = ["m", "a", "c", "zba", "zbb", "f", "d", "v", "zvl256b", "zvl512b"]


def _spelt_extensions(bits: int, name: str) -> list[str] | None:
    """Those of a name as `-march` takes it. Code needs none of the `z` ones that are left out."""
    spelt = re.fullmatch(rf"rv{bits}([ig][mafdcbv]*)((?:_z[a-z0-9]+)*)", name)
    if spelt is None:
        return None
    words = [*spelt[1], *spelt[2].split("_")]
    named = {x for word in words for x in _ABBREVIATED.get(word, [word])}
    # A length may also be that of `zve32x` and its like, which are less than `v`.
    return [x for x in _KNOWN if x in named and ("v" in named or not x.startswith("zvl"))]


def _register(bits: int, abi: str, systems: Sequence[System], usual: str, *others: str) -> None:
    """Each set of letters starts a triple, as in `riscv32imc`, and is a CPU to suggest."""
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
            spelt_extensions=partial(_spelt_extensions, bits),
        )
    )
    register_cpu(name, generic)
    for cpu in cpus.values():
        register_cpu(name, cpu, extensions=_spelt_extensions(bits, cpu) or [], tune_for=generic)


_register(32, "ilp32", [BARE], "imac", "i", "im", "imc", "imafc", "gc")
_register(64, "lp64", [LINUX, BARE], "gc", "gcv", "imac")
