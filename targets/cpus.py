"""Finds a CPU by its name: in the descriptions, or else among those that LLVM knows."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import compress

from rnnc.support.errors import CompileError
from rnnc.support.names import suggestion
from rnnc.targets.description import ARCHITECTURES, CPUS, Architecture, Cpu
from rnnc.targets.llvm_cpus import Question, ask_llvm, llvm_cpu_names


def find_cpu(name: str, wanted: Sequence[Architecture]) -> tuple[Architecture, Cpu]:
    """That of a `wanted` architecture, if several have one of this name."""
    near: list[Architecture] = []
    for architectures in (wanted, list(ARCHITECTURES.values())):
        for architecture in architectures:
            if (cpu := CPUS.get((architecture.name, name))) is not None:
                return architecture, cpu
            if (spelt := architecture.spelt_extensions(name)) is not None:
                return architecture, replace(_baseline(architecture), extensions=spelt)
        answers = ask_llvm(name, *map(_membership, architectures))
        if True in answers:
            architecture = architectures[answers.index(True)]
            return architecture, _as_llvm_knows_it(name, architecture)
        near += (x for x, answer in zip(architectures, answers, strict=True) if answer is False)
    if home := next((home for home, cpu in CPUS if cpu == name), None):
        raise CompileError(f"the CPU {name!r} is of the unknown architecture {home!r}")
    if near:
        raise CompileError(f"LLVM knows the CPU {name!r}, but {_shortfall(name, near)}")
    raise CompileError(f"unknown CPU {name!r}{_advice(name, wanted)}")


def _baseline(architecture: Architecture) -> Cpu:
    return CPUS[architecture.name, architecture.baseline]


def _membership(architecture: Architecture) -> Question:
    return architecture.default_triple(), (*architecture.marks, *_baseline(architecture).extensions)


def _shortfall(name: str, near: Sequence[Architecture]) -> str:
    """Why the CPU is of none of these architectures, though LLVM takes it for their triples."""
    for architecture in near:
        triple, needed = _membership(architecture)
        if ask_llvm(name, (triple, tuple(architecture.marks))) == [True]:
            answers = ask_llvm(name, *((triple, (x,)) for x in needed))
            if lacks := [x for x, has in zip(needed, answers, strict=True) if not has]:
                return f"it lacks what rnnc needs of {architecture.name}: {', '.join(lacks)}"
    return "rnnc has no architecture for it"


def _as_llvm_knows_it(name: str, architecture: Architecture) -> Cpu:
    """LLVM does not tell the sizes of the caches, so they are the baseline's."""
    triple, names = architecture.default_triple(), [x.name for x in architecture.extensions]
    answers = ask_llvm(name, *((triple, tuple(architecture.implied([x]))) for x in names))
    return replace(_baseline(architecture), extensions=list(compress(names, answers)), tuning=name)


def _advice(name: str, wanted: Sequence[Architecture]) -> str:
    homes = wanted or list(ARCHITECTURES.values())
    known = list(dict.fromkeys(cpu for home, cpu in CPUS if ARCHITECTURES.get(home) in homes))
    others = llvm_cpu_names(x.default_triple() for x in homes)
    for near in get_close_matches(name, _alike(name, sorted({*known, *others}))):
        if near in known or True in ask_llvm(near, *map(_membership, homes)):
            return suggestion(name, [near])
    alike = _alike(name, known)
    listed = ", ".join(alike)
    return suggestion(name, alike) or f": expected one of {listed}, or another that LLVM knows"


def _alike(name: str, cpus: list[str]) -> list[str]:
    """The letters before the number tell `cortex-m9` from `cortex-a9`."""
    stem = re.split(r"\d", name)[0]
    return [cpu for cpu in cpus if cpu.startswith(stem)] or cpus
