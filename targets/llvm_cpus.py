"""What LLVM knows of a CPU that no description names.

llvmlite cannot list a CPU's features, but LLVM's inliner can: it puts a function that asks for
features into a plain caller only if the CPU has them anyway. LLVM ends the process on
a feature that does not suit a CPU, so this file asks as a program of its own.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from functools import cache

from llvmlite import binding

Question = tuple[str, tuple[str, ...]]
"""A triple, and some features."""


@cache
def ask_llvm(cpu: str, *questions: Question) -> list[bool | None]:
    """For each question, whether the CPU has all the features; None where LLVM has no such CPU."""
    if not questions or not re.fullmatch(r"(?!help$)[\w.-]{1,64}", cpu, re.ASCII):
        return [None] * len(questions)
    done = _in_child(cpu, questions)
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    if len(answers) < len(questions):
        answers += [False, *ask_llvm(cpu, *questions[len(answers) + 1 :])]
    return answers


def llvm_cpu_names(triples: Iterable[str]) -> set[str]:
    """All that LLVM's back ends for these triples know, of whichever architecture."""
    binding.initialize_all_targets()
    one_each = {binding.Target.from_triple(triple).name: triple for triple in triples}
    return {name for triple in one_each.values() for name in _names(triple)}


@cache
def _names(triple: str) -> list[str]:
    """LLVM prints them for the CPU `help`, once in a process."""
    listing = _in_child(None, [(triple, ())]).stderr.partition("Available features")[0]
    return re.findall(r"(?m)^  (\S+) +- Select", listing)


def _in_child(cpu: str | None, questions: Sequence[Question]) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        [sys.executable, __file__],
        input=json.dumps([cpu, questions]),
        capture_output=True,
        text=True,
        errors="replace",
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )
    if "Traceback" in done.stderr:
        raise OSError(f"cannot ask LLVM about its CPUs: {done.stderr.splitlines()[-1]}")
    return done


def _answer(cpu: str, triple: str, features: Sequence[str]) -> bool | None:
    with tempfile.TemporaryFile() as warnings:
        errors = os.dup(2)
        os.dup2(warnings.fileno(), 2)
        machine = binding.Target.from_triple(triple).create_target_machine(cpu)
        os.dup2(errors, 2)
        if os.fstat(warnings.fileno()).st_size:  # It does not know the name.
            return None
    wanted = ",".join(f"+{feature}" for feature in features)
    module = binding.parse_assembly(f"""
        target triple = "{triple}"
        declare void @work()
        define internal void @callee() "target-features"="{wanted}" {{ call void @work() ret void }}
        define void @caller() {{ call void @callee() ret void }}
    """)
    builder = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(2))
    builder.getModulePassManager().run(module, builder)
    return all(function.name != "callee" for function in module.functions)


if __name__ == "__main__":
    binding.initialize_all_targets()
    name, asked = json.load(sys.stdin)
    for triple, features in asked:
        if name is None:
            binding.Target.from_triple(triple).create_target_machine("help")
        else:
            print(json.dumps(_answer(name, triple, features)), flush=True)
