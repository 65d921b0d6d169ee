"""Runs a module at any level, with as little compiler between it and its numbers as possible."""

import math
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue

from rnnc.dialects.module.entry import Signature, entry_function
from rnnc.dialects.module.levels import level_of
from rnnc.dialects.schedule import Request
from rnnc.interpreters import Interpreter
from rnnc.pipeline.pipeline import Pipeline
from rnnc.runtime.executable import Executable
from rnnc.runtime.interface import NO_SPARE, Interface
from rnnc.runtime.model import Model
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError

Inputs = Mapping[str, Array]


@dataclass(frozen=True)
class Run:
    """Of an interpreted run also the intermediates, as they were in a loop's first step."""

    outputs: list[Array]
    is_compiled: bool
    values: dict[SSAValue, Array] = field(default_factory=dict[SSAValue, Array])
    operands: dict[Operation, list[Array]] = field(default_factory=dict[Operation, list[Array]])


class _Recorder(Interpreter):
    def __init__(self, patience: float):
        super().__init__(deadline=time.monotonic() + patience)
        self.values: dict[SSAValue, Array] = {}
        self.operands: dict[Operation, list[Array]] = {}

    def op(self, op: Operation) -> list[Array]:
        results = super().op(op)
        if op not in self.operands:
            self.note_operands(op)
            self.values.update(zip(op.results, results, strict=True))
        return results

    def note_operands(self, op: Operation) -> None:
        self.operands[op] = [self[value] for value in op.operands]
        for value in op.operands:
            self.values.setdefault(value, self[value])


def interpreted(module: ModuleOp, inputs: Inputs, patience: float = math.inf) -> Run:
    """A loop that is still going after `patience` seconds is refused."""
    function, recorder = entry_function(module), _Recorder(patience)
    interface = Interface.of(Signature.of(module))
    model = Model(interface, lambda arrays, _=NO_SPARE: recorder.block(function.body.block, arrays))
    outputs = model.run(None, inputs)
    if (end := function.get_return_op()) is not None:
        recorder.note_operands(end)
    return Run(outputs, False, recorder.values, recorder.operands)


def compiled(module: ModuleOp, inputs: Inputs, sanitize: bool = False) -> Run:
    """A copy goes through only the passes that are needed to reach LLVM."""
    copy, passes = module.clone(), Pipeline.needed()
    for request in [op for op in copy.ops if isinstance(op, Request)]:
        copy.body.block.erase_op(request)  # It names what only the whole pipeline makes.
    (passes.sanitized() if sanitize else passes).run(copy, reload=module.clone)
    return Run(model_of(copy).run(None, inputs), True)


def model_of(lowered: ModuleOp) -> Model:
    executable = Executable.of(lowered)
    return Model(executable.interface, executable.run)


def execute(module: ModuleOp, inputs: Inputs, patience: float = math.inf) -> Run:
    """In the interpreter if it can, and otherwise as sanitized code."""
    if level_of(module).has_tensors:
        # The interpreter refuses with a `CompileError` an op that has no meaning in NumPy.
        with suppress(CompileError):
            return interpreted(module, inputs, patience)
    return compiled(module, inputs, sanitize=True)
